//! Writes the defender's strategy, from the boards on which the attacker was held off.

use super::Search;
use super::board::{Board, Span};
use super::worker::Worker;
use crate::certificate::rules::Overlaps;
use crate::certificate::{Link, NodeId, Then};
use crate::engine::search::table::Key;
use crate::engine::search::team::Stop;
use crate::symmetry::digest;

impl<const W: usize> Worker<'_, W> {
    /// Proves that the attacker does not win on `board`, whose live lines are `among` those given.
    pub fn hold(&mut self, board: &Board<W>, among: Span) -> Result<Link, Stop> {
        self.pace.count()?;
        self.with_live(board, among, |worker, first| {
            worker.hold_live(board, first..worker.lines.len())
        })
    }

    fn hold_live(&mut self, board: &Board<W>, all_live: Span) -> Result<Link, Stop> {
        let Search { sim, attacker, relabeller, proof, .. } = self.search;
        self.lines.extend_from_within(all_live.clone());
        let survey = self.survey(board, all_live.end);
        let mut pairs = self.pairs.clone();
        if survey.is_blocked(sim, *attacker, board.clock) {
            return Ok(Link::to(Then::Blockade { pairs }));
        }
        let (reduced, lines) = (self.reduced(board, all_live.end), all_live.end..self.lines.len());
        if let Some(more) = self.pairing(&reduced, lines.start) {
            return Ok(Link::to(Then::Blockade { pairs: [pairs, more].concat() }));
        }
        if board.clock.mover(sim) != *attacker {
            for cell in self.defences(&reduced, lines.clone(), &survey) {
                // A move that is good on the reduced board is good on this one.
                if self.solve(&self.after(&reduced, cell), lines.clone())?.is_none() {
                    return Ok(self.hold(&self.after(board, cell), all_live)?.after(cell));
                }
            }
            // Only a collision of hashes leads here, and the checker rejects this link.
            return Ok(Link::to(Then::End));
        }
        let (form, letters) = relabeller.relabel_with_letters(&reduced.form());
        let (key, [held, free]) = (Key::of(digest(&form), reduced.tag()), form.held.0);
        let id =
            proof.node(key).map_or_else(|| self.node(&Board { held, free, ..reduced }, key), Ok)?;
        let word = proof.word(&letters, relabeller, &mut self.pace.symmetries);
        if pairs.is_empty() {
            return Ok(Link::to(Then::Node { id, word }));
        }
        for symmetry in letters.iter().map(|&letter| relabeller.permutation(letter)) {
            pairs.iter_mut().for_each(|pair| *pair = pair.map(|cell| symmetry.image(cell)));
        }
        Ok(Link::to(Then::NodeWithPairs { id, word, pairs }))
    }

    /// Writes the node for a relabelled board on which the attacker moves.
    fn node(&mut self, board: &Board<W>, key: Key) -> Result<NodeId, Stop> {
        let (search, team) = (self.search, self.pace.team);
        self.with_live(board, self.all_lines(), |worker, first| {
            let lines = first..worker.lines.len();
            let answer = |cell| Ok((cell, worker.hold(&worker.after(board, cell), lines.clone())?));
            let state = board.state(search.sim, search.attacker);
            search.proof.add_replies(
                team,
                key,
                &state,
                &mut Vec::from_iter(Overlaps::of(search.sim, &state).strongest().iter()),
                None,
                answer,
            )
        })
    }
}

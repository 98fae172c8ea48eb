//! Writes the defender's strategy, from the boards on which the attacker was held off.

use super::{Board, OneSided, Span, Stop};
use crate::certificate::rules::Overlaps;
use crate::certificate::{Link, NodeId, Then};
use crate::engine::search::proof;
use crate::engine::search::table::Key;

impl<const W: usize> OneSided<'_, W> {
    /// Proves that the attacker does not win on `board`, whose live lines are `among` those given.
    pub(super) fn hold(&mut self, board: &Board<W>, among: Span) -> Result<Link, Stop> {
        let first = self.lines.len();
        self.push_live(board, among);
        let link = self.hold_live(board, first);
        self.lines.truncate(first);
        link
    }

    fn hold_live(&mut self, board: &Board<W>, first: usize) -> Result<Link, Stop> {
        self.count_position()?;
        let all_live = first..self.lines.len();
        self.lines.extend_from_within(all_live.clone());
        let survey = self.survey(board, all_live.end);
        let mut pairs = self.pairs.clone();
        if survey.is_blocked(self.sim, self.attacker(), board.clock) {
            return Ok(Link::to(Then::Blockade { pairs }));
        }
        let (reduced, lines) = (self.reduced(board, all_live.end), all_live.end..self.lines.len());
        if let Some(more) = self.pairing(&reduced, lines.start) {
            return Ok(Link::to(Then::Blockade { pairs: [pairs, more].concat() }));
        }
        if board.clock.mover(self.sim) != self.attacker() {
            // The move that the search found is good on the reduced board, and so on this one.
            let mut moves = self.defences(&reduced, lines.clone(), &survey).into_iter();
            let cell = loop {
                // Only a collision of hashes leaves no move, and the checker rejects that link.
                let Some(cell) = moves.next() else { return Ok(Link::to(Then::End)) };
                if self.solve(&self.after(&reduced, cell), lines.clone())?.is_none() {
                    break cell;
                }
            };
            return Ok(self.hold(&self.after(board, cell), all_live)?.after(cell));
        }
        let (form, letters) = self.relabeller.relabel_with_letters(&reduced.form());
        let key = Key::of(&form, reduced.tag());
        let id = match self.proof.node(key) {
            Some(id) => id,
            None => {
                let [held, free] = form.held.0;
                // The checker goes by all lines that fit the node, even those that were out of reach.
                self.node(&Board { held, free, ..reduced }, key)?
            }
        };
        let word = self.proof.word(&letters, &self.relabeller);
        if pairs.is_empty() {
            return Ok(Link::to(Then::Node { id, word }));
        }
        for symmetry in letters.iter().map(|&letter| self.relabeller.permutation(letter)) {
            pairs.iter_mut().for_each(|pair| *pair = pair.map(|cell| symmetry.image(cell)));
        }
        Ok(Link::to(Then::NodeWithPairs { id, word, pairs }))
    }

    /// Writes the node for a relabelled board on which the attacker moves.
    fn node(&mut self, board: &Board<W>, key: Key) -> Result<NodeId, Stop> {
        let first = self.lines.len();
        self.push_live(board, self.all_lines());
        let (lines, mut overlaps) = (first..self.lines.len(), Overlaps::new(board.free));
        for rest in self.lines[first..].iter().map(|&line| line & board.free) {
            rest.iter().for_each(|cell| overlaps.add(cell, rest));
        }
        let answer = |cell| Ok((cell, self.hold(&self.after(board, cell), lines.clone())?));
        let listed = overlaps.strongest().iter().map(answer).collect::<Result<_, Stop>>()?;
        Ok(self.proof.add(key, &board.state(self.sim, self.attacker()), &proof::replies(listed)))
    }
}

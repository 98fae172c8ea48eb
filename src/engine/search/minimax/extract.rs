//! Turns the results in the table into the nodes of a strategy.

use super::space::Answers;
use super::worker::Worker;
use super::{Child, Settled, Spot};
use crate::certificate::{Link, NodeId, Tactic, Then};
use crate::engine::search::table::Key;
use crate::engine::search::team::Stop;
use crate::game::Player;

impl<const W: usize> Worker<'_, W> {
    /// Proves that `prover` succeeds from `spot`, as the search has found.
    pub fn link(&mut self, spot: &Spot<W>, prover: Player) -> Result<Link, Stop> {
        let (search, first) = (self.search, self.children.len());
        if search.mover(spot) == prover {
            self.pace.count()?;
            let link = match search.space.expand_for_prover(spot, &mut self.children) {
                Some(settled) => self.settle(spot, settled, prover),
                None => match self.choose(spot, first)? {
                    Some(child) => Ok(self.link(&child.spot, prover)?.after(child.cell)),
                    // Only a collision of hashes leads here, and the checker rejects this link.
                    None => Ok(Link::to(Then::End)),
                },
            };
            self.children.truncate(first);
            return link;
        }
        let (form, letters) = search.relabeller.relabel_with_letters(&spot.form);
        let key = Key::of(&form, spot.tag.into());
        let id = match search.proof.node(key) {
            Some(id) => id,
            None => {
                let position =
                    search.relabeller.apply(&search.twins.sorted(&spot.position), &letters);
                let id = self.node(&search.space.spot(&position, spot.clock), key, prover);
                self.children.truncate(first);
                id?
            }
        };
        Ok(Link::to(Then::Node { id, word: search.proof.word(&letters, &search.relabeller) }))
    }

    fn settle(&mut self, spot: &Spot<W>, settled: Settled, prover: Player) -> Result<Link, Stop> {
        let cell = match settled {
            Settled::By(cell) => cell,
            Settled::Blockade(pairs) => return Ok(Link::to(Then::Blockade { pairs })),
        };
        let (search, mut position) = (self.search, spot.position);
        let (ending, clock) =
            (search.sim.play(&mut position, prover, cell), spot.clock.next(search.sim));
        if ending.is_some() || clock.moves_left == 0 {
            return Ok(Link::to(Then::End).after(cell));
        }
        Ok(self.link(&search.space.spot(&position, clock), prover)?.after(cell))
    }

    /// Writes the node for a relabelled spot in which the opponent moves.
    fn node(&mut self, spot: &Spot<W>, key: Key, prover: Player) -> Result<NodeId, Stop> {
        let (search, team, first) = (self.search, self.pace.team, self.children.len());
        let state = spot.clock.state(search.sim, &spot.position);
        let otherwise = match search.space.expand_for_opponent(spot, &mut self.children) {
            Answers::Listed => None,
            Answers::OrElse(cell) => Some(Link::to(Then::End).after(cell)),
            Answers::Settled(settled) => {
                let tactic = Tactic::Follow(self.settle(spot, settled, prover)?);
                return Ok(search.proof.add(key, &state, &tactic));
            }
        };
        search.proof.add_replies(
            team,
            key,
            &state,
            &mut self.best_first(first),
            otherwise,
            |place| {
                let child = self.children[place as usize];
                Ok((child.cell, self.link(&child.spot, prover)?))
            },
        )
    }

    /// A good child among those from `first` on: one that is in the proof already, or else the
    /// cheapest that is known.
    fn choose(&mut self, spot: &Spot<W>, first: usize) -> Result<Option<Child<W>>, Stop> {
        let (search, order) = (self.search, self.best_first(first));
        let sketch = search.relabeller.sketch(&spot.form);
        let mut cheapest: Option<(u8, Child<W>)> = None;
        for (tried, place) in order.chunks(1).enumerate() {
            if tried >= search.space.look_ahead() && cheapest.is_some() {
                break;
            }
            let Some((child, key, known)) = self.known_good(spot, place, sketch.as_ref()).next()
            else {
                continue;
            };
            if search.proof.node(key).is_some() {
                return Ok(Some(*child));
            }
            if cheapest.is_none_or(|(effort, _)| known.effort < effort) {
                cheapest = Some((known.effort, *child));
            }
        }
        if let Some((_, child)) = cheapest {
            return Ok(Some(child));
        }
        // The table has forgotten the move, or the search never came here.
        if self.pace.team.table.get(search.key(spot)).is_none() {
            self.solve(spot)?;
            if let Some((child, ..)) = self.known_good(spot, &order, None).next() {
                return Ok(Some(*child));
            }
        }
        for place in order {
            let child = self.children[place as usize];
            if self.solve(&child.spot)? == (search.mover(&child.spot) == search.mover(spot)) {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }
}

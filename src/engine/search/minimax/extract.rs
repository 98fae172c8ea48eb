//! Turns the results in the table into the nodes of a strategy.

use super::worker::{Stop, Worker};
use super::{Child, Settled, Spot};
use crate::certificate::{Link, NodeId, State, Tactic, Then};
use crate::engine::search::table::Key;
use crate::game::Player;

impl<const W: usize> Worker<'_, W> {
    /// Proves that `prover` succeeds from `spot`, as the search has found.
    pub fn link(&mut self, spot: &Spot<W>, prover: Player) -> Result<Link, Stop> {
        let search = self.search;
        if search.mover(spot) == prover {
            let first = self.children.len();
            let choice = self.choose(spot);
            self.children.truncate(first);
            return Ok(match choice? {
                Ok(child) => self.link(&child.spot, prover)?.after(child.cell),
                Err(settled) => settled.link(),
            });
        }
        let (form, letters) = search.relabeller.relabel_with_letters(&spot.form);
        let key = Key::of(&form, spot.spare.len() as u64 % 2);
        let id = match search.proof.node(key) {
            Some(id) => id,
            None => {
                let position =
                    search.relabeller.apply(&search.twins.sorted(&spot.position), &letters);
                let spot = search.space.spot(&position, spot.clock);
                let is_second = search.busy.contains(key);
                search.busy.during(key, || self.node(&spot, key, prover, is_second))?
            }
        };
        Ok(Link::to(search.proof.step(id, &letters, &search.relabeller)))
    }

    /// Writes the node for a relabelled spot in which the opponent moves. A thread that comes second
    /// works `from_the_back`, and so prepares the nodes that the first will need last.
    fn node(
        &mut self,
        spot: &Spot<W>,
        key: Key,
        prover: Player,
        from_the_back: bool,
    ) -> Result<NodeId, Stop> {
        let (search, first) = (self.search, self.children.len());
        let tactic = match self.expand(spot)? {
            Err(settled) => Tactic::Follow(settled.link()),
            Ok(children) => {
                let mut listed = Vec::with_capacity(children.len());
                for step in 0..children.len() {
                    let index = if from_the_back { children.end - 1 - step } else { first + step };
                    let child = self.children[index];
                    listed.push((child.cell, self.link(&child.spot, prover)?));
                    if let Some(id) = from_the_back.then(|| search.proof.node(key)).flatten() {
                        self.children.truncate(first);
                        return Ok(id);
                    }
                }
                listed.sort_unstable_by_key(|(cell, _)| *cell);
                Tactic::Replies { listed, otherwise: None }
            }
        };
        self.children.truncate(first);
        let state =
            State::of(search.sim, &spot.position, spot.clock.phase, spot.clock.moves_left.into());
        Ok(search.proof.add(key, &state, &tactic))
    }

    /// A good move: one into the proof so far if there is one, or else the cheapest that is known.
    fn choose(&mut self, spot: &Spot<W>) -> Result<Result<Child<W>, Settled>, Stop> {
        let (search, mover) = (self.search, self.search.mover(spot));
        let children = match self.expand(spot)? {
            Ok(children) => children,
            Err(settled) => return Ok(Err(settled)),
        };
        let is_good = |child: &Child<W>, succeeds| succeeds == (search.mover(&child.spot) == mover);
        let mut cheapest: Option<(u8, Child<W>)> = None;
        for index in children.clone() {
            let (known, child) = (self.look_up(index, &children), self.children[index]);
            let Some(known) = known.filter(|known| is_good(&child, known.mover_succeeds)) else {
                continue;
            };
            if search.proof.node(child.key).is_some() {
                return Ok(Ok(child));
            }
            if cheapest.is_none_or(|(effort, _)| known.effort < effort) {
                cheapest = Some((known.effort, child));
            }
        }
        if let Some((_, child)) = cheapest {
            return Ok(Ok(child));
        }
        // The table has forgotten the move.
        for index in children {
            let child = self.children[index];
            if is_good(&child, self.mover_succeeds(&child.spot, child.key)?) {
                return Ok(Ok(child));
            }
        }
        // Only a collision of hashes leads here. The checker will reject the empty link.
        Ok(Err(Settled::Blockade))
    }
}

impl Settled {
    fn link(self) -> Link {
        match self {
            Self::By(cell) => Link::to(Then::End).after(cell),
            Self::Blockade => Link::to(Then::Blockade { pairs: vec![] }),
        }
    }
}

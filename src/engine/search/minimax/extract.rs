//! Turns the results in the table into the nodes of a strategy.

use super::space::Answers;
use super::worker::Worker;
use super::{Child, Settled, Spot};
use crate::certificate::{Link, NodeId, Tactic, Then};
use crate::engine::search::table::Key;
use crate::engine::search::team::Stop;
use crate::game::{Cell, Player};
use crate::symmetry::{Letters, Sketch};

/// A move that leads to a node of the proof.
struct Written {
    cell: Cell,
    id: NodeId,
    letters: Letters,
}

impl<const W: usize> Worker<'_, W> {
    /// Proves that `prover` succeeds from `spot`, as the search has found. `near` is the sketch of
    /// the spot's parent.
    pub fn link(
        &mut self,
        spot: &Spot<W>,
        prover: Player,
        near: Option<&Sketch<W>>,
    ) -> Result<Link, Stop> {
        let (search, first) = (self.search, self.children.len());
        if search.mover(spot) == prover {
            self.pace.count()?;
            let written = |child: Child<W>| self.look_up(&child, prover, near).ok();
            let written = self.recent_children(spot, near).find_map(written);
            if let Some(written) = written {
                return Ok(self.link_by(spot, written));
            }
            let link = match search.space.expand_for_prover(spot, &mut self.children) {
                Some(settled) => self.settle(spot, settled, prover),
                None => self.choose(spot, first, prover),
            };
            self.children.truncate(first);
            return link;
        }
        self.pace.heed()?;
        let mut letters = Letters::new();
        let key = search.key(spot, None, Some(&mut letters));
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
        Ok(self.link_to(id, &letters))
    }

    /// The node for `child` if that is written, and otherwise its key.
    fn look_up(
        &self,
        child: &Child<W>,
        prover: Player,
        near: Option<&Sketch<W>>,
    ) -> Result<Written, Key> {
        let (search, mut letters) = (self.search, Letters::new());
        let key = search.key(&child.spot, near, Some(&mut letters));
        let id = search.proof.node(key).filter(|_| search.mover(&child.spot) != prover);
        Ok(Written { cell: child.cell, id: id.ok_or(key)?, letters })
    }

    fn link_by(&mut self, spot: &Spot<W>, Written { cell, id, letters }: Written) -> Link {
        self.recent.note(spot.clock, cell);
        self.link_to(id, &letters).after(cell)
    }

    fn link_to(&mut self, id: NodeId, letters: &Letters) -> Link {
        let word =
            self.search.proof.word(letters, &self.search.relabeller, &mut self.pace.symmetries);
        Link::to(Then::Node { id, word })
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
        Ok(self.link(&search.space.spot(&position, clock), prover, None)?.after(cell))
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
        let sketch = search.relabeller.sketch(&spot.form);
        search.proof.add_replies(
            team,
            key,
            &state,
            &mut self.best_first(first),
            otherwise,
            |place| {
                let child = self.children[place as usize];
                Ok((child.cell, self.link(&child.spot, prover, sketch.as_ref())?))
            },
        )
    }

    /// The link through a good child among those from `first` on: one that is in the proof already, or
    /// else the cheapest that is known.
    fn choose(&mut self, spot: &Spot<W>, first: usize, prover: Player) -> Result<Link, Stop> {
        let (search, order) = (self.search, self.best_first(first));
        let sketch = search.relabeller.sketch(&spot.form);
        let (mut cheapest, mut written) = (None::<(u8, Child<W>)>, None);
        for (tried, child) in self.promising(spot, &order, sketch.as_ref()).enumerate() {
            if tried >= search.space.look_ahead() && cheapest.is_some() {
                break;
            }
            let key = match self.look_up(child, prover, sketch.as_ref()) {
                Ok(found) => {
                    written = Some(found);
                    break;
                }
                Err(key) => key,
            };
            let effort = self.known_good(spot, &child.spot, key).map(|known| known.effort);
            if let Some(effort) =
                effort.filter(|&effort| cheapest.is_none_or(|(least, _)| effort < least))
            {
                cheapest = Some((effort, *child));
            }
        }
        if let Some(written) = written {
            return Ok(self.link_by(spot, written));
        }
        if cheapest.is_none()
            && let Some(cell) = search.space.look_harder(spot)
        {
            return self.settle(spot, Settled::By(cell), prover);
        }
        let child = cheapest
            .map_or_else(|| self.search_again(spot, &order), |(_, child)| Ok(Some(child)))?;
        // Only a collision of hashes leaves no child, and the checker rejects that link.
        child.map_or(Ok(Link::to(Then::End)), |child| {
            self.recent.note(spot.clock, child.cell);
            Ok(self.link(&child.spot, prover, None)?.after(child.cell))
        })
    }

    /// A good child, where the table has forgotten it or the search never came.
    fn search_again(&mut self, spot: &Spot<W>, order: &[u32]) -> Result<Option<Child<W>>, Stop> {
        let search = self.search;
        // Solving the spot afresh is far cheaper than solving its children one by one.
        self.pace.team.table.forget(search.key(spot, None, None));
        self.solve(spot)?;
        let children = Vec::from_iter(order.iter().map(|&place| self.children[place as usize]));
        let is_known = |child: &&Child<W>| {
            self.known_good(spot, &child.spot, search.key(&child.spot, None, None)).is_some()
        };
        if let Some(child) = children.iter().find(is_known) {
            return Ok(Some(*child));
        }
        for child in children {
            if self.solve(&child.spot)? == (search.mover(&child.spot) == search.mover(spot)) {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }
}

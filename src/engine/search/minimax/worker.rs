//! One thread's depth-first search.

use smallvec::SmallVec;

use super::proof_numbers::Tree;
use super::{Child, Search, Spot};
use crate::engine::search::table::{Key, Known};
use crate::engine::search::team::{Pace, Paced, Stop};
use crate::symmetry::Sketch;

/// This many fingerprints are looked up together, so that they wait for the memory together.
pub const BATCH: usize = 6;

/// Places in [`Worker::children`].
pub type Order = SmallVec<[u32; 64]>;

pub(super) struct Worker<'a, const W: usize> {
    pub search: &'a Search<'a, W>,
    pub pace: Pace<'a>,
    pub tree: &'a mut Tree<W>,
    /// The children of every position on the path.
    pub children: Vec<Child<W>>,
}

impl<'a, const W: usize> Paced<'a> for Worker<'a, W> {
    fn pace(&mut self) -> &mut Pace<'a> {
        &mut self.pace
    }
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(search: &'a Search<'a, W>, pace: Pace<'a>, tree: &'a mut Tree<W>) -> Self {
        Self { search, pace, tree, children: vec![] }
    }

    /// Whether the mover gets what it wants: a win as the attacker, and otherwise no win for it. In a
    /// sharp game proof numbers find wins and plain search is quicker at the rest, so they take turns.
    pub fn solve(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let key = self.search.key(spot, None, None);
        if !self.search.space.is_sharp() {
            return self.depth_first(spot, key);
        }
        self.take_turns([1, 4], |worker, method| match method {
            0 => worker.depth_first(spot, key),
            _ => worker.by_proof_numbers(spot),
        })
    }

    fn depth_first(&mut self, spot: &Spot<W>, key: Key) -> Result<bool, Stop> {
        if let Some(known) = self.pace.team.table.get(key) {
            return Ok(known.mover_succeeds);
        }
        let first = self.children.len();
        let result = self.visit(key, |worker| worker.try_moves(spot), |succeeds| succeeds);
        self.children.truncate(first);
        let (succeeds, positions) = result?;
        self.pace.record(key, Known::new(succeeds, positions));
        Ok(succeeds)
    }

    fn try_moves(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let (search, first) = (self.search, self.children.len());
        self.pace.count()?;
        let settled = search.space.expand(spot, &mut self.children);
        let sketch = search.relabeller.sketch(&spot.form);
        let succeeds = match settled {
            Some(settled) => search.succeeds(spot, &settled),
            None => {
                let order = self.best_first(first);
                let (likeliest, sketch) =
                    (&order[..order.len().min(search.space.look_ahead())], sketch.as_ref());
                let is_known_good = |place: u32| {
                    let child = &self.children[place as usize].spot;
                    self.known_good(spot, child, search.key(child, sketch, None)).is_some()
                };
                let found = likeliest
                    .chunks(BATCH)
                    .flat_map(|some| self.promising(spot, some, sketch))
                    .any(is_known_good);
                found || self.search_children(spot, order, sketch)?
            }
        };
        if let Some(sketch) = sketch.filter(|_| !succeeds) {
            self.pace.team.failures.insert(sketch.fingerprint(&spot.form), spot.tag);
        }
        Ok(succeeds)
    }

    /// The places of the children from `first` on, in the order in which to try them.
    pub fn best_first(&self, first: usize) -> Order {
        let ranked = self.children[first..].iter().zip(first as i64..);
        let mut ranked: SmallVec<[i64; 64]> =
            ranked.map(|(c, place)| i64::from(c.rank) << 32 | place).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|both| both as u32).collect()
    }

    /// Those of at most [`BATCH`] children whose fingerprints allow that they are known to be good for
    /// the mover of `spot`.
    #[inline]
    pub fn promising(
        &self,
        spot: &Spot<W>,
        places: &[u32],
        sketch: Option<&Sketch<W>>,
    ) -> SmallVec<[u32; BATCH]> {
        let is_others_turn = |child: &Spot<W>| self.search.mover(child) != self.search.mover(spot);
        let children = places.iter().map(|&place| &self.children[place as usize].spot);
        let Some(sketch) = sketch.filter(|_| children.clone().next().is_some_and(is_others_turn))
        else {
            return SmallVec::from_slice(places);
        };
        let mut prints = [(0, 0); BATCH];
        prints
            .iter_mut()
            .zip(children)
            .for_each(|(print, child)| *print = (sketch.fingerprint(&child.form), child.tag));
        let found = prints.map(|(print, tag)| self.pace.team.failures.may_contain(print, tag));
        places.iter().zip(found).filter_map(|(&place, found)| found.then_some(place)).collect()
    }

    /// What the table has on `child`, if that is good for the mover of `spot`.
    #[inline]
    pub fn known_good(&self, spot: &Spot<W>, child: &Spot<W>, key: Key) -> Option<Known> {
        let must_succeed = self.search.mover(child) == self.search.mover(spot);
        self.pace.team.table.get(key).filter(|known| known.mover_succeeds == must_succeed)
    }

    /// Searches the children in `order` until one is good for the mover of `spot`.
    fn search_children(
        &mut self,
        spot: &Spot<W>,
        order: Order,
        sketch: Option<&Sketch<W>>,
    ) -> Result<bool, Stop> {
        let (search, mover) = (self.search, self.search.mover(spot));
        let key = |worker: &mut Self, place| {
            search.key(&worker.children[place as usize].spot, sketch, None)
        };
        let good = self.first_success(order, key, |worker, place, key| {
            let child = worker.children[place as usize].spot;
            Ok((worker.depth_first(&child, key)? == (search.mover(&child) == mover)).then_some(()))
        })?;
        Ok(good.is_some())
    }
}

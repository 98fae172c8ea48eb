//! One thread's depth-first search.

use smallvec::SmallVec;

use super::proof_numbers::Tree;
use super::recent::Recent;
use super::{Child, Search, Spot};
use crate::engine::search::table::{Key, Known};
use crate::engine::search::team::{Pace, Paced, Stop};
use crate::game::Cell;
use crate::symmetry::Sketch;

/// This many children are looked up together, so that they wait for the memory together.
const BATCH: usize = 6;
/// The first batch is smaller, since it usually has the answer.
const FIRST_BATCH: usize = 2;

/// Places in [`Worker::children`].
pub type Order = SmallVec<[u32; 64]>;

pub(super) struct Worker<'a, const W: usize> {
    pub search: &'a Search<'a, W>,
    pub pace: Pace<'a>,
    pub tree: &'a mut Tree<W>,
    /// The children of every position on the path.
    pub children: Vec<Child<W>>,
    pub recent: Recent,
}

impl<'a, const W: usize> Paced<'a> for Worker<'a, W> {
    fn pace(&mut self) -> &mut Pace<'a> {
        &mut self.pace
    }
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(search: &'a Search<'a, W>, pace: Pace<'a>, tree: &'a mut Tree<W>) -> Self {
        Self { search, pace, tree, children: vec![], recent: Recent::default() }
    }

    /// Whether the mover gets what it wants: a win as the attacker, and otherwise no win for it. In a
    /// sharp game proof numbers find wins and plain search is quicker at the rest, so they take turns.
    pub fn solve(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let key = self.search.key(spot, None, None);
        if self.search.space.as_sharp().is_none() {
            return self.depth_first(spot, key, None);
        }
        self.take_turns([1, 4], |worker, method| match method {
            0 => worker.depth_first(spot, key, None),
            _ => worker.by_proof_numbers(spot),
        })
    }

    /// `near` is the sketch of the spot's parent.
    fn depth_first(
        &mut self,
        spot: &Spot<W>,
        key: Key,
        near: Option<&Sketch<W>>,
    ) -> Result<bool, Stop> {
        if let Some(known) = self.pace.team.table.get(key) {
            return Ok(known.mover_succeeds);
        }
        self.pace.count()?;
        let is_good = |child: &Child<W>| {
            self.known_good(spot, &child.spot, self.search.key(&child.spot, near, None)).is_some()
        };
        let good = self.recent_children(spot, near).find(is_good);
        if let Some(child) = good {
            self.recent.note(spot.clock, child.cell);
            self.pace.record(key, Known::new(true, 1));
            return Ok(true);
        }
        let first = self.children.len();
        let result = self.visit(key, |worker| worker.try_moves(spot), |succeeds| succeeds);
        self.children.truncate(first);
        let (succeeds, positions) = result?;
        self.pace.record(key, Known::new(succeeds, positions + 1));
        Ok(succeeds)
    }

    fn try_moves(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let (search, first) = (self.search, self.children.len());
        let settled = search.space.expand(spot, &mut self.children);
        let sketch = search.relabeller.sketch(&spot.form);
        let succeeds = match settled {
            Some(settled) => search.succeeds(spot, &settled),
            None => {
                let (order, sketch) = (self.best_first(first), sketch.as_ref());
                let likeliest = &order[..order.len().min(search.space.look_ahead())];
                let is_good = |child: &&Child<W>| {
                    self.known_good(spot, &child.spot, search.key(&child.spot, sketch, None))
                        .is_some()
                };
                let known =
                    self.promising(spot, likeliest, sketch).find(is_good).map(|child| child.cell);
                let good = if known.is_some() {
                    known
                } else {
                    self.search_children(spot, &order, sketch)?
                };
                good.inspect(|&cell| self.recent.note(spot.clock, cell)).is_some()
            }
        };
        if let Some(sketch) = sketch.as_ref().filter(|_| !succeeds) {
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

    /// The children by the moves that last succeeded, if they may be known to be good.
    #[inline]
    pub fn recent_children<'s>(
        &'s self,
        spot: &'s Spot<W>,
        near: Option<&'s Sketch<W>>,
    ) -> impl Iterator<Item = Child<W>> {
        let children =
            self.recent.at(spot.clock).filter_map(|cell| self.search.space.child(spot, cell));
        children.filter(move |child| self.may_be_good(self.print(spot, &child.spot, near)))
    }

    /// The children at those of the `places` that may be known to be good.
    #[inline]
    pub fn promising<'s>(
        &'s self,
        spot: &'s Spot<W>,
        places: &'s [u32],
        sketch: Option<&'s Sketch<W>>,
    ) -> impl Iterator<Item = &'s Child<W>> {
        let (first, rest) = places.split_at(places.len().min(FIRST_BATCH));
        // A thread that must stop finds that out again before it searches any child.
        let later = rest.chunks(BATCH).take_while(|_| self.pace.heed().is_ok());
        std::iter::once(first).chain(later).flat_map(move |batch| {
            let children = batch.iter().map(|&place| &self.children[place as usize]);
            let found = match sketch {
                Some(_) => self.by_fingerprints(spot, children.clone(), sketch),
                // Such a space has results that are in the proof and not in the table.
                None if self.search.space.as_sharp().is_some() => u32::MAX,
                None => self.by_keys(spot, children.clone()),
            };
            children.zip(0..).filter_map(move |(child, i)| (found >> i & 1 == 1).then_some(child))
        })
    }

    /// One bit for each child of a `batch`, which is set if the filter has its fingerprint.
    #[inline]
    fn by_fingerprints<'s>(
        &self,
        spot: &Spot<W>,
        batch: impl ExactSizeIterator<Item = &'s Child<W>>,
        sketch: Option<&Sketch<W>>,
    ) -> u32 {
        let (count, mut prints) = (batch.len(), [None; BATCH]);
        for (print, child) in prints.iter_mut().zip(batch) {
            *print = self.print(spot, &child.spot, sketch);
        }
        (0..count).fold(0, |found, i| found | u32::from(self.may_be_good(prints[i])) << i)
    }

    /// One bit for each child of a `batch`, which is set if the table knows it to be good.
    #[inline]
    fn by_keys<'s>(
        &self,
        spot: &Spot<W>,
        batch: impl ExactSizeIterator<Item = &'s Child<W>> + Clone,
    ) -> u32 {
        let mut keys = [Key::default(); BATCH];
        for (key, child) in keys.iter_mut().zip(batch.clone()) {
            *key = self.search.key(&child.spot, None, None);
        }
        self.pace.team.table.fetch(&keys[..batch.len()]);
        batch.zip(keys).zip(0..).fold(0, |found, ((child, key), i)| {
            found | u32::from(self.known_good(spot, &child.spot, key).is_some()) << i
        })
    }

    /// The fingerprint and the tag of `child`, if the mover of `spot` wants its mover to fail.
    #[inline]
    fn print(
        &self,
        spot: &Spot<W>,
        child: &Spot<W>,
        near: Option<&Sketch<W>>,
    ) -> Option<(u32, u32)> {
        let near = near.filter(|_| self.search.mover(child) != self.search.mover(spot))?;
        Some((near.fingerprint(&child.form), child.tag))
    }

    #[inline]
    fn may_be_good(&self, print: Option<(u32, u32)>) -> bool {
        print.is_none_or(|(print, tag)| self.pace.team.failures.may_contain(print, tag))
    }

    /// What the table has on `child`, if that is good for the mover of `spot`.
    #[inline]
    pub fn known_good(&self, spot: &Spot<W>, child: &Spot<W>, key: Key) -> Option<Known> {
        let must_succeed = self.search.mover(child) == self.search.mover(spot);
        self.pace.team.table.get(key).filter(|known| known.mover_succeeds == must_succeed)
    }

    /// Searches the children in `order`, and gives the first move that is good for the mover of `spot`.
    fn search_children(
        &mut self,
        spot: &Spot<W>,
        order: &[u32],
        sketch: Option<&Sketch<W>>,
    ) -> Result<Option<Cell>, Stop> {
        let (search, mover) = (self.search, self.search.mover(spot));
        let key = |worker: &mut Self, place| {
            search.key(&worker.children[place as usize].spot, sketch, None)
        };
        self.first_success(order.iter().copied(), key, |worker, place, key| {
            let Child { cell, spot: child, .. } = worker.children[place as usize];
            let succeeds = worker.depth_first(&child, key, sketch)?;
            Ok((succeeds == (search.mover(&child) == mover)).then_some(cell))
        })
    }
}

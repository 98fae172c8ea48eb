//! One thread's search. Threads spread out by putting off the moves that another is working on.

use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::proof_numbers::Tree;
use super::{Child, Minimax, Settled, Spot};
use crate::engine::search::table::{Key, Known};
use crate::symmetry::Sketch;

/// Limits and other threads are looked at after this many positions.
const POLL: u64 = 256;
/// The number of positions in the first turn of each method.
const FIRST_TURN: u64 = 1024;

/// Why a search unwinds.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// A limit is reached, the table or the team of threads is to grow, or another thread has finished the job.
    Halt,
    /// It is the other method's turn.
    TurnOver,
    /// Another thread has solved the position at this depth of the path.
    Overtaken { depth: usize, mover_succeeds: bool },
}

/// Places in [`Worker::children`].
pub type Order = SmallVec<[u32; 64]>;

pub(super) struct Worker<'a, const W: usize> {
    pub search: &'a Minimax<'a, W>,
    /// The children of every position on the path.
    pub children: Vec<Child<W>>,
    path: Vec<Key>,
    positions: u64,
    added: u64,
    /// The count of positions at which the present method's turn is over.
    turn_ends: u64,
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(search: &'a Minimax<'a, W>) -> Self {
        Self { search, children: vec![], path: vec![], positions: 0, added: 0, turn_ends: u64::MAX }
    }

    /// As [`mover_succeeds`](Self::mover_succeeds), by the method that suits the game. In a sharp one,
    /// proof numbers find wins and plain search is quicker at the rest, so they take ever longer turns.
    pub fn solve(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let key = self.search.key(spot);
        if !self.search.space.is_sharp() {
            return self.mover_succeeds(spot, key);
        }
        let (mut tree, mut turn) = (Tree::default(), FIRST_TURN);
        loop {
            self.turn_ends = self.positions + turn / 4;
            let mut result = self.mover_succeeds(spot, key);
            if let Err(Stop::TurnOver) = result {
                self.turn_ends = self.positions + turn;
                result = self.by_proof_numbers(&mut tree, spot);
            }
            self.turn_ends = u64::MAX;
            if !matches!(result, Err(Stop::TurnOver)) {
                return result;
            }
            turn += turn / 2;
            // What the tree has settled is in the table, so dropping it loses only estimates.
            if self.search.task.budget.spare_memory() < self.search.task.budget.limits().memory / 4
            {
                (tree, turn) = (Tree::default(), turn / 2);
            }
        }
    }

    /// Whether the mover gets what it wants: a win as the attacker, and otherwise no win for it.
    pub fn mover_succeeds(&mut self, spot: &Spot<W>, key: Key) -> Result<bool, Stop> {
        if let Some(known) = self.search.table.get(key) {
            return Ok(known.mover_succeeds);
        }
        let (first, depth, before) = (self.children.len(), self.path.len(), self.positions);
        self.path.push(key);
        let result = self.search.busy.during(key, || self.try_moves(spot));
        self.path.pop();
        self.children.truncate(first);
        match result {
            Ok(succeeds) => {
                self.record(key, Known::new(succeeds, self.positions - before));
                result
            }
            Err(Stop::Overtaken { depth: at, mover_succeeds }) if at == depth => Ok(mover_succeeds),
            Err(_) => result,
        }
    }

    fn try_moves(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let (search, first) = (self.search, self.children.len());
        self.count_position()?;
        let settled = search.space.expand(spot, &mut self.children);
        let sketch = search.relabeller.sketch(&spot.form);
        let succeeds = match settled {
            Some(Settled::By(_)) => true,
            Some(Settled::Blockade(_)) => search.mover(spot) != search.task.attacker,
            None => {
                let order = self.best_first(first);
                let likeliest = &order[..order.len().min(search.space.look_ahead())];
                self.known_good(spot, likeliest, sketch.as_ref()).next().is_some()
                    || self.search_children(spot, order)?
            }
        };
        if let Some(sketch) = sketch.filter(|_| !succeeds) {
            search.failures.insert(sketch.fingerprint(&spot.form), spot.tag);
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

    /// The children in `order` that the table knows to be good for the mover of `spot`.
    #[inline]
    pub fn known_good(
        &self,
        spot: &Spot<W>,
        order: &[u32],
        sketch: Option<&Sketch<W>>,
    ) -> impl Iterator<Item = (&Child<W>, Key, Known)> {
        let (search, mover) = (self.search, self.search.mover(spot));
        order.iter().filter_map(move |&place| {
            let child = &self.children[place as usize];
            let Spot { form, tag, .. } = &child.spot;
            let must_succeed = search.mover(&child.spot) == mover;
            if sketch.is_some_and(|s| {
                !must_succeed && !search.failures.may_contain(s.fingerprint(form), *tag)
            }) {
                return None;
            }
            let key = search.key(&child.spot);
            let known =
                search.table.get(key).filter(|known| known.mover_succeeds == must_succeed)?;
            Some((child, key, known))
        })
    }

    /// Searches the children in `order` until one is good for the mover of `spot`.
    fn search_children(&mut self, spot: &Spot<W>, mut order: Order) -> Result<bool, Stop> {
        let (search, mover) = (self.search, self.search.mover(spot));
        // The likeliest move is searched by all threads together, since it often ends the matter.
        let (mut next, once_each) = (0, order.len());
        while let Some(&place) = order.get(next) {
            let child = self.children[place as usize];
            let key = search.key(&child.spot);
            if (1..once_each).contains(&next) && search.busy.contains(key) {
                order.push(place);
            } else if self.mover_succeeds(&child.spot, key)? == (search.mover(&child.spot) == mover)
            {
                return Ok(true);
            }
            next += 1;
        }
        Ok(false)
    }

    #[inline]
    pub fn record(&mut self, key: Key, known: Known) {
        self.search.table.insert(key, known);
        self.added += 1;
    }

    /// Counts one more position, and now and then looks whether to stop.
    #[inline]
    pub fn count_position(&mut self) -> Result<(), Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(POLL) { self.poll() } else { Ok(()) }
    }

    fn poll(&mut self) -> Result<(), Stop> {
        let Minimax { task, table, threads, halt, .. } = self.search;
        task.budget.advance(POLL);
        table.note_added(std::mem::take(&mut self.added));
        let is_short_handed = *threads < task.budget.threads();
        if table.is_crowded()
            || is_short_handed
            || halt.load(Relaxed)
            || task.budget.check().is_err()
        {
            return Err(Stop::Halt);
        }
        if self.positions >= self.turn_ends {
            return Err(Stop::TurnOver);
        }
        self.path.iter().enumerate().try_for_each(|(depth, &key)| match table.get(key) {
            Some(Known { mover_succeeds, .. }) => Err(Stop::Overtaken { depth, mover_succeeds }),
            None => Ok(()),
        })
    }
}

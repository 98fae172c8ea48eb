//! One thread's search. Threads spread out by putting off the moves that another is working on.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::{Child, Minimax, Settled, Spot};
use crate::engine::search::table::{Key, Known};

/// Limits and other threads are looked at after this many positions.
const POLL: u64 = 256;
/// This many table lookups are started together.
const LOOKAHEAD: usize = 4;

/// Why a search unwinds.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// A limit is reached, the table is to grow, or another thread has finished the job.
    Halt,
    /// Another thread has solved the position at this depth of the path.
    Overtaken { depth: usize, mover_succeeds: bool },
}

pub(super) struct Worker<'a, const W: usize> {
    pub search: &'a Minimax<'a, W>,
    /// The children of every position on the path.
    pub children: Vec<Child<W>>,
    path: Vec<Key>,
    positions: u64,
    added: u64,
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(search: &'a Minimax<'a, W>) -> Self {
        Self { search, children: vec![], path: vec![], positions: 0, added: 0 }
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
                self.search.table.insert(key, Known::new(succeeds, self.positions - before));
                self.added += 1;
                result
            }
            Err(Stop::Overtaken { depth: at, mover_succeeds }) if at == depth => Ok(mover_succeeds),
            Err(_) => result,
        }
    }

    fn try_moves(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let search = self.search;
        let mover = search.mover(spot);
        let children = match self.expand(spot)? {
            Ok(children) => children,
            Err(Settled::By(_)) => return Ok(true),
            Err(Settled::Blockade) => return Ok(mover != search.task.attacker),
        };
        let is_good = |child: &Child<W>, succeeds| succeeds == (search.mover(&child.spot) == mover);
        let mut open = SmallVec::<[u32; 64]>::new();
        for index in children.clone() {
            match self.look_up(index, &children) {
                Some(known) if is_good(&self.children[index], known.mover_succeeds) => {
                    return Ok(true);
                }
                Some(_) => {}
                None => open.push(index as u32),
            }
        }
        // The likeliest move is searched by all threads together, since it often ends the matter.
        let (mut next, once_each) = (0, open.len());
        while let Some(&index) = open.get(next) {
            let child = self.children[index as usize];
            if (1..once_each).contains(&next) && search.busy.contains(child.key) {
                open.push(index);
            } else if is_good(&child, self.mover_succeeds(&child.spot, child.key)?) {
                return Ok(true);
            }
            next += 1;
        }
        Ok(false)
    }

    /// Pushes the children of `spot`, best first, and says where they are.
    pub fn expand(&mut self, spot: &Spot<W>) -> Result<Result<Range<usize>, Settled>, Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(POLL) {
            self.poll()?;
        }
        let first = self.children.len();
        if let Some(settled) = self.search.space.expand(spot, &mut self.children) {
            return Ok(Err(settled));
        }
        self.children[first..].sort_unstable_by_key(|child| (child.rank, child.cell));
        Ok(Ok(first..self.children.len()))
    }

    /// Gives a child its key and looks that up. Call it for the `siblings` in order.
    #[inline]
    pub fn look_up(&mut self, index: usize, siblings: &Range<usize>) -> Option<Known> {
        if (index - siblings.start).is_multiple_of(LOOKAHEAD) {
            let batch = &mut self.children[index..siblings.end.min(index + LOOKAHEAD)];
            batch.iter_mut().for_each(|child| child.key = self.search.key(&child.spot));
            batch.iter().for_each(|child| self.search.table.touch(child.key));
        }
        self.search.table.get(self.children[index].key)
    }

    fn poll(&mut self) -> Result<(), Stop> {
        let Minimax { task, table, halt, .. } = self.search;
        task.budget.advance(POLL);
        let wants_to_grow = table.note_added(std::mem::take(&mut self.added));
        if wants_to_grow || halt.load(Relaxed) || task.budget.check().is_err() {
            return Err(Stop::Halt);
        }
        self.path.iter().enumerate().try_for_each(|(depth, &key)| match table.get(key) {
            Some(Known { mover_succeeds, .. }) => Err(Stop::Overtaken { depth, mover_succeeds }),
            None => Ok(()),
        })
    }
}

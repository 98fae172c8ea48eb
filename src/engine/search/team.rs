//! The threads of one search, what they share, and how each keeps pace with the rest.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::checkpoint::Checkpoint;
use super::filter::Filter;
use super::table::{Key, Known, Table};
use super::trail::Trail;
use crate::certificate::SymmetryId;
use crate::engine::Task;
use crate::limits::{Budget, Limit};
use crate::symmetry::Letter;
use crate::threads::spawn;

/// Limits and other threads are looked at after this many positions.
const POLL: u64 = 256;
/// Where those take longer than this, the limits are looked at in each of them.
const SLOW_POLL: Duration = Duration::from_millis(10);
/// Where two methods take turns, the first turn has this many positions, and each later one more.
const FIRST_TURN: u64 = 4 * POLL;

/// Why a thread's search unwinds.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// A limit is reached, the table or the team is to grow, or another thread has finished the job.
    Halt,
    /// It is the other method's turn.
    TurnOver,
    /// Another thread has settled the position at this depth of the path.
    Overtaken { depth: usize, mover_succeeds: bool },
}

pub struct Team<'a> {
    pub table: Table,
    /// The fingerprints of the positions in which the mover fails.
    pub failures: Filter,
    /// The positions that threads are working on, so that others can do something else first.
    busy: Vec<AtomicU64>,
    budget: &'a Budget,
    checkpoint: Option<Checkpoint>,
    /// One until the search proves large enough to be worth more.
    threads: usize,
    halt: AtomicBool,
}

impl<'a> Team<'a> {
    /// The team that uses `method` on `task`, going on from its checkpoint if there is one.
    pub fn new(task: &Task<'a>, method: &str, has_fingerprints: bool) -> Self {
        let checkpoint = Checkpoint::new(task, method);
        let saved = checkpoint.as_ref().and_then(|checkpoint| checkpoint.load(task.budget));
        let (table, failures) =
            saved.unwrap_or_else(|| (Table::new(), Filter::new(has_fingerprints)));
        let busy = std::iter::repeat_with(AtomicU64::default).take(1 << 10).collect();
        Self {
            table,
            failures,
            busy,
            budget: task.budget,
            checkpoint,
            threads: 1,
            halt: false.into(),
        }
    }

    /// Gives every thread the same `job`, and returns the first result. They share what they learn, so
    /// after a pause to enlarge the table or the team, the job begins again at almost no cost. Each
    /// thread keeps its own one of the `notes`, which is dropped when memory runs short.
    pub fn run<N: Default + Send, T: Send>(
        &mut self,
        notes: &mut Vec<N>,
        job: impl Fn(Pace, &mut N) -> Result<T, Stop> + Sync,
    ) -> Result<T, Limit> {
        let result = loop {
            notes.resize_with(self.threads.max(notes.len()), N::default);
            *self.halt.get_mut() = false;
            let work = |notes: &mut N| {
                let pace = Pace {
                    team: self,
                    symmetries: FxHashMap::default(),
                    positions: 0,
                    added: 0,
                    turn_ends: u64::MAX,
                    path: vec![],
                    trail: Trail::default(),
                    polled: Instant::now(),
                    is_slow: true,
                };
                let result = job(pace, notes);
                self.halt.store(true, Relaxed);
                result.ok()
            };
            let (own, others) = notes[..self.threads].split_first_mut().expect("there is a thread");
            let result = std::thread::scope(|scope| {
                // The job is done without any thread that the system will not start.
                let others =
                    Vec::from_iter(others.iter_mut().flat_map(|n| spawn(scope, || work(n))));
                let found = work(own);
                others.into_iter().fold(found, |found, other| found.or(other.finish()))
            });
            if let Some(result) = result {
                break Ok(result);
            }
            if self.is_short_of_memory() {
                notes.clear();
            }
            if let Err(limit) = self.budget.check() {
                break Err(limit);
            }
            if self.table.is_crowded() {
                self.table.grow(self.budget);
                self.failures.fit(self.table.capacity_bits());
            }
            self.threads = self.budget.threads();
        };
        self.checkpoint.iter().for_each(|c| c.save_if_worthwhile(&self.table, &self.failures));
        result
    }

    fn must_halt(&self) -> bool {
        self.halt.load(Relaxed) || self.budget.check().is_err()
    }

    fn is_short_of_memory(&self) -> bool {
        self.budget.spare_memory() < self.budget.limits().memory / 8
    }

    #[inline]
    fn mark(&self, key: Key) -> &AtomicU64 {
        &self.busy[key.0 as usize & (self.busy.len() - 1)]
    }

    /// Whether a thread is working on `key`.
    #[inline]
    pub fn is_busy(&self, key: Key) -> bool {
        self.threads > 1 && self.mark(key).load(Relaxed) == key.0
    }

    /// Runs `work` with `key` marked as busy.
    #[inline]
    pub fn busy_with<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        self.mark(key).store(key.0, Relaxed);
        let result = work();
        self.mark(key).store(0, Relaxed);
        result
    }
}

/// One thread's count of its work.
pub struct Pace<'t> {
    pub team: &'t Team<'t>,
    /// The letters that this thread knows to be in the proof.
    pub symmetries: FxHashMap<Letter, SymmetryId>,
    positions: u64,
    added: u64,
    /// The count of positions at which the present method's turn is over.
    turn_ends: u64,
    /// The positions that this thread is inside.
    path: Vec<Key>,
    trail: Trail,
    polled: Instant,
    is_slow: bool,
}

impl Pace<'_> {
    /// Counts one more position, and now and then looks whether to stop.
    #[inline]
    pub fn count(&mut self) -> Result<(), Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(POLL) { self.poll() } else { self.heed() }
    }

    /// Looks whether to stop, in a game so large that a few positions could outlast a time limit.
    #[inline]
    pub fn heed(&self) -> Result<(), Stop> {
        if self.is_slow && self.team.must_halt() { Err(Stop::Halt) } else { Ok(()) }
    }

    fn poll(&mut self) -> Result<(), Stop> {
        let Team { table, failures, budget, checkpoint, threads, .. } = self.team;
        self.is_slow = std::mem::replace(&mut self.polled, Instant::now()).elapsed() > SLOW_POLL;
        budget.advance(POLL);
        self.trail.log_if_due(self.path.len(), budget);
        table.note_added(std::mem::take(&mut self.added));
        checkpoint.iter().for_each(|checkpoint| checkpoint.save_if_due(table, failures, budget));
        // Looking at the memory costs a system call.
        let must_forget = (self.is_slow || self.positions.is_multiple_of(POLL << 8))
            && self.team.is_short_of_memory();
        let must_change = table.is_crowded() || *threads < budget.threads() || must_forget;
        if must_change || self.team.must_halt() {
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

    #[inline]
    pub fn record(&mut self, key: Key, known: Known) {
        self.team.table.insert(key, known);
        self.added += 1;
    }
}

/// One thread's search by some method.
pub trait Paced<'t>: Sized {
    fn pace(&mut self) -> &mut Pace<'t>;

    /// Runs `work` on the position `key`, and gives its result and the positions that it took. If
    /// another thread settles the position meanwhile, the result is made `from_table` instead.
    #[inline]
    fn visit<T>(
        &mut self,
        key: Key,
        work: impl FnOnce(&mut Self) -> Result<T, Stop>,
        from_table: impl FnOnce(bool) -> T,
    ) -> Result<(T, u64), Stop> {
        let Pace { team, positions: before, ref mut path, .. } = *self.pace();
        path.push(key);
        let result = team.busy_with(key, || work(self));
        let pace = self.pace();
        pace.path.pop();
        let result = result.or_else(|stop| match stop {
            Stop::Overtaken { depth, mover_succeeds } if depth == pace.path.len() => {
                Ok(from_table(mover_succeeds))
            }
            _ => Err(stop),
        });
        Ok((result?, pace.positions - before))
    }

    /// Lets two methods take ever longer turns, in the ratio of `shares`, until one has a result.
    /// `method` is told which it is. Each must be able to go on from where its last turn ended.
    fn take_turns<T>(
        &mut self,
        shares: [u64; 2],
        mut method: impl FnMut(&mut Self, usize) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut turn = FIRST_TURN;
        loop {
            for (which, share) in shares.into_iter().enumerate() {
                self.pace().turn_ends = self.pace().positions + turn * share;
                let result = method(self, which);
                self.pace().turn_ends = u64::MAX;
                if !matches!(result, Err(Stop::TurnOver)) {
                    return result;
                }
            }
            turn += turn / 2;
        }
    }

    /// The first result that `attempt` has for one of `moves`, each given with its key. The likeliest
    /// move is searched by all threads together, since it often ends the matter; any later one that
    /// another thread is busy with is put off.
    #[inline]
    fn first_success<M: Copy, T>(
        &mut self,
        moves: impl IntoIterator<Item = M>,
        key: impl Fn(&mut Self, M) -> Key,
        mut attempt: impl FnMut(&mut Self, M, Key) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        let mut put_off = vec![];
        let moves = moves.into_iter();
        let count = moves.size_hint().0;
        for (place, next) in moves.enumerate() {
            let pace = self.pace();
            pace.heed()?;
            pace.trail.note(pace.path.len(), place, count);
            let key = key(self, next);
            if place > 0 && self.pace().team.is_busy(key) {
                put_off.push((next, key));
            } else if let Some(result) = attempt(self, next, key)? {
                return Ok(Some(result));
            }
        }
        put_off.into_iter().find_map(|(next, key)| attempt(self, next, key).transpose()).transpose()
    }
}

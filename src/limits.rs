//! The time, memory and threads that a run may use, and how far it has got.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The size of a machine that does not tell.
const ASSUMED_MEMORY: u64 = 4 << 30;
/// Reading the process's memory costs a system call, so it is done only this often.
const MEMORY_POLL: Duration = Duration::from_millis(20);

/// Rivals with one thread between them each run for this many milliseconds at a time.
const TURN_MS: u128 = 16;

/// What a run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Wall-clock time; no limit by default.
    pub time: Option<Duration>,
    /// The resident memory of the whole process, in bytes; by default half of the machine's, and at
    /// most a third of a cap on the address space.
    pub memory: u64,
    /// Threads; one for each core by default.
    pub threads: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let machine = System::new_with_specifics(ram).map_or(ASSUMED_MEMORY, |system| {
            system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory)
        });
        Self { time: None, memory: (machine / 2).min(address_space() / 3), threads: cores() }
    }
}

/// The cap that `ulimit -v` sets. An allocation past it would end the process without an answer, and
/// a list that doubles needs twice the addresses that it fills.
fn address_space() -> u64 {
    #[cfg(unix)]
    if let Ok(cap) = rlimit::Resource::AS.get_soft() {
        return cap;
    }
    u64::MAX
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Where search saves its progress, and finds what an earlier run saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoints {
    /// The folder, which is made when there is something to save. It may serve many games.
    pub folder: PathBuf,
    /// The time between two saves. A search that ends after a sixth of that is saved too.
    pub every: Duration,
}

impl Checkpoints {
    /// The ending of the files in the folder.
    pub const EXTENSION: &str = "gamecert-table";

    /// Removes the saved progress, and the folder if nothing else is in it.
    pub fn clear(&self) {
        let files =
            self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        // What cannot be removed does no harm.
        files
            .filter(|file| file.extension().is_some_and(|ending| ending == Self::EXTENSION))
            .for_each(|file| drop(std::fs::remove_file(file)));
        drop(std::fs::remove_dir(&self.folder));
    }
}

/// Why a run ended without an answer. It says nothing about who wins.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`Limits::time`] ran out.
    #[error("the time limit of {} s was reached", .0.as_secs_f64())]
    Time(Duration),
    /// [`Limits::memory`] ran out.
    #[error("the memory limit of {} MiB was reached", .0 >> 20)]
    Memory(u64),
    /// The job is past a stated size; the text says which.
    #[error("{0}")]
    Size(String),
    /// An outside solver ended in good order, but left nothing to certify; the text says how.
    #[error("{0}")]
    GaveUp(String),
    /// [`Budget::cancel`] was called.
    #[error("the run was interrupted")]
    Cancelled,
}

/// Limits whose clock is running. Clones share the clock, the progress count and cancellation.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    checkpoints: Option<Checkpoints>,
    shared: Arc<Shared>,
    /// This budget's own flag comes last, after those of the budgets that it is part of.
    cancelled: Vec<Arc<AtomicBool>>,
    /// The races that this budget is part of, the outermost first.
    races: Vec<Lane>,
}

/// One rival's place in a race.
#[derive(Clone, Debug)]
struct Lane {
    is_second: bool,
    /// The second rival's thread is an extra one, rather than taken from the first.
    has_extra_thread: bool,
    both_run: Arc<AtomicBool>,
}

#[derive(Debug)]
struct Shared {
    started: Instant,
    steps: AtomicU64,
    memory_polled_ms: AtomicU64,
    memory_used: AtomicU64,
}

impl Default for Budget {
    fn default() -> Self {
        Self::start(Limits::default())
    }
}

impl Budget {
    /// Starts the clock.
    pub fn start(limits: Limits) -> Self {
        let shared = Shared {
            started: Instant::now(),
            steps: 0.into(),
            memory_polled_ms: 0.into(),
            memory_used: 0.into(),
        };
        Self {
            limits,
            checkpoints: None,
            shared: shared.into(),
            cancelled: vec![Arc::default()],
            races: vec![],
        }
    }

    /// A budget that never runs out, for work on one thread.
    pub fn unlimited() -> Self {
        Self::start(Limits { time: None, memory: u64::MAX, threads: 1 })
    }

    /// Two budgets for rivals that work at once, each of which can be cancelled alone. Until one
    /// [retires](Self::retire), the second has one thread and the first has the others. With only
    /// one thread they take turns, by waiting in [`check`](Self::check).
    pub fn rivals(&self) -> [Self; 2] {
        let both_run = Arc::new(AtomicBool::new(true));
        // With every core in use, one more thread takes no more of the machine. The system then shares
        // it out evenly, so that neither rival is slowed by as much as half.
        let has_extra_thread = self.races.is_empty() && self.limits.threads >= cores();
        [false, true].map(|is_second| {
            let mut rival = self.clone();
            rival.races.push(Lane { is_second, has_extra_thread, both_run: both_run.clone() });
            rival.cancelled.push(Arc::default());
            rival
        })
    }

    /// Leaves all threads to this budget's rival.
    pub fn retire(&self) {
        self.races.last().inspect(|lane| lane.both_run.store(false, Relaxed));
    }

    /// The threads that may be used now.
    pub fn threads(&self) -> usize {
        self.share_of_threads().0
    }

    /// The number of threads, and whether it is this budget's turn to use them.
    fn share_of_threads(&self) -> (usize, bool) {
        let (mut threads, mut is_turn, mut turn) = (self.limits.threads, true, None);
        for lane in self.races.iter().filter(|lane| lane.both_run.load(Relaxed)) {
            let all = threads + usize::from(lane.has_extra_thread);
            if all > 1 {
                threads = if lane.is_second { 1 } else { all - 1 };
            } else {
                let now = turn.unwrap_or_else(|| self.elapsed().as_millis() / TURN_MS);
                is_turn &= (now % 2 == 1) == lane.is_second;
                turn = Some(now / 2);
            }
        }
        (threads, is_turn)
    }

    /// This budget, ending `time` from now unless it ends sooner anyway.
    pub fn at_most(mut self, time: Duration) -> Self {
        let end = self.elapsed().saturating_add(time);
        self.limits.time = Some(self.limits.time.map_or(end, |limit| limit.min(end)));
        self
    }

    /// The same limits, with a clock that starts now. It is cancelled along with this budget.
    pub fn restarted(&self) -> Self {
        Self { shared: Self::start(self.limits).shared, ..self.clone() }
    }

    /// This budget with a folder for the progress of search.
    pub fn with_checkpoints(self, checkpoints: Checkpoints) -> Self {
        Self { checkpoints: Some(checkpoints), ..self }
    }

    /// Where search saves its progress, if it does.
    pub fn checkpoints(&self) -> Option<&Checkpoints> {
        self.checkpoints.as_ref()
    }

    /// The flag that [`cancel`](Self::cancel) sets, for a signal handler to set.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled[self.cancelled.len() - 1].clone()
    }

    /// The limits.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.shared.started.elapsed()
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.limits.time.map(|time| time.saturating_sub(self.elapsed()))
    }

    /// Counts work done, in positions or solver calls, for a progress display.
    pub fn advance(&self, steps: u64) {
        self.shared.steps.fetch_add(steps, Relaxed);
    }

    /// The work counted so far.
    pub fn steps(&self) -> u64 {
        self.shared.steps.load(Relaxed)
    }

    /// Makes this budget, its clones and the rivals made from it run out now.
    pub fn cancel(&self) {
        self.cancel_flag().store(true, Relaxed);
    }

    /// Whether this budget has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.iter().any(|flag| flag.load(Relaxed))
    }

    /// The bytes that may still be allocated.
    pub fn spare_memory(&self) -> u64 {
        self.limits.memory.saturating_sub(self.poll_memory())
    }

    /// Fails once a limit is reached. It takes some tens of nanoseconds.
    pub fn check(&self) -> Result<(), Limit> {
        while !self.share_of_threads().1 && !self.is_cancelled() {
            std::thread::sleep(Duration::from_millis(1));
        }
        if self.is_cancelled() {
            return Err(Limit::Cancelled);
        }
        let elapsed = self.elapsed();
        if let Some(time) = self.limits.time.filter(|&time| elapsed >= time) {
            return Err(Limit::Time(time));
        }
        if elapsed > Duration::from_millis(self.shared.memory_polled_ms.load(Relaxed)) + MEMORY_POLL
        {
            self.shared.memory_polled_ms.store(elapsed.as_millis() as u64, Relaxed);
            self.poll_memory();
        }
        let fits = self.shared.memory_used.load(Relaxed) <= self.limits.memory;
        fits.then_some(()).ok_or(Limit::Memory(self.limits.memory))
    }

    fn poll_memory(&self) -> u64 {
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
        self.shared.memory_used.store(used, Relaxed);
        used
    }
}

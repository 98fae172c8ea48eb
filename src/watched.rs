//! Keeps work within a budget where it has no good place to ask: tight loops, writers and libraries.

use std::io::{self, BufWriter, Write};
use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::Builder;
use std::time::Duration;

use crate::limits::{Budget, Limit};

/// A loop whose rounds are about as cheap as a poll does one in this many.
pub(crate) const POLL: usize = 1024;
/// The time between two polls while another thread works.
const PAUSE: Duration = Duration::from_millis(5);
/// The search for symmetries recurses once for each cell.
const STACK: usize = 32 << 20;

/// Polls `budget` in a tight loop that has `done` this many rounds.
#[inline]
pub fn poll(budget: &Budget, done: usize) -> Result<(), Limit> {
    if done.is_multiple_of(POLL) { budget.check() } else { Ok(()) }
}

/// A writer that fails, with the [`Limit`] inside the error, once a budget runs out.
pub(crate) struct Watched<W>(pub W, pub Budget);

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Lets `fill` write to `out` until `budget` runs out. The error then holds the [`Limit`].
pub fn write(
    out: impl Write,
    budget: &Budget,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(Watched(out, budget.clone()));
    fill(&mut out).and_then(|()| out.flush())
}

/// Runs a `job` that cannot be interrupted. At a limit it is left to end by itself.
pub fn abandon_at_limit<T: Send + 'static>(
    budget: &Budget,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Limit> {
    budget.check()?;
    let (running, ended) = mpsc::channel::<()>();
    let job = move || (job(), running).0;
    let thread = Builder::new().stack_size(STACK).spawn(job).map_err(cannot_start)?;
    while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
        // This reads the memory afresh, which `check` does less often.
        budget.spare_memory();
        budget.check()?;
    }
    Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
}

pub(crate) fn cannot_start(error: io::Error) -> Limit {
    Limit::Size(format!("cannot start a thread: {error}"))
}

//! Threads whose stacks have room for a recursion through the longest play.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::Duration;
use std::{io, panic};

use crate::limits::{Budget, Limit};

/// Only the part that is used takes memory.
const STACK: usize = 256 << 20;
/// How often the limits are looked at for a job that cannot do so itself.
const POLL: Duration = Duration::from_millis(5);

/// A job that is running.
pub struct Running<'s, T>(ScopedJoinHandle<'s, T>);

impl<T> Running<'_, T> {
    /// Wakes the job if it is parked, and waits for its result.
    pub fn finish(self) -> T {
        self.0.thread().unpark();
        self.0.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}

/// Starts `job`. That fails under a cap on processes or address space, as clusters set.
pub fn spawn<'s, T: Send + 's>(
    scope: &'s Scope<'s, '_>,
    job: impl FnOnce() -> T + Send + 's,
) -> Result<Running<'s, T>, Limit> {
    Builder::new().stack_size(STACK).spawn_scoped(scope, job).map(Running).map_err(cannot_start)
}

/// Runs `job` on a large stack.
pub fn run<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T, Limit> {
    std::thread::scope(|scope| Ok(spawn(scope, job)?.finish()))
}

/// Runs a library's `job`, which cannot be interrupted. At a limit it is left to end by itself.
pub fn abandon_at_limit<T: Send + 'static>(
    budget: &Budget,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Limit> {
    budget.check()?;
    let (running, ended) = mpsc::channel::<()>();
    let job = move || (job(), running).0;
    let thread = Builder::new().stack_size(STACK).spawn(job).map_err(cannot_start)?;
    while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        budget.check()?;
    }
    Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
}

fn cannot_start(error: io::Error) -> Limit {
    Limit::Size(format!("cannot start a thread: {error}"))
}

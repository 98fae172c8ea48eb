//! Threads whose stacks have room for a recursion through the longest play.

use std::panic;
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::limits::Limit;
use crate::watched::cannot_start;

/// Only the part that is used takes memory.
const STACK: usize = 256 << 20;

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

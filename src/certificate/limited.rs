//! Checking within a budget. This can only stop the checker, so it need not be trusted.

use std::sync::OnceLock;

use super::{CheckError, CheckOptions};
use crate::limits::{Budget, Limit};

/// Runs `check` with the threads of `budget`, and gives its result unless a limit stops it.
pub fn within<T>(
    budget: &Budget,
    check: impl FnOnce(&CheckOptions) -> Result<T, CheckError>,
) -> Result<Result<T, CheckError>, Limit> {
    // Asking again afterwards would miss a memory limit, since the checker has freed its nodes.
    let reached = OnceLock::new();
    let should_stop = &|| budget.check().map_err(|limit| reached.set(limit)).is_err();
    let result = check(&CheckOptions { threads: budget.limits().threads, should_stop });
    match (result, reached.into_inner()) {
        (Err(CheckError::Stopped), Some(limit)) => Err(limit),
        (result, _) => Ok(result),
    }
}

//! Checking within a budget. This can only stop the checker, so it need not be trusted.

use std::sync::OnceLock;

use super::{CheckError, CheckOptions};
use crate::limits::{Budget, Limit};
use crate::watched::abandon_at_limit;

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

/// As [`within`], for a file from a stranger, in which one step may be made to take long or to need
/// much memory. This returns as soon as a limit is reached, and leaves a thread to finish that step.
pub fn watched<T: Send + 'static>(
    budget: &Budget,
    check: impl FnOnce(&CheckOptions) -> Result<T, CheckError> + Send + 'static,
) -> Result<Result<T, CheckError>, Limit> {
    let own_budget = budget.clone();
    abandon_at_limit(budget, move || within(&own_budget, check))?
}

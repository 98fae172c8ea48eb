//! The `sat` engine: propositional instances whose variables are the strategy.

mod choices;
pub(crate) mod formula;
mod graph;
mod grow;
mod instance;

pub use instance::{MAX_MOVES, NotAModel, StrategyInstance};

use super::{SolveError, Task};
use crate::certificate::Strategy;

/// The strategy of whoever is right.
pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    Ok(grow::decide(task)?)
}

//! The `sat` engine: propositional instances whose variables are the strategy.

mod choices;
mod graph;
mod grow;
mod instance;
mod pairing;

pub use instance::{MAX_MOVES, NotAModel, StrategyInstance};
pub use pairing::{Kind, PairingError, PairingInstance};

use super::{SolveError, Task};
use crate::certificate::Strategy;

/// The strategy of whoever is right: a pairing if one is found, and else one that lists its positions.
pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    by_pairing(task)?.map_or_else(|| Ok(grow::decide(task)?), Ok)
}

/// The strategy of whoever is right, if a bounded effort finds pairings below a short opening.
pub(super) fn by_pairing(task: &Task) -> Result<Option<Strategy>, SolveError> {
    Ok(pairing::discover(task)?)
}

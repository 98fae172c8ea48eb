//! The engines, and the one road from a question to a checked answer.
//!
//! No engine is trusted. Each decides whether one player can force a win and returns the strategy of
//! whoever is right, and only the checker turns strategies into an answer.

mod outside;
mod qbf;
mod race;
pub mod sat;
mod search;
mod solver;
pub(crate) mod unfold;

use std::fmt;

pub use solver::{Solution, Solver};

use crate::backend::outside::OutsideError;
use crate::certificate::{CheckError, Plan, Strategy};
use crate::game::{Game, Player};
use crate::limits::{Budget, Limit};

/// A way to find strategies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Engine {
    /// Whichever is fastest, in any combination
    #[default]
    Auto,
    /// The native search solver
    Search,
    /// The bounded-depth quantified formula
    Qbf,
    /// SAT instances whose variables are the strategy
    Sat,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    /// A limit was reached, so the answer is unknown.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// An engine's certificate did not pass the checker. That is a bug in the engine.
    #[error("the checker rejected the engine's certificate, which is a bug in the engine: {0}")]
    Rejected(#[source] CheckError),
    /// An outside solver gave no answer that can be used.
    #[error(transparent)]
    Outside(OutsideError),
}

/// What an engine decides: can `attacker` force a win within `depth` moves?
///
/// The start position is undecided and the depth is not 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task<'a> {
    pub game: &'a Game,
    pub attacker: Player,
    pub depth: Option<usize>,
    pub budget: &'a Budget,
}

impl Task<'_> {
    /// The most moves that are played.
    pub fn moves(&self) -> usize {
        self.depth.unwrap_or(usize::MAX).min(self.game.free_count())
    }

    /// The plan of the strategy that shows that the attacker `wins`, or does not.
    pub fn plan(&self, wins: bool) -> Plan {
        Plan::answering(self.attacker, self.depth, wins)
    }
}

impl Engine {
    /// The strategy of whoever is right, and the engine that found it.
    fn decide(self, task: &Task) -> Result<(Strategy, Self), SolveError> {
        match self {
            // Each of these two is often the faster by orders of magnitude. Search beats the quantified
            // formula and the complete strategy instance wherever they finish.
            Self::Auto => race::race(
                task.budget,
                |budget| Self::Search.decide(&Task { budget, ..*task }),
                |budget| Some((sat::by_pairing(&Task { budget, ..*task }).ok()??, Self::Sat)),
            ),
            Self::Search => Ok((search::decide(task)?, self)),
            Self::Sat => Ok((sat::decide(task)?, self)),
            Self::Qbf => Ok((qbf::decide(task)?, self)),
        }
    }
}

//! The rules of a game and the native simulator: half of the trusted core.

mod cells;
mod condition;
mod evaluator;
mod labels;
mod permutation;
mod question;
mod rules;
mod simulator;
mod turns;

pub use cells::{Cell, CellSet, MAX_CELLS, WIDE, WideSet};
pub use condition::{Condition, MAX_NESTING, MAX_NETWORKS, Network};
pub use evaluator::{Evaluator, Holding, OUT_OF_REACH, Truth};
pub use labels::{Labels, Layout};
pub use permutation::Permutation;
pub use question::{Claim, Outcome, Question};
pub(crate) use rules::validate_name;
pub use rules::{Claims, Game, Rules, RulesError};
pub use simulator::{Position, Simulator};
pub use turns::{PerPlayer, Phase, Player, TurnOrder};

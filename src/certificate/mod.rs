//! The certificate format and its checker: the other half of the trusted core.
//!
//! `docs/certificate.md` specifies the format, and `docs/soundness.md` proves each rule.

mod check;
mod error;
mod limited;
mod node;
mod part;
mod read;
mod referee;
pub mod rules;
mod state;
mod view;
mod write;

pub use check::{Certified, CheckOptions, Checked, Size, check};
pub use error::{CheckError, Flaw, Place};
pub use limited::{watched, within};
pub use node::{
    Action, Aim, FORMAT_VERSION, Header, Link, NodeId, Plan, Step, StepId, SymmetryId, Tactic,
    Then, Word,
};
pub use part::Part;
pub use read::{Reader, Record};
pub use referee::Referee;
pub use state::State;
pub use view::View;
#[cfg(feature = "solve")]
pub(crate) use write::push_number;
pub use write::{Certificate, Strategy, StrategyWriter};

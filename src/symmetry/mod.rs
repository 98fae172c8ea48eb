//! Finds a game's symmetries from its rules, and relabels positions by them.
//!
//! Nothing here is trusted: the checker verifies every symmetry that a certificate uses.

mod chain;
mod digest;
mod group;
mod incidence;
mod limited;
mod listed;
mod pairs;
mod refinement;
mod relabel;
mod sketch;

pub(crate) use digest::{digest, mix};
pub use group::Group;
pub use relabel::{Classes, Letter, Letters, Relabeller, SymmetryTable};
pub use sketch::Sketch;

//! Finds a game's symmetries from its rules, and relabels positions by them.
//!
//! Nothing here is trusted: the checker verifies every symmetry that a certificate uses.

mod chain;
mod group;
mod incidence;
mod pairs;
mod refinement;
mod relabel;

pub use group::Group;
pub use pairs::Sketch;
pub use relabel::{Classes, Letter, Letters, Relabeller, SymmetryTable};

//! From games to circuits to clauses, and the files that hold them.
//!
//! `docs/formulas.md` describes the encodings.

mod choice;
mod circuit;
mod connects;
mod dimacs;
mod exact;
mod formula;
mod gates;
mod matrix;
mod opening;
mod reach;
mod relaxed;
mod sat_formula;
mod signal;
mod step;
mod switches;
mod write;

pub(crate) use choice::Choice;
pub(crate) use circuit::Circuit;
pub use circuit::{MAX_WIRES, Quantifier};
pub use dimacs::{dimacs_size, write_dimacs};
pub use formula::{Formula, Move, Statistics};
pub(crate) use matrix::Matrix;
pub use matrix::{Block, Gate};
pub(crate) use sat_formula::{SatFormula, is_true};
pub(crate) use signal::Signal;
pub(crate) use step::{Board, Steps};
pub use switches::{Encoding, Switch};

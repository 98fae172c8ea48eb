//! The solvers that formulas are given to.

mod varisat;

pub use varisat::{ProofError, Varisat, solve_with_proof};

//! The solvers that formulas are given to.

pub mod outside;
mod varisat;

pub use varisat::{ProofError, Varisat, solve_with_proof};

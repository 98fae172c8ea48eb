//! Says who wins a two-player positional game, and proves it.

pub mod certificate;
pub mod files;
pub mod game;
pub mod input;
pub mod limits;
pub mod random;

#[cfg(feature = "solve")]
pub mod backend;
#[cfg(feature = "solve")]
pub mod encode;
#[cfg(feature = "solve")]
pub mod engine;
#[cfg(feature = "solve")]
pub mod symmetry;

#[cfg(feature = "solve")]
pub use engine::{Engine, Solution, SolveError, Solver};

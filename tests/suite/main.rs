//! The integration tests, in one binary so that they are linked once.

mod support;

#[cfg(feature = "solve")]
mod backend;
mod checker;
#[cfg(feature = "solve")]
mod engines;
#[cfg(feature = "solve")]
mod gates;
mod replay;
mod simulator;
#[cfg(feature = "solve")]
mod strategy_instance;
#[cfg(feature = "solve")]
mod symmetry;

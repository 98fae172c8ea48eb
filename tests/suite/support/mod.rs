//! What several groups of tests share.

pub mod command;
mod forged_steps;
pub mod forger;
pub mod naive;
#[cfg(feature = "solve")]
pub mod outside;
pub mod random;

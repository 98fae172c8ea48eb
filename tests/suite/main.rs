//! The integration tests, in one binary so that they are linked once.

mod support;

#[cfg(feature = "solve")]
mod analysis;
#[cfg(feature = "solve")]
mod backend;
#[cfg(feature = "solve")]
mod benchmark_suites;
mod checker;
#[cfg(feature = "solve")]
mod commands;
#[cfg(feature = "solve")]
mod cross_check;
#[cfg(feature = "solve")]
mod documents;
#[cfg(feature = "solve")]
mod engines;
#[cfg(feature = "solve")]
mod explorer;
#[cfg(feature = "solve")]
mod export;
#[cfg(feature = "solve")]
mod find;
#[cfg(feature = "solve")]
mod formulas;
#[cfg(feature = "solve")]
mod hard_jobs;
mod input;
#[cfg(feature = "solve")]
mod known_values;
#[cfg(feature = "solve")]
mod long_runs;
#[cfg(feature = "solve")]
mod outside_solvers;
mod pairings;
#[cfg(feature = "solve")]
mod pictures;
#[cfg(feature = "solve")]
mod play;
#[cfg(feature = "solve")]
mod qbf;
mod replay;
mod simulator;
#[cfg(feature = "solve")]
mod strategy_instance;
#[cfg(feature = "solve")]
mod symmetry;
#[cfg(feature = "solve")]
mod tables;
#[cfg(all(unix, feature = "solve"))]
mod writing;
#[cfg(feature = "solve")]
mod written_strategies;

//! Says who wins a two-player positional game, and proves it.
//!
//! [`input`] reads a game, a `Solver` answers a question about it, and the answer comes with a
//! certificate that [`certificate::check`] verifies without any solver.
//!
//! ```
//! # #[cfg(feature = "solve")] {
//! use gamecert::certificate::{self, CheckOptions};
//! use gamecert::game::{Claim, Outcome, Question};
//!
//! let game = gamecert::input::load("circle:n=13")?.game;
//! let solution = gamecert::Solver::default().solve(&game, Question::Outcome)?;
//! assert_eq!(solution.certified.claim(), Claim::Outcome(Outcome::First));
//!
//! // A referee needs only the bytes of the certificate.
//! let checked = certificate::check(solution.certificate.reader(), &CheckOptions::default())?;
//! assert_eq!(checked.claim(), Claim::Outcome(Outcome::First));
//! assert_eq!(gamecert::input::difference(checked.game(), &game), None);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Without the default feature `solve`, the crate can only read games and check certificates.

pub mod certificate;
pub mod files;
pub mod game;
pub mod input;
pub mod limits;
pub mod picture;
pub mod play;
pub mod random;
pub mod replay;
mod spool;
pub mod watched;

#[cfg(feature = "solve")]
pub mod advice;
#[cfg(feature = "solve")]
pub mod analysis;
#[cfg(feature = "solve")]
pub mod backend;
#[cfg(feature = "solve")]
pub mod census;
#[cfg(feature = "solve")]
pub mod critical;
#[cfg(feature = "solve")]
pub mod cross_check;
#[cfg(feature = "solve")]
pub mod encode;
#[cfg(feature = "solve")]
pub mod engine;
#[cfg(feature = "solve")]
pub mod explorer;
#[cfg(feature = "solve")]
pub mod export;
#[cfg(feature = "solve")]
pub mod find;
#[cfg(feature = "solve")]
mod maps;
#[cfg(feature = "solve")]
pub mod split;
#[cfg(feature = "solve")]
pub mod strategy;
#[cfg(feature = "solve")]
pub mod symmetry;
#[cfg(feature = "solve")]
pub mod table;
#[cfg(feature = "solve")]
mod threads;

#[cfg(feature = "solve")]
pub use engine::{Engine, Solution, SolveError, Solver};

/// Runs the examples of the manual's page on the library.
#[cfg(all(doctest, feature = "solve"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

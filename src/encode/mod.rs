//! From games to circuits to clauses, and the files that hold them.

mod connects;
mod dimacs;
mod gates;
mod tseitin;

pub use dimacs::write_dimacs;
pub use gates::{Gates, Signal};
pub use tseitin::Tseitin;

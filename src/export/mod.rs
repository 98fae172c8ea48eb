//! Evidence that rests on the encoder instead of the checker: a strategy as Skolem or Herbrand
//! functions of the plain quantified formula.
//!
//! `docs/solvers.md` describes the files.

mod aig;
mod functions;
mod table;

pub use functions::Functions;
pub use table::MoveTable;

use crate::game::{Position, WIDE};
use crate::limits::Limit;

/// The most moves, over all positions and with no help from symmetry, that an export may cover.
pub const MAX_MOVES: usize = 2_000_000;

/// A position of any game.
pub type WidePosition = Position<WIDE>;

/// Counts one more move.
fn count_move(moves: &mut usize) -> Result<(), Limit> {
    *moves += 1;
    (*moves <= MAX_MOVES).then_some(()).ok_or_else(|| {
        Limit::Size(format!(
            "written out in full, without its symmetries and shortcuts, the strategy has more than \
             {MAX_MOVES} moves, the limit of an export"
        ))
    })
}

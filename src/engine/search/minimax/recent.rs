//! The moves that last succeeded at each depth. One of them often succeeds in the next position too,
//! and trying it costs far less than finding all moves.

use crate::engine::search::Clock;
use crate::game::Cell;

/// This many are kept for each depth.
const KEPT: usize = 2;

/// By the number of moves left, the latest first.
#[derive(Default)]
pub struct Recent(Vec<[Option<Cell>; KEPT]>);

impl Recent {
    #[inline]
    pub fn at(&self, clock: Clock) -> impl Iterator<Item = Cell> + use<> {
        self.0.get(usize::from(clock.moves_left)).copied().unwrap_or_default().into_iter().flatten()
    }

    #[inline]
    pub fn note(&mut self, clock: Clock, cell: Cell) {
        let depth = usize::from(clock.moves_left);
        if self.0.len() <= depth {
            self.0.resize(depth + 1, [None; KEPT]);
        }
        let cells = &mut self.0[depth];
        if cells[0] != Some(cell) {
            cells.rotate_right(1);
            cells[0] = Some(cell);
        }
    }
}

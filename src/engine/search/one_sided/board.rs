//! A position of a one-sided game, and the lines that are live in it.

use crate::certificate::State;
use crate::engine::search::Clock;
use crate::engine::search::survey::keep;
use crate::game::{Cell, CellSet, PerPlayer, Player, Position, Simulator};

/// A position in which the defender holds every cell that is not named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board<const W: usize> {
    /// The attacker's cells.
    pub held: CellSet<W>,
    pub free: CellSet<W>,
    pub clock: Clock,
}

impl<const W: usize> Board<W> {
    /// The board with only the `live` cells left.
    #[inline]
    pub fn within(&self, live: CellSet<W>) -> Self {
        let free = self.free & live;
        let moves_left = self.clock.moves_left.min(free.len() as u16);
        Self { held: self.held & live, free, clock: Clock { moves_left, ..self.clock } }
    }

    /// The board after its mover takes `cell`.
    #[inline]
    pub fn after(&self, sim: &Simulator<W>, attacker: Player, cell: Cell) -> Self {
        let held = if self.clock.mover(sim) == attacker { self.held.with(cell) } else { self.held };
        Self { held, free: self.free.without(cell), clock: self.clock.next(sim) }
    }

    pub fn state(&self, sim: &Simulator<W>, attacker: Player) -> State<W> {
        let rest = sim.board - self.held - self.free;
        let held = PerPlayer::from_fn(|player| if player == attacker { self.held } else { rest });
        self.clock.state(sim, &Position { held })
    }

    /// The two sets of cells, for relabelling.
    pub fn form(&self) -> Position<W> {
        Position { held: PerPlayer([self.held, self.free]) }
    }

    /// All else that the result depends on.
    pub fn tag(&self) -> u64 {
        u64::from(self.clock.phase.0) << 16 | u64::from(self.clock.moves_left)
    }
}

/// Where the lines of one board are in a stack of lines.
pub type Span = std::ops::Range<usize>;

/// Pushes those of the lines `among` that the attacker can complete on `board` in `reach` moves.
#[inline]
pub fn push_live<const W: usize>(
    lines: &mut Vec<CellSet<W>>,
    among: Span,
    board: &Board<W>,
    reach: usize,
) {
    let (usable, first) = (board.held | board.free, lines.len());
    lines.extend_from_within(among);
    let count = keep(&mut lines[first..], |&line| {
        line.is_subset(&usable) & ((line & board.free).len() <= reach)
    });
    lines.truncate(first + count);
}

//! A set of positions at a known place in the turn order: what a node speaks about.

use crate::game::{Cell, CellSet, Holding, PerPlayer, Phase, Player, Position, Simulator};

/// The undecided positions that have exactly `free_count` free cells, and in which each cell is in a
/// state that `free` and `held` allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State<const W: usize> {
    /// The cells that may be free.
    pub free: CellSet<W>,
    /// The cells that each holder may have.
    pub held: PerPlayer<CellSet<W>>,
    /// The number of free cells.
    pub free_count: u16,
    /// The place in the turn order.
    pub phase: Phase,
    /// How many more moves the aim covers. At `free_count`, its most, that is the whole game.
    pub moves_left: u16,
    /// Whether this is known to be one position rather than a cube of them.
    pub exact: bool,
}

impl<const W: usize> State<W> {
    /// One position, with `moves_left` cut down to its number of free cells.
    #[inline]
    pub fn of(sim: &Simulator<W>, position: &Position<W>, phase: Phase, moves_left: usize) -> Self {
        let free = sim.free(position);
        let free_count = free.len() as u16;
        let moves_left = moves_left.min(free.len()) as u16;
        Self { free, held: position.held, free_count, phase, moves_left, exact: true }
    }

    /// The start position, with at most `depth` moves to go.
    pub fn start(sim: &Simulator<W>, depth: Option<usize>) -> Self {
        Self::of(sim, &sim.start(), Phase(0), depth.unwrap_or(usize::MAX))
    }

    /// Whether the aim covers the whole rest of the game.
    #[inline]
    pub fn is_unbounded(&self) -> bool {
        self.moves_left == self.free_count
    }

    /// What is known of the cells under `holder`.
    #[inline]
    pub fn holding(&self, holder: Player) -> Holding<W> {
        let possibly = self.held[holder];
        Holding { surely: possibly - self.free - self.held[holder.other()], possibly }
    }

    /// The cells that are free in every position.
    #[inline]
    pub fn surely_free(&self) -> CellSet<W> {
        self.free - self.held.0[0] - self.held.0[1]
    }

    /// Spends one move on putting `cell` under `holder`, and goes on to phase `next`.
    #[inline]
    pub(super) fn take(&mut self, holder: Player, cell: Cell, next: Phase) {
        self.free.remove(cell);
        self.held[holder.other()].remove(cell);
        self.held[holder].insert(cell);
        self.free_count -= 1;
        self.moves_left -= 1;
        self.phase = next;
    }

    /// Renames the cells by `image`, which must be a permutation.
    #[inline]
    pub fn rename(&mut self, image: impl Fn(Cell) -> Cell) {
        let board = self.free | self.held.0[0] | self.held.0[1];
        let renamed = |cells: CellSet<W>| cells.iter().map(&image).collect();
        self.held = PerPlayer(self.held.0.map(renamed));
        self.free = match self.exact {
            true => board - self.held.0[0] - self.held.0[1],
            false => renamed(self.free),
        };
    }

    /// Whether each of these positions is also one of `other`'s.
    #[inline]
    pub fn is_within(&self, other: &Self) -> bool {
        self.free_count == other.free_count
            && self.free.is_subset(&other.free)
            && Player::BOTH.iter().all(|&holder| self.held[holder].is_subset(&other.held[holder]))
    }
}

//! Where a play stands in the turn order, and how long it may still go on.

use crate::certificate::State;
use crate::game::{Phase, Player, Position, Simulator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    pub phase: Phase,
    /// Never more than the free cells.
    pub moves_left: u16,
}

impl Clock {
    #[inline]
    pub fn mover<const W: usize>(self, sim: &Simulator<W>) -> Player {
        sim.game.rules().turns.mover(self.phase)
    }

    /// The clock after one move.
    #[inline]
    pub fn next<const W: usize>(self, sim: &Simulator<W>) -> Self {
        Self { phase: sim.game.rules().turns.next(self.phase), moves_left: self.moves_left - 1 }
    }

    /// How many of the moves left are `player`'s.
    #[inline]
    pub fn share<const W: usize>(self, sim: &Simulator<W>, player: Player) -> usize {
        sim.game.rules().turns.share(player, self.phase, self.moves_left.into())
    }

    /// How many moves the mover now makes in a row.
    #[inline]
    pub fn run<const W: usize>(self, sim: &Simulator<W>) -> usize {
        let movers = sim.game.rules().turns.movers(self.phase).take(self.moves_left.into());
        movers.take_while(|&mover| mover == self.mover(sim)).count()
    }

    /// `position` at this time, as the checker knows it.
    #[inline]
    pub fn state<const W: usize>(self, sim: &Simulator<W>, position: &Position<W>) -> State<W> {
        State::of(sim, position, self.phase, self.moves_left.into())
    }
}

//! The two players and the order in which they move.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The player who moves first on the empty board.
    First,
    /// The other one.
    Second,
}

impl Player {
    /// Both players, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::First => "first",
            Self::Second => "second",
        })
    }
}

/// One value for each player, indexed by [`Player`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PerPlayer<T>(pub [T; 2]);

impl<T> PerPlayer<T> {
    /// Computes each player's value.
    #[inline]
    pub fn from_fn(mut value: impl FnMut(Player) -> T) -> Self {
        Self([value(Player::First), value(Player::Second)])
    }

    /// The same value for both.
    pub fn both(value: T) -> Self
    where
        T: Clone,
    {
        Self([value.clone(), value])
    }
}

impl<T> Index<Player> for PerPlayer<T> {
    type Output = T;
    #[inline]
    fn index(&self, player: Player) -> &T {
        &self.0[player as usize]
    }
}

impl<T> IndexMut<Player> for PerPlayer<T> {
    #[inline]
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self.0[player as usize]
    }
}

/// A place in a [`TurnOrder`]: an index into its opening followed by its cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Phase(pub u16);

/// Who makes each move from the start position: the opening once, then the cycle for ever.
///
/// A move takes one cell, so a turn of two cells is two moves by one player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurnOrder {
    /// The movers before the cycle begins.
    pub opening: Vec<Player>,
    /// The movers that repeat; never empty in a valid game.
    pub cycle: Vec<Player>,
}

impl TurnOrder {
    /// One move each, beginning with `player`.
    pub fn alternating(player: Player) -> Self {
        Self { opening: vec![], cycle: vec![player, player.other()] }
    }

    /// The number of phases.
    #[inline]
    pub fn phases(&self) -> usize {
        self.opening.len() + self.cycle.len()
    }

    /// Who moves at `phase`.
    #[inline]
    pub fn mover(&self, phase: Phase) -> Player {
        let place = usize::from(phase.0);
        self.opening.get(place).copied().unwrap_or_else(|| self.cycle[place - self.opening.len()])
    }

    /// The phase after one more move.
    #[inline]
    pub fn next(&self, phase: Phase) -> Phase {
        let last = usize::from(phase.0) + 1 == self.phases();
        Phase(if last { self.opening.len() as u16 } else { phase.0 + 1 })
    }

    /// The phase after `moves` moves from the start position.
    pub fn phase_after(&self, moves: usize) -> Phase {
        let in_cycle = moves.checked_sub(self.opening.len());
        Phase(in_cycle.map_or(moves, |moves| self.opening.len() + moves % self.cycle.len()) as u16)
    }

    /// The movers from `phase` on, without end.
    pub fn movers(&self, phase: Phase) -> impl Iterator<Item = Player> + Clone + '_ {
        std::iter::successors(Some(phase), |&phase| Some(self.next(phase)))
            .map(|phase| self.mover(phase))
    }

    /// What is left of this order after `played` moves.
    pub fn after(&self, played: usize) -> Self {
        let mut movers = self.movers(self.phase_after(played));
        let opening = movers.by_ref().take(self.opening.len().saturating_sub(played)).collect();
        Self { opening, cycle: movers.take(self.cycle.len()).collect() }
    }

    /// How many of the next `moves` moves from `phase` are `player`'s.
    pub fn share(&self, player: Player, phase: Phase, moves: usize) -> usize {
        // Past the length of the opening the cycle has begun, so whole cycles can be counted at once.
        let cycles = moves.saturating_sub(self.opening.len()) / self.cycle.len();
        let is_player = |mover: &Player| *mover == player;
        let rest = self.movers(phase).take(moves - cycles * self.cycle.len());
        cycles * self.cycle.iter().copied().filter(is_player).count()
            + rest.filter(is_player).count()
    }

    /// Whether `player` ever moves twice in a row from `phase` on.
    pub fn repeats(&self, player: Player, phase: Phase) -> bool {
        let movers = self.movers(phase);
        movers.clone().zip(movers.skip(1)).take(self.phases()).any(|pair| pair == (player, player))
    }

    /// Whether the players take one cell each in turn from `phase` on.
    pub fn alternates(&self, phase: Phase) -> bool {
        !Player::BOTH.iter().any(|&player| self.repeats(player, phase))
    }

    /// The same sequence of movers with the shortest cycle and opening.
    pub(super) fn normalised(mut self) -> Self {
        let period = (1..self.cycle.len())
            .find(|&period| self.cycle.chunks(period).all(|part| *part == self.cycle[..period]));
        self.cycle.truncate(period.unwrap_or(self.cycle.len()));
        while self.opening.last() == self.cycle.last() {
            self.opening.pop();
            self.cycle.rotate_right(1);
        }
        self
    }
}

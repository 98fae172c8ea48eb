//! What can be asked about a game, and what can be claimed in answer.

use serde::{Deserialize, Serialize};

use super::Player;

/// How a play ends, or how a game ends under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The first player wins.
    First,
    /// The second player wins.
    Second,
    /// Neither wins.
    Draw,
}

impl Outcome {
    /// A win for `player`.
    #[inline]
    pub fn win_for(player: Player) -> Self {
        match player {
            Player::First => Self::First,
            Player::Second => Self::Second,
        }
    }

    /// The winner, if there is one.
    #[inline]
    pub fn winner(self) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self == Self::win_for(player))
    }
}

/// A question about a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Who wins?
    Outcome,
    /// Can this player force a win?
    Wins {
        /// The player asked about.
        player: Player,
        /// The most moves that the win may take, counting both players' from the start position.
        depth: Option<usize>,
    },
}

/// A question with its answer. It is only a claim until the checker accepts its certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Claim {
    /// The answer to [`Question::Outcome`].
    Outcome(Outcome),
    /// The answer to [`Question::Wins`].
    Wins {
        /// The player asked about.
        player: Player,
        /// The bound on the number of moves.
        depth: Option<usize>,
        /// Whether the player can force such a win. If not, the player may still draw, or win
        /// later.
        wins: bool,
    },
}

impl Claim {
    /// The question that this answers.
    pub fn question(self) -> Question {
        match self {
            Self::Outcome(_) => Question::Outcome,
            Self::Wins { player, depth, .. } => Question::Wins { player, depth },
        }
    }
}

//! The four goals, which turn lines into rules.

use super::error::{Fault, Result};
use super::words::Word;
use crate::game::{Claims, Condition, Outcome, PerPlayer, Player, Rules};

/// What completing a line does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Goal {
    /// Completing a line wins; a full board is a draw
    Achieve,
    /// Completing a line loses; a full board is a draw
    Avoid,
    /// The first player wins by completing a line, the second by preventing that
    MakerBreaker,
    /// The first player loses by completing a line, and otherwise wins
    AvoiderEnforcer,
}

pub(super) const GOALS: [(&str, Goal); 4] = [
    ("achieve", Goal::Achieve),
    ("avoid", Goal::Avoid),
    ("maker-breaker", Goal::MakerBreaker),
    ("avoider-enforcer", Goal::AvoiderEnforcer),
];
pub(super) const PLAYERS: [(&str, Player); 2] =
    [("first", Player::First), ("second", Player::Second)];

pub(super) const OUTCOMES: [(&str, Outcome); 3] =
    [("first", Outcome::First), ("second", Outcome::Second), ("draw", Outcome::Draw)];

/// Reads `owned` or `shared`.
pub(super) fn claims(word: Word) -> Result<Claims> {
    word.keyword("kind of claims", &[("owned", Claims::Owned), ("shared", Claims::Shared)])
}

/// The keyword for `value` among `choices`.
pub(super) fn keyword<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).expect("every value has a keyword").0
}

impl Goal {
    /// Whether lines count for the first player only.
    pub(super) fn is_one_sided(self) -> bool {
        matches!(self, Self::MakerBreaker | Self::AvoiderEnforcer)
    }

    /// Whether completing a line wins.
    pub(super) fn lines_win(self) -> bool {
        matches!(self, Self::Achieve | Self::MakerBreaker)
    }

    /// The outcome on a full board.
    pub(super) fn full_board(self) -> Outcome {
        match self {
            Self::Achieve | Self::Avoid => Outcome::Draw,
            Self::MakerBreaker => Outcome::Second,
            Self::AvoiderEnforcer => Outcome::First,
        }
    }

    /// The rules in which `lines` count in this way.
    pub(super) fn rules(
        self,
        cells: Vec<String>,
        claims: Claims,
        lines: Condition,
    ) -> Result<Rules> {
        if self.is_one_sided() && claims == Claims::Shared {
            let goal = keyword(&GOALS, self);
            return Err(Fault::new(format!(
                "shared claims cannot go with {goal}, which counts the first player's own cells"
            )));
        }
        let mut rules = Rules { claims, full_board: self.full_board(), ..Rules::new(cells) };
        let second = if self.is_one_sided() { Condition::NEVER } else { lines.clone() };
        *(if self.lines_win() { &mut rules.wins } else { &mut rules.loses }) =
            PerPlayer([lines, second]);
        Ok(rules)
    }
}

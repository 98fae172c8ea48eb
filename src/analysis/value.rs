//! What certificates have proved about a position or a move.

use std::ops::RangeInclusive;

use crate::game::{Claim, Outcome, PerPlayer, Player, Question};

/// The length of a win that cannot be forced.
const NEVER: usize = usize::MAX;

/// Bounds on the fewest moves within which one player can force a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bounds {
    least: usize,
    most: usize,
}

/// Who wins, and how soon. It holds only what follows from certificates that the checker accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(PerPlayer<Bounds>);

impl Value {
    pub(super) const UNKNOWN: Self = Self(PerPlayer([Bounds { least: 0, most: NEVER }; 2]));

    /// The outcome under best play, if it is known.
    pub fn outcome(&self) -> Option<Outcome> {
        let is_draw = Player::BOTH.iter().all(|&player| self.rules_out(player));
        self.winner().map(Outcome::win_for).or(is_draw.then_some(Outcome::Draw))
    }

    /// Whether it is known that `player` cannot force a win.
    pub fn rules_out(&self, player: Player) -> bool {
        self.0[player].least == NEVER
    }

    /// Bounds on the length of the winner's quickest forced win, which meet once it is known. It
    /// counts both players' moves from the position, so a move's length includes that move.
    pub fn length(&self) -> Option<RangeInclusive<usize>> {
        self.winner().map(|winner| self.0[winner].least..=self.0[winner].most)
    }

    fn winner(&self) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.0[player].most != NEVER)
    }

    /// The question that settles the outcome, if that is open.
    pub(super) fn outcome_question(&self) -> Option<Question> {
        let excluded = Player::BOTH.into_iter().find(|&player| self.rules_out(player));
        let other_wins = |player: Player| Question::Wins { player: player.other(), depth: None };
        self.outcome().is_none().then(|| excluded.map_or(Question::Outcome, other_wins))
    }

    /// The shallowest open question about the length, which is the cheapest.
    pub(super) fn length_question(&self) -> Option<Question> {
        let player = self.winner()?;
        let Bounds { least, most } = self.0[player];
        (least < most).then_some(Question::Wins { player, depth: Some(least) })
    }

    /// Takes in a certified `claim` about a game in which no play has more than `longest` moves.
    pub(super) fn learn(&mut self, claim: Claim, longest: usize) {
        match claim {
            Claim::Outcome(outcome) => {
                for player in Player::BOTH {
                    let wins = outcome.winner() == Some(player);
                    self.learn(Claim::Wins { player, depth: None, wins }, longest);
                }
            }
            Claim::Wins { player, depth, wins } => match depth.filter(|&depth| depth < longest) {
                depth if wins => self.at_most(player, depth.unwrap_or(longest)),
                depth => self.at_least(player, depth.map_or(NEVER, |depth| depth + 1)),
            },
        }
    }

    /// Lets a position and all its `moves` inform each other. The mover's quickest win is that of the
    /// best move, and the other player's is that of the move which holds out longest.
    pub(super) fn exchange(&mut self, mover: Player, moves: &mut [&mut Self]) {
        let other = mover.other();
        let of = |player| moves.iter().map(move |value| value.0[player]);
        let (Some(own), Some(others)) =
            (of(mover).map(|bounds| bounds.least).min(), of(other).map(|bounds| bounds.most).max())
        else {
            return;
        };
        self.at_least(mover, own);
        self.at_most(other, others);
        of(mover).for_each(|bounds| self.at_most(mover, bounds.most));
        of(other).for_each(|bounds| self.at_least(other, bounds.least));
        if let [only] = moves {
            **only = *self;
        }
        for value in moves {
            value.at_least(mover, self.0[mover].least);
            value.at_most(other, self.0[other].most);
        }
    }

    /// A key by which the moves that are best for `mover` come first: wins from the quickest, draws,
    /// open moves, and losses from the slowest.
    pub(super) fn rank(&self, mover: Player) -> impl Ord + use<> {
        let (own, others) = (self.0[mover], self.0[mover.other()]);
        (own.most, others.most != NEVER, std::cmp::Reverse(others.least), own.least)
    }

    fn at_least(&mut self, player: Player, moves: usize) {
        self.0[player].least = self.0[player].least.max(moves);
    }

    fn at_most(&mut self, player: Player, moves: usize) {
        self.0[player].most = self.0[player].most.min(moves);
        if moves != NEVER {
            self.at_least(player.other(), NEVER);
        }
    }
}

//! A strategy may be for a later position, so that a proof can be put together from separate runs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Aim, Flaw, Plan, State, View};
use crate::game::{Cell, Game, PerPlayer, Phase, Player, Position, Rules, Simulator};

/// Where the strategy for a part of a game begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// The cells that each player holds.
    pub start: PerPlayer<Vec<Cell>>,
    /// The place in the whole game's turn order.
    pub phase: u16,
}

impl Part {
    /// The part that begins at `position`.
    pub fn at<const W: usize>(position: &Position<W>, phase: Phase) -> Self {
        Self {
            start: PerPlayer::from_fn(|holder| position.held[holder].iter().collect()),
            phase: phase.0,
        }
    }

    /// The rest of the game `whole`, if this is a position of it in which no condition holds.
    pub fn game(&self, whole: &Game) -> Option<Game> {
        let (rules, phase) = (whole.rules(), usize::from(self.phase));
        let turns = (phase < rules.turns.phases()).then(|| rules.turns.after(phase))?;
        let rest = Rules { start: self.start.clone(), turns, first_moves: None, ..rules.clone() };
        Game::new(rest).ok().filter(|rest| rest.start_outcome().is_none())
    }
}

impl Plan {
    /// The game in which the strategy for this plan is checked.
    pub(super) fn game<'g>(&self, whole: &'g Game) -> Result<Cow<'g, Game>, Flaw> {
        let Some(part) = &self.part else {
            return self.viewed(whole).ok_or(Flaw::BadView);
        };
        let rest = part.game(whole).ok_or(Flaw::BadPart)?;
        Ok(Cow::Owned(self.viewed(&rest).ok_or(Flaw::BadView)?.into_owned()))
    }

    /// The node that the checked strategy for `plan`, a part, is to this plan's strategy for the whole
    /// game. None if it proves too little, or if this plan's view is another game.
    pub(super) fn node_of<const W: usize>(
        &self,
        plan: &Self,
        sim: &Simulator<W>,
    ) -> Option<State<W>> {
        let (part, mut position) = (plan.part.as_ref()?, Position::default());
        for player in Player::BOTH {
            position.held[sim.holder(player)] |= part.start[player][..].into();
        }
        // Whoever wins holds for ever.
        let depth = plan.depth.filter(|_| plan.aim == self.aim).unwrap_or(usize::MAX);
        let serves = self.view == View::Whole && (plan.aim == Aim::Win || self.aim == Aim::Hold);
        serves.then_some(State::of(sim, &position, Phase(part.phase), depth))
    }

    /// Whether this plan is for a part that the strategy for `whole` begins with as a node.
    pub fn is_part_of(&self, whole: &Self) -> bool {
        self.part.is_some() && whole.part.is_none() && self.prover == whole.prover
    }
}

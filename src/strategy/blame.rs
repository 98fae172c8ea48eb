//! Asks the solver which move of a failed play threw the claim away.

use std::time::Duration;

use super::{Blame, Failure, Refutation};
use crate::certificate::Part;
use crate::certificate::{Aim, Plan};
use crate::engine::unfold::Opinion;
use crate::game::{Claim, Game, Player, Question, Simulator, WIDE};
use crate::limits::Budget;
use crate::{Engine, SolveError, Solver};

/// The refutation stands without this, so it gets little time.
const TIME: Duration = Duration::from_secs(2);

/// The default engine's certified answer to whether `attacker` can force a win.
pub fn opinion(game: &Game, attacker: Player, budget: &Budget) -> Result<Opinion, SolveError> {
    let question = Question::Wins { player: attacker, depth: None };
    let certified = Solver::new(Engine::Auto, budget.clone()).solve(game, question)?.certified;
    let wins = matches!(certified.claim(), Claim::Wins { wins: true, .. });
    Ok(Opinion { wins, hint: certified.first_move() })
}

/// Works back from the end of the play, where positions are quickest to solve.
pub fn blame(game: &Game, plan: &Plan, refutation: &Refutation, budget: &Budget) -> Option<Blame> {
    let (sim, turns) = (Simulator::<WIDE>::new(game), &game.rules().turns);
    let budget = budget.clone().at_most(TIME);
    let mut positions = vec![sim.start()];
    for made in &refutation.play {
        let mut next = *positions.last()?;
        next.held[sim.holder(made.player)].insert(made.cell?);
        positions.push(next);
    }
    let can_succeed = |ply: usize| {
        let rest = match ply {
            0 => game.clone(),
            _ => Part::at(&positions[ply], turns.phase_after(ply)).game(game)?,
        };
        Some(opinion(&rest, plan.attacker(), &budget).ok()?.wins == (plan.aim == Aim::Win))
    };
    let is_over = matches!(refutation.failure, Failure::Lost | Failure::Drawn);
    if !is_over && can_succeed(refutation.play.len())? {
        return None;
    }
    for (ply, made) in refutation.play.iter().enumerate().rev() {
        if made.player == plan.prover && can_succeed(ply)? {
            return Some(Blame::Move(ply));
        }
    }
    Some(Blame::Start)
}

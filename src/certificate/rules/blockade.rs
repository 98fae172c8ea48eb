//! The opponent cannot win in the moves that are left.
//!
//! Each opposing line is out of reach, or contains a pair within which the prover answers, or is one
//! of so few that the prover blocks them all by the potential of Erdős and Selfridge.

use super::Pairs;
use crate::certificate::{Aim, Flaw, Plan, State};
use crate::game::{Cell, Claims, Condition, Simulator};

/// The weight of a line that lacks no cell. Each missing cell halves it, rounding up.
const FULL_WEIGHT: u128 = 1 << 64;

/// Checks that the prover meets its aim from every position of `state` by blocking alone.
pub fn blockade<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    state: &State<W>,
    pairs: &[[Cell; 2]],
) -> Result<(), Flaw> {
    let (rules, prover, opponent) = (sim.game.rules(), plan.prover, plan.prover.other());
    let (left, owned) = (usize::from(state.moves_left), rules.claims == Claims::Owned);
    let gains = |player| if owned { rules.turns.share(player, state.phase, left) } else { left };
    let held = |player| state.held[sim.holder(player)];

    // With no win for the opponent and no loss for the prover, the board fills or the depth runs out.
    let ends_well = match state.is_unbounded() {
        true => plan.accepts(rules.full_board),
        false => plan.aim == Aim::Hold,
    };
    let cannot_lose = rules.loses[prover] == Condition::NEVER
        || sim.loses[prover].need(held(prover), state.free) > gains(prover);
    if !(ends_well && cannot_lose) {
        return Err(Flaw::RuleDoesNotApply);
    }

    let (theirs, reach, wins) = (held(opponent), gains(opponent), &sim.wins[opponent]);
    let free = state.free - theirs;
    let pairs = Pairs::within(pairs, free)?;
    if wins.need_of_rules(theirs, free) <= reach {
        return Err(Flaw::Unblocked);
    }
    let can_answer = owned && !rules.turns.repeats(opponent, state.phase);
    let mut potential = 0;
    for rest in wins.lines().iter().map(|&line| line - theirs) {
        if !rest.is_subset(&free) || rest.len() > reach {
            continue;
        }
        if !can_answer {
            return Err(Flaw::RuleDoesNotApply);
        }
        if !rest.meets(&pairs.cells) {
            potential += FULL_WEIGHT >> rest.len().min(64);
        } else if !pairs.one_inside(&rest) {
            // A move in a pair is answered there, so it must not raise the potential.
            return Err(Flaw::Unblocked);
        }
    }
    let bound =
        if rules.turns.mover(state.phase) == prover { FULL_WEIGHT } else { FULL_WEIGHT / 2 };
    (potential < bound).then_some(()).ok_or(Flaw::Unblocked)
}

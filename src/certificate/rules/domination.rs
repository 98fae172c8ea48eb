//! In a monotone achievement game, a better position is covered by a worse one.
//!
//! The prover plays as if in the worse position. An opposing move on a cell that it has already
//! conceded counts as any other move, and a move on a cell that it already holds becomes a spare
//! one. A node that concedes every cell outside some zone thus answers all moves there at once.

use crate::certificate::{Plan, State};
use crate::game::{Game, Outcome};

/// Whether every position of `state` is at least as good for the prover as the position `node`.
/// The caller has made sure of the kind of game, the phase and the depth.
pub fn dominates<const W: usize>(
    game: &Game,
    plan: &Plan,
    state: &State<W>,
    node: &State<W>,
) -> bool {
    let (prover, opponent) = (plan.prover, plan.prover.other());
    node.exact
        && fills_alike(game, plan, state, node)
        && node.held[prover].is_subset(&state.holding(prover).surely)
        && state.held[opponent].is_subset(&node.held[opponent])
}

/// The two boards fill at different times, which a bound on a win by a full board would notice.
pub(super) fn fills_alike<const W: usize>(
    game: &Game,
    plan: &Plan,
    state: &State<W>,
    node: &State<W>,
) -> bool {
    let wins_by_full_board = game.rules().full_board == Outcome::win_for(plan.attacker());
    !wins_by_full_board || state.is_unbounded() && node.is_unbounded()
}

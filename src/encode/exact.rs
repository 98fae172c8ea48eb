//! The encoding for any rules: each move is tested, and a player who names no free cell loses.

use super::opening::Opening;
use super::{Board, Choice, Circuit, Encoding, Signal, Steps, Switch};
use crate::game::{Game, PerPlayer, Phase, Player};
use crate::limits::Limit;

/// Requires of `circuit` that `attacker` wins within `moves` moves, and returns their choices.
pub(super) fn encode(
    circuit: &mut Circuit,
    game: &Game,
    attacker: Player,
    moves: usize,
    encoding: Encoding,
) -> Result<Vec<Choice>, Limit> {
    let steps = Steps::new(game, attacker, moves, encoding.has(Switch::Reach));
    // Dominance is sound only where a cell never harms its holder.
    let encoding = encoding.without(Switch::Dominance);
    let opening = Opening::new(game, attacker, moves, encoding, |_| true, circuit.budget)?;
    let (mut board, mut won, mut choices) = (Board::start(game), Signal::FALSE, vec![]);
    let movers = Vec::from_iter(game.rules().turns.movers(Phase(0)).take(moves));
    let mut costs = PerPlayer::both(0);
    for (played, &mover) in movers.iter().enumerate() {
        let before = circuit.wires();
        let choice = opening.choice(circuit, played);
        let step = steps.step(circuit, played, &board, &choice.picks);
        // A player's later moves have no fewer cells on offer, and no fewer lines within reach.
        costs[mover] = circuit.wires() - before;
        circuit.foresee(movers[played + 1..].iter().map(|&later| costs[later]).sum());
        let needless = opening.is_needless(circuit, &choices, &choice);
        let allowed = circuit.and([step.legal, !needless]);
        let lost = step.settles[attacker.other()];
        if mover == attacker {
            circuit.require([won, allowed]);
        } else {
            won = circuit.or([won, !allowed]);
        }
        circuit.require([won, !lost]);
        won = circuit.or([won, step.settles[attacker]]);
        board = step.after;
        choices.push(choice);
        circuit.check()?;
    }
    // The last move settles the question, so the attacker who has not lost by then has won.
    Ok(choices)
}

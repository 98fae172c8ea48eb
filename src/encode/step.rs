//! One move as gates. The exported formulas and the `qbf` engine are both built from this.

use super::reach::Reach;
use super::{Circuit, Signal};
use crate::game::{Game, Outcome, PerPlayer, Player};

/// For each holder and cell, that the holder has the cell.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub held: PerPlayer<Vec<Signal>>,
}

impl Board {
    /// The start position, as constants.
    pub fn start(game: &Game) -> Self {
        let mut held = PerPlayer::both(vec![Signal::FALSE; game.cell_count()]);
        for holder in Player::BOTH {
            game.rules().start[holder].iter().for_each(|c| held[holder][c.index()] = Signal::TRUE);
        }
        Self { held }
    }

    /// The board after `holder` has taken each of its `picks` that was free.
    pub fn after(&self, circuit: &mut Circuit, holder: Player, picks: &[Signal]) -> Self {
        let mut next = self.clone();
        for (cell, held) in next.held[holder].iter_mut().enumerate() {
            let gained = circuit.and([picks[cell], !self.held[holder.other()][cell]]);
            *held = circuit.or([*held, gained]);
            circuit.keep(*held);
        }
        next
    }
}

/// What a move does in a position that is undecided.
#[derive(Debug)]
pub(crate) struct Step {
    pub after: Board,
    /// A free cell was named. Otherwise the other signals mean nothing.
    pub legal: Signal,
    /// For each player, that the move settles the question in its favour.
    pub settles: PerPlayer<Signal>,
}

/// The moves of the question "can `attacker` force a win within `moves` moves?".
#[derive(Debug)]
pub(crate) struct Steps<'g> {
    game: &'g Game,
    attacker: Player,
    moves: usize,
    conditions: PerPlayer<[Reach<'g>; 2]>,
}

impl<'g> Steps<'g> {
    /// With `reach`, each move tests only the parts of a condition that can hold by then.
    pub fn new(game: &'g Game, attacker: Player, moves: usize, reach: bool) -> Self {
        Self { game, attacker, moves, conditions: Reach::of(game, reach) }
    }

    /// The move that follows `played` others, and names one of `picks` on the board `before`.
    pub fn step(
        &self,
        circuit: &mut Circuit,
        played: usize,
        before: &Board,
        picks: &[Signal],
    ) -> Step {
        let rules = self.game.rules();
        let mover = rules.turns.mover(rules.turns.phase_after(played));
        let holder = rules.claims.holder(mover);
        let [first, second] = &before.held.0;
        let takes =
            (0..picks.len()).map(|cell| circuit.and([picks[cell], !first[cell], !second[cell]]));
        let takes = Vec::from_iter(takes);
        let after = before.after(circuit, holder, picks);
        let [wins, loses] = self.conditions[mover].each_ref().map(|condition| {
            let parts = condition.after(played + 1);
            let parts =
                Vec::from_iter(parts.map(|part| circuit.condition(part, &after.held[holder])));
            circuit.or(parts)
        });
        // If no condition holds at the last move, the board is full or the attacker is too late.
        let by_full_board = played + 1 == self.game.free_count()
            && rules.full_board == Outcome::win_for(self.attacker);
        let by_default = if by_full_board { self.attacker } else { self.attacker.other() };
        let settles = PerPlayer::from_fn(|player| {
            let otherwise = Signal::from(played + 1 == self.moves && player == by_default);
            if player == mover {
                let survives = circuit.and([!loses, otherwise]);
                circuit.or([wins, survives])
            } else {
                let fails = circuit.or([loses, otherwise]);
                circuit.and([!wins, fails])
            }
        });
        Step { after, legal: circuit.or(takes), settles }
    }
}

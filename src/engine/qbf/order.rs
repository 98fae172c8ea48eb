//! Which moves to offer a solver first. This affects only the time.

use crate::certificate::State;
use crate::game::{Cell, PerPlayer, Player, Simulator};

/// Each cell that a line lacks divides its worth by this.
const DISCOUNT: f32 = 3.0;
/// How fast a move's record follows its latest results.
const RECENCY: f32 = 0.1;
/// The worth of a perfect record, against the best move by lines. It mostly breaks ties, and decides
/// where a game has no lines.
const RECORD_WORTH: f32 = 0.02;

#[derive(Debug)]
pub(super) struct Order {
    /// For each player and cell, from -1 to 1, how well the move has lately worked.
    records: PerPlayer<Vec<f32>>,
}

impl Order {
    pub fn new(cell_count: usize) -> Self {
        Self { records: PerPlayer::both(vec![0.0; cell_count]) }
    }

    /// Sorts the mover's `moves`, best first.
    pub fn sort<const W: usize>(&self, sim: &Simulator<W>, state: &State<W>, moves: &mut [Cell]) {
        let turns = &sim.game.rules().turns;
        let mover = turns.mover(state.phase);
        let mut worth = vec![0.0_f32; sim.game.cell_count()];
        // A cell that would harm the other player is better left to it.
        let kinds = [
            (&sim.wins, mover, 1.0),
            (&sim.wins, mover.other(), 1.0),
            (&sim.loses, mover, -1.0),
            (&sim.loses, mover.other(), -0.5),
        ];
        for (conditions, player, weight) in kinds {
            let reach = turns.share(player, state.phase, state.moves_left.into());
            for &line in conditions[player].lines() {
                let rest = line - state.held[sim.holder(player)];
                if rest.is_subset(&state.free) && rest.len() <= reach {
                    let share = weight / DISCOUNT.powi(rest.len() as i32);
                    rest.iter().for_each(|cell| worth[cell.index()] += share);
                }
            }
        }
        let top = moves.iter().map(|c| worth[c.index()].abs()).fold(f32::MIN_POSITIVE, f32::max);
        let score =
            |c: &Cell| worth[c.index()] / top + RECORD_WORTH * self.records[mover][c.index()];
        moves.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }

    /// Notes whether the move of `mover` on `cell` has `worked`.
    pub fn note(&mut self, mover: Player, cell: Cell, worked: bool) {
        let record = &mut self.records[mover][cell.index()];
        *record += RECENCY * (if worked { 1.0 } else { -1.0 } - *record);
    }
}

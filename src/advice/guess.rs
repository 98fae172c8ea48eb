//! A rule of thumb for positions about which nothing useful is proved.

use itertools::Itertools;

use crate::game::{Cell, Evaluator, Outcome, Player, WIDE};
use crate::play::Play;

/// One of `candidates`: a win at once, or else the heaviest that does not lose within two moves, or
/// else one that does not lose at once.
pub(super) fn guess(play: &Play, candidates: &[Cell]) -> Option<Cell> {
    let (sim, mover) = (&play.sim, play.mover()?);
    let after = |cell| {
        let mut position = play.position;
        (sim.play(&mut position, mover, cell), position)
    };
    let [win, loss] = [mover, mover.other()].map(|player| Some(Outcome::win_for(player)));
    let next = play.mover_after(play.moves.len() + 1);
    // The reply that refuted one move usually refutes the next, so it is tried first.
    let mut refutation = None;
    let is_safe = |&cell: &Cell| {
        let (ending, position) = after(cell);
        if ending.is_some() || next == mover {
            return ending != loss;
        }
        let free = sim.free(&position);
        let mut replies = refutation.filter(|&c| free.contains(c)).into_iter().chain(free.iter());
        refutation = replies.find(|&reply| sim.play(&mut position.clone(), next, reply) == loss);
        refutation.is_none()
    };
    let weighed = candidates.iter().map(|&cell| (weight(play, mover, cell), cell));
    let in_order = weighed.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, cell)| cell);
    (in_order.clone().find(|&cell| after(cell).0 == win))
        .or_else(|| in_order.clone().find(is_safe))
        .or_else(|| in_order.min_by_key(|&cell| after(cell).0 == loss))
}

/// How much `cell` does for winning lines of either player, less what it does for losing ones.
fn weight(play: &Play, mover: Player, cell: Cell) -> f64 {
    let (sim, free) = (&play.sim, play.sim.free(&play.position));
    let of = |lines: &Evaluator<WIDE>, player| -> f64 {
        let held = play.position.held[sim.holder(player)];
        let rests = lines.lines_through(cell).map(|&line| line - held);
        rests.filter(|rest| rest.is_subset(&free)).map(|r| 0.25_f64.powi(r.len() as i32)).sum()
    };
    of(&sim.wins[mover], mover) + of(&sim.wins[mover.other()], mover.other())
        - of(&sim.loses[mover], mover)
}

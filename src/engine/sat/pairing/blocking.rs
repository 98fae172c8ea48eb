//! Blocking pairs: every line that the opponent can still complete contains a pair.

use itertools::Itertools;

use super::roles::Roles;
use super::side::{Place, Side};
use super::{Instance, Rest};
use crate::certificate::Then;
use crate::engine::sat::formula::Formula;
use crate::game::Cell;

pub fn instance(side: &Side, place: &Place) -> Instance {
    let (mut formula, mut roles) = (Formula::default(), Roles::default());
    let first = roles.first_move(&mut formula, place.moves);
    for line in live_lines(side, place) {
        let pairs = roles.pairs_inside(&mut formula, &line);
        formula.require(line.iter().map(|&cell| first.is(cell)).chain(pairs));
    }
    roles.close(&mut formula, Default::default());
    Instance::new(formula, roles, first, |roles, _, model| {
        Rest::Pairs(Then::Blockade { pairs: roles.pairs(model) })
    })
}

pub fn mentions(side: &Side) -> usize {
    let lines = side.sim.wins[side.plan.prover.other()].lines();
    lines.iter().map(|line| line.len().pow(2) / 2).sum()
}

/// Whether there are too few cells for the pairs, which a SAT solver is very slow to see.
///
/// A line weighs 1/k if no pair in it is on more than k lines. No pair then blocks more than weight 1.
pub fn lacks_cells(side: &Side, place: &Place) -> bool {
    let lines = live_lines(side, place);
    let pairs = |line: &[Cell]| line.iter().copied().array_combinations::<2>().collect_vec();
    let sharing = lines.iter().flat_map(|line| pairs(line)).counts();
    let (mut total, mut through) = (0.0, vec![0.0; side.sim.game.cell_count()]);
    for line in &lines {
        let weight = 1.0 / pairs(line).iter().map(|pair| sharing[pair]).max().unwrap_or(1) as f64;
        total += weight;
        line.iter().for_each(|cell| through[cell.index()] += weight);
    }
    let by_first_move = place.moves.iter().map(|cell| through[cell.index()]).fold(0.0, f64::max);
    let by_pairs = through.iter().filter(|&&weight| weight > 0.0).count() / 2;
    total > by_first_move + by_pairs as f64 + 1e-6
}

/// The free cells of each line that the opponent has the moves to complete.
fn live_lines(side: &Side, place: &Place) -> Vec<Vec<Cell>> {
    let (state, opponent) = (&place.state, side.plan.prover.other());
    let reach = side.rules().turns.share(opponent, state.phase, state.moves_left.into());
    let rests = side.sim.wins[opponent].lines().iter().map(|&line| line - state.held[opponent]);
    let live = rests.filter(|rest| rest.is_subset(&state.free) && rest.len() <= reach);
    live.map(|rest| rest.iter().collect()).collect()
}

//! Completing pairs: with shared claims, the free part of every line is a union of pairs.

use itertools::Itertools;

use super::roles::Roles;
use super::side::{Place, Side};
use super::{Instance, Rest};
use crate::certificate::{Action, Step, Then};
use crate::encode::SatFormula;
use crate::game::Cell;

/// Two cells can be a pair only if they are on the same lines. Such cells are interchangeable, so it
/// loses nothing to pair them in a fixed order, with those that the first move may take at the end.
pub fn instance(side: &Side, place: &Place) -> Instance {
    let (mut formula, mut roles) = (SatFormula::new(side.budget), Roles::default());
    let first = roles.first_move(&mut formula, place.moves);
    let mut lines_through = vec![vec![]; side.sim.game.cell_count()];
    for (number, line) in side.sim.wins[side.plan.prover].lines().iter().enumerate() {
        line.iter().for_each(|cell| lines_through[cell.index()].push(number));
    }
    let lines = |cell: Cell| &lines_through[cell.index()];
    let cells = place.state.free.iter().sorted_by_key(|&c| (lines(c), place.moves.contains(c)));
    for (a, b) in cells.tuple_windows().filter(|&(a, b)| lines(a) == lines(b)) {
        roles.pair(&mut formula, a, b);
    }
    roles.close(&mut formula, place.state.free);
    Instance::new(formula, roles, first, |roles, _, model| {
        let step = Step { pairs: roles.pairs(model), action: Action::Await(vec![]) };
        Rest::Pairs(Then::Paired { steps: vec![step] })
    })
}

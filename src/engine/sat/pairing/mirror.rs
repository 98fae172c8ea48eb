//! Mirrors: a symmetry that is its own inverse and swaps the free cells in pairs.

use itertools::Itertools;

use super::roles::Roles;
use super::side::{Place, Side};
use super::{Instance, Pairing, Rest};
use crate::certificate::{State, rules};
use crate::encode::{SatFormula, Signal};
use crate::game::{Cell, Condition, Permutation, Position};

/// The first of `symmetries` that is a mirror here. For a small group this is much faster than SAT.
pub fn among(side: &Side, place: &Place, symmetries: &[Permutation]) -> Option<Pairing> {
    let (sim, before) = (side.sim, &place.state);
    symmetries.iter().find_map(|symmetry| {
        let unpaired = |&c: &Cell| !before.free.without(c).contains(symmetry.image(c));
        let first = before.free.iter().filter(unpaired).at_most_one().ok()?;
        let mut state = *before;
        if let Some(cell) = first {
            let mut position = Position { held: before.held };
            if !place.moves.contains(cell)
                || sim.play(&mut position, side.plan.prover, cell).is_some()
            {
                return None;
            }
            let phase = side.rules().turns.next(before.phase);
            state = State::of(sim, &position, phase, usize::from(before.moves_left) - 1);
        }
        rules::mirror(sim, &side.plan, &state, symmetry).ok()?;
        Some(Pairing { first, rest: Rest::Mirror(symmetry.clone()) })
    })
}

pub fn mentions(side: &Side) -> usize {
    let mut cells = side.sim.game.cell_count();
    side.rules().conditions().dedup().for_each(|c| c.visit_cells(&mut |_| cells += 1));
    cells.saturating_mul(cells)
}

/// The variables are the symmetry itself: each cell is swapped with another, or stays.
pub fn instance(side: &Side, place: &Place) -> Instance {
    let (board, state, prover) = (side.sim.board, &place.state, side.plan.prover);
    let mut map =
        Map { formula: SatFormula::new(side.budget), roles: Roles::default(), stays: vec![] };
    for cell in board.iter() {
        let stays = map.formula.lit();
        map.roles.add(cell, stays, "fix");
        map.stays.push(stays.into());
    }
    for condition in side.rules().conditions().unique() {
        let preserved = map.part(condition, condition);
        map.formula.require([preserved]);
    }

    // The move has a role of its own beside its image, so it is picked apart from the other roles.
    let first = Roles::default().first_move(&mut map.formula, place.moves);
    for (cell, other) in state.free.iter().cartesian_product(board.iter().collect_vec()) {
        let is_pair = state.free.without(cell).contains(other);
        let clause =
            [!map.cell(cell, other), if is_pair { !first.is(cell) } else { first.is(cell) }];
        map.formula.require(clause);
    }
    let (theirs, loses) = (state.held[prover.other()], &side.sim.loses[prover]);
    for cell in (state.held[prover] | place.moves).iter() {
        let mut clause = Vec::from_iter(theirs.iter().map(|other| map.cell(cell, other)));
        if loses.is_only_lines() {
            let live = loses.lines_through(cell).filter(|line| !line.meets(&theirs));
            let broken = Vec::from_iter(live.map(|&line| {
                let free = (line & state.free).iter().collect_vec();
                let pairs = map.roles.pairs_inside(&mut map.formula, &free);
                map.formula.implying_any(pairs)
            }));
            clause.push(map.formula.implying_all(broken));
        }
        clause.extend(place.moves.contains(cell).then(|| !first.is(cell)));
        map.formula.require(clause);
    }
    map.roles.close(&mut map.formula, board);
    let degree = board.len();
    Instance::new(map.formula, map.roles, first, move |roles, _, model| {
        let mut images = Vec::from_iter((0..degree).map(Cell::new));
        roles.pairs(model).iter().for_each(|[a, b]| images.swap(a.index(), b.index()));
        Rest::Mirror(Permutation::new(images).expect("swaps make a permutation"))
    })
}

struct Map {
    formula: SatFormula,
    roles: Roles,
    stays: Vec<Signal>,
}

impl Map {
    /// Whether the symmetry maps one cell to another.
    fn cell(&mut self, from: Cell, to: Cell) -> Signal {
        if from == to {
            self.stays[from.index()]
        } else {
            self.roles.pair(&mut self.formula, from, to)
        }
    }

    /// Can be true only if the symmetry maps one part of a condition to another. Different parts have
    /// different images, so it is enough that each has one.
    fn part(&mut self, from: &Condition, to: &Condition) -> Signal {
        let each: Vec<Vec<Signal>> = match (from, to) {
            (Condition::Line(from), Condition::Line(to)) if from.len() == to.len() => {
                from.iter().map(|&a| to.iter().map(|&b| self.cell(a, b)).collect()).collect()
            }
            (
                Condition::AtLeast { count, of: from },
                Condition::AtLeast { count: same, of: to },
            ) if count == same && from.len() == to.len() => {
                let to = to.iter().dedup_with_count().collect_vec();
                let images = |(times, part)| {
                    let as_often = to.iter().filter(|(as_often, _)| *as_often == times);
                    as_often.map(|(_, image)| self.part(part, image)).collect()
                };
                from.iter().dedup_with_count().map(images).collect()
            }
            _ => return Signal::FALSE,
        };
        let each = each.into_iter().map(|images| self.formula.implying_any(images)).collect();
        self.formula.implying_all(each)
    }
}

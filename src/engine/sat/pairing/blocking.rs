//! Blocking pairs: every line that the opponent can still complete contains a pair.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roles::Roles;
use super::side::{Place, Side};
use super::{Instance, Rest};
use crate::certificate::Then;
use crate::encode::SatFormula;
use crate::game::{Cell, WideSet};
use crate::limits::Budget;

pub fn mentions(side: &Side) -> usize {
    let lines = side.sim.wins[side.plan.prover.other()].lines();
    lines.iter().map(|line| line.len().pow(2) / 2).sum()
}

/// The lines that the opponent has the moves to complete.
pub struct Threats {
    /// The free cells of each, in increasing order.
    lines: Vec<Vec<Cell>>,
    /// The number of lines that each pair of cells is on.
    sharing: FxHashMap<[Cell; 2], usize>,
    moves: WideSet,
}

impl Threats {
    pub fn new(side: &Side, place: &Place) -> Self {
        let (state, opponent) = (&place.state, side.plan.prover.other());
        let reach = side.rules().turns.share(opponent, state.phase, state.moves_left.into());
        let rests = side.sim.wins[opponent].lines().iter().map(|&line| line - state.held[opponent]);
        let live = rests.filter(|rest| rest.is_subset(&state.free) && rest.len() <= reach);
        let lines: Vec<Vec<Cell>> = live.map(|rest| rest.iter().collect()).collect();
        let sharing =
            lines.iter().flat_map(|line| pairs(line)).counts_with_hasher(Default::default());
        Self { lines, sharing, moves: place.moves }
    }

    /// Whether there are too few cells for the pairs, which a SAT solver is very slow to see.
    ///
    /// A line weighs 1/k if no pair in it is on more than k lines. No pair then blocks more than weight 1.
    pub fn lack_cells(&self) -> bool {
        let (mut total, mut through) = (0.0, FxHashMap::<Cell, f64>::default());
        for line in &self.lines {
            let weight =
                1.0 / pairs(line).map(|pair| self.sharing[&pair]).max().unwrap_or(1) as f64;
            total += weight;
            line.iter().for_each(|&cell| *through.entry(cell).or_default() += weight);
        }
        let by_first_move = self.moves.iter().filter_map(|cell| through.get(&cell).copied());
        total > by_first_move.fold(0.0, f64::max) + (through.len() / 2) as f64 + 1e-6
    }

    /// The instance with every pair.
    pub fn instance(&self, budget: &Budget) -> Instance {
        self.instance_of(budget, |_| true)
    }

    /// The instance with only those pairs that block most lines among a cell's pairs in some line. It is
    /// far easier on a large board, but its failure proves nothing.
    pub fn narrow_instance(&self, budget: &Budget) -> Instance {
        let mut best = FxHashSet::default();
        for (line, &cell) in
            self.lines.iter().flat_map(|line| line.iter().map(move |cell| (line, cell)))
        {
            let own = line
                .iter()
                .filter(|&&other| other != cell)
                .map(|&other| [cell.min(other), cell.max(other)]);
            best.extend(own.max_set_by_key(|pair| self.sharing[pair]));
        }
        self.instance_of(budget, |pair| best.contains(pair))
    }

    fn instance_of(&self, budget: &Budget, allowed: impl Fn(&[Cell; 2]) -> bool) -> Instance {
        let (mut formula, mut roles) = (SatFormula::new(budget), Roles::default());
        let first = roles.first_move(&mut formula, self.moves);
        for line in &self.lines {
            if formula.check().is_err() {
                break;
            }
            let inside = pairs(line).filter(&allowed).map(|[a, b]| roles.pair(&mut formula, a, b));
            let clause = Vec::from_iter(line.iter().map(|&cell| first.is(cell)).chain(inside));
            formula.require(clause);
        }
        roles.close(&mut formula, WideSet::EMPTY);
        Instance::new(formula, roles, first, |roles, _, model| {
            Rest::Pairs(Then::Blockade { pairs: roles.pairs(model) })
        })
    }
}

fn pairs(line: &[Cell]) -> impl Iterator<Item = [Cell; 2]> {
    line.iter().copied().array_combinations()
}

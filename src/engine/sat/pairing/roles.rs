//! Variables that give free cells their roles in a pairing: paired, taken first, or denied.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustsat::types::{Assignment, Lit};

use crate::encode::{SatFormula, Signal, is_true};
use crate::game::{Cell, WideSet};

/// A variable, the name of its role, and the cells that it is about.
pub type Meaning = (Lit, &'static str, Vec<Cell>);

/// A choice of at most one cell.
#[derive(Clone, Debug, Default)]
pub struct Pick(Vec<(Cell, Lit)>);

impl Pick {
    /// Whether `cell` is the one.
    pub fn is(&self, cell: Cell) -> Signal {
        let place = self.0.binary_search_by_key(&cell, |&(cell, _)| cell);
        place.map_or(Signal::FALSE, |place| self.0[place].1.into())
    }

    /// One of these is true if a cell is picked.
    pub fn signals(&self) -> impl Iterator<Item = Signal> + '_ {
        self.0.iter().map(|&(_, lit)| lit.into())
    }

    pub fn legend(&self, name: &'static str) -> impl Iterator<Item = Meaning> + '_ {
        self.0.iter().map(move |&(cell, lit)| (lit, name, vec![cell]))
    }

    pub fn decode(&self, model: &Assignment) -> Option<Cell> {
        self.0.iter().find(|(_, lit)| is_true(model, *lit)).map(|&(cell, _)| cell)
    }
}

/// The roles that cells may have. Pairs get their variables only when a clause asks for them.
#[derive(Debug, Default)]
pub struct Roles {
    pairs: BTreeMap<[Cell; 2], Lit>,
    singles: Vec<(Cell, Lit, &'static str)>,
}

impl Roles {
    /// Whether two different cells are a pair.
    pub fn pair(&mut self, formula: &mut SatFormula, a: Cell, b: Cell) -> Signal {
        (*self.pairs.entry([a.min(b), a.max(b)]).or_insert_with(|| formula.lit())).into()
    }

    /// One signal for each pair that could lie inside `cells`.
    pub fn pairs_inside(&mut self, formula: &mut SatFormula, cells: &[Cell]) -> Vec<Signal> {
        cells.iter().array_combinations().map(|[&a, &b]| self.pair(formula, a, b)).collect()
    }

    /// Makes `lit` say that `cell` has the role called `name`.
    pub fn add(&mut self, cell: Cell, lit: Lit, name: &'static str) {
        self.singles.push((cell, lit, name));
    }

    /// Gives the role called `name` to at most one of `cells`.
    pub fn pick(&mut self, formula: &mut SatFormula, cells: WideSet, name: &'static str) -> Pick {
        let pick = Pick(cells.iter().map(|cell| (cell, formula.lit())).collect());
        pick.0.iter().for_each(|&(cell, lit)| self.add(cell, lit, name));
        formula.require_at_most_one(pick.0.iter().map(|&(_, lit)| lit).collect());
        pick
    }

    /// The prover's first move: exactly one of `moves`, unless there are none to make.
    pub fn first_move(&mut self, formula: &mut SatFormula, moves: WideSet) -> Pick {
        let pick = self.pick(formula, moves, "take");
        if !moves.is_empty() {
            formula.require(pick.signals());
        }
        pick
    }

    /// Requires that no cell has two roles, and that each of `needed` has one. It comes last.
    pub fn close(&self, formula: &mut SatFormula, needed: WideSet) {
        let mut by_cell = BTreeMap::from_iter(needed.iter().map(|cell| (cell, vec![])));
        let paired = self.pairs.iter().flat_map(|(pair, &lit)| pair.map(|cell| (cell, lit)));
        for (cell, lit) in self.singles.iter().map(|&(cell, lit, _)| (cell, lit)).chain(paired) {
            by_cell.entry(cell).or_default().push(lit);
        }
        for (cell, lits) in by_cell {
            if needed.contains(cell) {
                formula.require(lits.iter().copied());
            }
            formula.require_at_most_one(lits);
        }
    }

    /// The pairs of a model.
    pub fn pairs(&self, model: &Assignment) -> Vec<[Cell; 2]> {
        self.pairs.iter().filter(|(_, lit)| is_true(model, **lit)).map(|(&pair, _)| pair).collect()
    }

    /// The pairs of a model, which lie within `cells`, and then the rest of `cells` in any pairs.
    pub fn pairs_covering(&self, model: &Assignment, cells: WideSet) -> Vec<[Cell; 2]> {
        let mut pairs = self.pairs(model);
        let rest = cells - pairs.as_flattened().into();
        pairs.extend(rest.iter().tuples().map(|(a, b)| [a, b]));
        pairs
    }

    pub fn legend(&self) -> Vec<Meaning> {
        let singles = self.singles.iter().map(|&(cell, lit, name)| (lit, name, vec![cell]));
        singles.chain(self.pairs.iter().map(|(pair, &lit)| (lit, "pair", pair.to_vec()))).collect()
    }
}

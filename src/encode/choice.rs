//! The variables by which a player names one cell.

use itertools::Itertools;
use rustsat::types::Lit;

use super::{Circuit, Quantifier, Signal};
use crate::game::Cell;

/// Inputs that name at most one of some cells.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    /// Each cell on offer, with the literals that together name it.
    pub codes: Vec<(Cell, Vec<Lit>)>,
    /// For each cell of the game, that it is named.
    pub picks: Vec<Signal>,
    /// Inputs that the player may all leave false, to name nothing.
    pub rows: Vec<Lit>,
}

impl Choice {
    /// A cell's place among `cells`, in binary. No assignment is forbidden, so either player can use it.
    pub fn binary(
        circuit: &mut Circuit,
        quantifier: Quantifier,
        cells: &[Cell],
        cell_count: usize,
    ) -> Self {
        let width = cells.len().next_power_of_two().ilog2();
        let bits = Vec::from_iter((0..width).map(|_| circuit.input(quantifier)));
        let code = |place: usize| {
            bits.iter()
                .enumerate()
                .map(|(i, &bit)| if place >> i & 1 == 1 { bit } else { !bit })
                .collect()
        };
        Self::new(circuit, cells, cell_count, code, vec![])
    }

    /// At most one row and one column of a square that holds `cells`: Chen's product encoding. It ties
    /// a cell to two literals instead of `log n`, but only the existential player can be held to it.
    pub fn product(circuit: &mut Circuit, cells: &[Cell], cell_count: usize) -> Self {
        let side = cells.len().saturating_sub(1).isqrt() + 1;
        let [rows, columns] = [side, cells.len().div_ceil(side)].map(|count| {
            let count = if count > 1 { count } else { 0 };
            let lits = Vec::from_iter((0..count).map(|_| circuit.input(Quantifier::Exists)));
            for [&a, &b] in lits.iter().array_combinations() {
                circuit.require([(!a).into(), (!b).into()]);
            }
            lits
        });
        let code = |place| {
            rows.get(place % side).into_iter().chain(columns.get(place / side)).copied().collect()
        };
        Self::new(circuit, cells, cell_count, code, rows.clone())
    }

    fn new(
        circuit: &mut Circuit,
        cells: &[Cell],
        cell_count: usize,
        code: impl Fn(usize) -> Vec<Lit>,
        rows: Vec<Lit>,
    ) -> Self {
        let codes =
            Vec::from_iter(cells.iter().enumerate().map(|(place, &cell)| (cell, code(place))));
        let mut picks = vec![Signal::FALSE; cell_count];
        for (cell, code) in &codes {
            picks[cell.index()] = circuit.and(code.iter().map(|&lit| lit.into()));
        }
        Self { codes, picks, rows }
    }
}

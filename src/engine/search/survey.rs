//! What one pass over the live lines of an achievement game tells about its cells.

use super::Clock;
use crate::certificate::rules::Overlaps;
use crate::game::{Cell, CellSet, Player, Simulator};

/// A line that lacks no cell weighs 2 to this power. Each missing cell halves that, rounding up.
const FULL_WEIGHT_BITS: usize = 32;
const FULL_WEIGHT: u64 = 1 << FULL_WEIGHT_BITS;

pub struct Survey<const W: usize> {
    pub overlaps: Overlaps<W>,
    /// The free cells that are on a line.
    pub open: CellSet<W>,
    /// The weight of all lines, as Erdős and Selfridge count it.
    potential: u64,
    /// The weight of the lines through each cell.
    weights: [[u64; 64]; W],
}

impl<const W: usize> Survey<W> {
    /// The survey of no lines.
    #[inline]
    pub fn new(free: CellSet<W>) -> Self {
        Self {
            overlaps: Overlaps::new(free),
            open: CellSet::EMPTY,
            potential: 0,
            weights: [[0; 64]; W],
        }
    }

    /// Adds the line whose free cells are `rest`.
    #[inline]
    pub fn add(&mut self, rest: CellSet<W>) {
        let weight = FULL_WEIGHT >> rest.len().min(FULL_WEIGHT_BITS);
        self.potential += weight;
        self.open |= rest;
        for cell in rest.iter() {
            self.weights.as_flattened_mut()[cell.index()] += weight;
            self.overlaps.add(cell, rest);
        }
    }

    /// Surveys one player's `lines[first..]`. If the other player `can_pair`, two cells with just the
    /// same lines are added to `pairs`, and those lines are removed: answering within the pair blocks
    /// them all at no cost. No line that is left has a cell of a pair.
    #[inline]
    pub fn without_pairs(
        free: CellSet<W>,
        lines: &mut Vec<CellSet<W>>,
        first: usize,
        can_pair: bool,
        pairs: &mut Vec<[Cell; 2]>,
    ) -> Self {
        loop {
            let mut survey = Self::new(free);
            lines[first..].iter().for_each(|&line| survey.add(line & free));
            let mut paired = CellSet::EMPTY;
            for cell in survey.open.iter().filter(|_| can_pair) {
                let is_twin = |&other: &Cell| survey.overlaps.on_all_lines_of(other).contains(cell);
                let twin = (survey.overlaps.on_all_lines_of(cell) - paired).iter().find(is_twin);
                if let Some(twin) = twin.filter(|_| !paired.contains(cell)) {
                    pairs.push([cell, twin]);
                    paired = paired.with(cell).with(twin);
                }
            }
            if paired.is_empty() {
                return survey;
            }
            lines.extract_if(first.., |line| line.meets(&paired)).for_each(drop);
        }
    }

    /// Whether the potential shows that `attacker`, whose lines these are, can be kept from winning.
    #[inline]
    pub fn is_blocked(&self, sim: &Simulator<W>, attacker: Player, clock: Clock) -> bool {
        let bound = if clock.mover(sim) == attacker { FULL_WEIGHT / 2 } else { FULL_WEIGHT };
        self.potential == 0
            || self.potential < bound && !sim.game.rules().turns.repeats(attacker, clock.phase)
    }

    /// Whether the potential is still below 1 once the owner of the lines has taken `cell`.
    #[inline]
    pub fn stays_low(&self, cell: Cell) -> bool {
        self.potential + self.weights.as_flattened()[cell.index()] < FULL_WEIGHT
    }

    /// Lower for a heavier cell.
    #[inline]
    pub fn rank(&self, cell: Cell) -> i32 {
        // The bits of a positive float are ordered as its values are.
        -((self.weights.as_flattened()[cell.index()] as f32).to_bits() as i32)
    }
}

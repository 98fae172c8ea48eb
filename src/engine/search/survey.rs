//! What one pass over the live lines of an achievement game tells about its cells.

use super::Clock;
use crate::certificate::rules::Overlaps;
use crate::game::{Cell, CellSet, Player, Simulator};

/// A line that lacks no cell weighs 2 to this power. Each missing cell halves that, rounding up.
const FULL_WEIGHT_BITS: usize = 32;
const FULL_WEIGHT: u64 = 1 << FULL_WEIGHT_BITS;

/// How much a line with each number of free cells counts when moves are ranked.
pub type Urgency = [f32; 24];

/// An urgency that falls by `ratio` with each cell, and is overwhelming for a line that lacks one.
pub const fn falling_by(ratio: f32) -> Urgency {
    let (mut urgency, mut size) = ([1e6; 24], 2);
    while size < urgency.len() {
        urgency[size] = if size == 2 { 1.0 } else { urgency[size - 1] / ratio };
        size += 1;
    }
    urgency
}

pub struct Survey<const W: usize> {
    pub overlaps: Overlaps<W>,
    /// The free cells that are on a line.
    pub open: CellSet<W>,
    /// The weight of all lines, as Erdős and Selfridge count it.
    potential: u64,
    /// For each cell, the sum over its lines of how urgent they are.
    weights: [[f32; 64]; W],
    urgency: &'static Urgency,
}

impl<const W: usize> Survey<W> {
    /// The survey of no lines.
    #[inline]
    pub fn new(free: CellSet<W>, urgency: &'static Urgency) -> Self {
        Self {
            overlaps: Overlaps::new(free),
            open: CellSet::EMPTY,
            potential: 0,
            weights: [[0.0; 64]; W],
            urgency,
        }
    }

    /// Adds the line whose free cells are `rest`.
    #[inline]
    pub fn add(&mut self, rest: CellSet<W>) {
        let weight = self.urgency[rest.len().min(self.urgency.len() - 1)];
        self.potential += FULL_WEIGHT >> rest.len().min(FULL_WEIGHT_BITS);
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
        urgency: &'static Urgency,
        pairs: &mut Vec<[Cell; 2]>,
    ) -> Self {
        loop {
            let mut survey = Self::new(free, urgency);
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

    /// How dangerous the lines are. Cells on many of them count most, since they make double threats.
    #[inline]
    pub fn danger(&self) -> f32 {
        self.open.iter().map(|cell| self.weights.as_flattened()[cell.index()].powi(2)).sum()
    }

    /// Lower for a heavier cell.
    #[inline]
    pub fn rank(&self, cell: Cell) -> i32 {
        // The bits of a positive float are ordered as its values are.
        -(self.weights.as_flattened()[cell.index()].to_bits() as i32)
    }
}

/// Moves the lines that are `wanted` to the front, and counts them. Which they are is too irregular
/// to branch on.
#[inline]
pub fn keep<const W: usize>(
    lines: &mut [CellSet<W>],
    wanted: impl Fn(&CellSet<W>) -> bool,
) -> usize {
    let mut count = 0;
    for place in 0..lines.len() {
        let line = lines[place];
        lines[count] = line;
        count += usize::from(wanted(&line));
    }
    count
}

//! Lists of lines within the stated limits.

use super::error::{Fault, Result};
use super::meter::Meter;
use super::orbits;
use crate::game::{Cell, Condition, Permutation};

/// The most lines in one list.
pub const MAX_LINES: usize = 1_000_000;
/// The most cells in all the lines of one list together.
pub const MAX_MENTIONS: usize = 20_000_000;

/// About what each cell of a set to meet takes, with the copies that making a game needs.
const BYTES_PER_CELL_TO_MEET: usize = 200;

/// A set of cells, in increasing order.
pub(super) type Line = Vec<Cell>;

/// The set of `cells`.
pub(super) fn line(cells: impl IntoIterator<Item = Cell>) -> Line {
    let mut line = Vec::from_iter(cells);
    line.sort_unstable();
    line.dedup();
    line
}

/// Refuses a list of `count` lines that hold `mentions` cells in all, if that is past a limit.
pub(super) fn admit(count: usize, mentions: usize) -> Result<()> {
    if count > MAX_LINES {
        Err(Fault::new(format!("the game has more than {MAX_LINES} lines, which is the limit")))
    } else if mentions > MAX_MENTIONS {
        Err(Fault::new(format!(
            "the lines hold more than {MAX_MENTIONS} cells in all, which is the limit"
        )))
    } else {
        Ok(())
    }
}

/// The number of `size`-sets among `count` things, or `usize::MAX` if that is huge.
pub(super) fn binomial(count: usize, size: usize) -> usize {
    let Some(rest) = count.checked_sub(size) else { return 0 };
    let steps = (0..size.min(rest))
        .try_fold(1_usize, |ways, i| Some(ways.checked_mul(count - i)? / (i + 1)));
    steps.unwrap_or(usize::MAX)
}

/// Lines, never more than the limits allow. One that is listed twice counts twice.
#[derive(Debug, Default)]
pub(super) struct Lines {
    lines: Vec<Line>,
    mentions: usize,
}

impl Lines {
    /// Collects `lines`, stopping as soon as they are too many.
    pub fn collect<L: IntoIterator<Item = Cell>>(
        lines: impl IntoIterator<Item = L>,
        meter: &Meter,
    ) -> Result<Self> {
        let mut all = Self::default();
        lines.into_iter().try_for_each(|cells| all.push(line(cells), meter))?;
        Ok(all)
    }

    pub fn push(&mut self, line: Line, meter: &Meter) -> Result<()> {
        meter.spend(line.len())?;
        self.mentions += line.len();
        self.lines.push(line);
        admit(self.lines.len(), self.mentions)
    }

    /// The lines and all their images under the group of `generators`. `copies` lists of that size
    /// must stay within the limits.
    pub fn closed(self, generators: &[Permutation], copies: usize, meter: &Meter) -> Result<Self> {
        if generators.is_empty() {
            return Ok(self);
        }
        let (mut count, mut mentions) = (0_usize, 0_usize);
        let image = |base: &Line, by: &Permutation| line(base.iter().map(|&cell| by.image(cell)));
        let tally = |line: &Line| {
            (count, mentions) = (count + 1, mentions + line.len());
            admit(count.saturating_mul(copies), mentions.saturating_mul(copies))
                .map(|()| line.len())
        };
        let lines = orbits::closure(self.lines, generators, image, tally, meter)?;
        Ok(Self { lines, mentions })
    }

    /// The lines, in no particular order.
    pub fn list(&self) -> &[Line] {
        &self.lines
    }

    /// Some line is held.
    pub fn any_held(self) -> Condition {
        Condition::any(self.lines.into_iter().map(Condition::Line))
    }

    /// Every line is met.
    pub fn all_met(self, meter: &Meter) -> Result<Condition> {
        meter.reserve(self.mentions * BYTES_PER_CELL_TO_MEET)?;
        let met = |line: Line| meter.spend(line.len()).map(|()| count_held(1, line));
        Ok(Condition::all(self.lines.into_iter().map(met).collect::<Result<Vec<_>>>()?))
    }
}

/// At least `count` of `cells` are held.
pub(super) fn count_held(count: usize, cells: impl IntoIterator<Item = Cell>) -> Condition {
    Condition::at_least(count, cells.into_iter().map(Condition::cell))
}

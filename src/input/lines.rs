//! Lists of lines within the stated limits, and their orbits under permutations.

use std::collections::HashSet;

use itertools::Itertools;

use super::error::{Fault, Result};
use crate::game::{Cell, Condition, Permutation};

/// The most lines in one list.
pub const MAX_LINES: usize = 1_000_000;
/// The most cells in all the lines of one list together.
pub const MAX_MENTIONS: usize = 20_000_000;

/// A set of cells, in increasing order.
pub(super) type Line = Vec<Cell>;

/// The set of `cells`.
pub(super) fn line(cells: impl IntoIterator<Item = Cell>) -> Line {
    cells.into_iter().sorted_unstable().dedup().collect()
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

/// Distinct lines, never more than the limits allow.
#[derive(Debug, Default)]
pub(super) struct Lines {
    lines: HashSet<Line>,
    mentions: usize,
}

impl Lines {
    /// Collects `lines`, stopping as soon as they are too many.
    pub fn collect<L: IntoIterator<Item = Cell>>(
        lines: impl IntoIterator<Item = L>,
    ) -> Result<Self> {
        let mut all = Self::default();
        lines.into_iter().try_for_each(|cells| all.insert(line(cells)).map(drop))?;
        Ok(all)
    }

    /// Adds a line, and says whether it is new.
    pub fn insert(&mut self, line: Line) -> Result<bool> {
        let size = line.len();
        let new = self.lines.insert(line);
        self.mentions += if new { size } else { 0 };
        admit(self.lines.len(), self.mentions).map(|()| new)
    }

    /// Adds all images of the lines under the group of `generators`. `copies` lists of that size
    /// must stay within the limits.
    pub fn close(&mut self, generators: &[Permutation], copies: usize) -> Result<()> {
        let mut pending = Vec::from_iter(self.lines.iter().cloned());
        while let Some(base) = pending.pop() {
            admit(self.lines.len().saturating_mul(copies), self.mentions.saturating_mul(copies))?;
            for generator in generators {
                let image = line(base.iter().map(|&cell| generator.image(cell)));
                if !self.lines.contains(&image) {
                    self.insert(image.clone())?;
                    pending.push(image);
                }
            }
        }
        Ok(())
    }

    pub fn contains(&self, line: &Line) -> bool {
        self.lines.contains(line)
    }

    /// The lines, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Line> + Clone {
        self.lines.iter()
    }

    /// Some line is held.
    pub fn any_held(self) -> Condition {
        Condition::any(self.lines.into_iter().map(Condition::Line))
    }

    /// Every line is met.
    pub fn all_met(self) -> Condition {
        Condition::all(self.lines.into_iter().map(|line| count_held(1, line)))
    }
}

/// At least `count` of `cells` are held.
pub(super) fn count_held(count: usize, cells: impl IntoIterator<Item = Cell>) -> Condition {
    Condition::at_least(count, cells.into_iter().map(Condition::cell))
}

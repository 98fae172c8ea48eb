//! The shortcuts that a certificate may take, one a file. `docs/soundness.md` and
//! `docs/pairings.md` prove them.

mod blockade;
mod domination;
mod live_lines;
mod mirror;
mod paired;
mod paired_state;
mod spare_moves;
mod twins;

pub use blockade::blockade;
pub(super) use domination::dominates;
pub(super) use live_lines::covers_live_lines;
pub use live_lines::{Overlaps, live_lines};
pub use mirror::{mirror, someone_loses};
pub use paired::{Paired, paired};
pub use paired_state::PairedState;
pub use spare_moves::{Residual, SpareMoves};
pub use twins::Twins;

use super::Flaw;
use crate::game::{Cell, CellSet};

/// Disjoint pairs of cells.
struct Pairs<'p, const W: usize> {
    pairs: &'p [[Cell; 2]],
    cells: CellSet<W>,
}

impl<'p, const W: usize> Pairs<'p, W> {
    /// Fails unless the pairs are disjoint and lie within `allowed`.
    fn within(pairs: &'p [[Cell; 2]], allowed: CellSet<W>) -> Result<Self, Flaw> {
        let cells = CellSet::from(pairs.as_flattened());
        let good = cells.len() == 2 * pairs.len() && cells.is_subset(&allowed);
        good.then_some(Self { pairs, cells }).ok_or(Flaw::BadPairs)
    }

    /// Whether some pair lies wholly inside `set`.
    fn one_inside(&self, set: &CellSet<W>) -> bool {
        self.pairs.iter().any(|&[a, b]| set.contains(a) && set.contains(b))
    }
}

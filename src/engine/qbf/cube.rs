//! A conjunction of board variables.

use crate::game::{CellSet, PerPlayer, Permutation, Player};

/// The positions in which each holder has some cells and lacks some others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cube<const W: usize> {
    pub has: PerPlayer<CellSet<W>>,
    pub lacks: PerPlayer<CellSet<W>>,
}

impl<const W: usize> Cube<W> {
    /// The cells that it mentions.
    pub fn cells(&self) -> CellSet<W> {
        self.has.0[0] | self.has.0[1] | self.lacks.0[0] | self.lacks.0[1]
    }

    /// The cube with its cells renamed.
    pub fn image(&self, permutation: &Permutation) -> Self {
        let image =
            |sets: PerPlayer<CellSet<W>>| PerPlayer(sets.0.map(|set| permutation.apply(set)));
        Self { has: image(self.has), lacks: image(self.lacks) }
    }

    /// Those of the `free` cells by which `holder` gets from the position `held` into the cube.
    #[inline]
    pub fn entrances(
        &self,
        held: &PerPlayer<CellSet<W>>,
        free: CellSet<W>,
        holder: Player,
    ) -> CellSet<W> {
        let (other, missing) = (holder.other(), self.has[holder] - held[holder]);
        let obstacles = (self.has[other] - held[other])
            | (self.lacks[other] & held[other])
            | (self.lacks[holder] & held[holder]);
        match obstacles.is_empty().then(|| missing.len()) {
            Some(0) => free - self.lacks[holder],
            Some(1) => free & missing,
            _ => CellSet::EMPTY,
        }
    }
}

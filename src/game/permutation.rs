//! Permutations of a game's cells.

use super::{Cell, CellSet, MAX_CELLS};

/// A one-to-one map from the cells `0..degree` to themselves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(Box<[Cell]>);

impl Permutation {
    /// The map that sends cell `i` to `images[i]`, if that is one-to-one and onto.
    pub fn new(images: Vec<Cell>) -> Option<Self> {
        let mut sorted = images.clone();
        sorted.sort_unstable();
        let onto = sorted.iter().enumerate().all(|(index, cell)| cell.index() == index);
        (onto && images.len() <= MAX_CELLS).then(|| Self(images.into()))
    }

    /// The map that moves nothing.
    pub fn identity(degree: usize) -> Self {
        Self((0..degree).map(Cell::new).collect())
    }

    /// The map that exchanges `a` and `b`.
    pub fn swap(degree: usize, a: Cell, b: Cell) -> Self {
        let mut swap = Self::identity(degree);
        swap.0.swap(a.index(), b.index());
        swap
    }

    /// The image of each cell in turn.
    pub fn images(&self) -> &[Cell] {
        &self.0
    }

    /// Where `cell` goes.
    #[inline]
    pub fn image(&self, cell: Cell) -> Cell {
        self.0[cell.index()]
    }

    /// Where a set goes.
    #[inline]
    pub fn apply<const W: usize>(&self, set: CellSet<W>) -> CellSet<W> {
        set.iter().map(|cell| self.image(cell)).collect()
    }

    /// This map followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&cell| next.image(cell)).collect())
    }

    /// The map that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (index, image) in self.0.iter().enumerate() {
            inverse.0[image.index()] = Cell::new(index);
        }
        inverse
    }

    /// Whether nothing moves.
    pub fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(index, cell)| cell.index() == index)
    }
}

//! Cells, and sets of them as bitsets of a fixed number of words.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// The most cells that a game may have.
pub const MAX_CELLS: usize = 2048;

/// A cell, by its place in the game's list of names, counted from 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Cell(u16);

impl Cell {
    /// The cell at `index`, which must be below [`MAX_CELLS`].
    #[inline]
    pub fn new(index: usize) -> Self {
        debug_assert!(index < MAX_CELLS);
        Self(index as u16)
    }

    /// The cell's place in the list of names.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A set of cells below `64 * W`. `|` is union, `&` intersection and `-` difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet<const W: usize>(pub [u64; W]);

/// The width, in words, that fits every game. Code that does little work with sets needs no other.
pub const WIDE: usize = MAX_CELLS / 64;

/// A set that is wide enough for every game.
pub type WideSet = CellSet<WIDE>;

/// Evaluates `$body` with the constant `$w` set to a width whose sets hold `$cells` cells.
///
/// The body is compiled once for each width. Code whose speed does not hang on its sets can ask for
/// only two with `$cells, coarse $w => $body`.
#[macro_export]
macro_rules! with_width {
    ($cells:expr, coarse $w:ident => $body:expr) => {
        $crate::with_width!(@ $cells, $w, $body, 0..=128 => 2, _ => $crate::game::WIDE)
    };
    ($cells:expr, $w:ident => $body:expr) => {
        $crate::with_width!(@ $cells, $w, $body, 0..=64 => 1, 65..=128 => 2, 129..=384 => 6,
            _ => $crate::game::WIDE)
    };
    (@ $cells:expr, $w:ident, $body:expr, $($range:pat => $words:expr),*) => {
        match $cells {
            $($range => {
                const $w: usize = $words;
                $body
            })*
        }
    };
}

impl<const W: usize> CellSet<W> {
    /// The set of no cells.
    pub const EMPTY: Self = Self([0; W]);

    /// The cells `0..count`.
    pub fn first_cells(count: usize) -> Self {
        (0..count).map(Cell::new).collect()
    }

    /// The set of just `cell`.
    #[inline]
    pub fn single(cell: Cell) -> Self {
        Self::EMPTY.with(cell)
    }

    /// The word and the bit that stand for `cell`. A constant word lets one-word sets stay in a
    /// register.
    #[inline]
    fn place(cell: Cell) -> (usize, u64) {
        debug_assert!(cell.index() < 64 * W);
        (if W == 1 { 0 } else { cell.index() / 64 }, 1 << (cell.index() % 64))
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let (word, bit) = Self::place(cell);
        self.0[word] & bit != 0
    }

    /// Adds `cell`.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        let (word, bit) = Self::place(cell);
        self.0[word] |= bit;
    }

    /// Takes `cell` out.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        let (word, bit) = Self::place(cell);
        self.0[word] &= !bit;
    }

    /// The set with `cell` added.
    #[inline]
    pub fn with(mut self, cell: Cell) -> Self {
        self.insert(cell);
        self
    }

    /// The set with `cell` taken out.
    #[inline]
    pub fn without(mut self, cell: Cell) -> Self {
        self.remove(cell);
        self
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there is no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Whether there are two cells or more.
    #[inline]
    pub fn has_several(&self) -> bool {
        // A number shares all its bits but the lowest with the number before it.
        let mut borrow = true;
        let shared = self.0.map(|word| {
            let before;
            (before, borrow) = word.overflowing_sub(borrow.into());
            word & before
        });
        !Self(shared).is_empty()
    }

    /// Whether every cell is also in `other`.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        (*self - *other).is_empty()
    }

    /// Whether some cell is also in `other`.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    /// The lowest cell.
    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    /// The highest cell.
    #[inline]
    pub fn last(&self) -> Option<Cell> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(Cell::new(64 * word + self.0[word].ilog2() as usize))
    }

    /// The cells in increasing order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone + use<W> {
        let (words, mut word, mut bits) = (self.0, 0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *words.get(word)?;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(Cell::new(64 * word + bit))
        })
    }
}

macro_rules! operator {
    ($name:ident $method:ident $(, $assign:ident $assign_method:ident)?: $word:expr) => {
        impl<const W: usize> $name for CellSet<W> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| $word(self.0[i], other.0[i])))
            }
        }
        $(impl<const W: usize> $assign for CellSet<W> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

operator!(BitOr bitor, BitOrAssign bitor_assign: |a, b| a | b);
operator!(BitAnd bitand, BitAndAssign bitand_assign: |a, b| a & b);
operator!(Sub sub, SubAssign sub_assign: |a: u64, b: u64| a & !b);
operator!(BitXor bitxor: |a, b| a ^ b);

impl<const W: usize> Default for CellSet<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const W: usize> FromIterator<Cell> for CellSet<W> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl<const W: usize> From<&[Cell]> for CellSet<W> {
    fn from(cells: &[Cell]) -> Self {
        cells.iter().copied().collect()
    }
}

impl<const W: usize> fmt::Debug for CellSet<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Cell::index)).finish()
    }
}

//! Classes of cells that can be permuted freely, so that only the counts within each matter.

use crate::certificate::State;
use crate::game::{Cell, CellSet, Game, PerPlayer, Permutation, Position};

/// Disjoint classes of cells, within each of which every permutation is a symmetry.
#[derive(Clone, Debug, Default)]
pub struct Twins<const W: usize> {
    /// For each class, its lowest 0, 1, 2, ... cells, ending with the whole class.
    prefixes: Vec<Vec<CellSet<W>>>,
}

impl<const W: usize> Twins<W> {
    /// The classes, if they are disjoint and each swap of neighbours in one is a symmetry. Those
    /// swaps generate all permutations of the class.
    pub fn verified(game: &Game, classes: &[Vec<Cell>]) -> Option<Self> {
        let (count, mut seen) = (game.cell_count(), CellSet::<W>::EMPTY);
        for &cell in classes.iter().flatten() {
            if cell.index() >= count || seen.contains(cell) {
                return None;
            }
            seen.insert(cell);
        }
        let mut swaps = classes.iter().flat_map(|class| class.windows(2));
        let sound = classes.iter().all(|class| class.len() > 1)
            && swaps.all(|pair| game.is_symmetry(&Permutation::swap(count, pair[0], pair[1])));
        let prefixes = |class: &Vec<Cell>| {
            let cells = CellSet::<W>::from(&class[..]);
            (0..=class.len()).map(|length| cells.iter().take(length).collect()).collect()
        };
        sound.then(|| Self { prefixes: classes.iter().map(prefixes).collect() })
    }

    /// The cells of each class.
    pub fn classes(&self) -> impl Iterator<Item = CellSet<W>> {
        self.prefixes.iter().map(|prefixes| prefixes[prefixes.len() - 1])
    }

    /// The position in which each class has the first player's cells lowest, then the second's.
    #[inline]
    pub fn sorted(&self, position: &Position<W>) -> Position<W> {
        let [mut first, mut second] = position.held.0;
        for (class, prefixes) in self.classes().zip(&self.prefixes) {
            let (of_first, taken) = ((first & class).len(), (position.taken() & class).len());
            first = (first - class) | prefixes[of_first];
            second = (second - class) | (prefixes[taken] - prefixes[of_first]);
        }
        Position { held: PerPlayer([first, second]) }
    }

    /// Sorts a state that is one position. A cube stays as it is.
    #[inline]
    pub(in crate::certificate) fn sort(&self, state: &mut State<W>) {
        if state.exact {
            let position = Position { held: state.held };
            let sorted = self.sorted(&position);
            state.free = (state.free | position.taken()) - sorted.taken();
            state.held = sorted.held;
        }
    }

    /// `cells` with only the lowest of them left in each class.
    #[inline]
    pub fn lowest_of(&self, cells: CellSet<W>) -> CellSet<W> {
        self.one_of_each(cells, CellSet::first)
    }

    /// `cells` with only the one that `pick` chooses left in each class.
    #[inline]
    pub(super) fn one_of_each(
        &self,
        cells: CellSet<W>,
        pick: impl Fn(&CellSet<W>) -> Option<Cell>,
    ) -> CellSet<W> {
        self.classes().fold(cells, |kept, class| match pick(&(class & cells)) {
            Some(one) => (kept - class).with(one),
            None => kept,
        })
    }
}

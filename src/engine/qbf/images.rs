//! The symmetries by which one lemma covers other positions.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cube::Cube;
use crate::certificate::rules::Twins;
use crate::game::{Cell, Game, Permutation, Player, Position};
use crate::limits::{Budget, Limit};
use crate::symmetry::{Group, Letter, Relabeller};

/// Symmetries to apply one after another, by their numbers. Those numbered `2k` and `2k + 1` are
/// inverse to each other.
pub(super) type Word = SmallVec<[u32; 4]>;

pub(super) struct Images<const W: usize> {
    relabeller: Relabeller<W>,
    twins: Twins<W>,
    symmetries: Vec<Permutation>,
    numbers: FxHashMap<Permutation, u32>,
    letters: FxHashMap<Letter, u32>,
    /// For a twin, its swap with the lowest cell of its class.
    swaps: FxHashMap<Cell, u32>,
    cell_count: usize,
}

impl<const W: usize> Images<W> {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Limit> {
        let group = Group::within(game, &[], budget)?;
        Ok(Self {
            relabeller: Relabeller::within(&group, budget)?,
            twins: group.twins_within(game, budget)?,
            symmetries: vec![],
            numbers: FxHashMap::default(),
            letters: FxHashMap::default(),
            swaps: FxHashMap::default(),
            cell_count: game.cell_count(),
        })
    }

    pub fn twins(&self) -> &Twins<W> {
        &self.twins
    }

    /// The word that swaps two twins. It goes by way of the lowest in their class, so that a certificate
    /// needs one symmetry for each twin, and not one for each two.
    pub fn swap(&mut self, [a, b]: [Cell; 2]) -> Word {
        let class = self.twins.classes().find(|class| class.contains(a));
        let lowest = class.and_then(|class| class.first()).expect("the cells are twins");
        let way = if a.min(b) == lowest { &[a.max(b)][..] } else { &[a, b, a] };
        let number = |&cell: &Cell| {
            let known = self.swaps.get(&cell).copied();
            let swap = |count| Permutation::swap(count, lowest, cell);
            let number = known.unwrap_or_else(|| self.number(swap(self.cell_count)));
            *self.swaps.entry(cell).or_insert(number)
        };
        way.iter().map(number).collect()
    }

    /// The symmetry with this number.
    pub fn symmetry(&self, number: u32) -> &Permutation {
        &self.symmetries[number as usize]
    }

    /// An image of `position`, nearly always the same for all its images.
    pub fn form(&self, position: &Position<W>) -> Position<W> {
        self.relabeller.relabel(&self.twins.sorted(position))
    }

    /// The word that maps one position to another of the same form.
    pub fn between(&mut self, from: &Position<W>, to: &Position<W>) -> Word {
        if from == to {
            return Word::new();
        }
        let mut word = self.word_to_form(from);
        word.extend(self.word_to_form(to).into_iter().rev().map(|number| number ^ 1));
        word
    }

    /// The cube that `word` maps to `cube`.
    pub fn preimage(&self, cube: Cube<W>, word: &[u32]) -> Cube<W> {
        word.iter().rfold(cube, |cube, number| cube.image(self.symmetry(number ^ 1)))
    }

    /// A plan could declare the twins, but the checker would then sort the cells of every zone. So
    /// sorting them is a symmetry like any other here.
    fn word_to_form(&mut self, position: &Position<W>) -> Word {
        let (mut word, sorted) = (Word::new(), self.twins.sorted(position));
        if sorted != *position {
            let mut images = Vec::from_iter((0..self.cell_count).map(Cell::new));
            let rank =
                |cell: &Cell| Player::BOTH.map(|holder| !position.held[holder].contains(*cell));
            for class in self.twins.classes() {
                let moves = class.iter().sorted_by_key(rank).zip(class.iter());
                moves.for_each(|(from, to)| images[from.index()] = to);
            }
            word.push(self.number(Permutation::new(images).expect("each class is permuted")));
        }
        for letter in self.relabeller.relabel_with_letters(&sorted).1 {
            let known = self.letters.get(&letter).copied();
            let number =
                known.unwrap_or_else(|| self.number(self.relabeller.permutation(letter).clone()));
            word.push(*self.letters.entry(letter).or_insert(number));
        }
        word
    }

    fn number(&mut self, symmetry: Permutation) -> u32 {
        *self.numbers.entry(symmetry).or_insert_with_key(|symmetry| {
            self.symmetries.extend([symmetry.clone(), symmetry.inverse()]);
            self.symmetries.len() as u32 - 2
        })
    }
}

//! Relabels positions in any group, by walking down a chain of stabilisers.
//!
//! At each level some cell of an orbit is moved to the level's base cell. Only the choices that put
//! the rarest kind of cell there are kept, so few images of the position are ever computed.

use canonaut::group::PermutationGroup;
use smallvec::SmallVec;

use super::{Group, Letter, Letters};
use crate::game::{Cell, CellSet, Permutation, Position};

/// Building a chain is slow for enormous groups, so they are replaced by the subgroup that this many
/// generators give.
pub(super) const MAX_GENERATORS: usize = 24;

#[derive(Debug)]
pub(super) struct Chain<const W: usize> {
    levels: Vec<Level<W>>,
    letters: Vec<Permutation>,
    /// The most images that are kept at one level. Dropping some loses only uniqueness.
    beam: usize,
}

#[derive(Debug)]
struct Level<const W: usize> {
    base: Cell,
    orbit: CellSet<W>,
    /// For each cell of the orbit, the letter that moves it to the base.
    to_base: Vec<Letter>,
}

/// An image of the position, and the step from an earlier image that gave it.
#[derive(Clone, Copy)]
struct Image<const W: usize> {
    position: Position<W>,
    step: Option<(usize, Letter)>,
}

impl<const W: usize> Chain<W> {
    pub fn new(group: &Group, max_generators: usize, beam: usize) -> Self {
        let images = |p: &Permutation| p.images().iter().map(|cell| cell.index() as u32).collect();
        let generators =
            Vec::from_iter(group.class_generators.iter().take(max_generators).map(images));
        let chain = PermutationGroup::from_generators(group.degree(), &generators);
        let lengths = chain.orbit_lengths();
        let (mut levels, mut letters) = (vec![], vec![]);
        for (depth, base) in chain.base().into_iter().enumerate() {
            let base = Cell::new(base as usize);
            let mut level =
                Level { base, orbit: CellSet::EMPTY, to_base: vec![Letter(0); group.degree()] };
            for digit in 0..lengths[depth] {
                let mut digits = vec![0; lengths.len()];
                digits[depth] = digit;
                let element = chain.element_from_digits(&digits).expect("the digits are in range");
                let cells = element.into_iter().map(|image| Cell::new(image as usize));
                let from_base =
                    Permutation::new(cells.collect()).expect("a group holds permutations");
                level.orbit.insert(from_base.image(base));
                level.to_base[from_base.image(base).index()] = Letter(letters.len() as u32);
                letters.push(from_base.inverse());
            }
            levels.push(level);
        }
        Self { levels, letters, beam }
    }

    pub fn is_trivial(&self) -> bool {
        self.levels.is_empty()
    }

    pub fn permutation(&self, letter: Letter) -> &Permutation {
        &self.letters[letter.0 as usize]
    }

    /// A word for each symmetry, unless there are more than `most`.
    pub fn words(&self, most: usize) -> Option<Vec<Letters>> {
        self.levels.iter().try_fold(vec![Letters::new()], |words, level| {
            let longer = |(word, cell): (&Letters, Cell)| {
                let letter = (cell != level.base).then(|| level.to_base[cell.index()]);
                word.iter().copied().chain(letter).collect()
            };
            let pairs = words.iter().flat_map(|word| level.orbit.iter().map(move |c| (word, c)));
            (words.len() * level.orbit.len() <= most).then(|| pairs.map(longer).collect())
        })
    }

    pub fn relabel(&self, position: &Position<W>, letters: Option<&mut Letters>) -> Position<W> {
        let mut images = SmallVec::<[Image<W>; 24]>::new();
        images.push(Image { position: *position, step: None });
        let mut current = 0..1;
        for level in &self.levels {
            let rarest = images[current.clone()].iter().map(|i| level.rarest(&i.position).0).min();
            for from in current.clone() {
                let position = images[from].position;
                let (rarity, cells) = level.rarest(&position);
                for cell in cells.iter().filter(|_| Some(rarity) == rarest) {
                    if images.len() - current.end >= self.beam {
                        break;
                    }
                    let letter = level.to_base[cell.index()];
                    let image = match cell == level.base {
                        true => Image { position, step: images[from].step },
                        false => Image {
                            position: position.map(|held| self.permutation(letter).apply(held)),
                            step: Some((from, letter)),
                        },
                    };
                    if images[current.end..].iter().all(|known| known.position != image.position) {
                        images.push(image);
                    }
                }
            }
            current = current.end..images.len();
        }
        let best = images[current].iter().min_by_key(|i| i.position).expect("an orbit has a cell");
        if let Some(letters) = letters {
            let steps = std::iter::successors(best.step, |&(from, _)| images[from].step);
            letters.extend(steps.map(|(_, letter)| letter));
            letters.reverse();
        }
        best.position
    }
}

impl<const W: usize> Level<W> {
    /// The cells of the orbit that are of its rarest kind, with a rank that symmetries preserve.
    #[inline]
    fn rarest(&self, position: &Position<W>) -> (usize, CellSet<W>) {
        let [first, second] = position.held.0;
        let kinds = [first & self.orbit, second & self.orbit, self.orbit - first - second];
        let present = kinds.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty());
        let ranked = present.map(|(kind, cells)| (4 * cells.len() + kind, cells));
        ranked.min_by_key(|(rank, _)| *rank).expect("an orbit has a cell")
    }
}

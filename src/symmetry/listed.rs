//! Relabels positions in a small group, by scoring all their images at once.
//!
//! An image's score is the sum of a random number for each cell that it holds. That needs no image
//! to be built, and one vector addition serves many symmetries. Only the best is then built.

use std::array::from_fn;

use wide::i16x16;

use super::chain::Chain;
use super::{Letter, Letters, mix};
use crate::game::{Cell, PerPlayer, Permutation, Position};

const LANES: usize = 16;
/// Past this many symmetries, walking down the chain is quicker.
const MOST_SYMMETRIES: usize = 32 * LANES;

#[derive(Debug)]
pub(super) struct Listed<const W: usize> {
    chain: Chain<W>,
    /// Every symmetry, with its word in the chain's letters.
    symmetries: Vec<(Permutation, Letters)>,
    /// For each block of symmetries, cell and holder, the number of the cell's image under each.
    numbers: Vec<Vec<[i16x16; 2]>>,
}

impl<const W: usize> Listed<W> {
    /// Lists the group of `chain`, or hands the chain back if that is too large.
    pub fn new(chain: Chain<W>, degree: usize) -> Result<Self, Chain<W>> {
        let Some(words) = chain.words(MOST_SYMMETRIES) else { return Err(chain) };
        let spelt = |word: Letters| {
            let letters = word.iter().map(|&letter| chain.permutation(letter));
            (letters.fold(Permutation::identity(degree), |all, next| all.then(next)), word)
        };
        let symmetries = Vec::from_iter(words.into_iter().map(spelt));
        let block = |block: &[(Permutation, Letters)]| {
            // A short block repeats its last symmetry.
            let number = |cell, holder: usize, lane: usize| {
                let image = block[lane.min(block.len() - 1)].0.image(Cell::new(cell));
                mix((2 * image.index() + holder + 1) as u64) as i16
            };
            let lanes =
                |cell, holder| i16x16::from_array(from_fn(|lane| number(cell, holder, lane)));
            (0..degree).map(|cell| from_fn(|holder| lanes(cell, holder))).collect()
        };
        let numbers = symmetries.chunks(LANES).map(block).collect();
        Ok(Self { chain, symmetries, numbers })
    }

    pub fn permutation(&self, letter: Letter) -> &Permutation {
        self.chain.permutation(letter)
    }

    /// An image with the lowest score. Two different ones share it too seldom to matter.
    #[inline]
    pub fn relabel(&self, position: &Position<W>, letters: Option<&mut Letters>) -> Position<W> {
        let (mut lowest, mut place) = (i16::MAX, 0);
        for (block, numbers) in self.numbers.iter().enumerate() {
            let mut scores = i16x16::ZERO;
            for (holder, held) in position.held.0.iter().enumerate() {
                held.iter().for_each(|cell| scores += numbers[cell.index()][holder]);
            }
            let least = scores.reduce_min();
            if least < lowest {
                let lanes = scores.simd_eq(i16x16::splat(least)).to_bitmask();
                (lowest, place) = (least, block * LANES + lanes.trailing_zeros() as usize);
            }
        }
        let (symmetry, word) = &self.symmetries[place];
        letters.into_iter().for_each(|letters| letters.extend_from_slice(word));
        let [first, second] = position.held.0;
        Position { held: PerPlayer([symmetry.apply(first), symmetry.apply(second)]) }
    }
}

//! Maps positions to representatives of their classes, and names the symmetry that does so.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Group;
use super::chain::{Chain, MAX_GENERATORS};
use super::listed::Listed;
use super::pairs::Pairs;
use super::{Sketch, digest};
use crate::certificate::rules::Twins;
use crate::certificate::{StrategyWriter, SymmetryId, Word};
use crate::game::{Cell, Game, Permutation, Position};
use crate::maps::LargeSet;

/// The most images of a position that a fast relabelling keeps at one level of a chain.
const BEAM: usize = 24;

/// One of the few symmetries in which a [`Relabeller`] writes all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Letter(pub(super) u32);

/// Letters to apply one after another.
pub type Letters = SmallVec<[Letter; 6]>;

/// Maps a position to a symmetric one, nearly always the same for a whole class of positions.
///
/// The result is a true image of the position, so a class with two forms costs only time. Letters keep
/// the order within each class of twins and never sort one: for the whole group, apply
/// [`Twins::sorted`] first and declare the twins in the strategy's plan.
#[derive(Debug)]
pub struct Relabeller<const W: usize>(Method<W>);

#[derive(Debug)]
enum Method<const W: usize> {
    Identity,
    Pairs(Box<Pairs<W>>),
    Listed(Listed<W>),
    Chain(Chain<W>),
}

impl<const W: usize> Relabeller<W> {
    /// The fastest relabeller for `group`.
    pub fn new(group: &Group) -> Self {
        if let Some(pairs) = Pairs::recover(group) {
            return Self(Method::Pairs(Box::new(pairs)));
        }
        let chain = Chain::new(group, MAX_GENERATORS, BEAM);
        if chain.is_trivial() {
            return Self(Method::Identity);
        }
        Self(Listed::new(chain, group.degree()).map_or_else(Method::Chain, Method::Listed))
    }

    /// The representative of `position`.
    #[inline]
    pub fn relabel(&self, position: &Position<W>) -> Position<W> {
        self.run(position, None)
    }

    /// The representative of `position`, and the letters that map the position to it.
    pub fn relabel_with_letters(&self, position: &Position<W>) -> (Position<W>, Letters) {
        let mut letters = Letters::new();
        (self.run(position, Some(&mut letters)), letters)
    }

    /// A hash of the representative of `position`. Any `letters` get those that map it there.
    #[inline]
    pub fn digest(&self, position: &Position<W>, letters: Option<&mut Letters>) -> u64 {
        match &self.0 {
            Method::Pairs(pairs) => pairs.digest(position, &pairs.graph(position), letters),
            Method::Identity | Method::Listed(_) | Method::Chain(_) => {
                digest(&self.run(position, letters))
            }
        }
    }

    /// `position` prepared for fingerprints, if the group has any that are quicker than relabelling.
    #[inline]
    pub fn sketch(&self, position: &Position<W>) -> Option<Sketch<'_, W>> {
        match &self.0 {
            Method::Pairs(pairs) => Some(Sketch::new(pairs, position)),
            Method::Identity | Method::Listed(_) | Method::Chain(_) => None,
        }
    }

    /// Where `cell` comes in an order that follows the group's structure, if it has any, rather than
    /// the game file. Breaking ties by it keeps a search among the same few points.
    pub fn place(&self, cell: Cell) -> u16 {
        match &self.0 {
            Method::Pairs(pairs) => pairs.place(cell),
            Method::Identity | Method::Listed(_) | Method::Chain(_) => 0,
        }
    }

    /// The symmetry that one of this relabeller's letters stands for.
    pub fn permutation(&self, letter: Letter) -> &Permutation {
        match &self.0 {
            Method::Identity => unreachable!("the trivial group has no letters"),
            Method::Pairs(pairs) => pairs.permutation(letter),
            Method::Listed(listed) => listed.permutation(letter),
            Method::Chain(chain) => chain.permutation(letter),
        }
    }

    /// The image of `position` under `letters`.
    pub fn apply(&self, position: &Position<W>, letters: &[Letter]) -> Position<W> {
        letters.iter().fold(*position, |position, &letter| {
            let permutation = self.permutation(letter);
            position.map(|held| permutation.apply(held))
        })
    }

    #[inline]
    fn run(&self, position: &Position<W>, letters: Option<&mut Letters>) -> Position<W> {
        match &self.0 {
            Method::Identity => *position,
            Method::Pairs(pairs) => pairs.relabel(position, letters),
            Method::Listed(listed) => listed.relabel(position, letters),
            Method::Chain(chain) => chain.relabel(position, letters),
        }
    }
}

/// Writes each letter of one relabeller into one strategy when it is first used.
#[derive(Debug, Default)]
pub struct SymmetryTable(FxHashMap<Letter, SymmetryId>);

impl SymmetryTable {
    /// The word that a link needs for `letters`.
    pub fn word<const W: usize>(
        &mut self,
        letters: &[Letter],
        relabeller: &Relabeller<W>,
        writer: &mut StrategyWriter,
    ) -> Word {
        let id = |&letter| {
            *self.0.entry(letter).or_insert_with(|| writer.symmetry(relabeller.permutation(letter)))
        };
        letters.iter().map(id).collect()
    }
}

/// In larger groups, a walk down the chain that drops no image meets too many of them.
const LARGEST_CHAINED_GROUP: u32 = 100_000;

/// A set of positions up to symmetry, in which each class has exactly one form.
#[derive(Debug)]
pub struct Classes<'g, const W: usize>(Forms<'g, W>);

#[derive(Debug)]
enum Forms<'g, const W: usize> {
    ByChain { twins: Twins<W>, chain: Chain<W>, seen: LargeSet<Position<W>> },
    ByGraph { game: &'g Game, seen: LargeSet<super::incidence::Form> },
}

impl<'g, const W: usize> Classes<'g, W> {
    /// No classes yet, under the whole `group` of `game`.
    pub fn new(game: &'g Game, group: &Group) -> Self {
        if group.class_order > LARGEST_CHAINED_GROUP.into() {
            return Self(Forms::ByGraph { game, seen: Default::default() });
        }
        let twins = Twins::verified(game, &group.twins()).expect("a group's twins are twins");
        let chain = Chain::new(group, usize::MAX, usize::MAX);
        Self(Forms::ByChain { twins, chain, seen: Default::default() })
    }

    /// Adds the class of `position`, and says whether it is new.
    pub fn insert(&mut self, position: &Position<W>) -> bool {
        match &mut self.0 {
            Forms::ByChain { twins, chain, seen } => {
                seen.insert(chain.relabel(&twins.sorted(position), None))
            }
            Forms::ByGraph { game, seen } => {
                let held = position.held.0.map(|held| held.iter().collect());
                seen.insert(super::incidence::form(game.rules(), &held))
            }
        }
    }
}

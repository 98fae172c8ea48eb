//! A group of symmetries of a game.

use std::collections::HashSet;

use itertools::Itertools;
use num_bigint::BigUint;

use super::incidence::{Automorphisms, automorphisms};
use crate::game::{Cell, Game, Permutation};

/// The permutations of the cells that map a game's normalised conditions to themselves.
#[derive(Clone, Debug)]
pub struct Group {
    degree: usize,
    /// All cells, in classes of twins or alone.
    pub(super) classes: Vec<Vec<Cell>>,
    /// Generators that keep the order within classes. With the twins they generate the group.
    pub(super) class_generators: Vec<Permutation>,
    /// The order of the group that `class_generators` generate.
    pub(super) class_order: BigUint,
}

impl Group {
    /// All symmetries of the rules. The start position need not share them.
    pub fn of(game: &Game) -> Self {
        Self::fixing(game, &[])
    }

    /// The symmetries that map each of `sets` to itself.
    pub fn fixing(game: &Game, sets: &[Vec<Cell>]) -> Self {
        let Automorphisms { classes, generators, order_factors } =
            automorphisms(game.rules(), sets);
        let mut group = Self {
            degree: game.cell_count(),
            classes,
            class_generators: generators,
            class_order: order_factors.into_iter().map(BigUint::from).product(),
        };
        if !group.class_generators.iter().all(|generator| game.is_symmetry(generator)) {
            log::warn!("the automorphism search returned a wrong symmetry; going on without it");
            (group.class_generators, group.class_order) = (vec![], 1_u32.into());
        }
        group
    }

    /// The number of cells.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The classes of two or more cells that occur in exactly the same parts of the conditions. Every
    /// permutation of such a class is in the group.
    pub fn twins(&self) -> Vec<Vec<Cell>> {
        self.classes.iter().filter(|class| class.len() > 1).cloned().collect()
    }

    /// Permutations that generate the group.
    pub fn generators(&self) -> Vec<Permutation> {
        let neighbours = self.classes.iter().flat_map(|class| class.iter().tuple_windows());
        let swaps = neighbours.map(|(&a, &b)| Permutation::swap(self.degree, a, b));
        self.class_generators.iter().cloned().chain(swaps).collect()
    }

    /// The number of symmetries.
    pub fn order(&self) -> BigUint {
        let within_classes = self.classes.iter().flat_map(|class| 2..=class.len());
        within_classes.fold(self.class_order.clone(), |order, factor| order * factor)
    }

    /// The orbits of the cells, each in increasing order, sorted by their lowest cells.
    pub fn orbits(&self) -> Vec<Vec<Cell>> {
        let (generators, mut seen) = (self.generators(), HashSet::new());
        let mut orbits = vec![];
        for cell in (0..self.degree).map(Cell::new) {
            if !seen.contains(&cell) {
                let orbit = closure(cell, &generators, |&cell, generator| generator.image(cell));
                seen.extend(orbit.iter().copied());
                orbits.push(orbit.into_iter().sorted().collect());
            }
        }
        orbits
    }

    /// Whether some symmetry maps any cell to any other.
    pub fn is_transitive(&self) -> bool {
        self.orbits().len() == 1
    }

    /// Every symmetry, the identity first, unless there are more than `limit`.
    pub fn elements(&self, limit: usize) -> Option<Vec<Permutation>> {
        let identity = Permutation::identity(self.degree);
        (self.order() <= limit.into())
            .then(|| closure(identity, &self.generators(), Permutation::then))
    }
}

/// All that repeated `step`s by `generators` reach from `seed`, which comes first.
pub(super) fn closure<T: Clone + Eq + std::hash::Hash, G>(
    seed: T,
    generators: &[G],
    step: impl Fn(&T, &G) -> T,
) -> Vec<T> {
    let (mut seen, mut found) = (rustc_hash::FxHashSet::from_iter([seed.clone()]), vec![seed]);
    let mut done = 0;
    while done < found.len() {
        for generator in generators {
            let next = step(&found[done], generator);
            if seen.insert(next.clone()) {
                found.push(next);
            }
        }
        done += 1;
    }
    found
}

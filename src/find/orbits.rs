//! Numbers the orbits of positions on a small board, from a group's generators alone.

use itertools::Itertools;

use crate::game::{Cell, Permutation};
use crate::limits::{Budget, Limit};
use crate::watched::poll;

/// A set of cells, one to a bit.
pub type Set = u32;

/// The cells of `set`.
pub fn cells_of(set: Set) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// How a group acts on all sets of cells.
pub struct Action {
    cells: usize,
    budget: Budget,
    /// For each generator, the image of each set.
    images: Vec<Vec<Set>>,
    /// For each set, how many lower sets have its size.
    ranks: Vec<u32>,
}

impl Action {
    pub fn new(cells: usize, generators: &[Permutation], budget: &Budget) -> Result<Self, Limit> {
        let table = |generator: &Permutation| {
            let image =
                |set| cells_of(set).map(|c| 1 << generator.image(Cell::new(c)).index()).sum();
            budget.check().map(|()| (0..1 << cells).map(image).collect())
        };
        let mut seen = vec![0; cells + 1];
        let rank = |set: Set| {
            seen[set.count_ones() as usize] += 1;
            seen[set.count_ones() as usize] - 1
        };
        let images = generators.iter().unique().map(table).try_collect()?;
        Ok(Self {
            cells,
            budget: budget.clone(),
            images,
            ranks: (0..1 << cells).map(rank).collect(),
        })
    }
}

/// The positions in which the players hold given numbers of cells.
pub struct Layer<'a> {
    action: &'a Action,
    /// The number of sets that the second player can hold beside one of the first's.
    stride: usize,
    /// For each position, 1 more than the number of its orbit, or 0 if that has not been met.
    orbits: Vec<u32>,
    count: u32,
}

impl<'a> Layer<'a> {
    pub fn new(action: &'a Action, [first, second]: [usize; 2]) -> Self {
        let choose = |n: usize, k| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
        let stride = choose(action.cells - first, second);
        Self { action, stride, orbits: vec![0; choose(action.cells, first) * stride], count: 0 }
    }

    /// The number of the orbit of `position`. Orbits are numbered as they are first met.
    pub fn orbit(&mut self, position: [Set; 2]) -> Result<usize, Limit> {
        let place = self.place(position);
        if self.orbits[place] == 0 {
            self.count += 1;
            self.orbits[place] = self.count;
            // One orbit of a large group may be the whole layer.
            let (mut pending, mut done) = (vec![position], 0);
            while let Some(position) = pending.pop() {
                done += 1;
                poll(&self.action.budget, done)?;
                for images in &self.action.images {
                    let image = position.map(|set| images[set as usize]);
                    let place = self.place(image);
                    if std::mem::replace(&mut self.orbits[place], self.count) == 0 {
                        pending.push(image);
                    }
                }
            }
        }
        Ok(self.orbits[place] as usize - 1)
    }

    fn place(&self, [first, second]: [Set; 2]) -> usize {
        // The second player's cells are renumbered among those that the first does not hold.
        let lower = |cell: usize| (first & ((1 << cell) - 1)).count_ones() as usize;
        let squeezed: usize = cells_of(second).map(|cell| 1 << (cell - lower(cell))).sum();
        let ranks = &self.action.ranks;
        ranks[first as usize] as usize * self.stride + ranks[squeezed] as usize
    }
}

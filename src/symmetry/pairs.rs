//! Relabels positions when the group is all permutations of some points, acting on their pairs.
//!
//! The points are recovered from the group. A position is then a coloured graph on them, and colour
//! refinement orders its points far faster than a walk through so large a group could.

use std::sync::OnceLock;

use itertools::Itertools;
use num_bigint::BigUint;

use super::group::closure;
use super::incidence::lift;
use super::refinement::{MAX_POINTS, Ranks, Row, lane, order_points, weighted_sums};
use super::{Group, Letter, Letters, digest, mix};
use crate::game::{Cell, CellSet, Permutation, Position};

/// With fewer points the pairs do not determine them, and the group is small anyway.
const MIN_POINTS: usize = 5;
/// One letter makes as many swaps of points as give at most this many different letters.
const LETTERS_PER_STAGE: usize = 512;

/// The most cells for one pair of points.
const MAX_CLASS: usize = 4;
/// What each place in a class adds to the colour of its edge, under each holder. They are odd, so that
/// no bit is lost in a product, and no two sets of them have one sum.
const WEIGHTS: [u16; 2 * MAX_CLASS] = [1, 3, 9, 27, 81, 243, 729, 2187];
/// An arbitrary number for each rank.
const FACTORS: [u32; MAX_POINTS] = {
    let (mut factors, mut rank) = ([0; MAX_POINTS], 0);
    while rank < MAX_POINTS {
        factors[rank] = mix(rank as u64 + 1) as u32;
        rank += 1;
    }
    factors
};

/// The colour of each edge, which is 0 where no cell is held.
pub(super) type Graph = [Row; MAX_POINTS];

#[derive(Debug)]
pub(super) struct Pairs<const W: usize> {
    pub points: usize,
    classes: Vec<Vec<Cell>>,
    /// The two points of each class that has any.
    class_ends: Vec<Option<[u8; 2]>>,
    class_at: [[u16; MAX_POINTS]; MAX_POINTS],
    /// For each cell that moves, its two points and its place in its class.
    cell_ends: Vec<[u8; 3]>,
    /// The cell at each place in the class of each two points.
    cell_at: Vec<[[Cell; MAX_POINTS]; MAX_POINTS]>,
    pub moving: CellSet<W>,
    /// The slots that each letter fills with their points.
    stages: Vec<std::ops::Range<usize>>,
    /// For each letter, once it is asked for.
    permutations: Vec<OnceLock<Permutation>>,
}

impl<const W: usize> Pairs<W> {
    /// The action, if the classes that `group` moves are the pairs of 5 to 16 points.
    pub fn recover(group: &Group) -> Option<Self> {
        let factorial = |n: usize| (1..=n).map(BigUint::from).product::<BigUint>();
        let points = (MIN_POINTS..=MAX_POINTS).find(|&n| factorial(n) == group.class_order)?;
        let generators = &group.class_generators;
        let moves =
            |cell: &Cell| generators.iter().any(|generator| generator.image(*cell) != *cell);
        let leaders = group.classes.iter().map(|class| class[0]).filter(moves).collect_vec();
        if leaders.len() != points * (points - 1) / 2 {
            return None;
        }
        let stars =
            leaders[1..].iter().find_map(|&other| stars(&leaders, other, generators, points))?;

        let ends_of = |class: &Vec<Cell>| {
            stars.iter().positions(|star| star.contains(&class[0])).map(|p| p as u8).collect_array()
        };
        let mut pairs = Self {
            points,
            classes: group.classes.clone(),
            class_ends: group.classes.iter().map(ends_of).collect(),
            class_at: Default::default(),
            cell_ends: vec![[0; 3]; group.degree()],
            cell_at: vec![],
            moving: CellSet::EMPTY,
            stages: stages(points),
            permutations: vec![OnceLock::new(); stages(points).len() * LETTERS_PER_STAGE],
        };
        for (index, (class, ends)) in group.classes.iter().zip(&pairs.class_ends).enumerate() {
            let Some([a, b]) = *ends else { continue };
            pairs.cell_at.resize(class.len(), Default::default());
            for (place, &cell) in class.iter().enumerate() {
                pairs.moving.insert(cell);
                pairs.cell_ends[cell.index()] = [a, b, (place < MAX_CLASS).then_some(place as u8)?];
                for [u, v] in [[a, b], [b, a]].map(|ends| ends.map(usize::from)) {
                    (pairs.class_at[u][v], pairs.cell_at[place][u][v]) = (index as u16, cell);
                }
            }
        }
        Some(pairs)
    }

    /// The permutation of cells for `letter`.
    pub fn permutation(&self, letter: Letter) -> &Permutation {
        self.permutations[letter.0 as usize].get_or_init(|| self.work_out(letter))
    }

    fn work_out(&self, letter: Letter) -> Permutation {
        let (stage, mut code) =
            (letter.0 as usize / LETTERS_PER_STAGE, letter.0 as usize % LETTERS_PER_STAGE);
        let mut in_slot: Ranks = std::array::from_fn(|point| point as u8);
        for slot in self.stages[stage].clone() {
            let choices = self.points - slot;
            in_slot.swap(slot, slot + code % choices);
            code /= choices;
        }
        let slot = |point| in_slot.iter().position(|&p| p == point).expect("each point has a slot");
        let image = |class: usize| {
            self.class_ends[class].map_or(class, |[a, b]| self.class_at[slot(a)][slot(b)].into())
        };
        lift(&self.classes, image).expect("a permutation of the points permutes their pairs")
    }

    /// The coloured graph of `position`.
    #[inline]
    pub fn graph(&self, position: &Position<W>) -> Graph {
        let mut graph = [[0; MAX_POINTS]; MAX_POINTS];
        for (holder, held) in position.held.0.into_iter().enumerate() {
            for cell in (held & self.moving).iter() {
                let (a, b, weight) = self.edge(cell, holder);
                let colour = weight.wrapping_add(graph[a][b]);
                (graph[a][b], graph[b][a]) = (colour, colour);
            }
        }
        graph
    }

    /// The two points of `cell`, and what it adds to the colour of their edge under `holder`.
    #[inline]
    pub fn edge(&self, cell: Cell, holder: usize) -> (usize, usize, u16) {
        let [a, b, place] = self.cell_ends[cell.index()].map(lane);
        (a, b, WEIGHTS[(2 * place + holder) % WEIGHTS.len()])
    }

    /// The place of `cell` when pairs are listed by their lower point, and then their higher.
    pub fn place(&self, cell: Cell) -> u16 {
        let [a, b, _] = self.cell_ends[cell.index()].map(u16::from);
        a * MAX_POINTS as u16 + b
    }

    /// A hash of the representative of `position`, whose graph is given, without computing that.
    #[inline]
    pub fn digest(
        &self,
        position: &Position<W>,
        graph: &Graph,
        letters: Option<&mut Letters>,
    ) -> u64 {
        let ranks = order_points(&graph[..self.points]);
        if let Some(letters) = letters {
            self.spell(ranks, letters);
        }
        let sums = |shift| {
            let factors = ranks.map(|rank| (FACTORS[lane(rank)] >> shift) as u16 | 1);
            weighted_sums(&graph[..self.points], &factors).to_array()
        };
        let (low, high) = (sums(0), sums(16));
        let row = |p: usize| {
            mix(u64::from(high[p]) << 32 | u64::from(low[p]) << 16 | u64::from(ranks[p]))
        };
        (0..self.points)
            .map(row)
            .fold(digest(&position.map(|held| held - self.moving)), u64::wrapping_add)
    }

    #[inline]
    pub fn relabel(&self, position: &Position<W>, letters: Option<&mut Letters>) -> Position<W> {
        let ranks = order_points(&self.graph(position)[..self.points]);
        if let Some(letters) = letters {
            self.spell(ranks, letters);
        }
        let image = |cell: Cell| {
            let [a, b, place] = self.cell_ends[cell.index()];
            self.cell_at[usize::from(place)][lane(ranks[lane(a)])][lane(ranks[lane(b)])]
        };
        position.map(|held| (held - self.moving) | (held & self.moving).iter().map(image).collect())
    }

    /// Writes a renumbering as the swaps of a selection sort.
    fn spell(&self, mut ranks: Ranks, letters: &mut Letters) {
        for (stage, slots) in self.stages.iter().enumerate() {
            let (mut code, mut unit) = (0, 1);
            for slot in slots.clone() {
                let offset = ranks[slot..].iter().position(|&rank| lane(rank) == slot);
                let offset = offset.expect("each rank has a point");
                ranks.swap(slot, slot + offset);
                code += unit * offset;
                unit *= self.points - slot;
            }
            letters.extend((code > 0).then_some(Letter((stage * LETTERS_PER_STAGE + code) as u32)));
        }
    }
}

fn stages(points: usize) -> Vec<std::ops::Range<usize>> {
    let (mut stages, mut begin, mut letters) = (vec![], 0, 1);
    for slot in 0..points {
        if letters * (points - slot) > LETTERS_PER_STAGE {
            stages.push(begin..slot);
            (begin, letters) = (slot, 1);
        }
        letters *= points - slot;
    }
    stages.push(begin..points);
    stages
}

/// For each point, the leaders of the pairs that contain it, on the guess that the first leader's
/// pair and `other`'s share a point. A group of the right order that permutes such stars is the
/// whole symmetric group on them.
fn stars(
    leaders: &[Cell],
    other: Cell,
    generators: &[Permutation],
    points: usize,
) -> Option<Vec<Vec<Cell>>> {
    let touching =
        closure([leaders[0], other], generators, |pair, g| pair.map(|cell| g.image(cell)));
    if touching.len() != leaders.len() * 2 * (points - 2) {
        return None;
    }
    let touching = rustc_hash::FxHashSet::from_iter(touching);
    let touch = |a, b| touching.contains(&[a, b]);
    // Of the pairs that touch both, the one that closes their triangle touches none of the others.
    let common =
        leaders.iter().copied().filter(|&c| touch(c, leaders[0]) && touch(c, other)).collect_vec();
    let at_point = common.iter().copied().filter(|&c| common.iter().any(|&d| touch(c, d)));
    let star = at_point.chain([leaders[0], other]).sorted().collect_vec();
    if star.len() != points - 1 {
        return None;
    }
    let stars =
        closure(star, generators, |star, g| star.iter().map(|&c| g.image(c)).sorted().collect());
    let meet_once = |[a, b]: [&Vec<Cell>; 2]| a.iter().filter(|cell| b.contains(cell)).count() == 1;
    let twice = |leader| stars.iter().filter(|star| star.contains(leader)).count() == 2;
    let good = stars.len() == points
        && stars.iter().array_combinations().all(meet_once)
        && leaders.iter().all(twice);
    good.then_some(stars)
}

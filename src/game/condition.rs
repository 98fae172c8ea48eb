//! Conditions on the set of cells that a player holds, and their normal form.

use serde::{Deserialize, Serialize};

use super::{Cell, CellSet};

/// The deepest that conditions may nest.
pub const MAX_NESTING: usize = 32;
/// The most networks in one condition. However short its text, each needs a set for every cell.
pub const MAX_NETWORKS: usize = 64;

/// A Boolean expression over the cells held.
///
/// [`any`](Self::any), [`all`](Self::all), [`at_least`](Self::at_least) and `!` keep normal parts
/// normal. A [`Game`](super::Game) normalises whatever it is given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Condition {
    /// Every one of these cells is held.
    Line(Vec<Cell>),
    /// At least `count` of the parts hold.
    AtLeast {
        /// How many must hold.
        count: usize,
        /// The parts.
        of: Vec<Condition>,
    },
    /// The part does not hold.
    Not(Box<Condition>),
    /// Held cells form a path across a network.
    Connects(Box<Network>),
}

/// An undirected graph on the cells, with two borders to join.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network {
    /// The pairs of neighbours.
    pub edges: Vec<[Cell; 2]>,
    /// A path begins in one of these and ends in the other. It may be a single cell.
    pub borders: [Vec<Cell>; 2],
}

impl Network {
    /// The neighbours of each of `cell_count` cells.
    pub fn neighbours<const W: usize>(&self, cell_count: usize) -> Vec<CellSet<W>> {
        let mut neighbours = vec![CellSet::EMPTY; cell_count];
        for &[a, b] in &self.edges {
            neighbours[a.index()].insert(b);
            neighbours[b.index()].insert(a);
        }
        neighbours
    }
}

/// The items in order, each once.
pub(super) fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}

impl Condition {
    /// The condition that never holds.
    pub const NEVER: Self = Self::AtLeast { count: 1, of: Vec::new() };
    /// The condition that always holds.
    pub const ALWAYS: Self = Self::Line(Vec::new());

    /// All of `cells` are held.
    pub fn line(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::Line(sorted_set(cells))
    }

    /// `cell` is held.
    pub fn cell(cell: Cell) -> Self {
        Self::Line(vec![cell])
    }

    /// Some part holds.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = vec![];
        for part in parts {
            match part {
                Self::AtLeast { count: 1, of } => flat.extend(of),
                Self::Line(cells) if cells.is_empty() => return Self::ALWAYS,
                part => flat.push(part),
            }
        }
        Self::counted(1, sorted_set(flat))
    }

    /// Every part holds.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut pending, mut cells, mut flat) = (Vec::from_iter(parts), vec![], vec![]);
        while let Some(part) = pending.pop() {
            match part {
                Self::Line(more) => cells.extend(more),
                Self::AtLeast { count, of } if count == of.len() => pending.extend(of),
                part if part == Self::NEVER => return part,
                part => flat.push(part),
            }
        }
        if !cells.is_empty() || flat.is_empty() {
            flat.push(Self::line(cells));
        }
        let flat = sorted_set(flat);
        Self::counted(flat.len(), flat)
    }

    /// At least `count` parts hold. A repeated part counts each time.
    pub fn at_least(count: usize, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut of = Vec::from_iter(parts.into_iter().filter(|part| *part != Self::NEVER));
        let total = of.len();
        of.retain(|part| *part != Self::ALWAYS);
        match count.saturating_sub(total - of.len()) {
            0 => Self::ALWAYS,
            1 => Self::any(of),
            count if count > of.len() => Self::NEVER,
            count if count == of.len() => Self::all(of),
            count => {
                of.sort_unstable();
                Self::AtLeast { count, of }
            }
        }
    }

    fn counted(count: usize, mut of: Vec<Self>) -> Self {
        if of.len() == 1 { of.remove(0) } else { Self::AtLeast { count, of } }
    }

    /// The normal form of this condition with every cell replaced by its `image`.
    pub fn relabelled(&self, image: &impl Fn(Cell) -> Cell) -> Self {
        let images = |cells: &[Cell]| sorted_set(cells.iter().map(|&cell| image(cell)));
        match self {
            Self::Line(cells) => Self::Line(images(cells)),
            Self::AtLeast { count, of } => {
                Self::at_least(*count, of.iter().map(|part| part.relabelled(image)))
            }
            Self::Not(part) => !part.relabelled(image),
            Self::Connects(network) => {
                let ends = network.edges.iter().map(|edge| edge.map(image));
                let edges = ends.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]);
                let mut borders = network.borders.each_ref().map(|border| images(border));
                borders.sort_unstable();
                Self::Connects(Box::new(Network { edges: sorted_set(edges), borders }))
            }
        }
    }

    /// The parts of which one must hold: those of an `any`, or else the condition itself.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::AtLeast { count: 1, of } => of,
            _ => std::slice::from_ref(self),
        }
    }

    /// The lines, if the condition is nothing but a list of lines.
    pub fn as_lines(&self) -> Option<Vec<&[Cell]>> {
        self.alternatives().iter().map(Self::as_line).collect()
    }

    /// The cells, if the condition is one line.
    pub fn as_line(&self) -> Option<&[Cell]> {
        match self {
            Self::Line(cells) => Some(cells),
            _ => None,
        }
    }

    /// Whether its form shows that more cells never make it false.
    pub fn is_monotone(&self) -> bool {
        match self {
            Self::Line(_) | Self::Connects(_) => true,
            Self::AtLeast { of, .. } => of.iter().all(Self::is_monotone),
            Self::Not(_) => false,
        }
    }

    /// Calls `visit` for each mention of a cell.
    pub fn visit_cells(&self, visit: &mut impl FnMut(Cell)) {
        match self {
            Self::Line(cells) => cells.iter().copied().for_each(visit),
            Self::AtLeast { of, .. } => of.iter().for_each(|part| part.visit_cells(visit)),
            Self::Not(part) => part.visit_cells(visit),
            Self::Connects(network) => {
                let borders = network.borders.iter().flatten();
                network.edges.iter().flatten().chain(borders).copied().for_each(visit);
            }
        }
    }

    pub(super) fn network_count(&self) -> usize {
        match self {
            Self::Line(_) => 0,
            Self::AtLeast { of, .. } => of.iter().map(Self::network_count).sum(),
            Self::Not(part) => part.network_count(),
            Self::Connects(_) => 1,
        }
    }

    pub(super) fn nests_deeper_than(&self, levels: usize) -> bool {
        let parts = match self {
            Self::Line(_) | Self::Connects(_) => return false,
            Self::AtLeast { of, .. } => of,
            Self::Not(part) => std::slice::from_ref(&**part),
        };
        levels == 0 || parts.iter().any(|part| part.nests_deeper_than(levels - 1))
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(part) => *part,
            _ if self == Self::NEVER => Self::ALWAYS,
            _ if self == Self::ALWAYS => Self::NEVER,
            _ => Self::Not(Box::new(self)),
        }
    }
}

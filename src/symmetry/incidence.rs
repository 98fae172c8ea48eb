//! The coloured graph whose automorphisms are the symmetries of some rules.

use std::collections::BTreeMap;

use canonaut::structs::{SparseCanonautManager, SparseGraph};
use itertools::Itertools;

use crate::game::{Cell, Condition, Network, Permutation, Rules};

/// What a vertex stands for. A part's depth keeps an edge from being read upwards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Colour {
    Cells { count: usize, marks: Vec<bool> },
    Root { condition: usize },
    Part { kind: Kind, depth: usize, copies: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Line,
    AtLeast(usize),
    Not,
    Connects,
    Edge,
    Border,
}

/// The symmetries of a game, split into the free permutations of twins and the rest.
pub(super) struct Automorphisms {
    /// Every cell is in one class; the cells of a class occur in exactly the same parts.
    pub classes: Vec<Vec<Cell>>,
    /// These map classes to classes, keeping the order within each.
    pub generators: Vec<Permutation>,
    /// Their product is the order of the group that the generators generate.
    pub order_factors: Vec<u32>,
}

/// The parts of the conditions, as vertices.
struct Parts {
    colours: Vec<Colour>,
    edges: Vec<(usize, usize)>,
    /// The parts that each cell occurs in.
    of_cell: Vec<Vec<usize>>,
}

/// The graph of some rules with marked sets. Its last vertices are the classes of twins.
struct Incidence {
    graph: SparseGraph,
    colours: Vec<Colour>,
    /// The colours as numbers, in the same order.
    numbers: Vec<u32>,
    classes: Vec<Vec<Cell>>,
}

/// Two lists of marked sets have the same form just if a symmetry maps one to the other.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Form {
    colours: Vec<(usize, Colour)>,
    degrees: Vec<u32>,
    neighbours: Vec<u32>,
}

fn incidence(rules: &Rules, marked: &[Vec<Cell>]) -> Incidence {
    let count = rules.cells.len();
    let mut parts = Parts { colours: vec![], edges: vec![], of_cell: vec![vec![]; count] };
    for (index, condition) in rules.conditions().dedup().enumerate() {
        parts.colours.push(Colour::Root { condition: index });
        parts.add(condition, parts.colours.len() - 1, 0, 1);
    }
    let Parts { mut colours, mut edges, of_cell } = parts;

    // Twins share one vertex, since a large symmetric group is slow to find by search.
    let mut marks = vec![vec![false; marked.len()]; count];
    for (set, cells) in marked.iter().enumerate() {
        cells.iter().for_each(|cell| marks[cell.index()][set] = true);
    }
    let mut alike = BTreeMap::<_, Vec<Cell>>::new();
    for (cell, signature) in of_cell.iter().zip(&marks).enumerate() {
        alike.entry(signature).or_default().push(Cell::new(cell));
    }
    let classes = alike.into_values().sorted().collect_vec();

    for class in &classes {
        let cell = class[0].index();
        edges.extend(of_cell[cell].iter().map(|&part| (part, colours.len())));
        colours.push(Colour::Cells { count: class.len(), marks: marks[cell].clone() });
    }

    let palette = colours.iter().sorted_unstable().dedup().collect_vec();
    let numbers =
        colours.iter().map(|c| palette.partition_point(|&other| other < c) as u32).collect_vec();
    Incidence { graph: SparseGraph::from_edges(colours.len(), &edges), colours, numbers, classes }
}

/// The canonical form of the `marked` sets under the symmetries of `rules`.
pub(super) fn form(rules: &Rules, marked: &[Vec<Cell>]) -> Form {
    let Incidence { graph, colours, numbers, .. } = incidence(rules, marked);
    let mut manager = SparseCanonautManager::new(colours.len()).with_canonization();
    manager.canonize_graph_with_colors(&graph, &numbers);
    let in_order = manager.labeling().iter().map(|&vertex| colours[vertex as usize].clone());
    let colours = in_order.dedup_with_count().collect();
    let graph = manager.take_canonical_graph();
    let rows = graph.edge_indices.iter().zip(&graph.vertex_out_degrees);
    let neighbours =
        rows.flat_map(|(&start, &degree)| &graph.adjacency_list[start..][..degree as usize]);
    Form { colours, neighbours: neighbours.copied().collect(), degrees: graph.vertex_out_degrees }
}

/// The symmetries of `rules` that map each of the `marked` sets to itself.
pub(super) fn automorphisms(rules: &Rules, marked: &[Vec<Cell>]) -> Automorphisms {
    let Incidence { graph, numbers, classes, .. } = incidence(rules, marked);
    let first_class = numbers.len() - classes.len();
    let mut manager = SparseCanonautManager::new(numbers.len());
    let mut generators = vec![];
    manager.canonize_graph_with_generators(&graph, Some(&numbers), |images| {
        generators
            .extend(lift(&classes, |class| images[first_class + class] as usize - first_class));
    });
    Automorphisms { generators, order_factors: manager.group_order_factors().to_vec(), classes }
}

/// The permutation of cells that maps each class, in order, onto its `image`.
pub(super) fn lift(classes: &[Vec<Cell>], image: impl Fn(usize) -> usize) -> Option<Permutation> {
    let mut images = vec![Cell::default(); classes.iter().map(Vec::len).sum()];
    for (index, class) in classes.iter().enumerate() {
        for (cell, &target) in class.iter().zip(&classes[image(index)]) {
            images[cell.index()] = target;
        }
    }
    Permutation::new(images)
}

impl Parts {
    /// Equal parts share one vertex, so that only the identity fixes every cell.
    fn add(&mut self, condition: &Condition, parent: usize, depth: usize, copies: usize) {
        match condition {
            Condition::Line(cells) if cells.len() == 1 && copies == 1 => self.attach(cells, parent),
            Condition::Line(cells) => {
                let line = self.vertex(Kind::Line, parent, depth, copies);
                self.attach(cells, line);
            }
            Condition::AtLeast { count, of } => {
                let vertex = self.vertex(Kind::AtLeast(*count), parent, depth, copies);
                for (copies, part) in of.iter().dedup_with_count() {
                    self.add(part, vertex, depth + 1, copies);
                }
            }
            Condition::Not(part) => {
                let vertex = self.vertex(Kind::Not, parent, depth, copies);
                self.add(part, vertex, depth + 1, 1);
            }
            Condition::Connects(network) => {
                let Network { edges, borders } = &**network;
                let vertex = self.vertex(Kind::Connects, parent, depth, copies);
                let edges = edges.iter().map(|edge| (Kind::Edge, &edge[..]));
                let borders = borders.iter().dedup().map(|border| (Kind::Border, &border[..]));
                for (kind, cells) in edges.chain(borders) {
                    let part = self.vertex(kind, vertex, depth + 1, 1);
                    self.attach(cells, part);
                }
            }
        }
    }

    fn vertex(&mut self, kind: Kind, parent: usize, depth: usize, copies: usize) -> usize {
        self.edges.push((parent, self.colours.len()));
        self.colours.push(Colour::Part { kind, depth, copies });
        self.colours.len() - 1
    }

    fn attach(&mut self, cells: &[Cell], part: usize) {
        cells.iter().for_each(|cell| self.of_cell[cell.index()].push(part));
    }
}

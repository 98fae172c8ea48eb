//! Games on the edges, or the semilines, of a complete graph.

use itertools::Itertools;

use super::{Board, Parameters, cell_count};
use crate::game::{Cell, Condition, Layout, Permutation};
use crate::input::error::{Fault, Result, quote};
use crate::input::lines::{Lines, admit, binomial};
use crate::input::meter::Meter;
use crate::input::words::Word;

/// Two vertices, counted from 0.
type Edge = [usize; 2];

/// No board has more vertices than this.
const MOST_VERTICES: usize = 64;

pub(super) fn graph(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let order = parameters.number("n", 2)?;
    cell_count(Some(binomial(order, 2)))?;
    let edges = complete(order);
    let lines = copies(
        &target(parameters.get("target"))?,
        order,
        |edge| [Cell::new(place(edge, order))],
        meter,
    )?;
    Ok(board(&edges, lines, Layout::Edges))
}

pub(super) fn semigraph(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let order = parameters.number("n", 2)?;
    cell_count(Some(2 * binomial(order, 2)))?;
    let semilines = complete(order).into_iter().flat_map(|[u, v]| [[u, v], [v, u]]).collect_vec();
    let halves = |edge| [0, 1].map(|half| Cell::new(2 * place(edge, order) + half));
    let lines = copies(&cycle(parameters.number("cycle", 3)?), order, halves, meter)?;
    Ok(board(&semilines, lines, Layout::Semilines))
}

fn board(cells: &[Edge], lines: Condition, layout: fn(Vec<[u16; 2]>) -> Layout) -> Board {
    Board {
        cells: cells.iter().map(|[u, v]| format!("{}-{}", u + 1, v + 1)).collect(),
        lines,
        layout: Some(layout(cells.iter().map(|edge| edge.map(|end| end as u16)).collect())),
    }
}

fn complete(order: usize) -> Vec<Edge> {
    (0..order).array_combinations().collect()
}

/// Where `edge` stands in [`complete`].
fn place([a, b]: Edge, order: usize) -> usize {
    let (low, high) = (a.min(b), a.max(b));
    low * (2 * order - low - 1) / 2 + high - low - 1
}

fn cycle(length: usize) -> Vec<Edge> {
    (0..length).map(|vertex| [vertex, (vertex + 1) % length]).collect()
}

/// The `cells` of some copy of `target` in the complete graph are held.
fn copies<const N: usize>(
    target: &[Edge],
    order: usize,
    cells: impl Fn(Edge) -> [Cell; N],
    meter: &Meter,
) -> Result<Condition> {
    let size = target.as_flattened().iter().max().map_or(0, |last| last + 1);
    if size > order {
        return Ok(Condition::NEVER);
    }
    let places = binomial(order, size);
    let least = super::copies::at_least(target, size).saturating_mul(places);
    let distinct_edges = target.iter().unique_by(|&&edge| place(edge, size)).count();
    admit(least, least.saturating_mul(N * distinct_edges))?;
    // The copies on one set of vertices come first, which gives the count before the list is made.
    let edges = complete(size);
    let renumber = |image: &dyn Fn(usize) -> usize| {
        let images = edges.iter().map(|edge| Cell::new(place(edge.map(image), size))).collect();
        Permutation::new(images).expect("a permutation of vertices permutes edges")
    };
    let generators = [renumber(&|v| (v + 1) % size), renumber(&|v| if v < 2 { 1 - v } else { v })];
    let pattern = target.iter().map(|&edge| Cell::new(place(edge, size)));
    let patterns = Lines::collect([pattern], meter)?.closed(&generators, places, meter)?;
    let copy = |(vertices, pattern): (Vec<usize>, &Vec<Cell>)| {
        pattern
            .iter()
            .flat_map(|edge| cells(edges[edge.index()].map(|end| vertices[end])))
            .collect_vec()
    };
    let copies = (0..order).combinations(size).cartesian_product(patterns.list()).map(copy);
    Ok(Lines::collect(copies, meter)?.any_held())
}

/// The edges of a named graph or an edge list.
fn target(word: Word) -> Result<Vec<Edge>> {
    let text = word.text.to_lowercase();
    let (kind, sizes) =
        text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let sizes = Word::new(sizes).split(|c| ",_+-; ()[]{}".contains(c)).collect_vec();
    let size = |size: Word, least| size.number("the size of the target", least..=MOST_VERTICES);
    let bipartite = |a, b| (0..a).cartesian_product(a..a + b).map(Edge::from).collect();
    Ok(match (kind, &sizes[..]) {
        ("k", &[k]) => complete(size(k, 2)?),
        ("k", &[a, b]) => bipartite(size(a, 1)?, size(b, 1)?),
        ("c", &[k]) => cycle(size(k, 3)?),
        ("p", &[k]) => (1..size(k, 2)?).map(|vertex| [vertex - 1, vertex]).collect(),
        ("s" | "star", &[k]) => bipartite(1, size(k, 1)?),
        ("", ends) if !ends.is_empty() && ends.len().is_multiple_of(2) => edge_list(ends)?,
        _ => {
            return Err(Fault::new(format!(
                "unknown target {}; write K4 (complete), C4 (cycle), P4 (path on 4 vertices), \
                 S4 (star with 4 leaves), K2,3 (bipartite) or edges such as 1-2+2-3",
                quote(word.text)
            )));
        }
    })
}

fn edge_list(ends: &[Word]) -> Result<Vec<Edge>> {
    let ends: Vec<_> =
        ends.iter().map(|end| end.number("a vertex", 0..=MOST_VERTICES)).try_collect()?;
    let vertices = ends.iter().sorted().dedup().collect_vec();
    let edge = |ends: &[usize]| match *ends {
        [a, b] if a != b => Ok([a, b].map(|end| vertices.partition_point(|&&vertex| vertex < end))),
        _ => Err(Fault::new(format!("the target's edge {0}-{0} is a loop", ends[0]))),
    };
    ends.chunks(2).map(edge).collect()
}

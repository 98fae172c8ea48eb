//! "Held cells join the two borders" as a circuit, by vertex elimination.
//!
//! The cells leave the graph one by one, and each joins its neighbours if it is held. Taking the cell
//! with the fewest neighbours first keeps the circuit near `n^1.5` gates on a planar board.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Circuit, Signal};
use crate::game::Network;

/// Whether the cells that are `held` form a path across `network`.
pub(super) fn connects(circuit: &mut Circuit, network: &Network, held: &[Signal]) -> Signal {
    // The borders are two more vertices, after the cells.
    let (source, sink) = (held.len(), held.len() + 1);
    let mut graph = Graph { ways: BTreeMap::new(), neighbours: vec![vec![]; held.len() + 2] };
    let borders = network.borders.iter().zip([source, sink]);
    let to_borders = borders.flat_map(|(cells, end)| cells.iter().map(move |c| [c.index(), end]));
    for ends in network.edges.iter().map(|edge| edge.map(|cell| cell.index())).chain(to_borders) {
        if ends[0] != ends[1] && ends.iter().all(|&end| held.get(end) != Some(&Signal::FALSE)) {
            graph.join(ends, Signal::TRUE);
        }
    }
    let mut cells = Vec::from_iter((0..held.len()).filter(|&c| !graph.neighbours[c].is_empty()));
    // A cell that is surely held costs no gate while its own edges are still plain.
    while let Some(place) = (cells.iter())
        .position_min_by_key(|&cell| (held[cell] != Signal::TRUE, graph.neighbours[cell].len()))
    {
        if circuit.has_stopped() {
            break;
        }
        let cell = cells.remove(place);
        let mut edges = vec![];
        for other in std::mem::take(&mut graph.neighbours[cell]) {
            graph.neighbours[other].retain(|&neighbour| neighbour != cell);
            edges.push((other, circuit.or(graph.take([cell, other]))));
        }
        for (place, &(a, to_a)) in edges.iter().enumerate() {
            for &(b, to_b) in &edges[..place] {
                if graph.ways.get(&key([a, b])).is_none_or(|ways| ways[0] != Signal::TRUE) {
                    graph.join([a, b], circuit.and([to_a, held[cell], to_b]));
                }
            }
        }
    }
    circuit.or(graph.take([source, sink]))
}

struct Graph {
    /// For two neighbours, the ways in which cells that have left may join them.
    ways: BTreeMap<[usize; 2], Vec<Signal>>,
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    fn join(&mut self, [a, b]: [usize; 2], way: Signal) {
        let ways = self.ways.entry(key([a, b])).or_default();
        if ways.is_empty() {
            self.neighbours[a].push(b);
            self.neighbours[b].push(a);
        }
        ways.push(way);
    }

    fn take(&mut self, ends: [usize; 2]) -> Vec<Signal> {
        self.ways.remove(&key(ends)).unwrap_or_default()
    }
}

fn key([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

//! Bounds the number of copies of a graph, so that too many are refused without making them.

use itertools::Itertools;

/// A lower bound on the number of different graphs on the vertices `0..order` that are isomorphic to
/// the one with these `edges`. It is exact whenever colour refinement finds the orbits.
pub(super) fn at_least(edges: &[[usize; 2]], order: usize) -> usize {
    let both_ways = edges.iter().flat_map(|&[u, v]| [(u, v), (v, u)]);
    let neighbours = both_ways.unique().into_group_map();
    let (mut colours, mut copies) = (vec![0; order], 1.0);
    // The symmetries that fix the earlier vertices can take the next one only to those of its colour.
    for vertex in 0..order {
        loop {
            let around = |v| neighbours.get(&v).into_iter().flatten().map(|&w| colours[w]).sorted();
            let kinds = (0..order).map(|v| (colours[v], around(v).collect_vec())).collect_vec();
            let first_alike = |kind| kinds.iter().take_while(|&other| other != kind).count();
            let refined = kinds.iter().map(first_alike).collect_vec();
            if std::mem::replace(&mut colours, refined) == colours {
                break;
            }
        }
        let alike = colours.iter().filter(|&&colour| colour == colours[vertex]).count();
        copies *= (order - vertex) as f64 / alike as f64;
        colours[vertex] = order;
    }
    copies as usize
}

//! Colour refinement of a small graph with coloured edges, in arithmetic on whole rows.

use itertools::Itertools;
use wide::u16x16;

/// A row of this many small numbers fits in two vector registers.
pub const MAX_POINTS: usize = 16;

/// One number for each point.
pub type Row = [u16; MAX_POINTS];
/// The new number of each point.
pub type Ranks = [u8; MAX_POINTS];

const POINTS: u16x16 = u16x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/// A point as an index that needs no bounds check.
#[inline]
pub fn lane(point: u8) -> usize {
    usize::from(point) % MAX_POINTS
}

/// For each point, the sum over its edges of their colour times the factor of the other end.
#[inline]
pub fn weighted_sums(graph: &[Row], factors: &Row) -> u16x16 {
    let terms = graph
        .iter()
        .zip(factors)
        .map(|(&row, &factor)| u16x16::from_array(row) * u16x16::splat(factor));
    terms.fold(u16x16::ZERO, |sum, term| sum + term)
}

/// Mixes into each point's colour those of its edges and neighbours.
#[inline]
fn refined(graph: &[Row], colours: u16x16) -> u16x16 {
    let sums =
        weighted_sums(graph, (colours | u16x16::ONE).as_array()) + colours * u16x16::splat(0x6b4d);
    let mixed = (sums ^ (sums >> 7)) * u16x16::splat(0x2f65);
    mixed ^ (mixed >> 9)
}

/// Numbers the points of a graph with coloured edges, nearly always the same way for equal graphs.
#[inline]
pub fn order_points(graph: &[Row]) -> Ranks {
    let (mut colours, mut rounds_left) = (refined(graph, u16x16::ZERO), graph.len());
    loop {
        colours = refined(graph, refined(graph, colours));
        let mut of_point = colours.to_array();
        // A comparison gives -1 where it holds.
        let mut ranks = u16x16::ZERO;
        for (point, &colour) in (0..).zip(&of_point[..graph.len()]) {
            let (point, colour) = (u16x16::splat(point), u16x16::splat(colour));
            ranks -= colours.simd_gt(colour) | (colours.simd_eq(colour) & POINTS.simd_gt(point));
        }
        let ranks = ranks.to_array().map(|rank| rank as u8);
        let mut by_rank = [0; MAX_POINTS];
        (0..graph.len()).for_each(|point| by_rank[lane(ranks[point])] = point as u8);
        // Points with the same neighbours can be swapped, so their order does not matter.
        let is_tie = |&(a, b): &(usize, usize)| {
            of_point[a] == of_point[b] && {
                let ends = POINTS.simd_eq(u16x16::splat(a as u16))
                    | POINTS.simd_eq(u16x16::splat(b as u16));
                (u16x16::from_array(graph[a]) | ends) != (u16x16::from_array(graph[b]) | ends)
            }
        };
        match by_rank[..graph.len()].iter().copied().map(lane).tuple_windows().find(is_tie) {
            Some((point, _)) if rounds_left > 0 => of_point[point] ^= 0x5a5a,
            _ => return ranks,
        }
        (colours, rounds_left) = (u16x16::from_array(of_point), rounds_left - 1);
    }
}

//! Colour refinement of a small graph with coloured edges, in arithmetic on whole rows.

use itertools::Itertools;

/// A row of this many small numbers fits in two vector registers.
pub const MAX_POINTS: usize = 16;

/// One number for each point.
pub type Row = [u16; MAX_POINTS];
/// The new number of each point.
pub type Ranks = [u8; MAX_POINTS];

/// A point as an index that needs no bounds check.
#[inline]
pub fn lane(point: u8) -> usize {
    usize::from(point) % MAX_POINTS
}

#[inline]
pub fn add_multiple(sum: &mut Row, row: &Row, factor: u16) {
    *sum = std::array::from_fn(|point| sum[point].wrapping_add(row[point].wrapping_mul(factor)));
}

/// For each point, a sum of its own colour and those of its edges and neighbours.
#[inline]
fn surroundings(graph: &[Row], colours: &Row) -> Row {
    let mut seen = colours.map(|colour| colour.rotate_left(5));
    graph.iter().zip(colours).for_each(|(row, colour)| add_multiple(&mut seen, row, colour | 1));
    seen
}

/// Makes colours of sums, so that sums of those seldom agree by chance.
#[inline]
fn scrambled(sums: Row) -> Row {
    sums.map(|sum| {
        let mixed = (sum ^ sum >> 7).wrapping_mul(0x2f65);
        mixed ^ mixed >> 9
    })
}

/// Numbers the points of a graph with coloured edges, nearly always the same way for equal graphs.
#[inline]
pub fn order_points(graph: &[Row]) -> Ranks {
    let mut colours = scrambled(surroundings(graph, &[0; MAX_POINTS]));
    let mut rounds_left = graph.len();
    loop {
        colours = scrambled(surroundings(graph, &colours));
        colours = scrambled(surroundings(graph, &colours));
        let keys: [i32; MAX_POINTS] =
            std::array::from_fn(|p| i32::from(colours[p]) << 4 | p as i32);
        let mut ranks = [0_i32; MAX_POINTS];
        for &key in &keys[..graph.len()] {
            (0..MAX_POINTS).for_each(|point| ranks[point] += i32::from(key < keys[point]));
        }
        let ranks = ranks.map(|rank| rank as u8);
        let mut by_rank = [0; MAX_POINTS];
        (0..graph.len()).for_each(|point| by_rank[lane(ranks[point])] = point);
        // Points with the same neighbours can be swapped, so their order does not matter.
        let is_tie = |&(a, b): &(usize, usize)| {
            colours[a] == colours[b] && {
                let differences: u16 =
                    (0..MAX_POINTS).map(|p| u16::from(graph[a][p] != graph[b][p])).sum();
                differences != 2 * u16::from(graph[a][b] != 0)
            }
        };
        match by_rank[..graph.len()].iter().copied().tuple_windows().find(is_tie) {
            Some((point, _)) if rounds_left > 0 => colours[point] ^= 0x5a5a,
            _ => return ranks,
        }
        rounds_left -= 1;
    }
}

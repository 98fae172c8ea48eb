//! A quick greedy search for pairs that block every line. It may miss a pairing that exists.

use smallvec::SmallVec;

use crate::game::{Cell, CellSet};

/// A set of lines is one number with this many bits.
const MAX_LINES: usize = u128::BITS as usize;
/// How much it hurts a line with this many usable cells to lose one; and the gain of blocking a line.
const HARM: [i32; 6] = [0, 0, 1000, 20, 10, 6];
const GAIN: i32 = 20;

/// Pairs of `free` cells, one inside each of `lines`.
pub fn blocking_pairs<const W: usize>(
    lines: &[CellSet<W>],
    free: CellSet<W>,
) -> Option<Vec<[Cell; 2]>> {
    // A pair seldom blocks more than a few lines.
    if lines.len() > MAX_LINES.min(free.len()) {
        return None;
    }
    let mut rests: SmallVec<[CellSet<W>; 64]> = lines.iter().map(|&line| line & free).collect();
    let (mut through, mut by_size) = (vec![0_u128; free.last()?.index() + 1], [0_u128; HARM.len()]);
    let size = |rest: &CellSet<W>| rest.len().min(HARM.len() - 1);
    for (place, rest) in rests.iter().enumerate() {
        rest.iter().for_each(|cell| through[cell.index()] |= 1 << place);
        by_size[size(rest)] |= 1 << place;
    }
    let mut pairs = vec![];
    // The line with the least choice goes first.
    while let Some(least) = by_size.iter().position(|&lines| lines != 0) {
        let rest = rests[by_size[least].trailing_zeros() as usize];
        let unblocked = by_size.iter().fold(0, |all, lines| all | lines);
        let count = |lines: u128| lines.count_ones() as i32;
        let harm = |cell: Cell, partner: Cell| {
            let (of_cell, of_partner) = (through[cell.index()], through[partner.index()]);
            let hurt = (2..HARM.len())
                .map(|size| HARM[size] * count((of_cell ^ of_partner) & by_size[size]));
            hurt.sum::<i32>() - GAIN * count(of_cell & of_partner & unblocked)
        };
        let choices =
            rest.iter().flat_map(|a| rest.iter().take_while(move |&b| b < a).map(move |b| [a, b]));
        let [a, b] = choices.min_by_key(|&[a, b]| harm(a, b))?;
        pairs.push([a, b]);
        let (of_a, of_b) = (through[a.index()], through[b.index()]);
        by_size.iter_mut().for_each(|lines| *lines &= !(of_a | of_b));
        let mut hurt = (of_a ^ of_b) & unblocked;
        while hurt != 0 {
            let place = hurt.trailing_zeros() as usize;
            rests[place] = rests[place].without(a).without(b);
            by_size[size(&rests[place])] |= 1 << place;
            hurt &= hurt - 1;
        }
    }
    Some(pairs)
}

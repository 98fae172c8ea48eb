//! Games on numbers: the circle, arithmetic progressions, the torus and buckets.

use itertools::{Itertools, iproduct};

use super::grids::Space;
use super::{Board, Parameters, cell_count};
use crate::game::{Cell, Condition, Layout, WideSet};
use crate::input::error::{Fault, Result};
use crate::input::lines::{Lines, admit, binomial, count_held, line};
use crate::input::meter::Meter;
use crate::input::names::numbered;

/// Up to this many sets of the lines' size, the lines of `buckets` are listed.
const FEW_SETS: usize = 10_000;

pub(super) fn circle(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let block = parameters.number("block", 1)?;
    let count = parameters.number("n", block)?;
    let arc = |first: usize| (first..first + block).map(move |place| Cell::new(place % count));
    let blocks = || Lines::collect((0..count).map(arc), meter);
    let lines = Condition::any([blocks()?.any_held(), blocks()?.all_met(meter)?]);
    Ok(Board { cells: numbered(1, count), lines, layout: Some(Layout::Circle) })
}

pub(super) fn progression(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let (count, length) = (parameters.number("n", 1)?, parameters.number("k", 2)?);
    let firsts = |step| 0..count.saturating_sub(step * (length - 1));
    let total: usize = (1..count).map(|step| firsts(step).len()).sum();
    admit(total, total * length)?;
    let terms = |first: usize, step: usize| (0..length).map(move |i| Cell::new(first + i * step));
    let lines = (1..count).flat_map(|step| firsts(step).map(move |first| terms(first, step)));
    let lines = Lines::collect(lines, meter)?.any_held();
    Ok(Board { cells: numbered(1, count), lines, layout: None })
}

pub(super) fn torus(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let space = Space::new(parameters.number("q", 2)?, parameters.number("dim", 1)?)?;
    let (side, points) = (space.side, space.points().collect_vec());
    // The lines are the cosets of the cyclic subgroups.
    let multiples =
        |y: &Vec<usize>| line((0..side).map(|t| space.cell(y.iter().map(|y| t * y % side))));
    let subgroups = points[1..].iter().map(multiples).unique().collect_vec();
    let count = subgroups.iter().map(|subgroup| points.len() / subgroup.len()).sum();
    admit(count, subgroups.len() * points.len())?;
    let mut lines = Lines::default();
    for subgroup in &subgroups {
        let mut rest = WideSet::first_cells(points.len());
        while let Some(x) = rest.first() {
            let sum = |y: &Cell| {
                points[x.index()].iter().zip(&points[y.index()]).map(|(a, b)| (a + b) % side)
            };
            let coset = line(subgroup.iter().map(|y| space.cell(sum(y))));
            rest -= coset[..].into();
            lines.push(coset, meter)?;
        }
    }
    Ok(space.board(0, lines.any_held()))
}

pub(super) fn buckets(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let odd = |key| match parameters.number(key, 3)? {
        even if even % 2 == 0 => {
            Err(Fault::new(format!("{key} must be odd, such as {} or {}", even - 1, even + 1)))
        }
        odd => Ok(odd),
    };
    let (size, buckets) = (odd("p")?, odd("q")?);
    let cells = (0..cell_count(Some(size * buckets))?).map(Cell::new).collect_vec();
    let (a, b) = (size.div_ceil(2), buckets.div_ceil(2));
    // A set of ab cells is no line just if it meets at most b buckets, each in at most a cells.
    let lines = if binomial(cells.len(), a * b) <= FEW_SETS {
        let is_line = |set: &Vec<Cell>| {
            set.chunk_by(|x, y| x.index() / size == y.index() / size).any(|part| part.len() != a)
        };
        Lines::collect(cells.iter().copied().combinations(a * b).filter(is_line), meter)?.any_held()
    } else {
        let each = |count| cells.chunks(size).map(move |bucket| count_held(count, bucket.to_vec()));
        let uneven = Condition::any(each(a + 1).chain([Condition::at_least(b + 1, each(1))]));
        Condition::all([count_held(a * b, cells.clone()), uneven])
    };
    let rows = cells.chunks(size).map(|bucket| bucket.iter().copied().map(Some).collect());
    Ok(Board {
        cells: iproduct!(1..=buckets, 1..=size)
            .map(|(bucket, i)| format!("{bucket}.{i}"))
            .collect(),
        lines,
        layout: Some(Layout::Grid(rows.collect())),
    })
}

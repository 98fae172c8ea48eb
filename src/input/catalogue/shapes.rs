//! Polyominoes, by name or by their cells.

use itertools::{Itertools, iproduct};

use super::square;
use crate::game::MAX_CELLS;
use crate::input::error::{Fault, Result, quote};
use crate::input::words::Word;

/// The column and row of each cell.
pub(super) type Shape = Vec<(usize, usize)>;

/// Harary's names, and the usual letters with the number of cells. `/` ends a row.
const NAMED: [(&str, &str); 33] = [
    ("Elam", "#"),
    ("Domino", "##"),
    ("Tic", "###"),
    ("El", "##/#"),
    ("Skinny", "####"),
    ("Knobby", "###/.#"),
    ("Elly", "###/#"),
    ("Fatty", "##/##"),
    ("Tippy", "##/.##"),
    ("Snaky", "####/...##"),
    ("I1", "#"),
    ("I2", "##"),
    ("I3", "###"),
    ("L3", "##/#"),
    ("I4", "####"),
    ("T4", "###/.#"),
    ("L4", "###/#"),
    ("O4", "##/##"),
    ("S4", "##/.##"),
    ("Z4", "##/.##"),
    ("F5", ".##/##/.#"),
    ("I5", "#####"),
    ("L5", "####/#"),
    ("N5", "###/..##"),
    ("P5", "###/##"),
    ("T5", "###/.#/.#"),
    ("U5", "###/#.#"),
    ("V5", "###/#/#"),
    ("W5", "##/.##/..#"),
    ("X5", ".#/###/.#"),
    ("Y5", "####/.#"),
    ("Z5", "##/.#/.##"),
    ("I6", "######"),
];

/// Whether `text` is the name of a shape.
pub(super) fn is_named(text: &str) -> bool {
    Word::new(text).keyword("shape", &NAMED).is_ok()
}

/// Reads a name, squares such as `a1+a2+b2`, or coordinates such as `(0,0),(0,1),(1,1)`.
pub(super) fn parse(word: Word) -> Result<Shape> {
    let parts = word.split(|c| "+,;. ()[]{}".contains(c)).collect_vec();
    let shape: Shape = if parts.len() < 2 {
        let rows = word.keyword("shape", &NAMED)?.split('/').enumerate();
        rows.flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x, y))).collect()
    } else if let Some(squares) = parts.iter().map(|part| square(part.text)).collect() {
        squares
    } else if parts.len().is_multiple_of(2) {
        let number = |part: &Word| part.number("a coordinate of the shape", 0..=MAX_CELLS);
        parts.chunks(2).map(|xy| Ok((number(&xy[0])?, number(&xy[1])?))).collect::<Result<_>>()?
    } else {
        let shape = quote(word.text);
        return Err(Fault::new(format!(
            "the shape {shape} is neither squares such as a1+a2+b2 nor pairs of coordinates"
        )));
    };
    if shape.iter().all_unique() {
        Ok(shape)
    } else {
        Err(Fault::new("the shape lists a cell twice"))
    }
}

/// The distinct turned and reflected images of `shape`, each moved to the top left corner.
pub(super) fn images(shape: &Shape) -> Vec<Shape> {
    let both = [false, true];
    let image = |(swap, flip_x, flip_y)| {
        let (xs, ys) = shape.iter().map(|&(x, y)| if swap { (y, x) } else { (x, y) }).unzip();
        from_edge(xs, flip_x).zip(from_edge(ys, flip_y)).sorted().collect_vec()
    };
    iproduct!(both, both, both).map(image).unique().collect()
}

/// The distance of each value from the least one, or from the greatest.
fn from_edge(values: Vec<usize>, greatest: bool) -> impl Iterator<Item = usize> {
    let edge = if greatest { values.iter().max() } else { values.iter().min() };
    let edge = edge.copied().unwrap_or_default();
    values.into_iter().map(move |value| value.abs_diff(edge))
}

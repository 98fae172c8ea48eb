//! Games on rectangles, cubes and the Hex board.

use itertools::{Itertools, iproduct};

use super::shapes::{self, Shape};
use super::{Board, Parameters, cell_count};
use crate::game::{Cell, Condition, Layout, Network};
use crate::input::error::Result;
use crate::input::lines::{Lines, admit};
use crate::input::meter::Meter;

/// Cells in rows, named by column letter and row number with a1 at the top left.
#[derive(Clone, Copy)]
struct Rectangle {
    width: usize,
    height: usize,
    wraps: bool,
}

/// The column and row, counted from 0, of a name such as `c4`.
pub(in crate::input) fn square(name: &str) -> Option<(usize, usize)> {
    let column = name.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase() - b'a';
    Some((column.into(), usize::from(name[1..].parse::<u16>().ok()?).checked_sub(1)?))
}

/// a to z, then aa, as in a spreadsheet.
fn column_name(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'a' + (column % 26) as u8))
}

impl Rectangle {
    fn new(parameters: &Parameters) -> Result<Self> {
        let (width, height) = (parameters.number("m", 1)?, parameters.number("n", 1)?);
        cell_count(Some(width * height))?;
        let wraps =
            parameters.get("board").keyword("board", &[("rectangle", false), ("torus", true)])?;
        Ok(Self { width, height, wraps })
    }

    fn squares(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        iproduct!(0..self.height, 0..self.width).map(|(y, x)| (x, y))
    }

    fn cell(self, x: usize, y: usize) -> Option<Cell> {
        let inside = self.wraps || (x < self.width && y < self.height);
        inside.then(|| Cell::new(y % self.height * self.width + x % self.width))
    }

    /// The cells of `shape` in each place where it fits. On a torus it must not overlap itself.
    fn placements(self, shape: &Shape) -> impl Iterator<Item = Vec<Cell>> {
        let place = move |(x, y)| {
            shape.iter().map(|&(dx, dy)| self.cell(x + dx, y + dy)).collect::<Option<Vec<_>>>()
        };
        let fits = place((0, 0)).is_some_and(|cells| cells.iter().all_unique());
        self.squares().filter(move |_| fits).filter_map(place)
    }

    fn board(self, lines: Condition, layout: fn(Vec<Vec<Option<Cell>>>) -> Layout) -> Board {
        let row = |y| (0..self.width).map(|x| self.cell(x, y)).collect();
        Board {
            cells: self.squares().map(|(x, y)| format!("{}{}", column_name(x), y + 1)).collect(),
            lines,
            layout: Some(layout((0..self.height).map(row).collect())),
        }
    }

    /// The board whose lines are `shapes` in every place, turned and reflected.
    fn with_shapes(self, shapes: &[Shape], meter: &Meter) -> Result<Board> {
        let images = shapes.iter().flat_map(shapes::images).collect_vec();
        let lines = Lines::collect(images.iter().flat_map(|shape| self.placements(shape)), meter)?;
        Ok(self.board(lines.any_held(), Layout::Grid))
    }
}

pub(super) fn in_a_row(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let steps = 0..parameters.number("k", 1)?;
    let (straight, diagonal) = (steps.clone().map(|i| (i, 0)), steps.map(|i| (i, i)));
    Rectangle::new(parameters)?.with_shapes(&[straight.collect(), diagonal.collect()], meter)
}

pub(super) fn polyomino(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    Rectangle::new(parameters)?.with_shapes(&[shapes::parse(parameters.get("shape"))?], meter)
}

pub(super) fn hex(parameters: &Parameters, _: &Meter) -> Result<Board> {
    let size = parameters.number("size", 1)?;
    cell_count(Some(size * size))?;
    let rhombus = Rectangle { width: size, height: size, wraps: false };
    let neighbours = [vec![(0, 0), (1, 0)], vec![(0, 0), (0, 1)], vec![(1, 0), (0, 1)]];
    let edges = neighbours.iter().flat_map(|pair| rhombus.placements(pair)).map(|p| [p[0], p[1]]);
    let borders = [0, size - 1].map(|y| (0..size).filter_map(|x| rhombus.cell(x, y)).collect());
    let network = Network { edges: edges.collect(), borders };
    Ok(rhombus.board(Condition::Connects(Box::new(network)), Layout::Hex))
}

/// The points of `0..side` to the power `dimension`.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub side: usize,
    pub dimension: usize,
}

impl Space {
    pub fn new(side: usize, dimension: usize) -> Result<Self> {
        cell_count(side.checked_pow(dimension as u32)).map(|_| Self { side, dimension })
    }

    /// The coordinates of each cell in turn.
    pub fn points(self) -> impl Iterator<Item = Vec<usize>> {
        std::iter::repeat_n(0..self.side, self.dimension).multi_cartesian_product()
    }

    pub fn cell(self, point: impl IntoIterator<Item = usize>) -> Cell {
        Cell::new(point.into_iter().fold(0, |index, x| index * self.side + x))
    }

    /// Names cells by their coordinates from `origin`, and draws the layers side by side.
    pub fn board(self, origin: usize, lines: Condition) -> Board {
        let (side, count) = (self.side, self.side.pow(self.dimension as u32));
        let row = |y: usize| {
            let layer =
                |first: usize| (first..first + side).map(|i| Some(Cell::new(i))).collect_vec();
            (y * side..count).step_by(side * side).map(layer).collect_vec().join(&None)
        };
        let rows = (0..side.min(count / side)).map(row);
        Board {
            cells: self.points().map(|point| point.iter().map(|x| x + origin).join(".")).collect(),
            lines,
            layout: (self.dimension <= 3).then(|| Layout::Grid(rows.collect())),
        }
    }
}

pub(super) fn cube(parameters: &Parameters, meter: &Meter) -> Result<Board> {
    let space = Space::new(parameters.number("side", 2)?, parameters.number("dim", 1)?)?;
    let side = space.side;
    // Along a line, each coordinate is constant, rises or falls; and not all are constant.
    let courses = Space { side: side + 2, ..space };
    let count = (courses.side.pow(space.dimension as u32) - side.pow(space.dimension as u32)) / 2;
    admit(count, count * side)?;
    let rises_first = |course: &Vec<usize>| course.iter().find(|&&x| x >= side) == Some(&side);
    let line = |course: Vec<usize>| {
        let at = |step: usize, x: usize| {
            x.checked_sub(side).map_or(x, |way| [step, side - 1 - step][way])
        };
        (0..side).map(|step| space.cell(course.iter().map(|&x| at(step, x)))).collect_vec()
    };
    Ok(space.board(
        1,
        Lines::collect(courses.points().filter(rises_first).map(line), meter)?.any_held(),
    ))
}

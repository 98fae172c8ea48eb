//! Boards of squares and of hexagons.

use std::collections::HashSet;

use itertools::Itertools;

use super::figure::{Figure, PITCH, Place, Point, Shape, Text};
use crate::game::{Cell, Condition, Game, Player};

/// A column and a row.
type Spot = [isize; 2];

/// The step to a hexagon's neighbour across each side, clockwise from its top corner.
const NEIGHBOURS: [Spot; 6] = [[1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1]];

pub(super) fn squares(game: &Game, rows: &[Vec<Option<Cell>>]) -> Figure {
    let corners = [1.0, 3.0, 5.0, 7.0].map(|i| Point::around(PITCH / 2_f64.sqrt(), i / 8.0));
    board(game, &spots(rows), Point(0.0, PITCH), &corners)
}

pub(super) fn hexagons(game: &Game, rows: &[Vec<Option<Cell>>]) -> Figure {
    let (spots, radius) = (spots(rows), PITCH / 3_f64.sqrt());
    let corners: [_; 6] = std::array::from_fn(|i| Point::around(radius, i as f64 / 6.0));
    let mut figure = board(game, &spots, Point(PITCH / 2.0, 1.5 * radius), &corners);
    let filled = HashSet::<_>::from_iter(&spots);
    let is_outer = |cell: Cell, side: usize| {
        let ([x, y], [dx, dy]) = (spots[cell.index()], NEIGHBOURS[side]);
        !filled.contains(&[x + dx, y + dy])
    };
    for player in Player::BOTH {
        let parts = game.rules().wins[player].alternatives().iter();
        let networks = parts.filter_map(|part| match part {
            Condition::Connects(network) => Some(network),
            _ => None,
        });
        for border in networks.flat_map(|network| &network.borders) {
            // A corner also has outer sides that belong to the next border.
            let common = (0..6).filter(|&side| border.iter().all(|&cell| is_outer(cell, side)));
            let sides = Some(common.collect_vec()).filter(|sides| !sides.is_empty());
            let sides = sides.unwrap_or_else(|| (0..6).collect());
            for (&cell, side) in border.iter().cartesian_product(sides) {
                let corner = |i: usize| figure.places[cell.index()].at + corners[i % 6];
                let piece = (player, [corner(side), corner(side + 1)]);
                figure.borders.extend(is_outer(cell, side).then_some(piece));
            }
        }
    }
    figure
}

/// The spot of each cell in turn.
fn spots(rows: &[Vec<Option<Cell>>]) -> Vec<Spot> {
    let cells = (0..).zip(rows).flat_map(|(y, row)| {
        (0..).zip(row).filter_map(move |(x, cell)| cell.map(|cell| (cell, [x, y])))
    });
    cells.sorted().map(|(_, spot)| spot).collect()
}

/// Tiles with these `corners`, in rows that are each a step `down` from the one before.
fn board(game: &Game, spots: &[Spot], down: Point, corners: &[Point]) -> Figure {
    let centre = |[x, y]: Spot| Point(x as f64 * PITCH, 0.0) + down * y as f64;
    let coordinates = coordinates(game, spots);
    let place = |(&spot, name): (&Spot, &String)| {
        let at = centre(spot);
        let name = Text { size: 11.0, ..Text::new(at, name) }.within(0.9 * PITCH);
        let shape = Shape::Tile(corners.iter().map(|&corner| at + corner).collect());
        Place { at, shape, name: coordinates.is_none().then_some(name), ..Place::default() }
    };
    let places = spots.iter().zip(&game.rules().cells).map(place).collect();
    let [columns, rows] = coordinates.unwrap_or_default();
    let [left, top] = [0, 1].map(|axis| spots.iter().map(|spot| spot[axis]).min().unwrap_or(0));
    let above = Point(-down.0 / 2.0, -35.0);
    let columns = columns.iter().map(|&(x, name)| Text::new(centre([x, top]) + above, name));
    let rows = rows.iter().map(|&(y, name)| Text::new(centre([left, y]) - Point(34.0, 0.0), name));
    let captions = columns.chain(rows).map(|text| text.within(0.6 * PITCH)).collect();
    Figure { places, captions, ..Figure::default() }
}

/// The letters of each column and the number of each row, if every name is made of those.
fn coordinates<'g>(game: &'g Game, spots: &[Spot]) -> Option<[Vec<(isize, &'g str)>; 2]> {
    let halves = |name: &'g String| {
        let digits = name.find(|c: char| c.is_ascii_digit()).filter(|&place| place > 0)?;
        Some(<[&str; 2]>::from(name.split_at(digits)))
    };
    let names: Vec<_> = game.rules().cells.iter().map(halves).collect::<Option<_>>()?;
    let axes = [0, 1].map(|axis| {
        spots.iter().zip(&names).map(|(spot, name)| (spot[axis], name[axis])).unique().collect_vec()
    });
    axes.iter().all(|axis| axis.iter().map(|entry| entry.0).all_unique()).then_some(axes)
}

//! Where everything goes in the picture of a game, whatever the position.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{graph, layout, tiles};
use crate::game::{Cell, Game, Layout, Player};

/// The distance between neighbouring cells. All lengths are in pixels.
pub(super) const PITCH: f64 = 40.0;
/// The width of a character, as a share of the font's size.
const CHARACTER: f64 = 0.6;
/// A name is cut short after this many columns.
const LONGEST_NAME: usize = 14;
/// A game with no layout has rows of at least this many cells.
const SHORTEST_ROW: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point(pub f64, pub f64);

impl Point {
    /// The point at `radius` from the origin, so many `turns` clockwise from the top.
    pub fn around(radius: f64, turns: f64) -> Self {
        Self((TAU * turns).sin(), -(TAU * turns).cos()) * radius
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

/// How a cell is drawn.
#[derive(Clone, Debug, Default)]
pub(super) enum Shape {
    #[default]
    Dot,
    Tile(Vec<Point>),
    Stroke([Point; 2]),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    /// Where the cell's stone or number goes.
    pub at: Point,
    pub shape: Shape,
    /// The name that is written in the cell while it is free.
    pub name: Option<Text>,
    /// For a semiline, the other half of its edge, if that is a cell.
    pub other_half: Option<Cell>,
}

/// Centred text.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub at: Point,
    pub size: f64,
    pub words: String,
}

impl Text {
    pub fn new(at: Point, name: &str) -> Self {
        let mut room = LONGEST_NAME;
        let fits =
            |c: &char| room.checked_sub(c.width().unwrap_or(1).max(1)).map(|r| room = r).is_some();
        let mut words = String::from_iter(name.chars().take_while(fits));
        if words.len() < name.len() {
            words.push('…');
        }
        Self { at, size: 13.0, words }
    }

    pub fn width(&self) -> f64 {
        self.words.width() as f64 * self.size * CHARACTER
    }

    /// This text, smaller if need be, in at most `width`.
    pub fn within(self, width: f64) -> Self {
        Self { size: self.size * (width / self.width()).min(1.0), ..self }
    }
}

#[derive(Debug, Default)]
pub(super) struct Figure {
    /// One for each cell.
    pub places: Vec<Place>,
    /// Names and coordinates beside the cells.
    pub captions: Vec<Text>,
    /// The radius of a circle around the origin.
    pub ring: Option<f64>,
    pub vertices: Vec<Point>,
    /// Pieces of the borders that a player tries to join.
    pub borders: Vec<(Player, [Point; 2])>,
}

impl Figure {
    pub fn of(game: &Game) -> Self {
        match layout(game) {
            Some(Layout::Grid(rows)) => tiles::squares(game, rows),
            Some(Layout::Hex(rows)) => tiles::hexagons(game, rows),
            Some(Layout::Edges(ends)) => graph::edges(ends),
            Some(Layout::Semilines(ends)) => graph::semilines(ends),
            Some(Layout::Circle) => Self::circle(game),
            None => Self::rows(game),
        }
    }

    fn circle(game: &Game) -> Self {
        let count = game.cell_count() as f64;
        let radius = (count * 1.15 * PITCH / TAU).max(1.5 * PITCH);
        let ring = Self::dots(game, |index, name| {
            let way = Point::around(1.0, index as f64 / count);
            (way * radius, way * (radius + 29.0) + Point(way.0 * (name.width() / 2.0 - 4.0), 0.0))
        });
        Self { ring: Some(radius), ..ring }
    }

    fn rows(game: &Game) -> Self {
        let count = game.cell_count();
        let names = game.rules().cells.iter().map(|name| Text::new(Point::default(), name));
        let step = names.map(|name| name.width() + 10.0).fold(PITCH, f64::max);
        let longest = ((SHORTEST_ROW as f64 * PITCH / step) as usize).max(count.isqrt());
        let per_row = count.div_ceil(count.div_ceil(longest));
        Self::dots(game, |index, _| {
            let at = Point((index % per_row) as f64 * step, (index / per_row) as f64 * 1.7 * PITCH);
            (at, at + Point(0.0, 28.0))
        })
    }

    /// A dot and a name for each cell, at the two points that `spots` gives.
    fn dots(game: &Game, spots: impl Fn(usize, &Text) -> (Point, Point)) -> Self {
        let dot = |index| {
            let name = Text::new(Point::default(), game.name(Cell::new(index)));
            let (at, beside) = spots(index, &name);
            (Place { at, ..Place::default() }, Text { at: beside, ..name })
        };
        let (places, captions) = (0..game.cell_count()).map(dot).unzip();
        Self { places, captions, ..Self::default() }
    }

    /// The top left corner and the size of a box that holds everything.
    pub fn bounds(&self) -> (Point, Point) {
        let room = Point(0.7, 0.7) * PITCH;
        let points = self.places.iter().map(|place| place.at).chain(self.vertices.iter().copied());
        let texts = self.captions.iter().map(|t| (t.at, Point(t.width() / 2.0 + 4.0, t.size)));
        let ring = self.ring.map(|radius| (Point::default(), Point(radius + 2.0, radius + 2.0)));
        let (mut low, mut high) = (Point(f64::MAX, f64::MAX), Point(f64::MIN, f64::MIN));
        for (at, room) in points.map(|at| (at, room)).chain(texts).chain(ring) {
            low = Point(low.0.min(at.0 - room.0), low.1.min(at.1 - room.1));
            high = Point(high.0.max(at.0 + room.0), high.1.max(at.1 + room.1));
        }
        (low, high - low)
    }
}

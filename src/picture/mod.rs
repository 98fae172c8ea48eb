//! Draws a game's board, and a position on it, as SVG that reads in black and white.
//!
//! ```
//! use gamecert::{input, picture::Picture, play::Play};
//!
//! let game = input::load("hex:size=3")?.game;
//! let mut play = Play::new(&game);
//! for cell in input::cells("b2 b1", &game, "the moves")? {
//!     play.take(cell)?;
//! }
//! assert!(Picture::of(&play).to_svg().starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod figure;
mod graph;
mod svg;
mod tiles;

use itertools::Itertools;

#[cfg(feature = "solve")]
pub(crate) use svg::{clickable, escape};

use crate::game::{Cell, Game, Layout, MAX_CELLS, PerPlayer};
use crate::play::Play;

/// A board with more places than this, gaps included, is not drawn as one.
const MOST_PLACES: usize = 8 * MAX_CELLS;

/// A position, and what to point out in it.
#[derive(Clone, Debug)]
pub struct Picture<'g> {
    /// The game.
    pub game: &'g Game,
    /// The cells that each player took.
    pub held: PerPlayer<Vec<Cell>>,
    /// Taken cells to number from 1.
    pub numbered: Vec<Cell>,
    /// Cells to shade.
    pub shaded: Vec<Cell>,
}

impl<'g> Picture<'g> {
    /// The position that `play` has reached, with its moves numbered and any line that ended it shaded.
    pub fn of(play: &Play<'g>) -> Self {
        Self {
            game: play.game(),
            held: play.held(),
            numbered: play.moves().map(|(_, cell)| cell).collect(),
            shaded: play.line().map(|line| line.cells).unwrap_or_default(),
        }
    }

    /// The picture as an SVG file.
    pub fn to_svg(&self) -> String {
        svg::still(self)
    }
}

/// The layout of `game`, if it has one that gives each cell a place of its own.
pub fn layout(game: &Game) -> Option<&Layout> {
    game.labels.layout.as_ref().filter(|layout| match layout {
        Layout::Grid(rows) | Layout::Hex(rows) => {
            let cells = rows.iter().flatten().flatten().map(|cell| cell.index());
            let width = rows.iter().map(Vec::len).max().unwrap_or_default();
            rows.len().saturating_mul(width) <= MOST_PLACES
                && cells.sorted_unstable().eq(0..game.cell_count())
        }
        Layout::Circle => true,
        Layout::Edges(ends) | Layout::Semilines(ends) => {
            let is_whole = matches!(layout, Layout::Edges(_));
            let place = |&[u, v]: &[u16; 2]| if is_whole && v < u { [v, u] } else { [u, v] };
            ends.len() == game.cell_count()
                && ends.iter().all(|[u, v]| u != v)
                && ends.iter().map(place).all_unique()
        }
    })
}

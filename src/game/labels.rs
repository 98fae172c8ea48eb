//! How a game is named and drawn. None of this is a rule, and no certificate proves it.

use serde::{Deserialize, Serialize};

use super::{Cell, PerPlayer};

/// The parts of a game's description that do not affect play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    /// The catalogue name or the file's name.
    pub title: String,
    /// What the game's source calls the players, such as Black and White.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<PerPlayer<String>>,
    /// Where the cells go in a picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

/// Where the cells go in a picture. One read from a certificate may not fit its game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Rows of squares from the top, with gaps.
    Grid(Vec<Vec<Option<Cell>>>),
    /// Rows of hexagons from the top, each half a cell to the right of the one before.
    Hex(Vec<Vec<Option<Cell>>>),
    /// All cells in order around a circle.
    Circle,
    /// For each cell, the two vertices, counted from 0, that it joins.
    Edges(Vec<[u16; 2]>),
    /// For each cell, the vertex that it leaves and the vertex that it points to.
    Semilines(Vec<[u16; 2]>),
}

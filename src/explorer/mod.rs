//! A checked certificate as one web page, on which the reader makes the opposing moves.
//!
//! The page knows no rules. Each strategy is played here against every opposing move, and the page
//! only looks up what happened: the replies, the pairs, and how the game ended.

mod frame;
mod unfold;

use serde::Serialize;

use crate::certificate::Aim;
use crate::game::{Cell, Game, Outcome, Player};
use crate::limits::Budget;
use crate::picture::{clickable, escape};
use crate::play::Line;
use crate::replay::Playbook;

/// The strategies of one certificate, unfolded as far as they fit.
#[derive(Debug)]
pub struct Explorer<'g> {
    game: &'g Game,
    /// One for each strategy.
    pub strategies: Vec<Unfolding>,
}

/// A strategy as a graph of *states*: the positions with the opponent to move, up to symmetry.
///
/// Each state names the cells in its own way. A move and its replies have the names of the state
/// that they leave, and the answer's word then gives the names in the state that they reach.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unfolding {
    /// Whose strategy it is.
    pub prover: Player,
    /// What it achieves.
    pub aim: Aim,
    /// The number of moves that the aim covers; without one, the whole game.
    pub depth: Option<usize>,
    /// The answer that opens the play, in the game's own names, and its target.
    pub root: [i32; 2],
    /// For each state its pairing, and then for each opposing move the cell, the answer and the
    /// target: a state, or `!ending` if negative. A state past the opening has no moves.
    pub states: Vec<Vec<i32>>,
    /// The prover's replies, and a word: symmetries to apply one after another.
    pub answers: Vec<(Vec<Cell>, Vec<i32>)>,
    /// The image of each cell in turn.
    pub symmetries: Vec<Vec<Cell>>,
    /// Pairs of free cells within which the prover answers.
    pub pairings: Vec<Vec<[Cell; 2]>>,
    /// The outcome, which is none when the depth has run out, and the line that caused it.
    pub endings: Vec<(Option<Outcome>, Option<Line>)>,
    /// If some plays are cut short, the fewest moves that one of them has.
    pub opening: Option<usize>,
}

/// What a page says in words.
#[derive(Clone, Copy, Debug)]
pub struct Words<'w> {
    /// What the certificate proves.
    pub result: &'w str,
    /// The rules, in rows.
    pub rules: &'w str,
}

impl<'g> Explorer<'g> {
    /// Unfolds `books`, which are strategies for `game`, from the shortest plays on. It stops early
    /// when their data would take over `bytes` in the page, or when `budget` runs out.
    pub fn new(game: &'g Game, books: &[Playbook], bytes: usize, budget: &Budget) -> Self {
        let strategies = crate::with_width!(game.cell_count(), coarse W => unfold::all::<W>(game, books, bytes, budget));
        Self { game, strategies }
    }

    /// The page, which needs no other file.
    pub fn to_html(&self, words: Words) -> String {
        let rules = self.game.rules();
        let data = serde_json::json!({
            "names": rules.cells,
            "players": self.game.labels.players,
            "shared": rules.claims == crate::game::Claims::Shared,
            "start": rules.start,
        });
        let strategies = serde_json::to_string(&self.strategies).expect("it has no maps");
        let rows = words.rules.lines().map(|row| format!("<li>{}</li>\n", escape(row)));
        format!(
            include_str!("page.html"),
            title = escape(&self.game.labels.title),
            result = escape(words.result),
            rules = String::from_iter(rows),
            board = clickable(self.game),
            game = escape(&data.to_string()),
            strategies = escape(&strategies),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            version = env!("CARGO_PKG_VERSION"),
        )
    }
}

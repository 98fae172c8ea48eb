//! Reading games, from every kind of source.

mod catalogue;
mod compare;
mod fuzz;
mod limits;
mod pg;
mod plain;
mod toml;

use gamecert::game::Game;
use gamecert::input::{self, Format, InputError, ListOptions};

fn named(name: &str) -> Game {
    input::load(name).unwrap().game
}

fn try_toml(text: &str) -> Result<Game, InputError> {
    input::parse(text, Format::Toml, &ListOptions::default()).map(|loaded| loaded.game)
}

#[track_caller]
fn toml(text: &str) -> Game {
    try_toml(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// Asserts that `result` is an error whose message holds `expected`.
#[track_caller]
fn refused<T>(result: Result<T, InputError>, expected: &str) {
    let message = result.map(drop).expect_err(expected).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

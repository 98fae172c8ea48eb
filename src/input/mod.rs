//! Reads games: catalogue names, TOML files, `.pg` files and plain lists of lines.

pub mod catalogue;
mod error;
mod goal;
mod lines;
mod names;
mod pg;
mod play;
mod toml;
mod words;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use error::InputError;
pub use goal::Goal;
pub use lines::{MAX_LINES, MAX_MENTIONS};

use crate::game::{Game, Labels, Layout, Question, Rules};
use error::{Fault, Result};

/// The largest game file, in bytes.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// A game as its source gives it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The game.
    pub game: Game,
    /// The question that the source asks. Only `.pg` files ask one.
    pub question: Option<Question>,
}

/// Loads the game that `source` names: a file, or a catalogue name such as `circle:n=13`.
pub fn load(source: &str) -> Result<Loaded, InputError> {
    let path = Path::new(source);
    let mut loaded = if !path.is_file() {
        let game = catalogue::build(source).map_err(|fault| fault.within(source, ""))?;
        Loaded { game, question: None }
    } else {
        let text = read(path).map_err(|fault| fault.within(source, ""))?;
        let loaded = if source.ends_with(".pg") {
            pg::parse(&text)
        } else {
            toml::parse(&text).map(|game| Loaded { game, question: None })
        };
        loaded.map_err(|fault| fault.within(source, &text))?
    };
    loaded.game.labels.title = source.into();
    Ok(loaded)
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = vec![];
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Fault::new(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Fault::new(format!(
            "a game file may have at most {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Validates `rules`, and labels the game with its `layout`.
fn game(rules: Rules, layout: Option<Layout>) -> Result<Game> {
    let mut game = Game::new(rules).map_err(Fault::new)?;
    game.labels = Labels { layout, ..Labels::default() };
    Ok(game)
}

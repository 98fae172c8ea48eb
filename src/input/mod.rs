//! Reads games: catalogue names, TOML files, `.pg` files and plain lists of lines.
//!
//! `docs/games.md` describes each form.

pub mod catalogue;
mod compare;
mod cycles;
mod error;
mod goal;
mod lines;
mod meter;
mod names;
mod orbits;
mod pg;
mod plain;
mod play;
mod toml;
mod words;

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use itertools::Itertools;

pub use self::toml::to_toml;
pub use compare::difference;
pub use error::InputError;
pub use goal::Goal;
pub use lines::{MAX_LINES, MAX_MENTIONS};
pub use words::is_invisible;

use crate::game::{Cell, Claims, Condition, Game, Labels, Layout, Permutation, Question, Rules};
use crate::limits::Budget;
use error::{Fault, Result};
use meter::Meter;
use names::Names;
use words::Word;

/// The largest game file, in MiB.
pub const MAX_FILE_MIB: u64 = 32;

/// How a certificate begins.
const CERTIFICATE: &[u8] = b"gamecert certificate ";

/// A game as its source gives it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The game.
    pub game: Game,
    /// The question that the source asks. Only `.pg` files ask one.
    pub question: Option<Question>,
}

/// What a plain list of lines leaves unsaid. Every other source says this itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct ListOptions {
    /// For a plain list of lines: what completing one does
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    #[arg(value_name = "achieve|avoid|maker-breaker|avoider-enforcer")]
    pub goal: Option<Goal>,
    /// For a plain list of lines: whether taken cells have an owner [default: owned]
    #[arg(long, value_name = "owned|shared", value_parser = claims)]
    pub claims: Option<Claims>,
    /// For a plain list of lines: a number, a range such as 0..8, or names [default: those in lines]
    #[arg(long)]
    pub cells: Option<String>,
}

fn claims(word: &str) -> Result<Claims, InputError> {
    goal::claims(Word::new(word)).map_err(|fault| fault.within("--claims", ""))
}

/// The kinds of game file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A game file in TOML.
    Toml,
    /// A `.pg` file.
    Pg,
    /// A plain list of lines.
    Lines,
}

impl Format {
    /// The format by a file's extension, or else by a row that only one format has.
    fn of(path: &Path, text: &str) -> Self {
        let by_name = path.extension().and_then(|extension| {
            let formats = [("toml", Self::Toml), ("pg", Self::Pg)];
            formats.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name))
        });
        let by_row = |row: Word| {
            let before = |end| row.text.split_once(end).map_or(row.text, |(start, _)| start);
            let is_toml = row.text.contains('=') && words::same_keyword(before('='), "cells");
            let is_pg = before('%').trim().eq_ignore_ascii_case("#blackturns");
            is_toml.then_some(Self::Toml).or(is_pg.then_some(Self::Pg))
        };
        let by_rows = || Word::new(text).rows(&[]).find_map(by_row);
        by_name.map(|(_, format)| format).or_else(by_rows).unwrap_or(Self::Lines)
    }
}

/// Loads the game that `source` names: a file, or a catalogue name such as `circle:n=13`.
pub fn load(source: &str) -> Result<Loaded, InputError> {
    load_with(source, &ListOptions::default())
}

/// As [`load`], for a source that may be a plain list of lines.
///
/// A file whose name could be a catalogue name, such as `sim`, is reached as `./sim`.
pub fn load_with(source: &str, options: &ListOptions) -> Result<Loaded, InputError> {
    load_within(source, options, &Budget::unlimited())
}

/// As [`load_with`], but a large game is given up once `budget` runs out.
pub fn load_within(
    source: &str,
    options: &ListOptions,
    budget: &Budget,
) -> Result<Loaded, InputError> {
    let meter = Meter::new(budget);
    let (path, unplaced) = (Path::new(source), |fault: Fault| fault.within(source, ""));
    if catalogue::has_family(source) && !(path.extension().is_some() && path.is_file()) {
        refuse(options, "a catalogue name takes parameters such as goal=avoid")
            .map_err(unplaced)?;
        let mut game = catalogue::build(source, &meter).map_err(unplaced)?;
        game.labels.title = source.into();
        if game.rules().conditions().all(|condition| *condition == Condition::NEVER) {
            log::warn!("{source} has no lines, since none fits on its board");
        }
        return Ok(Loaded { game, question: None });
    }
    let text = read(source).map_err(unplaced)?;
    let mut loaded = parse_within(&text, Format::of(path, &text), options, &meter)
        .map_err(|fault| fault.within(source, &text))?;
    if loaded.game.labels.title.is_empty() {
        // The folder would say more about the author's machine than about the game.
        loaded.game.labels.title = path.file_name().unwrap_or_default().display().to_string();
    }
    Ok(loaded)
}

/// Reads the contents of a game file.
pub fn parse(text: &str, format: Format, options: &ListOptions) -> Result<Loaded, InputError> {
    let loaded = parse_within(text, format, options, &Meter::new(&Budget::unlimited()));
    loaded.map_err(|fault| fault.within("game", text))
}

fn parse_within(
    text: &str,
    format: Format,
    options: &ListOptions,
    meter: &Meter,
) -> Result<Loaded> {
    let unasked = |game| Loaded { game, question: None };
    let refuse = || {
        refuse(options, "its ending or contents make this a game file, which states them itself")
    };
    match format {
        Format::Toml => refuse().and_then(|()| toml::parse(text, meter)).map(unasked),
        Format::Pg => refuse().and_then(|()| pg::parse(text, meter)),
        Format::Lines => plain::parse(text, options, meter).map(unasked),
    }
}

/// Reads permutations of `cells` in GAP's cycle notation, such as `(1,2,3)(4,5), (1,2)`.
pub fn permutations(text: &str, cells: &[String]) -> Result<Vec<Permutation>, InputError> {
    let mut generators = vec![];
    let read = cycles::parse(Word::new(text), &Names::of(cells.to_vec()), &mut generators);
    read.map(|()| generators).map_err(|fault| fault.within("the group", ""))
}

/// Reads names of the cells of `game` between commas or spaces. An error names `source`.
pub fn cells(text: &str, game: &Game, source: &str) -> Result<Vec<Cell>, InputError> {
    let names = Names::of(game.rules().cells.clone());
    names
        .split(Word::new(text))
        .and_then(|list| names.cells(list))
        .map_err(|fault| fault.within(source, ""))
}

/// Whether `path` is a regular file that begins as a certificate does.
pub fn is_certificate(path: &Path) -> bool {
    let mut start = [0; CERTIFICATE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == CERTIFICATE
}

impl Loaded {
    /// The game that starts after `moves`, which are cell names between commas or spaces. A
    /// question's depth counts those moves as played.
    pub fn after(self, moves: &str) -> Result<Self, InputError> {
        let unplaced = |fault: Fault| fault.within("--moves", "");
        let names = Names::of(self.game.rules().cells.clone());
        let moves = names.split(Word::new(moves)).map_err(unplaced)?;
        let mut question = self.question;
        if let Some(Question::Wins { depth: Some(depth), .. }) = &mut question {
            let too_many = || unplaced(Fault::new(format!("the file lists only {depth} times")));
            *depth = depth.checked_sub(moves.len()).ok_or_else(too_many)?;
        }
        let mut game = play::after(self.game, &names, &moves).map_err(unplaced)?;
        if !moves.is_empty() {
            game.labels.title +=
                &format!(" after {}", moves.iter().map(|name| name.text).join(","));
        }
        Ok(Self { game, question })
    }
}

/// Refuses options that would otherwise be ignored.
fn refuse(options: &ListOptions, instead: &str) -> Result<()> {
    if *options == ListOptions::default() {
        return Ok(());
    }
    Err(Fault::new(format!("--goal, --claims and --cells are for plain lists of lines; {instead}")))
}

fn read(source: &str) -> Result<String> {
    let path = Path::new(source);
    if is_certificate(path) {
        return Err(Fault::new("this is a certificate, which `gamecert check` reads, not a game"));
    }
    crate::files::read_text(path, MAX_FILE_MIB).map_err(|error| match error.kind() {
        ErrorKind::NotFound => catalogue::not_found(source),
        _ => Fault::new(format!("cannot be read: {error}")),
    })
}

/// Validates `rules`, and labels the game with its `layout`.
fn game(rules: Rules, layout: Option<Layout>) -> Result<Game> {
    let mut game = Game::new(rules).map_err(Fault::new)?;
    game.labels = Labels { layout, ..Labels::default() };
    Ok(game)
}

//! `gamecert draw`: a position as SVG.

use std::path::PathBuf;

use anyhow::anyhow;
use gamecert::game::Game;
use gamecert::input::{self, ListOptions};
use gamecert::picture::Picture;
use gamecert::play::Play;

use super::{Exit, output, words};

/// Draw a position as SVG, in black and white
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert draw hex:size=4 --moves c2,b3,c3 -o hex.svg
  gamecert draw circle:n=17 --moves 1,3,6 --shade 2,3,4,5 --no-numbers -o circle.svg")]
pub struct Draw {
    /// A game file, or a catalogue name such as circle:n=13
    game: String,
    /// Make these moves: cell names between commas or spaces
    #[arg(long, value_name = "CELLS")]
    moves: Option<String>,
    /// Shade these cells [default: the line that ended the game]
    #[arg(long, value_name = "CELLS")]
    shade: Option<String>,
    /// Do not number the moves
    #[arg(long)]
    no_numbers: bool,
    /// Write the picture to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    list: ListOptions,
}

impl Draw {
    pub fn run(self) -> anyhow::Result<Exit> {
        output::ensure_writable(&self.output, &self.game)?;
        let ending = self.output.extension().unwrap_or_default();
        anyhow::ensure!(
            !["png", "pdf", "jpg", "jpeg", "eps"]
                .iter()
                .any(|other| ending.eq_ignore_ascii_case(other)),
            "draw writes SVG only; rsvg-convert or Inkscape turns that into other formats"
        );
        let game = input::load_with(&self.game, &self.list)?.game;
        let mut picture = Picture::of(&play_of(&game, self.moves.as_deref())?);
        if let Some(cells) = &self.shade {
            picture.shaded = input::cells(cells, &game, "--shade")?;
        }
        if self.no_numbers {
            picture.numbered.clear();
        }
        output::save(&self.output, &picture.to_svg())?;
        output::note(format!("wrote {}", self.output.display()));
        Ok(Exit::Success)
    }
}

/// The play that `--moves` gives.
pub fn play_of<'g>(game: &'g Game, moves: Option<&str>) -> anyhow::Result<Play<'g>> {
    let mut play = Play::new(game);
    for (number, cell) in (1..).zip(input::cells(moves.unwrap_or_default(), game, "--moves")?) {
        let name = words::name(game, cell);
        play.take(cell).map_err(|refusal| anyhow!("--moves: move {number}, {name}, {refusal}"))?;
    }
    Ok(play)
}

//! `gamecert show`: describes a game, or lists the catalogue.

use gamecert::game::{Condition, Game, Question};
use gamecert::input::catalogue;
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{GameOptions, LimitArgs};
use super::output::{self, Report, count};
use super::{Exit, answer, board, words};

/// Describe a game, or list the catalogue
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert show
  gamecert show hex:size=4 --moves b2
  gamecert show mnk:m=3,n=3,k=3 --positions")]
#[command(mut_group("GameOptions", |group| group.requires("game")))]
pub struct Show {
    /// A game file, or a catalogue name such as circle:n=13
    game: Option<String>,
    #[command(flatten)]
    options: GameOptions,
    #[cfg(feature = "solve")]
    #[command(flatten)]
    symmetry: super::symmetry::SymmetryArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the rules in full, as a game file
    #[arg(long, requires = "game", conflicts_with = "json")]
    toml: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(self) -> anyhow::Result<Exit> {
        let Some(source) = &self.game else {
            output::print(if self.json { catalogue_json().to_string() } else { catalogue_text() })?;
            return Ok(Exit::Success);
        };
        let budget = self.limits.budget();
        let loaded = self.options.load_within(source, &budget)?;
        let game = &loaded.game;
        if self.toml {
            output::print(answer::game_file(game, loaded.question).trim_end())?;
            return Ok(Exit::Success);
        }
        let (lines, has_rule) = lines(game);
        let mut facts = json!({
            "game": source,
            "rules": words::rules(game),
            "cells": game.cell_count(),
            "names": game.rules().cells,
            "lines": lines,
            "has_rule": has_rule,
        });
        let mut report = answer::about(game);
        if let Some(question @ Question::Wins { player, depth }) = loaded.question {
            (facts["player"], facts["depth"]) = (json!(player), json!(depth));
            report.add("Question", answer::question(question));
        }
        let size = match (count(lines, "line"), has_rule) {
            (listed, false) => listed,
            (_, true) if lines == 0 => "lines given by a rule".into(),
            (listed, true) => format!("{listed}, and more given by a rule"),
        };
        report.add("Size", format!("{}; {size}", count(game.cell_count(), "cell")));
        report.add_rows("Board", board::picture(game, &game.rules().start));
        #[cfg(feature = "solve")]
        let finished = self.symmetry.describe(game, &mut report, &mut facts, &budget);
        output::print(if self.json { facts.to_string() } else { report.to_string() })?;
        #[cfg(feature = "solve")]
        finished?;
        Ok(Exit::Success)
    }
}

/// The number of distinct listed lines, and whether a condition is more than a list.
fn lines(game: &Game) -> (usize, bool) {
    let parts = || game.rules().conditions().dedup().flat_map(Condition::alternatives);
    (
        parts().filter_map(Condition::as_line).unique().count(),
        parts().any(|part| part.as_line().is_none()),
    )
}

fn catalogue_json() -> Value {
    let entry = |family: &catalogue::Family| json!({ "name": family.name, "example": family.example_name(), "defaults": family.defaults, "summary": family.summary });
    catalogue::FAMILIES.iter().map(entry).collect()
}

fn catalogue_text() -> String {
    let mut report = Report::default();
    for family in catalogue::FAMILIES {
        let usage = format!("{}   (by default {})", family.example_name(), family.defaults);
        report.add(family.name, usage).add("", format!("{}.", family.summary));
    }
    format!(
        "{report}\n\nEvery family also takes {}, and opening=N (the cells in the first turn).",
        catalogue::COMMON_DEFAULTS
    )
}

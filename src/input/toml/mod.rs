//! Game files in TOML.

use serde::Deserialize;

use super::error::{Fault, Result};
use super::goal::{CLAIMS, GOALS};
use super::lines::Lines;
use super::names::{Names, numbered};
use super::words::Word;
use crate::game::{Condition, Game};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    cells: toml::Value,
    goal: String,
    claims: Option<String>,
    lines: Vec<Vec<toml::Value>>,
    meets_all: Option<Vec<Vec<toml::Value>>>,
}

pub(super) fn parse(text: &str) -> Result<Game> {
    let file: File = toml::from_str(text).map_err(Fault::new)?;
    let name = |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let names = Names::of(match file.cells.as_array() {
        Some(list) => list.iter().map(name).collect(),
        None => numbered(1, Word::new(&name(&file.cells)).number("cells", 1..=2048)?),
    });
    let sets = |sets: &[Vec<toml::Value>]| {
        let set = |set: &Vec<_>| set.iter().map(|v| names.cell(Word::new(&name(v)))).collect();
        Lines::collect(sets.iter().map(set).collect::<Result<Vec<Vec<_>>>>()?)
    };
    let met = file.meets_all.map(|all| sets(&all)).transpose()?.map(Lines::all_met);
    let lines = Condition::any(met.into_iter().chain([sets(&file.lines)?.any_held()]));
    let claims = Word::new(file.claims.as_deref().unwrap_or("owned")).keyword("claims", &CLAIMS)?;
    let goal = Word::new(&file.goal).keyword("goal", &GOALS)?;
    super::game(goal.rules(names.list().to_vec(), claims, lines)?, None)
}

//! Ranges and lists in a catalogue name, by which it stands for many games.

use itertools::Itertools;

use super::parameters::pairs;
use super::shapes;
use crate::game::MAX_CELLS;
use crate::input::error::{Fault, Result, quote};
use crate::input::words::Word;

/// The most games that one name may stand for.
const MOST_GAMES: usize = 10_000;

/// The lists of parameters that `given` stands for.
pub(super) fn expand(given: &str) -> Result<Vec<String>> {
    let choices = |(key, value): (&str, &str)| {
        Ok(values(key, value)?.iter().unique().map(|value| format!("{key}={value}")).collect())
    };
    let choices: Vec<Vec<_>> = pairs(given)?.into_iter().map(choices).collect::<Result<_>>()?;
    if choices.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_GAMES {
        return Err(too_many());
    }
    Ok(choices.iter().multi_cartesian_product().map(|list| list.iter().join(",")).collect())
}

fn too_many() -> Fault {
    Fault::new(format!("the ranges may give at most {MOST_GAMES} games"))
}

fn values(key: &str, list: &str) -> Result<Vec<String>> {
    let items = items(key, list);
    let is_dots = |item: &&str| ["..", "...", "\u{2026}"].contains(item);
    let (mut values, mut rest) = (vec![], &items[..]);
    loop {
        rest = match rest {
            _ if values.len() > MOST_GAMES => return Err(too_many()),
            [] => return Ok(values),
            [first, second, dots, last, later @ ..] if is_dots(dots) => {
                values.extend(range(first, Some(second), last)?);
                later
            }
            [first, dots, last, later @ ..] if is_dots(dots) => {
                values.extend(range(first, None, last)?);
                later
            }
            [item, later @ ..] => {
                match item.split_once("..") {
                    Some((first, last)) => values.extend(range(first, None, last)?),
                    None => values.push(item.to_string()),
                }
                later
            }
        }
    }
}

/// The items of a list. One target or shape may hold commas itself.
fn items<'t>(key: &str, list: &'t str) -> Vec<&'t str> {
    let between_commas = list.split(',').map(str::trim).collect_vec();
    if key.eq_ignore_ascii_case("target") {
        let begins_name = |at: &usize| list[at + 1..].trim_start().starts_with(char::is_alphabetic);
        let commas = list.match_indices(',').map(|(at, _)| at).filter(begins_name);
        let starts = [0].into_iter().chain(commas.map(|at| at + 1)).chain([list.len()]);
        starts.tuple_windows().map(|(from, to)| list[from..to].trim_matches([',', ' '])).collect()
    } else if key.eq_ignore_ascii_case("shape")
        && !between_commas.iter().all(|s| shapes::is_named(s))
    {
        vec![list]
    } else {
        between_commas
    }
}

/// The numbers from `first` to `last`, in steps of one unless `second` shows another step.
fn range(first: &str, second: Option<&str>, last: &str) -> Result<Vec<String>> {
    if last.contains(['.', ':', '/']) || last.trim().contains(' ') {
        let advice = "write a range as 5..21, or with steps as 5,7,...,21";
        return Err(Fault::new(format!("{} is not the end of a range; {advice}", quote(last))));
    }
    let first = Word::new(first).number("the start of a range", 0..=MAX_CELLS)?;
    let second = second
        .map(|s| Word::new(s).number("the second number of this range", first + 1..=MAX_CELLS));
    let second = second.transpose()?;
    let last =
        Word::new(last).number("the end of this range", second.unwrap_or(first)..=MAX_CELLS)?;
    let step = second.map_or(1, |second| second - first);
    Ok((first..=last).step_by(step).map(|value| value.to_string()).collect())
}

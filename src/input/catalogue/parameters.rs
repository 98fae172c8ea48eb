//! The `key=value` pairs after the colon of a catalogue name.

use itertools::Itertools;

use super::{COMMON_DEFAULTS, Family, OPENING};
use crate::game::MAX_CELLS;
use crate::input::error::{Fault, Result, quote};
use crate::input::words::Word;

/// A family's parameters: those given, then the defaults.
pub(super) struct Parameters<'t>(pub Vec<(&'static str, &'t str)>);

/// Splits before each `key=`, so that a value such as `K2,3` may hold commas.
pub(super) fn pairs(text: &str) -> Result<Vec<(&str, &str)>> {
    let separates = |c: char| c == ',' || c == ';' || c.is_whitespace();
    let (mut rest, mut pairs) = (text, vec![]);
    while let Some((before, value)) = rest.rsplit_once('=') {
        let (earlier, key) = before.trim_end().rsplit_once(separates).unwrap_or(("", before));
        pairs.push((key.trim(), value.trim_matches(separates)));
        rest = earlier;
    }
    if !rest.trim_matches(separates).is_empty() {
        return Err(Fault::new(format!("{} is not of the form key=value", quote(rest))));
    }
    pairs.reverse();
    Ok(pairs)
}

impl<'t> Parameters<'t> {
    pub fn new(family: &Family, given: &'t str) -> Result<Self> {
        let required = pairs(family.example)?;
        let defaults = [pairs(family.defaults)?, pairs(COMMON_DEFAULTS)?].concat();
        let keys = required.iter().chain(&defaults).map(|&(key, _)| key).chain([OPENING]);
        let keys = keys.unique().map(|key| (key, key)).collect_vec();
        let mut values = vec![];
        for (key, value) in pairs(given)? {
            let key = Word::new(key).keyword("parameter", &keys)?;
            if values.iter().any(|&(earlier, _)| earlier == key) {
                return Err(Fault::new(format!("the parameter {key} is given twice")));
            }
            values.push((key, value));
        }
        values.extend(defaults);
        let parameters = Self(values);
        match required.iter().find(|(key, _)| parameters.find(key).is_none()) {
            Some((key, _)) => Err(Fault::new(format!(
                "the parameter {key} is missing, as in {}",
                family.example_name()
            ))),
            None => Ok(parameters),
        }
    }

    pub fn find(&self, key: &str) -> Option<Word<'t>> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| Word::new(pair.1))
    }

    /// A parameter that the family requires, or has a default for.
    pub fn get(&self, key: &str) -> Word<'t> {
        self.find(key).expect("a family reads only the parameters that it lists")
    }

    /// A number that is at least `least`.
    pub fn number(&self, key: &str, least: usize) -> Result<usize> {
        self.get(key).number(key, least..=MAX_CELLS)
    }
}

//! What a script remembers between its moves.

use std::fmt::{self, Write};
use std::rc::Rc;

use rhai::{Dynamic, Map, Position};

use super::sandbox::MOST_LEVELS;
use super::{Failure, ScriptError};

/// A script's `this`, with a text that is equal only for equal memories.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    /// Shared, because one run may leave thousands of decisions.
    pub value: Rc<Dynamic>,
    pub key: Rc<str>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { value: Rc::new(Map::new().into()), key: "#0{}".into() }
    }
}

impl Memory {
    pub fn of(value: Dynamic) -> Result<Self, Failure> {
        let mut key = String::new();
        spell(&value, 0, &mut key).map_err(|fmt::Error| {
            let cause = "`this` may hold only numbers, text, truth values, and arrays and maps of \
                         those, not too deeply nested";
            Failure::Script(ScriptError::at(Position::NONE, cause))
        })?;
        Ok(Self { value: value.into(), key: key.into() })
    }
}

/// Anything else, such as a closure, could carry state from one play into another.
fn spell(value: &Dynamic, depth: usize, key: &mut String) -> fmt::Result {
    if depth > MOST_LEVELS || value.is_shared() {
        return Err(fmt::Error);
    }
    write!(key, "#{}", value.tag())?;
    if let Ok(items) = value.as_array_ref() {
        key.push('[');
        items.iter().try_for_each(|item| spell(item, depth + 1, key))?;
        key.write_char(']')
    } else if let Ok(entries) = value.as_map_ref() {
        key.push('{');
        for (name, item) in entries.iter() {
            write!(key, "{name:?}")?;
            spell(item, depth + 1, key)?;
        }
        key.write_char('}')
    } else if value.is_int() || value.is_string() || value.is_bool() || value.is_unit() {
        write!(key, " {value:?}")
    } else {
        Err(fmt::Error)
    }
}

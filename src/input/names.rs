//! Finds cells by name, and explains a name that is none.

use std::collections::HashMap;

use super::error::{Fault, Result, quote};
use super::words::Word;
use crate::game::{Cell, MAX_CELLS, RulesError};

/// The names of a game's cells.
#[derive(Debug, Default)]
pub(super) struct Names {
    list: Vec<String>,
    cells: HashMap<String, Cell>,
}

impl Names {
    /// Names that are already known to be distinct and few enough.
    pub fn of(list: Vec<String>) -> Self {
        let cells = list.iter().cloned().zip((0..list.len()).map(Cell::new)).collect();
        Self { list, cells }
    }

    /// Adds a cell.
    pub fn declare(&mut self, name: Word) -> Result<Cell> {
        if self.list.len() == MAX_CELLS {
            return Err(name.fault(format!("a game may have at most {MAX_CELLS} cells")));
        }
        if name.text.is_empty() || name.text.contains(char::is_control) {
            return Err(name.fault(RulesError::BadName(name.text.chars().take(60).collect())));
        }
        // Two names that differ only in bytes that could not be decoded would become one cell.
        if name.text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(name.fault("this cell name is not valid UTF-8; save the file as UTF-8"));
        }
        let cell = Cell::new(self.list.len());
        if self.cells.insert(name.text.into(), cell).is_some() {
            return Err(name.fault(format!("two cells are named {}", quote(name.text))));
        }
        self.list.push(name.text.into());
        Ok(cell)
    }

    /// The cell called `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<Cell> {
        self.cells.get(name).copied()
    }

    /// The cell called `name`.
    pub fn cell(&self, name: Word) -> Result<Cell> {
        self.get(name.text).ok_or_else(|| self.unknown(name))
    }

    /// The cells called `names`.
    pub fn cells<'t>(&self, names: impl IntoIterator<Item = Word<'t>>) -> Result<Vec<Cell>> {
        names.into_iter().map(|name| self.cell(name)).collect()
    }

    /// All names, in the order of the cells.
    pub fn list(&self) -> &[String] {
        &self.list
    }

    fn unknown(&self, name: Word) -> Fault {
        let (count, text) = (self.list.len(), quote(name.text));
        if self.list != numbered(1, count) {
            return Fault::unknown("cell", name.text, self.list.iter().map(String::as_str))
                .at(name.offset);
        }
        let hint = if name.text == "0" {
            format!(". In a game file, cells = \"0..{}\" gives 0-based numbering", count - 1)
        } else {
            String::new()
        };
        name.fault(format!("unknown cell {text}; the cells are numbered 1 to {count}{hint}"))
    }
}

/// The names of `count` cells that are numbered from `first`.
pub(super) fn numbered(first: usize, count: usize) -> Vec<String> {
    (first..first + count).map(|number| number.to_string()).collect()
}

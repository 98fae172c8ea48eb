//! Finds cells by name, and explains a name that is none.

use rustc_hash::FxHashMap;

use super::error::{Fault, Result, quote};
use super::words::Word;
use crate::game::{Cell, MAX_CELLS, validate_name};

/// The names of a game's cells.
#[derive(Debug, Default)]
pub(super) struct Names {
    list: Vec<String>,
    cells: FxHashMap<String, Cell>,
    /// Whether the user gave only their number, and so may have had other names in mind.
    are_counted: bool,
}

impl Names {
    /// Names that are already known to be distinct and few enough.
    pub fn of(list: Vec<String>) -> Self {
        let cells = list.iter().cloned().zip((0..list.len()).map(Cell::new)).collect();
        Self { list, cells, are_counted: false }
    }

    /// The cells that a user lists.
    pub fn declared<'t>(list: impl IntoIterator<Item = Word<'t>>) -> Result<Self> {
        let mut names = Self::default();
        list.into_iter().try_for_each(|name| names.declare(name).map(drop))?;
        Ok(names)
    }

    /// Reads a number of cells, a range such as `0..8` that includes both ends, or a list of names.
    pub fn parse(text: Word) -> Result<Self> {
        if text.names().nth(1).is_some() && !text.text.contains("..") {
            return Self::declared(text.names());
        }
        let Some((first, last)) = text.text.split_once("..") else {
            let count = text.number("the number of cells", 1..=MAX_CELLS)?;
            return Ok(Self { are_counted: true, ..Self::of(numbered(1, count)) });
        };
        let first = text.part(first).number("the first cell", 0..=u16::MAX.into())?;
        let last = text.part(last).number("the last cell", first..=first + MAX_CELLS - 1)?;
        Ok(Self::of(numbered(first, last - first + 1)))
    }

    /// Adds the cell called `name`.
    pub fn declare(&mut self, name: Word) -> Result<Cell> {
        if self.list.len() == MAX_CELLS {
            return Err(name.fault(format!("a game may have at most {MAX_CELLS} cells")));
        }
        // Two names that differ only in bytes that could not be decoded would become one cell.
        if name.text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(name.fault("this cell name is not valid UTF-8; save the file as UTF-8"));
        }
        validate_name(name.text).map_err(|error| name.fault(error))?;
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

    /// The names in `text`, which is one name if a cell is called just that.
    pub fn split<'t>(&self, text: Word<'t>) -> Result<Vec<Word<'t>>> {
        if self.get(text.text).is_some() { Ok(vec![text]) } else { text.few_names() }
    }

    /// All names, in the order of the cells.
    pub fn list(&self) -> &[String] {
        &self.list
    }

    fn unknown(&self, name: Word) -> Fault {
        let count = self.list.len();
        let first = self.list.first().and_then(|first| first.parse::<u16>().ok()).map(usize::from);
        let Some(first) = first.filter(|&first| self.list == numbered(first, count)) else {
            let valid = self.list.iter().map(String::as_str);
            return Fault::unknown("cell", name.text, valid).at(name.offset);
        };
        let hint = match (self.are_counted, name.text) {
            (true, "0") => {
                format!("; for 0-based numbering, give the cells as \"0..{}\"", count - 1)
            }
            _ => String::new(),
        };
        let (text, last) = (quote(name.text), first + count - 1);
        name.fault(format!("unknown cell {text}: the cells are numbered {first} to {last}{hint}"))
    }
}

/// The names of `count` cells that are numbered from `first`.
pub(super) fn numbered(first: usize, count: usize) -> Vec<String> {
    (first..first + count).map(|number| number.to_string()).collect()
}

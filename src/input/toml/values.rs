//! TOML values that know their place in the file, and tables that refuse unknown keys.

use std::ops::Range;

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lists;
use crate::game::Cell;
use crate::input::error::{Fault, Result, quote};
use crate::input::names::Names;
use crate::input::plain;
use crate::input::words::{QUOTES, Word};

/// A value in the file `text`.
#[derive(Clone, Copy)]
pub(super) struct Value<'t> {
    /// None for a plain list and what it holds, which [`lists`] reads.
    parsed: Option<&'t DeValue<'t>>,
    span: [usize; 2],
    text: &'t str,
}

/// A table whose keys are all known.
pub(super) struct Table<'t> {
    entries: Vec<(&'static str, Value<'t>)>,
    /// Where it begins, unless it is the whole file.
    offset: Option<usize>,
}

/// The parser's complaint, with the text that it is about.
pub(super) fn syntax_fault(error: &toml::de::Error, text: &str) -> Fault {
    let span = error.span().unwrap_or_default();
    let culprit = text.get(span.clone()).filter(|culprit| !culprit.trim().is_empty());
    let culprit = culprit.map(|culprit| format!(" at {}", quote(culprit))).unwrap_or_default();
    let (before, after) = text.split_at(text.floor_char_boundary(span.start));
    let row = before.rsplit('\n').take(1).chain(after.split('\n').take(1)).collect::<String>();
    let hint = if row.contains(['\u{a0}', '\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}']) {
        "; retype the curly quotes or no-break spaces in this row"
    } else if row.starts_with("```") {
        "; remove the Markdown fences around the text"
    } else {
        ""
    };
    Fault::new(format!("not valid TOML{culprit}: {}{hint}", error.message())).at(span.start)
}

fn entries<'t>(table: &'t DeTable<'t>, text: &'t str) -> Vec<(Word<'t>, Value<'t>)> {
    let entries = table.iter().map(|(key, value)| {
        (Word { text: key.get_ref(), offset: key.span().start }, Value::parsed(value, text))
    });
    entries.sorted_by_key(|(key, _)| key.offset).collect()
}

impl<'t> Value<'t> {
    fn parsed(value: &'t Spanned<DeValue<'t>>, text: &'t str) -> Self {
        // A list that is empty to the parser may have been blanked.
        let is_plain = |value: &DeValue| value.as_array().is_some_and(|list| list.is_empty());
        let Range { start, end } = value.span();
        Self {
            parsed: Some(value.get_ref()).filter(|value| !is_plain(value)),
            span: [start, end],
            text,
        }
    }

    pub fn offset(self) -> usize {
        self.span[0]
    }

    fn written(self) -> &'t str {
        &self.text[self.span[0]..self.span[1]]
    }

    fn is_list(self) -> bool {
        self.parsed.map_or_else(|| self.written().starts_with('['), DeValue::is_array)
    }

    pub fn is_table(self) -> bool {
        self.parsed.is_some_and(DeValue::is_table)
    }

    pub fn fault(self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(cause).at(self.offset())
    }

    fn expected(self, what: &str) -> Fault {
        let found = match (self.is_list(), self.is_table()) {
            (true, _) => "a list".into(),
            (_, true) => "a table".into(),
            _ => quote(self.written().trim_matches(QUOTES)),
        };
        self.fault(format!("expected {what}, but found {found}"))
    }

    pub fn is_text(self) -> bool {
        self.parsed.map_or_else(|| self.written().starts_with(QUOTES), DeValue::is_str)
    }

    /// The contents of a string, or a number as it is written.
    pub fn word(self) -> Result<Word<'t>> {
        let written = Word { text: self.written(), offset: self.offset() };
        match self.parsed {
            Some(DeValue::String(text)) => {
                let inside = written.text.get(1..).and_then(|rest| rest.find(&**text));
                Ok(Word { text, offset: self.offset() + inside.map_or(0, |place| place + 1) })
            }
            Some(DeValue::Integer(_) | DeValue::Float(_)) => Ok(written),
            None if self.is_text() => Ok(written.part(&written.text[1..written.text.len() - 1])),
            None if !self.is_list() => Ok(written),
            _ => Err(self.expected("a number or a word in quotes")),
        }
    }

    pub fn as_list(self) -> Option<Vec<Self>> {
        let Some(parsed) = self.parsed else {
            let item = |Range { start, end }| Self { span: [start, end], ..self };
            let items = || lists::items(self.text, self.span[0]..self.span[1]).map(item).collect();
            return self.is_list().then(items);
        };
        Some(parsed.as_array()?.iter().map(|value| Self::parsed(value, self.text)).collect())
    }

    pub fn list(self) -> Result<Vec<Self>> {
        self.as_list().ok_or_else(|| self.expected("a list in square brackets"))
    }

    /// Whether this is a list or a table.
    pub fn is_compound(self) -> bool {
        self.is_list() || self.is_table()
    }

    /// The keys and values, if this is a table.
    pub fn entries(self) -> Option<Vec<(Word<'t>, Self)>> {
        self.parsed?.as_table().map(|table| entries(table, self.text))
    }

    /// This value as a table with some of `keys`.
    pub fn table(self, keys: &[&'static str]) -> Result<Table<'t>> {
        let expected =
            || self.expected(&format!("a table with some of the keys {}", keys.join(", ")));
        Table::new(self.entries().ok_or_else(expected)?, Some(self.offset()), keys)
    }

    /// The cell names in a list, or in one string.
    pub fn names(self, names: &Names) -> Result<Vec<Word<'t>>> {
        match self.as_list() {
            Some(list) => list.into_iter().map(Self::word).collect(),
            None => names.split(self.word().map_err(|_| self.expected("a list of cells"))?),
        }
    }

    /// As [`names`](Self::names), where several sets in one string must not be run together.
    pub fn set(self, names: &Names) -> Result<Vec<Word<'t>>> {
        match self.word() {
            Ok(text) if self.is_text() && names.get(text.text).is_none() => plain::one_set(text),
            _ => self.names(names),
        }
    }

    /// The cells in a list, or in one string.
    pub fn cells(self, names: &Names) -> Result<Vec<Cell>> {
        names.cells(self.names(names)?)
    }
}

impl<'t> Table<'t> {
    /// The whole file, which may have some of `keys`.
    pub fn document(table: &'t DeTable<'t>, text: &'t str, keys: &[&'static str]) -> Result<Self> {
        Self::new(entries(table, text), None, keys)
    }

    fn new(
        given: Vec<(Word<'t>, Value<'t>)>,
        offset: Option<usize>,
        keys: &[&'static str],
    ) -> Result<Self> {
        let keys = keys.iter().map(|&key| (key, key)).collect_vec();
        let mut table = Self { entries: vec![], offset };
        for (written, value) in given {
            let key = written.keyword("key", &keys)?;
            if table.get(key).is_some() {
                return Err(written.fault(format!("the key {key:?} is given twice")));
            }
            table.entries.push((key, value));
        }
        Ok(table)
    }

    /// The keys that are given, in alphabetical order.
    pub fn keys(&self) -> Vec<&'static str> {
        self.entries.iter().map(|&(key, _)| key).sorted().collect()
    }

    pub fn get(&self, key: &str) -> Option<Value<'t>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// Reads the value of `key` with `read`, if the key is there.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'t>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(|value| read(value).map_err(|fault| fault.at(value.offset()))).transpose()
    }

    pub fn require(&self, key: &str) -> Result<Value<'t>> {
        let missing = || Fault::new(format!("the key {key:?} is missing"));
        self.get(key).ok_or_else(|| self.offset.map_or_else(missing, |offset| missing().at(offset)))
    }
}

//! Splits text into rows of words, and reads keywords and numbers.

use std::ops::RangeInclusive;

use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

use super::error::{Fault, Result, quote};

/// What may stand on both sides of a name.
pub(super) const QUOTES: [char; 2] = ['"', '\''];

/// The most names in one row or string. A layout has gaps as well as cells.
const MOST_NAMES: usize = 4 * crate::game::MAX_CELLS;

/// A piece of text with its offset in the file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'t> {
    pub text: &'t str,
    pub offset: usize,
}

impl<'t> Word<'t> {
    /// A whole text.
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0 }
    }

    /// `part`, which is a slice of this text.
    pub fn part(self, part: &'t str) -> Self {
        Self {
            text: part,
            offset: self.offset + (part.as_ptr().addr() - self.text.as_ptr().addr()),
        }
    }

    /// The pieces between separators, without empty ones.
    pub fn split(self, separates: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(separates).filter(|part| !part.is_empty()).map(move |part| self.part(part))
    }

    /// The rows, each without the comment that one of `comments` begins.
    pub fn rows(self, comments: &'static [char]) -> impl Iterator<Item = Self> {
        self.split(|c| c == '\n' || c == '\r')
            .map(move |row| row.part(row.text.split(comments).next().unwrap_or_default()))
    }

    /// The names in a list, whatever it is punctuated with. A name may be in quotes, or end in a prime.
    pub fn names(self) -> impl Iterator<Item = Self> {
        let unquoted = |name: Self| {
            let inside = |quote| name.text.strip_prefix(quote)?.strip_suffix(quote);
            QUOTES.into_iter().find_map(inside).map_or(name, |inside| name.part(inside))
        };
        self.split(separates_names).map(unquoted).filter(|name| !name.text.is_empty())
    }

    /// The [`names`](Self::names), unless they are more than any game has use for.
    pub fn few_names(self) -> Result<Vec<Self>> {
        let names = Vec::from_iter(self.names().take(MOST_NAMES + 1));
        match names.get(MOST_NAMES) {
            Some(name) => Err(name.fault(format!("at most {MOST_NAMES} names may be listed here"))),
            None => Ok(names),
        }
    }

    /// A fault here.
    pub fn fault(self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(cause).at(self.offset)
    }

    /// The meaning of this keyword among `choices`, which are each a `kind` of thing.
    pub fn keyword<T: Copy>(self, kind: &str, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|(name, _)| same_keyword(name, self.text));
        let names = choices.iter().map(|&(name, _)| name);
        found
            .map(|choice| choice.1)
            .ok_or_else(|| Fault::unknown(kind, self.text, names).at(self.offset))
    }

    /// The value of `what`, a whole number in `range`.
    pub fn number(self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        self.text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (least, most, text) = (range.start(), range.end(), quote(self.text));
            self.fault(format!("{what} must be a whole number from {least} to {most}, not {text}"))
        })
    }
}

/// Whether `c` stands between the names in a list.
fn separates_names(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '(' | ')' | '[' | ']' | '{' | '}' | '\u{feff}')
}

/// Whether `c` shows as nothing or as a gap, or steers the text around it. A space, a tab and the end of
/// a row do not count.
pub fn is_invisible(c: char) -> bool {
    let is_blank = c.is_whitespace() || matches!(c, '\u{115f}' | '\u{2800}' | '\u{3164}');
    match c.width() {
        _ if matches!(c, ' ' | '\t' | '\n' | '\r') => false,
        None => true,
        Some(width) => is_blank || width == 0 && !is_combining_mark(c),
    }
}

/// Keywords ignore letter case, and how their words are joined.
pub(super) fn same_keyword(a: &str, b: &str) -> bool {
    let letters =
        |word| str::chars(word).filter(|&c| !c.is_whitespace() && !"-_\u{2013}".contains(c));
    letters(a).map(|c| c.to_ascii_lowercase()).eq(letters(b).map(|c| c.to_ascii_lowercase()))
}

//! What is wrong with some input, where, and what was probably meant.

use std::fmt;

use itertools::Itertools;

use crate::limits::Limit;

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// The most characters of a user's word that a message repeats.
const LONGEST_QUOTE: usize = 60;
/// A message lists the valid words when there are at most this many.
const LONGEST_LIST: usize = 30;

/// Why a game cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file, catalogue name or option at fault.
    pub source: String,
    /// The row and column in the file, both counted from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: String,
    /// The limit of the budget that ended the reading, if the input itself is not at fault.
    pub limit: Option<Limit>,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((row, column)) => write!(f, "{}:{row}:{column}: {}", self.source, self.cause),
            None => write!(f, "{}: {}", self.source, self.cause),
        }
    }
}

impl std::error::Error for InputError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.limit.as_ref().map(|limit| limit as _)
    }
}

/// An error that does not yet know its source.
#[derive(Debug)]
pub(super) struct Fault {
    /// The offset in the text, in bytes.
    offset: Option<usize>,
    cause: String,
    limit: Option<Limit>,
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self { limit: Some(limit.clone()), ..Self::new(limit) }
    }
}

impl Fault {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { offset: None, cause: cause.to_string(), limit: None }
    }

    /// This fault at `offset`, unless it already has a place.
    pub fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }

    /// Says that `word` is no valid `kind` of thing, and what is.
    pub fn unknown<'v>(kind: &str, word: &str, valid: impl IntoIterator<Item = &'v str>) -> Self {
        let valid = Vec::from_iter(valid);
        let advice = match nearest(word, &valid) {
            Some(meant) => format!("; did you mean {}?", quote(meant)),
            None if (1..=LONGEST_LIST).contains(&valid.len()) => {
                format!("; choose from {}", valid.iter().join(", "))
            }
            None => String::new(),
        };
        Self::new(format!("unknown {kind} {}{advice}", quote(word)))
    }

    /// The error in `source`, whose contents are `text`. An empty text has no places.
    pub fn within(self, source: &str, text: &str) -> InputError {
        let before = self
            .offset
            .filter(|_| !text.is_empty() && self.limit.is_none())
            .map(|end| &text[..text.floor_char_boundary(end)]);
        let place = before.map(|before| {
            let in_row = before.rsplit(['\n', '\r']).next().unwrap_or_default();
            let ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
            (ends + 1, in_row.chars().count() + 1)
        });
        InputError { source: source.into(), place, cause: self.cause, limit: self.limit }
    }
}

/// A user's word in quotes, cut short, with control characters escaped.
pub(super) fn quote(word: &str) -> String {
    match word.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}

/// The valid word that `word` is most likely a slip for.
pub(super) fn nearest<'v>(word: &str, valid: &[&'v str]) -> Option<&'v str> {
    let short = |word: &str| word.chars().take(LONGEST_QUOTE).collect::<String>().to_lowercase();
    let word = short(word);
    let slips = |valid: &str| {
        let valid = short(valid);
        let shortened = word.len() >= 3 && valid.starts_with(&word);
        let extended = valid.len() >= 3 && word.starts_with(&valid);
        // An edge is often named from its other end.
        if word.rsplit('-').eq(valid.split('-')) {
            return 0;
        }
        strsim::osa_distance(&word, &valid).min(if shortened || extended { 2 } else { usize::MAX })
    };
    let (slips, nearest) = valid.iter().map(|&v| (slips(v), v)).min_by_key(|&(slips, _)| slips)?;
    (slips <= word.chars().count() / 2).then_some(nearest)
}

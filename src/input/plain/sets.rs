//! Splits text into sets of names, by its rows and its brackets.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::game::{MAX_CELLS, MAX_NESTING};
use crate::input::error::{Result, quote};
use crate::input::lines::admit;
use crate::input::names::numbered;
use crate::input::words::Word;

/// Words that Python and Sage print before a bracket.
const CONSTRUCTORS: [&str; 3] = ["set", "frozenset", "Set"];

/// Calls `visit` with the names in each innermost pair of brackets, and with those of each bare row,
/// and tells it which of the two they are. No set is empty.
pub(in crate::input) fn for_each_set<'t>(
    text: Word<'t>,
    comments: &'static [char],
    mut visit: impl FnMut(&[Word<'t>], bool) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::default();
    for row in text.rows(comments) {
        let sets_before = reader.sets;
        for piece in
            row.text.split_inclusive(['(', ')', '[', ']', '{', '}']).map(|piece| row.part(piece))
        {
            reader.add_names(piece)?;
            let end =
                piece.part(&piece.text[piece.text.floor_char_boundary(piece.text.len() - 1)..]);
            match end.text {
                "(" | "[" | "{" => reader.open(end)?,
                ")" | "]" | "}" => reader.close(end, |set| visit(set, false))?,
                _ => {}
            }
        }
        if reader.sets > sets_before && reader.open.is_empty() {
            reader.refuse_pending()?;
        } else if reader.open.is_empty() && !reader.pending.is_empty() {
            reader.end_set(|set| visit(set, true))?;
        }
    }
    let unclosed = reader.open.last();
    unclosed.map_or(Ok(()), |(bracket, _)| Err(bracket.fault("this bracket is never closed")))
}

/// The names in `text`, which must not be written as several sets.
pub(in crate::input) fn one_set(text: Word) -> Result<Vec<Word>> {
    let mut names = vec![];
    for_each_set(text, &[], |set, _| {
        if !names.is_empty() {
            return Err(set[0].fault(
                "a second set begins here, where one is expected; list sets as [[1, 2], [3, 4]]",
            ));
        }
        names.extend(set);
        Ok(())
    })?;
    Ok(names)
}

#[derive(Default)]
struct Reader<'t> {
    /// The sets so far, and the names in all of them together.
    sets: usize,
    mentions: usize,
    /// The names since the last bracket.
    pending: Vec<Word<'t>>,
    /// The open brackets, each with the number of brackets that have been closed directly inside it.
    open: Vec<(Word<'t>, usize)>,
    /// Whether the last bracket was an opening one.
    innermost: bool,
    /// Whether a list of several sets has been closed.
    listed: bool,
}

impl<'t> Reader<'t> {
    /// Takes the names in `piece`, which lies within one row and between brackets.
    fn add_names(&mut self, piece: Word<'t>) -> Result<()> {
        let known = self.pending.len();
        self.pending.extend(piece.names().take(MAX_CELLS + 1));
        if let Some(name) = self.pending.get(MAX_CELLS) {
            return Err(name.fault(format!("a line may have at most {MAX_CELLS} cells")));
        }
        // "1 2 3, 1 4 5" is two lines, and "top left, top right" two cells.
        let names = &self.pending[known..];
        let mut separators = names.iter().tuple_windows().map(|(before, name)| {
            let gap = &piece.text
                [before.offset + before.text.len() - piece.offset..name.offset - piece.offset];
            ([';', ','].into_iter().find(|&mark| gap.contains(mark)), name)
        });
        let first = separators.next().map(|(mark, _)| mark);
        match separators.find(|&(mark, _)| Some(mark) != first) {
            Some((_, name)) if !piece.text.contains("..") => Err(name.fault(
                "this line separates its cells in two ways; give each line a row or brackets of its \
                 own, and write names without spaces",
            )),
            _ => Ok(()),
        }
    }

    fn refuse_pending(&self) -> Result<()> {
        self.pending.first().map_or(Ok(()), |name| {
            let cause = "stands outside the brackets of any line; a comment begins with #";
            Err(name.fault(format!("{} {cause}", quote(name.text))))
        })
    }

    /// Makes a set of the pending names, of which there is at least one.
    fn end_set(&mut self, visit: impl FnOnce(&[Word<'t>]) -> Result<()>) -> Result<()> {
        let mut set = expand_range(std::mem::take(&mut self.pending))?;
        (self.sets, self.mentions) = (self.sets + 1, self.mentions + set.len());
        admit(self.sets, self.mentions).map_err(|fault| fault.at(set[0].offset))?;
        visit(&set)?;
        set.clear();
        self.pending = set;
        Ok(())
    }

    fn open(&mut self, bracket: Word<'t>) -> Result<()> {
        self.pending.pop_if(|name| CONSTRUCTORS.contains(&name.text));
        self.refuse_pending()?;
        if self.open.len() == MAX_NESTING {
            return Err(bracket.fault(format!("brackets nest more than {MAX_NESTING} deep")));
        }
        self.open.push((bracket, 0));
        self.innermost = true;
        Ok(())
    }

    fn close(
        &mut self,
        bracket: Word<'t>,
        visit: impl FnOnce(&[Word<'t>]) -> Result<()>,
    ) -> Result<()> {
        let (opening, children) =
            self.open.pop().ok_or_else(|| bracket.fault("this bracket closes nothing"))?;
        if !matches!((opening.text, bracket.text), ("(", ")") | ("[", "]") | ("{", "}")) {
            return Err(bracket.fault(format!("this bracket does not match its {}", opening.text)));
        }
        if std::mem::take(&mut self.innermost) {
            if self.pending.is_empty() {
                return Err(opening.fault("a line cannot be empty"));
            }
            self.end_set(visit)?;
        }
        // Were each list a line, its cells would be tuples, and those would be misread as lines.
        if children > 1 && std::mem::replace(&mut self.listed, true) {
            return Err(opening.fault(
                "this is a second list of lists; a cell is a number or a word, not a tuple",
            ));
        }
        self.open.last_mut().into_iter().for_each(|(_, children)| *children += 1);
        self.refuse_pending()
    }
}

/// GAP prints evenly spaced numbers as `[ 1 .. 4 ]` or `[ 1, 3 .. 7 ]`.
fn expand_range(names: Vec<Word>) -> Result<Vec<Word>> {
    static NUMBERS: LazyLock<Vec<String>> = LazyLock::new(|| numbered(0, MAX_CELLS + 1));
    let Some(dots) = names.iter().find(|name| name.text.contains("..")) else { return Ok(names) };
    let ends = names.iter().flat_map(|name| name.split(|c| c == '.'));
    let ends: Vec<_> =
        ends.take(4).map(|end| end.number("the end of a range", 0..=MAX_CELLS)).try_collect()?;
    let (first, step, last) = match ends[..] {
        [first, last]
            if first <= last
                && !names[0].text.starts_with('.')
                && !names[names.len() - 1].text.ends_with('.') =>
        {
            (first, 1, last)
        }
        [first, second, last]
            if first < second
                && second <= last
                && (last - first) % (second - first) == 0
                && names[0].text.parse() == Ok(first)
                && !names[1].text.starts_with('.') =>
        {
            (first, second - first, last)
        }
        _ => return Err(dots.fault("a range is written [ 1 .. 4 ] or [ 1, 3 .. 7 ]")),
    };
    Ok((first..=last)
        .step_by(step)
        .map(|number| Word { text: &NUMBERS[number], ..*dots })
        .collect())
}

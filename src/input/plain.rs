//! Plain lists of lines: one a row, or in brackets as Sage and GAP print them.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;

use super::ListOptions;
use super::error::{Fault, Result, quote};
use super::lines::{Lines, admit, line};
use super::names::{Names, numbered};
use super::words::{QUOTES, Word};
use crate::game::{Claims, Game, MAX_CELLS};

/// What begins a comment.
const COMMENTS: &[char] = &['#', '%'];
/// These would pass for comments, and hide the rest of a line.
const SPREADSHEET_ERRORS: [&str; 5] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?"];
/// Words that Python and Sage print before a bracket.
const CONSTRUCTORS: [&str; 3] = ["set", "frozenset", "Set"];

/// Reads a whole file.
pub(super) fn parse(text: &str, options: &ListOptions) -> Result<Game> {
    if let Some(error) = SPREADSHEET_ERRORS.iter().find_map(|error| text.find(error)) {
        return Err(Fault::new("a spreadsheet's error stands where a cell should").at(error));
    }
    let sets = sets(Word::new(text), COMMENTS)?;
    if sets.is_empty() {
        return Err(Fault::new("the file holds no lines"));
    }
    let names = match &options.cells {
        Some(cells) => Names::parse(Word::new(cells))
            .map_err(|fault| Fault::new(fault.within("--cells", "")))?,
        None => names_in(&sets)?,
    };
    let mut lines = Lines::default();
    for set in &sets {
        let cells = line(names.cells(set.iter().copied())?);
        if let Some(twice) = (cells.len() < set.len())
            .then(|| set.iter().duplicates_by(|name| name.text).next())
            .flatten()
        {
            return Err(twice.fault(format!(
                "cell {} comes twice in this line; a row lists the cells of one line, with no \
                 label before them, and is not a row of an incidence matrix",
                quote(twice.text)
            )));
        }
        lines.insert(cells)?;
    }
    let goal = options.goal.ok_or_else(|| {
        Fault::new(
            "a plain list of lines needs --goal: achieve, avoid, maker-breaker or avoider-enforcer",
        )
    })?;
    let claims = options.claims.unwrap_or(Claims::Owned);
    super::game(goal.rules(names.list().to_vec(), claims, lines.any_held())?, None)
}

/// The names in each set of a text: one set for each innermost pair of brackets, and one for each
/// row that has names outside brackets.
pub(super) fn sets<'t>(text: Word<'t>, comments: &'static [char]) -> Result<Vec<Vec<Word<'t>>>> {
    let mut reader = Reader::default();
    for row in text.rows(comments) {
        let sets_before = reader.sets.len();
        for piece in
            row.text.split_inclusive(['(', ')', '[', ']', '{', '}']).map(|piece| row.part(piece))
        {
            reader.pending.extend(piece.names());
            let end =
                piece.part(&piece.text[piece.text.floor_char_boundary(piece.text.len() - 1)..]);
            match end.text {
                "(" | "[" | "{" => reader.open(end)?,
                ")" | "]" | "}" => reader.close(end)?,
                _ => {}
            }
        }
        if reader.sets.len() > sets_before && reader.open.is_empty() {
            reader.refuse_pending()?;
        } else if reader.open.is_empty() && !reader.pending.is_empty() {
            reader.end_set()?;
        }
    }
    match reader.open.last() {
        Some((bracket, _)) => Err(bracket.fault("this bracket is never closed")),
        None => Ok(reader.sets),
    }
}

#[derive(Default)]
struct Reader<'t> {
    sets: Vec<Vec<Word<'t>>>,
    /// The names in all sets together.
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
    fn refuse_pending(&self) -> Result<()> {
        self.pending.first().map_or(Ok(()), |name| {
            let cause = "stands outside the brackets of any line; a comment begins with #";
            Err(name.fault(format!("{} {cause}", quote(name.text))))
        })
    }

    /// Makes a set of the pending names, of which there is at least one.
    fn end_set(&mut self) -> Result<()> {
        let set = expand_range(std::mem::take(&mut self.pending))?;
        self.mentions += set.len();
        admit(self.sets.len() + 1, self.mentions).map_err(|fault| fault.at(set[0].offset))?;
        self.sets.push(set);
        Ok(())
    }

    fn open(&mut self, bracket: Word<'t>) -> Result<()> {
        self.pending.pop_if(|name| CONSTRUCTORS.contains(&name.text));
        self.refuse_pending()?;
        self.open.push((bracket, 0));
        self.innermost = true;
        Ok(())
    }

    fn close(&mut self, bracket: Word<'t>) -> Result<()> {
        let (opening, children) =
            self.open.pop().ok_or_else(|| bracket.fault("this bracket closes nothing"))?;
        if !["()", "[]", "{}"]
            .iter()
            .any(|pair| pair.starts_with(opening.text) && pair.ends_with(bracket.text))
        {
            return Err(bracket.fault(format!("this bracket does not match its {}", opening.text)));
        }
        if std::mem::take(&mut self.innermost) {
            if self.pending.is_empty() {
                return Err(opening.fault("a line cannot be empty"));
            }
            self.end_set()?;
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
        ends.map(|end| end.number("the end of a range", 0..=MAX_CELLS)).try_collect()?;
    let (first, step, last) = match ends[..] {
        [first, last] if first <= last => (first, 1, last),
        [first, second, last]
            if first < second
                && second <= last
                && (last - first) % (second - first) == 0
                && names[0].text.parse() == Ok(first)
                && names[1].text != ".." =>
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

/// The cells that `sets` mention: numbers in increasing order, or words as they come.
fn names_in(sets: &[Vec<Word>]) -> Result<Names> {
    if sets.iter().all(|set| set.len() == 1) {
        return Err(sets[0][0].fault("every line has one cell; put spaces or commas between cells"));
    }
    let mut distinct = sets
        .iter()
        .flatten()
        .copied()
        .unique_by(|name| name.text)
        .take(MAX_CELLS + 1)
        .collect_vec();
    let number = |name: &Word| name.text.parse::<i64>().ok();
    if distinct.iter().any(|name| number(name).is_some()) {
        if let Some(word) = distinct.iter().find(|name| number(name).is_none()) {
            return Err(word.fault(format!(
                "{} is not a number, as other cells are; a title needs # before it, and cells of \
                 both kinds need --cells",
                quote(word.text)
            )));
        }
        distinct.sort_by_key(number);
        for (low, high) in distinct.iter().tuple_windows() {
            if number(low) == number(high) {
                return Err(high.fault(format!(
                    "{} and {} spell one number in two ways",
                    low.text, high.text
                )));
            }
        }
        let gap =
            distinct.iter().filter_map(number).tuple_windows().find(|(low, high)| low + 1 < *high);
        if let Some((low, _)) = gap {
            log::warn!(
                "no line holds {}, so it is not a cell; --cells can say that it is",
                low + 1
            );
        }
    }
    if let Some(name) = distinct.iter().find(|name| name.text.starts_with(QUOTES)) {
        return Err(name.fault("a cell name in a plain list cannot hold spaces or commas"));
    }
    if looks_like_heading(&sets[0], &sets[1..]) {
        log::warn!("the first line is unlike the others; if it is a heading, put # before it");
    }
    Names::declared(distinct)
}

/// Whether `first` shares no cell with the `others`, or alone has another size.
fn looks_like_heading(first: &[Word], others: &[Vec<Word>]) -> bool {
    let names: HashSet<_> = first.iter().map(|name| name.text).collect();
    let apart = !others.iter().flatten().any(|name| names.contains(name.text));
    let odd_size =
        others.iter().map(Vec::len).all_equal_value().is_ok_and(|size| size != first.len());
    others.len() > 2 && (apart || odd_size)
}

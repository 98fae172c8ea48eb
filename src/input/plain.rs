//! Plain lists of lines: one a row, or in brackets as Sage and GAP print them.

use itertools::Itertools;

use super::ListOptions;
use super::error::{Fault, Result, quote};
use super::lines::{Lines, admit, line};
use super::names::Names;
use super::words::{Word, separates_names};
use crate::game::{Claims, Game, MAX_CELLS};

/// What begins a comment.
const COMMENTS: &[char] = &['#', '%'];
/// Words that Python and Sage print before a bracket.
const CONSTRUCTORS: [&str; 3] = ["set", "frozenset", "Set"];

/// Reads a whole file.
pub(super) fn parse(text: &str, options: &ListOptions) -> Result<Game> {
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
        lines.insert(cells).map_err(|fault| fault.at(set[0].offset))?;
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
            reader.sets.push(std::mem::take(&mut reader.pending));
        }
        admit(reader.sets.len(), 0).map_err(|fault| fault.at(row.offset))?;
    }
    match reader.open.last() {
        Some(bracket) => Err(bracket.fault("this bracket is never closed")),
        None => Ok(reader.sets),
    }
}

#[derive(Default)]
struct Reader<'t> {
    sets: Vec<Vec<Word<'t>>>,
    /// The names since the last bracket.
    pending: Vec<Word<'t>>,
    /// The open brackets. That of a constructor's call stands for the one inside it.
    open: Vec<Word<'t>>,
    /// Whether the last bracket was an opening one.
    innermost: bool,
    /// How many brackets have been closed directly inside each open one.
    children: Vec<usize>,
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

    fn open(&mut self, bracket: Word<'t>) -> Result<()> {
        self.pending.pop_if(|name| CONSTRUCTORS.contains(&name.text));
        self.refuse_pending()?;
        self.open.push(bracket);
        self.children.push(0);
        self.innermost = true;
        Ok(())
    }

    fn close(&mut self, bracket: Word<'t>) -> Result<()> {
        let opening =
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
            self.sets.push(expand_range(std::mem::take(&mut self.pending))?);
        }
        // Were each list a line, its cells would be tuples, and those would be misread as lines.
        if self.children.pop() > Some(1) && std::mem::replace(&mut self.listed, true) {
            return Err(opening.fault(
                "this is a second list of lists; a cell is a number or a word, not a tuple",
            ));
        }
        self.children.last_mut().into_iter().for_each(|children| *children += 1);
        self.refuse_pending()
    }
}

/// GAP prints evenly spaced numbers as `[ 1 .. 4 ]` or `[ 1, 3 .. 7 ]`.
fn expand_range(names: Vec<Word>) -> Result<Vec<Word>> {
    static NUMBERS: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| super::names::numbered(0, MAX_CELLS + 1));
    let Some(dots) = names.iter().find(|name| name.text.contains("..")) else { return Ok(names) };
    let ends = names.iter().flat_map(|name| name.split(|c| c == '.' || separates_names(c)));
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
    } else if sets.len() > 1
        && !sets[1..]
            .iter()
            .flatten()
            .any(|name| sets[0].iter().take(MAX_CELLS).any(|first| first.text == name.text))
    {
        log::warn!("the first line shares no cell with another; if it is a title, put # before it");
    }
    Names::declared(distinct)
}

//! Plain lists of lines: one a row, or in brackets as Sage and GAP print them.

mod doubts;
mod marks;
mod sets;

use itertools::Itertools;

pub(super) use self::marks::refuse_mark;
pub(super) use self::sets::{for_each_set, one_set};
use super::ListOptions;
use super::error::{Fault, Result, quote};
use super::lines::Lines;
use super::meter::Meter;
use super::names::Names;
use super::words::Word;
use crate::game::{Cell, Claims, Game, WideSet};

/// What begins a comment.
const COMMENTS: &[char] = &['#', '%'];

/// A line as the file gives it.
struct Listed {
    /// In the order in which they are written.
    cells: Vec<Cell>,
    offset: usize,
    /// Whether it has no brackets, and so might be something else.
    is_bare: bool,
}

/// Reads a whole file.
pub(super) fn parse(text: &str, options: &ListOptions, meter: &Meter) -> Result<Game> {
    marks::refuse_traces_of_tables(text)?;
    // Spaces take the place of LaTeX's marks, so that everything keeps its offset.
    let plain = || text.replace("\\{", " {").replace("\\}", " }").replace('$', " ");
    let without_latex = text.contains("\\{").then(plain);
    let text = without_latex.as_deref().unwrap_or(text);
    let declared = options.cells.as_deref().map(|cells| Names::parse(Word::new(cells)));
    let declared = declared.transpose().map_err(|fault| Fault::new(fault.within("--cells", "")))?;
    // Each name where it first comes. Until the end, a cell is its place in this list.
    let (mut words, mut found, mut listed) = (vec![], Names::default(), vec![]);
    for_each_set(Word::new(text), COMMENTS, |set, is_bare| {
        meter.spend(set.len())?;
        let (mut cells, mut held) = (Vec::with_capacity(set.len()), WideSet::EMPTY);
        for &name in set {
            let cell = match found.get(name.text) {
                Some(cell) => cell,
                None => found.declare(name).inspect(|_| words.push(name))?,
            };
            if held.contains(cell) {
                return Err(name.fault(format!(
                    "cell {} comes twice in this line; a row lists the cells of one line, with no \
                     label before them, and is not a row of an incidence matrix, and a heading \
                     needs # before it",
                    quote(name.text)
                )));
            }
            held.insert(cell);
            cells.push(cell);
        }
        listed.push(Listed { cells, offset: set[0].offset, is_bare });
        Ok(())
    })?;
    if listed.is_empty() {
        return Err(Fault::new("the file holds no lines"));
    }
    let reading = doubts::Reading::new(text, &words, &listed);
    reading.refuse_numbers_as_heading()?;
    reading.refuse_pairs_as_cells()?;
    let names = match declared {
        Some(names) => names,
        None => Names::of(reading.cells()?.iter().map(|name| name.text.into()).collect_vec()),
    };
    let cells = names.cells(words)?;
    let renumbered = |line: Listed| line.cells.into_iter().map(|cell| cells[cell.index()]);
    let lines = Lines::collect(listed.into_iter().map(renumbered), meter)?;
    let goal = options.goal.ok_or_else(|| {
        Fault::new(
            "a plain list of lines needs --goal: achieve, avoid, maker-breaker or avoider-enforcer",
        )
    })?;
    let claims = options.claims.unwrap_or(Claims::Owned);
    super::game(goal.rules(names.list().to_vec(), claims, lines.any_held())?, None)
}

//! Finds what spreadsheets, typesetting and other programs leave in a list, and would pass for cells.

use super::COMMENTS;
use crate::input::error::{Fault, Result, quote};
use crate::input::words::{Word, is_invisible};

/// These would pass for comments, and hide the rest of a line.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
/// What R, pandas and databases put in a short row.
const FILLERS: [&str; 6] = ["NA", "NaN", "nan", "None", "NULL", "null"];

/// Refuses a spreadsheet's error, a name that a comment would cut short, and a column of row numbers.
pub(super) fn refuse_traces_of_tables(text: &str) -> Result<()> {
    if let Some(error) = SPREADSHEET_ERRORS.iter().find_map(|error| text.find(error)) {
        return Err(Fault::new("a spreadsheet's error stands where a cell should").at(error));
    }
    let is_cut = |row: &Word| {
        row.text.ends_with(char::is_alphabetic)
            && !row.text.contains(is_invisible)
            && text[row.offset + row.text.len()..].starts_with('#')
    };
    if let Some(row) = Word::new(text).rows(COMMENTS).find(is_cut) {
        let cause = "a cell name cannot hold #; if a comment begins here, put a space before it";
        return Err(Fault::new(cause).at(row.offset + row.text.len()));
    }
    // A heading with an empty first field stands over the numbers, even once it is made a comment.
    let mut rows = Word::new(text).rows(&[]);
    let heading = rows.next().map(|row| row.text.trim_start_matches(['#', '%', ' ', '"']));
    let numbers = rows.map(|row| row.names().next().and_then(|name| name.text.parse::<i64>().ok()));
    let mut shifts = numbers.zip(0..).map(|(number, place)| number?.checked_sub(place));
    if heading.is_some_and(|heading| heading.starts_with([',', ';', '\t']))
        && let Some(first @ Some(0 | 1)) = shifts.next()
        && shifts.all(|shift| shift == first)
    {
        let cause = "this is a heading, and the first column numbers the rows; remove both";
        return Err(Fault::new(cause).at(0));
    }
    Ok(())
}

/// Refuses a `name` that is more likely punctuation or a filler. `advice` says how to go on.
pub(in crate::input) fn refuse_mark(name: Word, advice: &str) -> Result<()> {
    let is_mark = |c| matches!(c, '\\' | '#' | '\u{2018}'..='\u{201f}') || is_invisible(c);
    let cause = if !name.text.contains(char::is_alphanumeric) {
        "looks like punctuation"
    } else if name.text.contains(is_mark) {
        "holds a mark that may be no part of it"
    } else if FILLERS.contains(&name.text) {
        "looks like a missing value"
    } else {
        return Ok(());
    };
    Err(name.fault(format!("{} {cause}; {advice}", quote(name.text))))
}

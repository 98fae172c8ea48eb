//! The key `layout`, which says how to draw a game.

use std::collections::HashSet;

use itertools::Either;

use super::values::Value;
use crate::game::{Cell, Layout, MAX_CELLS};
use crate::input::error::{Result, quote};
use crate::input::names::Names;
use crate::input::plain;
use crate::input::words::{Word, same_keyword};

/// What stands in a row where there is no cell.
const GAP: &str = ".";

/// The most places in a layout, gaps and the ends of rows included.
const MOST_PLACES: usize = 8 * MAX_CELLS;

/// Reads `"circle"`, rows of cells, or a table that names the kind of picture.
pub(super) fn parse(value: Value, names: &Names) -> Result<Layout> {
    if value.word().is_ok_and(|word| same_keyword(word.text, "circle")) {
        return Ok(Layout::Circle);
    }
    if !value.is_table() {
        return board(value, names).map(Layout::Grid);
    }
    let table = value.table(&["grid", "hex", "edges", "semilines"])?;
    match table.keys()[..] {
        ["grid"] => board(table.require("grid")?, names).map(Layout::Grid),
        ["hex"] => board(table.require("hex")?, names).map(Layout::Hex),
        ["edges"] => ends(table.require("edges")?, names).map(Layout::Edges),
        ["semilines"] => ends(table.require("semilines")?, names).map(Layout::Semilines),
        _ => Err(value.fault("a layout has one of the keys grid, hex, edges and semilines")),
    }
}

/// The names in each row of a text, or in each item of a list.
pub(super) fn rows<'t>(
    value: Value<'t>,
    names: &Names,
) -> Result<impl Iterator<Item = Result<Vec<Word<'t>>>>> {
    Ok(match value.as_list() {
        Some(rows) => Either::Left(rows.into_iter().map(|row| row.set(names))),
        None => {
            let rows = value.word()?.rows(&[]).map(plain::one_set);
            Either::Right(rows.filter(|row| !row.as_ref().is_ok_and(Vec::is_empty)))
        }
    })
}

/// The [`rows`] of a layout, unless it is too large to draw.
fn few_rows<'t>(value: Value<'t>, names: &Names) -> Result<Vec<Vec<Word<'t>>>> {
    let mut places = 0;
    let counted = |row: Result<Vec<_>>| {
        places += row.as_ref().map_or(0, |row| row.len() + 1);
        if places > MOST_PLACES {
            return Err(value.fault(format!("a layout may have at most {MOST_PLACES} places")));
        }
        row
    };
    rows(value, names)?.map(counted).collect()
}

fn board(value: Value, names: &Names) -> Result<Vec<Vec<Option<Cell>>>> {
    let mut drawn = HashSet::new();
    let mut place = |name: Word| match name.text {
        GAP if names.get(GAP).is_none() => Ok(None),
        _ if drawn.insert(names.cell(name)?) => names.cell(name).map(Some),
        _ => Err(name.fault(format!("the layout holds cell {} twice", quote(name.text)))),
    };
    let rows = few_rows(value, names)?.into_iter();
    let board = rows.map(|row| row.into_iter().map(&mut place).collect()).collect::<Result<_>>()?;
    match names.list().iter().enumerate().find(|&(index, _)| !drawn.contains(&Cell::new(index))) {
        Some((_, name)) => Err(value.fault(format!("the layout lacks cell {}", quote(name)))),
        None => Ok(board),
    }
}

/// The two vertices of each cell, which the file counts from 1.
fn ends(value: Value, names: &Names) -> Result<Vec<[u16; 2]>> {
    let vertex =
        |end: Word| end.number("a vertex", 1..=2 * MAX_CELLS).map(|vertex| vertex as u16 - 1);
    let (rows, count) = (few_rows(value, names)?, names.list().len());
    if rows.len() != count || rows.iter().any(|row| row.len() != 2) {
        return Err(
            value.fault(format!("expected one pair of vertices for each of the {count} cells"))
        );
    }
    rows.iter().map(|row| Ok([vertex(row[0])?, vertex(row[1])?])).collect()
}

//! Permutations in GAP's cycle notation.

use super::error::{Result, quote};
use super::names::Names;
use super::words::Word;
use crate::game::{Cell, Permutation};

/// The most generators of one group.
const MOST_GENERATORS: usize = 4096;

/// Reads generators between commas, bare or as GAP prints them: `Group([ (1,2,3)(4,5), (1,2) ])`.
pub(super) fn parse(text: Word, names: &Names) -> Result<Vec<Permutation>> {
    let mut rest = text.text.trim().trim_end_matches(';');
    if let Some((_, call)) =
        rest.split_at_checked(5).filter(|(name, _)| name.eq_ignore_ascii_case("group"))
    {
        rest = inside(call, '(', ')');
    }
    rest = inside(rest, '[', ']');
    let mut generators: Vec<Vec<Word>> = vec![];
    while !rest.trim_matches(separates).is_empty() {
        let start = rest.trim_start_matches(separates);
        let (gap, here) = (&rest[..rest.len() - start.len()], text.part(start));
        let Some((cycle, after)) = start.strip_prefix('(').and_then(|open| open.split_once(')'))
        else {
            let found = quote(start);
            return Err(here.fault(format!("expected a cycle such as (1,2,3), but found {found}")));
        };
        match generators.last_mut() {
            Some(cycles) if !gap.contains([',', ';', '\n']) => cycles.push(text.part(cycle)),
            // GAP breaks a long permutation over rows, and people put one generator on each.
            Some(_) if !gap.contains([',', ';']) => {
                return Err(
                    here.fault("put a comma between two generators, or keep one on one row")
                );
            }
            _ => generators.push(vec![text.part(cycle)]),
        }
        if generators.len() > MOST_GENERATORS {
            return Err(
                here.fault(format!("a group may have at most {MOST_GENERATORS} generators"))
            );
        }
        rest = after;
    }
    if generators.is_empty() {
        return Err(text.fault("expected permutations such as (1,2,3)(4,5), (1,2)"));
    }
    generators.iter().map(|cycles| permutation(cycles, names)).collect()
}

fn separates(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// `text` without the brackets around it, if it has them.
fn inside(text: &str, open: char, close: char) -> &str {
    text.trim().strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text)
}

fn permutation(cycles: &[Word], names: &Names) -> Result<Permutation> {
    let mut images = vec![None; names.list().len()];
    for cycle in cycles {
        let cells = names.cells(cycle.names())?;
        for ((cell, name), next) in
            cells.iter().zip(cycle.names()).zip(cells.iter().cycle().skip(1))
        {
            if images[cell.index()].replace(*next).is_some() {
                return Err(name.fault(format!(
                    "cell {} comes twice in one permutation; generators need commas between them",
                    quote(name.text)
                )));
            }
        }
    }
    let images = images.iter().enumerate().map(|(index, image)| image.unwrap_or(Cell::new(index)));
    Ok(Permutation::new(images.collect()).expect("disjoint cycles make a permutation"))
}

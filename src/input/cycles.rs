//! Permutations in GAP's cycle notation.

use super::error::{Result, quote};
use super::names::Names;
use super::words::Word;
use crate::game::{Cell, Permutation};

/// The most generators of one group.
const MOST_GENERATORS: usize = 4096;

/// Adds the generators in `text`, which are between commas, bare or as GAP prints them:
/// `Group([ (1,2,3)(4,5), (1,2) ])`.
pub(super) fn parse(text: Word, names: &Names, generators: &mut Vec<Permutation>) -> Result<()> {
    let mut rest = text.text.trim().trim_end_matches(';');
    if let Some((_, call)) =
        rest.split_at_checked(5).filter(|(name, _)| name.eq_ignore_ascii_case("group"))
    {
        rest = inside(call, '(', ')');
    }
    rest = inside(rest, '[', ']').trim_matches(separates);
    if rest.is_empty() {
        return Err(text.fault("expected permutations such as (1,2,3)(4,5), (1,2)"));
    }
    let mut images = vec![None; names.list().len()];
    while !rest.is_empty() {
        let Some((cycle, after)) = rest.strip_prefix('(').and_then(|open| open.split_once(')'))
        else {
            let cause = format!("expected a cycle such as (1,2,3), but found {}", quote(rest));
            return Err(text.part(rest).fault(cause));
        };
        if generators.len() == MOST_GENERATORS {
            let cause = format!("a group may have at most {MOST_GENERATORS} generators");
            return Err(text.part(rest).fault(cause));
        }
        add_cycle(text.part(cycle), names, &mut images)?;
        rest = after.trim_start_matches(separates);
        let gap = &after[..after.len() - rest.len()];
        if rest.is_empty() || gap.contains([',', ';']) {
            let image =
                |(index, image): (_, &mut Option<_>)| image.take().unwrap_or(Cell::new(index));
            let generator = Permutation::new(images.iter_mut().enumerate().map(image).collect());
            generators.push(generator.expect("disjoint cycles make a permutation"));
        } else if gap.contains('\n') {
            // GAP breaks a long permutation over rows, and people put one generator on each.
            let cause = "put a comma between two generators, or keep one on one row";
            return Err(text.part(rest).fault(cause));
        }
    }
    Ok(())
}

fn separates(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// `text` without the brackets around it, if it has them.
fn inside(text: &str, open: char, close: char) -> &str {
    text.trim().strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text)
}

fn add_cycle(cycle: Word, names: &Names, images: &mut [Option<Cell>]) -> Result<()> {
    let cells = names.cells(cycle.names())?;
    for ((cell, name), next) in cells.iter().zip(cycle.names()).zip(cells.iter().cycle().skip(1)) {
        if images[cell.index()].replace(*next).is_some() {
            return Err(name.fault(format!(
                "cell {} comes twice in one permutation; generators need commas between them",
                quote(name.text)
            )));
        }
    }
    Ok(())
}

//! Draws a position as text.

use gamecert::game::{Cell, Claims, Game, Layout, PerPlayer, Player};
use itertools::Itertools;

use super::{output, words};

/// A table of vertices is drawn up to this many.
const MOST_VERTICES: u16 = 16;

/// The rows of the picture: each free cell by its name, and each taken one by a mark.
pub fn picture(game: &Game, held: &PerPlayer<Vec<Cell>>) -> Vec<String> {
    let rules = game.rules();
    let marks = if rules.claims == Claims::Shared { ["#", "#"] } else { ["X", "O"] };
    let label = |cell: Cell| {
        let holder = Player::BOTH.iter().position(|&player| held[player].contains(&cell));
        holder.map_or_else(|| words::name(game, cell), |holder| format!("[{}]", marks[holder]))
    };
    let cells = || (0..game.cell_count()).map(Cell::new);
    let width = cells().map(|cell| label(cell).chars().count()).max().unwrap_or_default();
    // With an odd width, half a column is a whole number of characters.
    let table = |rows: &[Vec<Option<Cell>>], shifted: bool| {
        let width = if shifted { width | 1 } else { width };
        let entry = |cell: &Option<Cell>| format!("{:width$}", cell.map(label).unwrap_or_default());
        let indent = |row| " ".repeat(if shifted { row * width.div_ceil(2) } else { 0 });
        rows.iter()
            .enumerate()
            .map(|(y, row)| indent(y) + &row.iter().map(entry).join(" "))
            .collect()
    };
    let mut rows = match &game.labels.layout {
        Some(Layout::Grid(rows)) => table(rows, false),
        Some(Layout::Hex(rows)) => table(rows, true),
        Some(Layout::Edges(ends) | Layout::Semilines(ends))
            if ends.iter().all_unique()
                && ends.as_flattened().iter().all(|&end| end < MOST_VERTICES) =>
        {
            let order = ends.as_flattened().iter().max().map_or(0, |last| last + 1);
            let at = |u, v| ends.iter().position(|&ends| ends == [u, v]).map(Cell::new);
            let rows = (0..order).map(|u| (0..order).map(|v| at(u, v)).collect_vec());
            table(&rows.filter(|row| row.iter().any(Option::is_some)).collect_vec(), false)
        }
        Some(Layout::Circle) => output::wrap(cells().map(label).chain(["(in a circle)".into()])),
        _ => output::wrap(cells().map(label)),
    };
    if held.0.iter().any(|cells| !cells.is_empty()) {
        rows.push(match rules.claims {
            Claims::Owned => "[X] is the first player's and [O] the second's.".into(),
            Claims::Shared => "[#] is taken.".into(),
        });
    }
    rows
}

//! Draws a position as text.

use gamecert::game::{Cell, Claims, Game, Layout, PerPlayer, Player};
use gamecert::picture;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{output, words};

/// A table of vertices, and a ring of cells, are drawn up to this many.
const MOST_VERTICES: usize = 16;
const LARGEST_RING: usize = 45;

/// The rows of the picture: each free cell by its name, and each taken one by a mark.
pub fn picture(game: &Game, held: &PerPlayer<Vec<Cell>>) -> Vec<String> {
    Board { game, held, last: None, line: &[] }.rows()
}

/// The picture of a play, which also shows its last move, or the line that ended it.
#[cfg(feature = "solve")]
pub fn of_play(play: &gamecert::play::Play) -> Vec<String> {
    let line = play.line().map(|line| line.cells).unwrap_or_default();
    let last = play.moves().last().map(|(_, cell)| cell).filter(|_| line.is_empty());
    Board { game: play.game(), held: &play.held(), last, line: &line }.rows()
}

struct Board<'b> {
    game: &'b Game,
    held: &'b PerPlayer<Vec<Cell>>,
    last: Option<Cell>,
    line: &'b [Cell],
}

impl Board<'_> {
    fn rows(&self) -> Vec<String> {
        let labels = |rows: &[Vec<Option<Cell>>]| {
            let label = |cell: &Option<Cell>| cell.map(|c| self.label(c)).unwrap_or_default();
            rows.iter().map(|row| row.iter().map(label).collect()).collect()
        };
        let drawn = match picture::layout(self.game) {
            Some(Layout::Grid(rows)) => Some(table(labels(rows), false)),
            Some(Layout::Hex(rows)) => Some(table(labels(rows), true)),
            Some(Layout::Edges(ends)) => {
                self.graph(ends.iter().map(|&[u, v]| [u.min(v), u.max(v)]))
            }
            Some(Layout::Semilines(ends)) => self.graph(ends.iter().copied()),
            Some(Layout::Circle) => Some(self.ring()),
            None => None,
        };
        let mut rows = drawn.unwrap_or_else(|| output::wrap(self.cells().map(|c| self.named(c))));
        rows.extend(self.legend());
        rows
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.game.cell_count()).map(Cell::new)
    }

    fn mark(&self, cell: Cell) -> Option<String> {
        let holder = Player::BOTH.into_iter().find(|&player| self.held[player].contains(&cell))?;
        let sign = match (self.game.rules().claims, holder) {
            (Claims::Shared, _) => '#',
            (Claims::Owned, Player::First) => 'X',
            (Claims::Owned, Player::Second) => 'O',
        };
        Some(match (self.line.contains(&cell), self.last == Some(cell)) {
            (true, _) => format!("*{sign}*"),
            (false, true) => format!("({sign})"),
            (false, false) => format!("[{sign}]"),
        })
    }

    /// For a cell whose place says which it is.
    fn label(&self, cell: Cell) -> String {
        self.mark(cell).unwrap_or_else(|| words::name(self.game, cell))
    }

    /// For a cell whose place does not.
    fn named(&self, cell: Cell) -> String {
        words::name(self.game, cell) + &self.mark(cell).unwrap_or_default()
    }

    fn legend(&self) -> Option<String> {
        let marks = match self.game.rules().claims {
            Claims::Owned => "[X] is the first player's and [O] the second's.",
            Claims::Shared => "[#] is taken.",
        };
        let more = match (self.line, self.last) {
            ([_, ..], _) => " Stars mark the line.",
            ([], Some(_)) => " Round brackets mark the last move.",
            ([], None) => "",
        };
        self.held.0.iter().any(|cells| !cells.is_empty()).then(|| format!("{marks}{more}"))
    }

    /// A table with a row for each cell's first end, and a column for its second.
    fn graph(&self, ends: impl Iterator<Item = [u16; 2]>) -> Option<Vec<String>> {
        let ends = ends.collect_vec();
        let [from, to] = [0, 1].map(|i| ends.iter().map(|e| e[i]).sorted().dedup().collect_vec());
        let heading = |&vertex: &u16| format!("{}:", u32::from(vertex) + 1);
        let entry = |u, v| ends.iter().position(|&e| e == [u, v]).map(|i| self.label(Cell::new(i)));
        let row = |u: &u16| {
            let entries = to.iter().map(|&v| entry(*u, v).unwrap_or_default());
            [heading(u)].into_iter().chain(entries).collect_vec()
        };
        let top = [String::new()].into_iter().chain(to.iter().map(heading)).collect_vec();
        let fits = from.len().max(to.len()) <= MOST_VERTICES;
        fits.then(|| table([top].into_iter().chain(from.iter().map(row)).collect(), false))
    }

    /// The cells clockwise from the top, with one on each side of a row.
    fn ring(&self) -> Vec<String> {
        let names = self.cells().map(|cell| self.named(cell)).collect_vec();
        let count = names.len();
        if count > LARGEST_RING {
            return output::wrap(names.into_iter().chain(["(in a circle)".into()]));
        }
        // Room for a mark is always left, so that the ring stays where it is during a play.
        let width = self.cells().map(|c| words::name(self.game, c).width()).max().unwrap_or(0) + 3;
        let radius = count / 2 + width;
        let row = |y: usize| {
            let middle = |name: &String| " ".repeat(width + radius - name.width() / 2) + name;
            if y == 0 || 2 * y == count {
                return middle(&names[y]);
            }
            let angle = std::f64::consts::TAU * y as f64 / count as f64;
            let reach = ((radius as f64 * angle.sin()).round() as usize).max(1);
            let (left, right) = (&names[count - y], &names[y]);
            let before = " ".repeat(width + radius - reach - left.width());
            format!("{before}{left}{}{right}", " ".repeat(2 * reach))
        };
        (0..=count / 2).map(row).collect()
    }
}

/// Entries in columns. If `shifted`, each row is half a column to the right of the one before.
fn table(rows: Vec<Vec<String>>, shifted: bool) -> Vec<String> {
    // Columns have room for a mark. With an odd width, half of one is a whole number of characters.
    let width = rows.iter().flatten().map(|entry| entry.width()).fold(3, usize::max);
    let width = if shifted { width | 1 } else { width };
    let padded = |entry: &String| format!("{entry}{}", " ".repeat(width - entry.width()));
    let indent = |y| " ".repeat(if shifted { y * width.div_ceil(2) } else { 0 });
    rows.iter().enumerate().map(|(y, row)| indent(y) + &row.iter().map(padded).join(" ")).collect()
}

//! Looks for a win by threats alone: each move lacks one cell of a line, which the other must take.
//!
//! It may miss a win, but what it finds is one. The players alternate, and the mover cannot win at once.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::game::{Cell, CellSet};

/// How many threats are tried before giving up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For a search, in which most positions have no such win.
    Quick = 400,
    /// For a proof, to find again what a quick look found with the cells in another order.
    Thorough = 10_000,
}

/// Each threat costs a pass over the lines, so with more than this many, fewer threats are tried.
const USUAL_LINES: usize = 2048;

/// The first of at most `moves` moves that force a win, given the mover's and the other's live lines.
/// If the other player has a threat, `block` is the cell that stops it.
pub fn forcing_win<const W: usize>(
    [own, theirs]: [&[CellSet<W>]; 2],
    free: CellSet<W>,
    block: Option<Cell>,
    moves: usize,
    effort: Effort,
) -> Option<Cell> {
    let most = effort as usize * USUAL_LINES / USUAL_LINES.max(own.len() + theirs.len());
    let mut search = Threats { most, own, theirs, free, seen: FxHashSet::default() };
    search.win([CellSet::EMPTY; 2], block, moves)
}

struct Threats<'a, const W: usize> {
    /// The most threats that are tried.
    most: usize,
    own: &'a [CellSet<W>],
    theirs: &'a [CellSet<W>],
    /// The cells that were free before the first threat.
    free: CellSet<W>,
    seen: FxHashSet<[CellSet<W>; 2]>,
}

/// The missing cells of the lines that lack two.
type Pairs<const W: usize> = SmallVec<[CellSet<W>; 32]>;

impl<const W: usize> Threats<'_, W> {
    /// `block` is the cell that stops a threat that the last of the `answers` made.
    fn win(
        &mut self,
        [threats, answers]: [CellSet<W>; 2],
        block: Option<Cell>,
        moves: usize,
    ) -> Option<Cell> {
        let free = self.free - threats - answers;
        // A threat that shares no promising line with an earlier one could as well have come first.
        let (mut pairs, mut related) = (Pairs::new(), CellSet::EMPTY);
        for &line in self.own {
            // Whether a line is blocked is too irregular to branch on.
            let (rest, is_open) = (line & free, !line.meets(&answers));
            let is_related = is_open & (rest.len() <= 3) & line.meets(&threats);
            related |= if is_related { rest } else { CellSet::EMPTY };
            if is_open & (rest.len() == 2) {
                pairs.push(rest);
            }
        }
        let allowed = block.map_or(free, CellSet::single);
        let threatening = pairs.iter().fold(CellSet::EMPTY, |cells, &pair| cells | pair) & allowed;
        if moves < 2 || threatening.is_empty() {
            return None;
        }
        if let Some(cell) = threatening.iter().find(|&cell| partners(&pairs, cell).len() > 1) {
            return Some(cell);
        }
        let mut their_pairs = Pairs::new();
        for &line in self.theirs {
            if !line.meets(&threats) & ((line & free).len() == 2) {
                their_pairs.push(line & free);
            }
        }
        let worth_trying = if block.is_some() || threats.is_empty() { allowed } else { related };
        (threatening & worth_trying).iter().find(|&cell| {
            let answer = partners(&pairs, cell).first().expect("it is a threat");
            let counters = partners(&their_pairs, answer).without(cell);
            let next = [threats.with(cell), answers.with(answer)];
            counters.len() <= 1
                && self.seen.len() < self.most
                && self.seen.insert(next)
                && self.win(next, counters.first(), moves - 1).is_some()
        })
    }
}

/// The cells that are in one of `pairs` with `cell`.
fn partners<const W: usize>(pairs: &[CellSet<W>], cell: Cell) -> CellSet<W> {
    let with_cell = pairs.iter().filter(|pair| pair.contains(cell));
    with_cell.fold(CellSet::EMPTY, |cells, &pair| cells | pair).without(cell)
}

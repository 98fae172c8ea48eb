//! Looks for a win by threats alone: each move lacks one cell of a line, which the other must take.
//!
//! It may miss a win, but what it finds is one. The players alternate, and neither can win at once.

use rustc_hash::FxHashSet;

use crate::game::{Cell, CellSet, Player, Position, Simulator};

/// The search gives up after this many threats.
const EFFORT: usize = 400;

/// The first of at most `moves` moves by which `mover`, whose live lines are `lines`, forces a win.
pub fn forcing_win<const W: usize>(
    sim: &Simulator<W>,
    position: &Position<W>,
    mover: Player,
    moves: usize,
    lines: &[CellSet<W>],
) -> Option<Cell> {
    let mut search =
        Threats { sim, mover, lines, before: position.held[mover], seen: FxHashSet::default() };
    search.win(position, None, moves)
}

struct Threats<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    mover: Player,
    lines: &'a [CellSet<W>],
    /// The mover's cells before the first threat.
    before: CellSet<W>,
    seen: FxHashSet<Position<W>>,
}

impl<const W: usize> Threats<'_, W> {
    /// `block` is the cell that stops a threat that the other player's last answer made.
    fn win(&mut self, position: &Position<W>, block: Option<Cell>, moves: usize) -> Option<Cell> {
        let (own, theirs) = (position.held[self.mover], position.held[self.mover.other()]);
        let recent = own - self.before;
        // The cells that make a threat, and those that share a promising line with an earlier one.
        let (mut threatening, mut twice, mut related) =
            (CellSet::EMPTY, CellSet::EMPTY, CellSet::EMPTY);
        for &line in self.lines.iter().filter(|line| !line.meets(&theirs)) {
            let rest = line - own;
            if rest.len() == 2 {
                twice |= threatening & rest;
                threatening |= rest;
            }
            if rest.len() <= 3 && line.meets(&recent) {
                related |= rest;
            }
        }
        let allowed = block.map_or(self.sim.board, CellSet::single);
        let is_double = |&cell: &Cell| self.completions(position, self.mover, cell).len() > 1;
        if let Some(cell) = (twice & allowed).iter().find(is_double).filter(|_| moves >= 2) {
            return Some(cell);
        }
        if moves < 3 {
            return None;
        }
        let worth_trying = if block.is_some() || recent.is_empty() { allowed } else { related };
        (threatening & worth_trying).iter().find(|&cell| {
            let mut next = *position;
            next.held[self.mover].insert(cell);
            let answer =
                self.completions(position, self.mover, cell).first().expect("it is a threat");
            let counters = self.completions(&next, self.mover.other(), answer);
            next.held[self.mover.other()].insert(answer);
            counters.len() <= 1
                && self.seen.len() < EFFORT
                && self.seen.insert(next)
                && self.win(&next, counters.first(), moves - 1).is_some()
        })
    }

    /// The cells that would complete a line through `cell` for `player`, once it has taken that.
    fn completions(&self, position: &Position<W>, player: Player, cell: Cell) -> CellSet<W> {
        let (own, theirs) = (position.held[player].with(cell), position.held[player.other()]);
        let rests = self.sim.wins[player].lines_through(cell).map(|&line| line - own);
        rests.filter(|rest| rest.len() == 1).fold(CellSet::EMPTY, |cells, rest| cells | rest)
            - theirs
    }
}

//! The attacker's wins, each kept with its proof as a pattern that fits many boards.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Search;
use super::board::Board;
use crate::certificate::{Link, NodeId, Tactic, Then, Word};
use crate::game::{Cell, CellSet};

/// This many of the latest wins at each phase are tried on a new board.
const RECENT: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct WinId(u32);

struct Win<const W: usize> {
    /// The least board on which it works: its free cells are the zone.
    least: Board<W>,
    how: How,
    node: Option<NodeId>,
}

#[derive(Clone)]
enum How {
    /// The attacker takes the whole zone, which completes a line.
    Line,
    Move(Cell, WinId),
    /// The defender moves, and no cell is in the zones of all of these.
    Cases(SmallVec<[WinId; 4]>),
}

#[derive(Default)]
pub struct Wins<const W: usize> {
    all: Vec<Win<W>>,
    by_board: FxHashMap<Board<W>, WinId>,
    /// For each phase, the least boards of the wins that last served, the very last first.
    recent: Vec<Vec<(Board<W>, WinId)>>,
}

impl<const W: usize> Wins<W> {
    fn least(&self, win: WinId) -> &Board<W> {
        &self.all[win.0 as usize].least
    }

    pub fn zone(&self, win: WinId) -> CellSet<W> {
        self.least(win).free
    }

    fn recent(&mut self, board: &Board<W>) -> &mut Vec<(Board<W>, WinId)> {
        let phase = usize::from(board.clock.phase.0);
        self.recent.resize_with(self.recent.len().max(phase + 1), Vec::new);
        &mut self.recent[phase]
    }

    /// A known win that works on `board`.
    pub fn find(&mut self, board: &Board<W>) -> Option<WinId> {
        let (recent, usable) = (self.recent(board), board.held | board.free);
        let fits = |(least, _): &(Board<W>, WinId)| {
            ((least.held - board.held) | (least.free - usable)).is_empty()
                && least.clock.moves_left <= board.clock.moves_left
        };
        let Some(place) = recent.iter().position(fits) else {
            return self.by_board.get(board).copied();
        };
        recent[..=place].rotate_right(1);
        Some(recent[0].1)
    }

    pub fn remember(&mut self, board: &Board<W>, win: WinId) {
        self.by_board.insert(*board, win);
        let (least, recent) = (*self.least(win), self.recent(board));
        recent.truncate(RECENT - 1);
        recent.insert(0, (least, win));
    }

    /// The attacker has enough moves in a row to complete `line`.
    pub fn by_line(&mut self, board: &Board<W>, line: CellSet<W>) -> WinId {
        self.add(board, line, u16::MAX, How::Line)
    }

    /// The attacker takes `cell`, and then has the win `rest`.
    pub fn by_move(&mut self, board: &Board<W>, cell: Cell, rest: WinId) -> WinId {
        let Board { held, free, clock } = *self.least(rest);
        let moves = clock.moves_left + 1;
        self.add(board, (held | free).with(cell), moves, How::Move(cell, rest))
    }

    /// Whatever the defender takes, one of the `cases` still works.
    pub fn by_cases(&mut self, board: &Board<W>, mut cases: SmallVec<[WinId; 4]>) -> WinId {
        // A case that later ones made needless would only widen the zone.
        for place in 0..cases.len() {
            let others = cases.iter().enumerate().filter(|&(other, _)| other != place);
            if others.fold(board.free, |cells, (_, &win)| cells & self.zone(win)).is_empty() {
                cases[place] = cases[cases.len() - 1];
            }
        }
        let (mut used, mut moves) = (CellSet::EMPTY, 0);
        for least in cases.iter().map(|&win| self.least(win)) {
            used |= least.held | least.free;
            moves = moves.max(least.clock.moves_left + 1);
        }
        self.add(board, used, moves, How::Cases(cases))
    }

    /// Adds the win on `board` that needs only the `used` cells and at most `moves` moves.
    fn add(&mut self, board: &Board<W>, used: CellSet<W>, moves: u16, how: How) -> WinId {
        let mut least = board.within(used);
        least.clock.moves_left = least.clock.moves_left.min(moves);
        self.all.push(Win { least, how, node: None });
        WinId(self.all.len() as u32 - 1)
    }

    /// As [`link`](Self::link), but naming the attacker's first move on `board` if it can.
    pub(super) fn opening(&mut self, win: WinId, board: &Board<W>, search: &Search<W>) -> Link {
        match self.all[win.0 as usize].how {
            How::Move(cell, rest) if board.free.contains(cell) => {
                self.link(rest, search).after(cell)
            }
            How::Line if self.zone(win).is_subset(&board.free) => finishing(self.zone(win)),
            _ => self.link(win, search),
        }
    }

    /// Writes `win` into the proof, and gives the link to it.
    fn link(&mut self, win: WinId, search: &Search<W>) -> Link {
        let Win { least, how, node } = &self.all[win.0 as usize];
        let (least, how) = (*least, how.clone());
        let id = node.unwrap_or_else(|| {
            let mut link = |win| self.link(win, search);
            let tactic = match how {
                How::Line => Tactic::Follow(finishing(least.free)),
                How::Move(cell, rest) => Tactic::Follow(link(rest).after(cell)),
                How::Cases(cases) => {
                    let links = Vec::from_iter(cases.iter().map(|&win| link(win)));
                    let answer = |cell| {
                        let case = cases.iter().position(|&win| !self.zone(win).contains(cell));
                        (cell, links[case.expect("no cell is in every zone")].clone())
                    };
                    let listed = (least.free & self.zone(cases[0])).iter().map(answer).collect();
                    Tactic::Replies { listed, otherwise: Some(links[0].clone()) }
                }
            };
            search.proof.add_unnamed(&least.state(search.sim, search.attacker), &tactic)
        });
        self.all[win.0 as usize].node = Some(id);
        Link::to(Then::Node { id, word: Word::new() })
    }
}

fn finishing<const W: usize>(cells: CellSet<W>) -> Link {
    Link { moves: cells.iter().collect(), then: Then::End }
}

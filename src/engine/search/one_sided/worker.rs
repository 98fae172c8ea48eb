//! One thread's search of a one-sided game.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Search;
use super::board::{Board, Span, push_live};
use super::wins::{WinId, Wins};
use crate::engine::search::Clock;
use crate::engine::search::pairing::blocking_pairs;
use crate::engine::search::survey::{Survey, Urgency, falling_by};
use crate::engine::search::table::{Key, Known};
use crate::engine::search::team::{Pace, Paced, Stop};
use crate::engine::search::threats::{Effort, forcing_win};
use crate::game::{Cell, CellSet};
use crate::symmetry::digest;

/// Flatter than the potential: blocking many lines leads sooner to a pairing than blocking short ones.
static URGENCY: Urgency = falling_by(1.45);
/// The defender looks one move ahead after this many of its best moves.
const CANDIDATES: usize = 8;

type Moves = SmallVec<[Cell; 64]>;
/// How the attacker wins, if it does.
type Answer = Result<Option<WinId>, Stop>;

pub(super) struct Worker<'a, const W: usize> {
    pub search: &'a Search<'a, W>,
    pub pace: Pace<'a>,
    wins: &'a mut Wins<W>,
    /// All lines, and then the live lines of each board on the path.
    pub lines: Vec<CellSet<W>>,
    /// The pairs of the last survey.
    pub pairs: Vec<[Cell; 2]>,
}

impl<'a, const W: usize> Paced<'a> for Worker<'a, W> {
    fn pace(&mut self) -> &mut Pace<'a> {
        &mut self.pace
    }
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(search: &'a Search<'a, W>, pace: Pace<'a>, wins: &'a mut Wins<W>) -> Self {
        Self {
            search,
            pace,
            wins,
            lines: search.sim.wins[search.attacker].lines().to_vec(),
            pairs: vec![],
        }
    }

    /// A poor move of the attacker can take very long to refute, but not within a small depth. So the
    /// full search takes turns with a search for a quick win, which deepens step by step.
    pub fn answer(&mut self, board: &Board<W>) -> Answer {
        if let Some(win) = self.wins.find(board) {
            return Ok(Some(win));
        }
        let mut depth = 1;
        let win = self.take_turns([4, 1], |worker, method| {
            while method == 1 && depth < board.clock.moves_left {
                let shallow = Board { clock: Clock { moves_left: depth, ..board.clock }, ..*board };
                match worker.solve(&shallow, worker.all_lines())? {
                    None => depth += 1,
                    win => return Ok(win),
                }
            }
            worker.solve(board, worker.all_lines())
        })?;
        Ok(win.inspect(|&win| self.wins.remember(board, win)))
    }

    pub fn all_lines(&self) -> Span {
        0..self.search.sim.wins[self.search.attacker].lines().len()
    }

    #[inline]
    pub fn after(&self, board: &Board<W>, cell: Cell) -> Board<W> {
        board.after(self.search.sim, self.search.attacker, cell)
    }

    #[inline]
    fn key(&self, board: &Board<W>) -> Key {
        Key::of(self.search.relabeller.digest(&board.form(), None), board.tag())
    }

    /// Runs `work` with those of the lines `among` that are live on `board` pushed, and tells it where
    /// they begin.
    #[inline]
    pub fn with_live<T>(
        &mut self,
        board: &Board<W>,
        among: Span,
        work: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        let first = self.lines.len();
        push_live(
            &mut self.lines,
            among,
            board,
            board.clock.share(self.search.sim, self.search.attacker),
        );
        let result = work(self, first);
        self.lines.truncate(first);
        result
    }

    /// Surveys the lines from `first` on, and removes those that new `pairs` block.
    #[inline]
    pub fn survey(&mut self, board: &Board<W>, first: usize) -> Survey<W> {
        let Self { lines, pairs, search, .. } = self;
        pairs.clear();
        Survey::without_pairs(board.free, lines, first, search.alternates, &URGENCY, pairs)
    }

    /// Pairs that block all lines from `first` on.
    pub fn pairing(&self, board: &Board<W>, first: usize) -> Option<Vec<[Cell; 2]>> {
        self.search.alternates.then(|| blocking_pairs(&self.lines[first..], board.free))?
    }

    /// `board` with only the cells of the lines from `first` on.
    #[inline]
    pub fn reduced(&self, board: &Board<W>, first: usize) -> Board<W> {
        board.within(self.lines[first..].iter().fold(CellSet::EMPTY, |live, &line| live | line))
    }

    /// Solves `board`, whose live lines are `among` those given.
    pub fn solve(&mut self, board: &Board<W>, among: Span) -> Answer {
        self.with_live(board, among, |worker, first| {
            worker.solve_live(&worker.reduced(board, first), first)
        })
    }

    fn solve_live(&mut self, board: &Board<W>, first: usize) -> Answer {
        let Search { sim, attacker, .. } = *self.search;
        let (attacks, run) = (board.clock.mover(sim) == attacker, board.clock.run(sim));
        let is_near = |line: &&CellSet<W>| (**line & board.free).len() <= run;
        if attacks && let Some(line) = self.lines[first..].iter().find(is_near) {
            return Ok(Some(self.wins.by_line(board, *line)));
        }
        self.pace.heed()?;
        if board.free.is_empty() {
            return Ok(None);
        }
        if let Some(win) = self.wins.find(board) {
            return Ok(Some(win));
        }
        let key = self.key(board);
        if self.pace.team.table.get(key).is_some() {
            return Ok(None);
        }
        self.pace.count()?;
        let survey = self.survey(board, first);
        if survey.is_blocked(sim, attacker, board.clock) {
            return Ok(None);
        }
        let work = |worker: &mut Self| match first..worker.lines.len() {
            _ if !worker.pairs.is_empty() => {
                worker.solve_live(&worker.reduced(board, first), first)
            }
            _ if worker.pairing(board, first).is_some() => Ok(None),
            lines if attacks => worker.attack(board, lines, &survey),
            lines => worker.defend(board, lines, &survey),
        };
        let (win, positions) = self.visit(key, work, |_| None)?;
        match win {
            Some(win) => self.wins.remember(board, win),
            None => self.pace.record(key, Known::new(!attacks, positions)),
        }
        Ok(win)
    }

    fn attack(&mut self, board: &Board<W>, lines: Span, survey: &Survey<W>) -> Answer {
        let Search { sim, attacker, alternates, .. } = *self.search;
        let reach = board.clock.share(sim, attacker);
        let forcing = alternates.then(|| {
            forcing_win([&self.lines[lines.clone()], &[]], board.free, None, reach, Effort::Quick)
        });
        let moves =
            forcing.flatten().into_iter().chain(best_first(survey.overlaps.strongest(), survey));
        // Threads on one path have the same boards, so a mark needs no relabelling.
        let mark = |worker: &mut Self, cell| {
            Key::of(digest(&worker.after(board, cell).form()), !board.tag())
        };
        self.first_success(moves, mark, |worker, cell, mark| {
            let team = worker.pace.team;
            let rest =
                team.busy_with(mark, || worker.solve(&worker.after(board, cell), lines.clone()))?;
            Ok(rest.map(|rest| worker.wins.by_move(board, cell, rest)))
        })
    }

    fn defend(&mut self, board: &Board<W>, lines: Span, survey: &Survey<W>) -> Answer {
        // A move outside the zone of some win loses to that win.
        let (mut hopeful, mut cases) = (board.free, SmallVec::new());
        for cell in self.defences(board, lines.clone(), survey) {
            if hopeful.contains(cell) {
                let Some(win) = self.solve(&self.after(board, cell), lines.clone())? else {
                    return Ok(None);
                };
                hopeful &= self.wins.zone(win);
                cases.push(win);
            }
        }
        Ok(Some(self.wins.by_cases(board, cases)))
    }

    /// The defender's moves, the likeliest first. The choice decides the size of the whole proof, so
    /// the best few are ranked by what they leave, or taken at once if they are known to hold.
    pub fn defences(&mut self, board: &Board<W>, lines: Span, survey: &Survey<W>) -> Moves {
        let mut moves = best_first(board.free, survey);
        let is_forced =
            self.lines[lines.clone()].iter().any(|&line| (line & board.free).len() == 1);
        let mut dangers = SmallVec::<[(f32, Cell); CANDIDATES]>::new();
        for &cell in moves.iter().take(if is_forced { 0 } else { CANDIDATES }) {
            let next = self.after(board, cell);
            let danger = self.with_live(&next, lines.clone(), |worker, first| {
                let known = worker.pace.team.table.get(worker.key(&worker.reduced(&next, first)));
                if known.is_some() { 0.0 } else { worker.survey(&next, first).danger() }
            });
            dangers.push((danger, cell));
            if danger == 0.0 {
                break;
            }
        }
        dangers.sort_by(|a, b| a.0.total_cmp(&b.0));
        moves.iter_mut().zip(dangers).for_each(|(place, (_, cell))| *place = cell);
        moves
    }
}

fn best_first<const W: usize>(cells: CellSet<W>, survey: &Survey<W>) -> Moves {
    cells.iter().sorted_unstable_by_key(|&cell| survey.rank(cell)).collect()
}

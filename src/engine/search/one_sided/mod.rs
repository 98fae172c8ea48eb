//! Search of an achievement game in which only the attacker has lines, as in Maker-Breaker.
//!
//! Whatever is on no live line is given to the defender, so many positions become one. A win of the
//! attacker comes with the zone that it needs, and the defender then tries only moves in the zone.

mod extract;
mod wins;

use itertools::Itertools;
use smallvec::SmallVec;

use self::wins::{WinId, Wins};
use super::pairing::blocking_pairs;
use super::proof::Proof;
use super::survey::{Survey, Urgency, falling_by};
use super::table::{Key, Known, Table};
use super::threats::forcing_win;
use super::{Clock, Method};
use crate::certificate::{Link, Plan, State, Strategy, Tactic};
use crate::engine::Task;
use crate::game::{Cell, CellSet, PerPlayer, Player, Position, Simulator};
use crate::limits::Limit;
use crate::symmetry::{Group, Relabeller};

/// Limits are looked at after this many positions.
const POLL: u64 = 256;
/// The full search gets this many times the positions of the search for a quick win.
const FULL_SHARE: u64 = 4;
/// Flatter than the potential: blocking many lines leads sooner to a pairing than blocking short ones.
static URGENCY: Urgency = falling_by(1.45);
/// The defender looks one move ahead after this many of its best moves.
const CANDIDATES: usize = 8;

/// Why a search unwinds.
#[derive(Debug)]
enum Stop {
    Limit(Limit),
    /// It is the turn of the search to another depth.
    TurnOver,
}

/// A position in which the defender holds every cell that is not named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Board<const W: usize> {
    /// The attacker's cells.
    held: CellSet<W>,
    free: CellSet<W>,
    clock: Clock,
}

impl<const W: usize> Board<W> {
    /// The board with only the `live` cells left.
    #[inline]
    fn within(&self, live: CellSet<W>) -> Self {
        let free = self.free & live;
        let moves_left = self.clock.moves_left.min(free.len() as u16);
        Self { held: self.held & live, free, clock: Clock { moves_left, ..self.clock } }
    }

    fn state(&self, sim: &Simulator<W>, attacker: Player) -> State<W> {
        let rest = sim.board - self.held - self.free;
        let held = PerPlayer::from_fn(|player| if player == attacker { self.held } else { rest });
        self.clock.state(sim, &Position { held })
    }

    fn form(&self) -> Position<W> {
        Position { held: PerPlayer([self.held, self.free]) }
    }

    fn tag(&self) -> u64 {
        u64::from(self.clock.phase.0) << 16 | u64::from(self.clock.moves_left)
    }
}

pub struct OneSided<'a, const W: usize> {
    task: &'a Task<'a>,
    sim: &'a Simulator<'a, W>,
    alternates: bool,
    relabeller: Relabeller<W>,
    /// The boards on which the attacker does not win.
    held_off: Table,
    wins: Wins<W>,
    /// All lines, and then the live lines of each board on the path.
    lines: Vec<CellSet<W>>,
    pairs: Vec<[Cell; 2]>,
    positions: u64,
    added: u64,
    /// The count of positions at which the present turn is over.
    turn_ends: u64,
    /// The wins on the boards that the caller asked about.
    answers: Vec<(Board<W>, WinId)>,
    proof: Proof,
}

/// Where the lines of a board are in [`OneSided::lines`].
type Span = std::ops::Range<usize>;

impl<'a, const W: usize> OneSided<'a, W> {
    /// A search of a game in a view, in which the attacker can win only by a line.
    pub fn new(task: &'a Task<'a>, sim: &'a Simulator<'a, W>) -> Self {
        Self {
            task,
            sim,
            alternates: task.game.rules().turns.alternates(Default::default()),
            relabeller: Relabeller::new(&Group::of(task.game)),
            held_off: Table::new(),
            wins: Wins::new(task.game.rules().turns.phases()),
            lines: sim.wins[task.attacker].lines().to_vec(),
            pairs: vec![],
            positions: 0,
            added: 0,
            turn_ends: u64::MAX,
            answers: vec![],
            proof: Proof::new(task.game),
        }
    }

    fn attacker(&self) -> Player {
        self.task.attacker
    }

    fn all_lines(&self) -> Span {
        0..self.sim.wins[self.attacker()].lines().len()
    }

    fn board(&self, position: &Position<W>, clock: Clock) -> Board<W> {
        Board { held: position.held[self.attacker()], free: self.sim.free(position), clock }
    }

    #[inline]
    fn after(&self, board: &Board<W>, cell: Cell) -> Board<W> {
        let takes = board.clock.mover(self.sim) == self.attacker();
        let held = if takes { board.held.with(cell) } else { board.held };
        Board { held, free: board.free.without(cell), clock: board.clock.next(self.sim) }
    }

    #[inline]
    fn key(&self, board: &Board<W>) -> Key {
        Key::of(&self.relabeller.relabel(&board.form()), board.tag())
    }

    /// Pushes those of the lines `among` that are live on `board`, and gives their union.
    #[inline]
    fn push_live(&mut self, board: &Board<W>, among: Span) -> CellSet<W> {
        let (usable, reach) =
            (board.held | board.free, board.clock.share(self.sim, self.attacker()));
        let (first, mut live, mut count) = (self.lines.len(), CellSet::EMPTY, 0);
        self.lines.extend_from_within(among);
        // Whether a line is live is too irregular to branch on.
        let pushed = &mut self.lines[first..];
        for place in 0..pushed.len() {
            let line = pushed[place];
            pushed[count] = line;
            count += usize::from(line.is_subset(&usable) & ((line & board.free).len() <= reach));
        }
        self.lines.truncate(first + count);
        self.lines[first..].iter().for_each(|&line| live |= line);
        live
    }

    /// Surveys the lines from `first` on, less those that new `pairs` block.
    #[inline]
    fn survey(&mut self, board: &Board<W>, first: usize) -> Survey<W> {
        self.pairs.clear();
        Survey::without_pairs(
            board.free,
            &mut self.lines,
            first,
            self.alternates,
            &URGENCY,
            &mut self.pairs,
        )
    }

    /// Pairs that block all lines from `first` on.
    fn pairing(&self, board: &Board<W>, first: usize) -> Option<Vec<[Cell; 2]>> {
        self.alternates.then(|| blocking_pairs(&self.lines[first..], board.free))?
    }

    /// `board` with only the cells of the lines from `first` on.
    #[inline]
    fn reduced(&self, board: &Board<W>, first: usize) -> Board<W> {
        board.within(self.lines[first..].iter().fold(CellSet::EMPTY, |live, &line| live | line))
    }

    /// How the attacker wins on `board`, whose live lines are `among` those given, if it does.
    fn solve(&mut self, board: &Board<W>, among: Span) -> Result<Option<WinId>, Stop> {
        let first = self.lines.len();
        let live = self.push_live(board, among);
        let result =
            if live.is_empty() { Ok(None) } else { self.solve_live(&board.within(live), first) };
        self.lines.truncate(first);
        result
    }

    fn solve_live(&mut self, board: &Board<W>, first: usize) -> Result<Option<WinId>, Stop> {
        let attacks = board.clock.mover(self.sim) == self.attacker();
        let run = board.clock.run(self.sim);
        let is_near = |line: &&CellSet<W>| (**line & board.free).len() <= run;
        if attacks && let Some(line) = self.lines[first..].iter().find(is_near) {
            return Ok(Some(self.wins.by_line(board, *line)));
        }
        if let Some(win) = self.wins.find(board) {
            return Ok(Some(win));
        }
        let key = self.key(board);
        if self.held_off.get(key).is_some() {
            return Ok(None);
        }
        let before = self.positions;
        self.count_position()?;
        let survey = self.survey(board, first);
        let win = if survey.is_blocked(self.sim, self.attacker(), board.clock) {
            return Ok(None);
        } else if !self.pairs.is_empty() {
            self.solve_live(&self.reduced(board, first), first)?
        } else if self.pairing(board, first).is_some() {
            None
        } else if attacks {
            self.attack(board, first..self.lines.len(), &survey)?
        } else {
            self.defend(board, first..self.lines.len(), &survey)?
        };
        match win {
            Some(win) => self.wins.remember(board, win),
            None => {
                self.held_off.insert(key, Known::new(!attacks, self.positions - before));
                self.added += 1;
            }
        }
        Ok(win)
    }

    fn attack(
        &mut self,
        board: &Board<W>,
        lines: Span,
        survey: &Survey<W>,
    ) -> Result<Option<WinId>, Stop> {
        let moves = board.clock.share(self.sim, self.attacker());
        let forcing = self
            .alternates
            .then(|| forcing_win(&self.lines[lines.clone()], &[], board.free, moves));
        for cell in
            forcing.flatten().into_iter().chain(best_first(survey.overlaps.strongest(), survey))
        {
            if let Some(rest) = self.solve(&self.after(board, cell), lines.clone())? {
                return Ok(Some(self.wins.by_move(board, cell, rest)));
            }
        }
        Ok(None)
    }

    fn defend(
        &mut self,
        board: &Board<W>,
        lines: Span,
        survey: &Survey<W>,
    ) -> Result<Option<WinId>, Stop> {
        // A move outside the zone of some win loses to that win.
        let (mut hopeful, mut cases) = (board.free, SmallVec::new());
        for cell in self.defences(board, lines.clone(), survey) {
            if !hopeful.contains(cell) {
                continue;
            }
            let Some(win) = self.solve(&self.after(board, cell), lines.clone())? else {
                return Ok(None);
            };
            hopeful &= self.wins.zone(win);
            cases.push(win);
        }
        Ok(Some(self.wins.by_cases(board, cases)))
    }

    /// The defender's moves, the likeliest first. The choice decides the size of the whole proof, so
    /// the best few are ranked by what they leave, or taken at once if they are known to hold.
    fn defences(
        &mut self,
        board: &Board<W>,
        lines: Span,
        survey: &Survey<W>,
    ) -> SmallVec<[Cell; 64]> {
        let mut moves = best_first(board.free, survey);
        let is_forced =
            self.lines[lines.clone()].iter().any(|&line| (line & board.free).len() == 1);
        let mut dangers = SmallVec::<[(f32, Cell); CANDIDATES]>::new();
        for &cell in moves.iter().take(if is_forced { 0 } else { CANDIDATES }) {
            let (next, first) = (self.after(board, cell), self.lines.len());
            let live = self.push_live(&next, lines.clone());
            let is_known = self.held_off.get(self.key(&next.within(live))).is_some();
            let danger = if is_known { 0.0 } else { self.survey(&next, first).danger() };
            self.lines.truncate(first);
            dangers.push((danger, cell));
            if danger == 0.0 {
                break;
            }
        }
        dangers.sort_by(|a, b| a.0.total_cmp(&b.0));
        moves.iter_mut().zip(dangers).for_each(|(place, (_, cell))| *place = cell);
        moves
    }

    /// The result of `job`, unless it takes more than about this many `positions`.
    fn in_turn<T>(
        &mut self,
        positions: u64,
        job: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<Option<T>, Limit> {
        self.turn_ends = self.positions.saturating_add(positions);
        match job(self) {
            Ok(result) => Ok(Some(result)),
            Err(Stop::TurnOver) => Ok(None),
            Err(Stop::Limit(limit)) => Err(limit),
        }
    }

    fn count_position(&mut self) -> Result<(), Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(POLL) {
            self.task.budget.advance(POLL);
            self.task.budget.check().map_err(Stop::Limit)?;
            if self.positions >= self.turn_ends {
                return Err(Stop::TurnOver);
            }
            self.held_off.note_added(std::mem::take(&mut self.added));
            if self.held_off.is_crowded() {
                self.held_off.grow(self.task.budget);
            }
        }
        Ok(())
    }
}

fn best_first<const W: usize>(cells: CellSet<W>, survey: &Survey<W>) -> SmallVec<[Cell; 64]> {
    cells.iter().sorted_unstable_by_key(|&cell| survey.rank(cell)).collect()
}

impl<const W: usize> Method<W> for OneSided<'_, W> {
    const NAME: &'static str = "zones";

    /// A poor move of the attacker can take very long to refute, but not within a small depth. So the
    /// full search takes turns with a search for a quick win, which deepens step by step.
    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit> {
        let board = self.board(position, clock);
        let (mut depth, mut turn) = (1, 4 * POLL);
        let win = loop {
            if let Some(answer) =
                self.in_turn(turn * FULL_SHARE, |s| s.solve(&board, s.all_lines()))?
            {
                break answer;
            }
            let deepen = |search: &mut Self| {
                while depth < clock.moves_left {
                    let shallow = Board { clock: Clock { moves_left: depth, ..clock }, ..board };
                    match search.solve(&shallow, search.all_lines())? {
                        None => depth += 1,
                        win => return Ok(win),
                    }
                }
                Ok(None)
            };
            if let Some(win @ Some(_)) = self.in_turn(turn, deepen)? {
                break win;
            }
            turn += turn / 2;
        };
        self.answers.extend(win.map(|win| (board, win)));
        Ok(win.is_some())
    }

    fn prove(&mut self, position: &Position<W>, clock: Clock, _wins: bool) -> Result<Link, Limit> {
        let board = self.board(position, clock);
        if let Some(&(_, win)) = self.answers.iter().find(|(asked, _)| *asked == board) {
            return Ok(self.wins.opening(win, &board, self.sim, self.task.attacker, &self.proof));
        }
        Ok(self.in_turn(u64::MAX, |s| s.hold(&board, s.all_lines()))?.expect("the turn has no end"))
    }

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.proof.finish(plan, root)
    }
}

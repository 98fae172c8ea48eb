//! The positions of an achievement game in which both players have lines, reduced to the live ones.
//!
//! A spot's form has each player's cells on live lines, and has the cells on none in both places.

use smallvec::SmallVec;

use super::space::{Answers, Sharp};
use super::{Child, Settled, Space, Spot};
use crate::certificate::rules::Overlaps;
use crate::engine::Task;
use crate::engine::search::Clock;
use crate::engine::search::pairing::blocking_pairs;
use crate::engine::search::survey::{Survey, Urgency, falling_by, keep};
use crate::engine::search::threats::{Effort, forcing_win};
use crate::game::{Cell, CellSet, PerPlayer, Player, Position, Simulator};

static URGENCY: Urgency = falling_by(2.0);

type Lines<const W: usize> = PerPlayer<Vec<CellSet<W>>>;
/// Moves with their ranks.
type Ranked = SmallVec<[(i32, Cell); 64]>;

pub struct Achievement<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    attacker: Player,
    is_bounded: bool,
    alternates: bool,
}

impl<'a, const W: usize> Achievement<'a, W> {
    /// The space for a game in a view, in which the attacker can win only by a line.
    pub fn new(task: &Task, sim: &'a Simulator<'a, W>) -> Self {
        let is_bounded = task.moves() < task.game.free_count();
        let alternates = task.game.rules().turns.alternates(Default::default());
        Self { sim, attacker: task.attacker, is_bounded, alternates }
    }

    fn live(&self, position: &Position<W>, clock: Clock) -> Lines<W> {
        PerPlayer::from_fn(|player| {
            let mut lines = self.sim.wins[player].lines().to_vec();
            let count = keep(&mut lines, self.is_live(position, clock, player));
            lines.truncate(count);
            lines
        })
    }

    /// The test whether `player` has the cells and the moves to complete a line.
    #[inline]
    fn is_live(
        &self,
        position: &Position<W>,
        clock: Clock,
        player: Player,
    ) -> impl Fn(&CellSet<W>) -> bool {
        let (reach, blocked) = (clock.share(self.sim, player), position.held[player.other()]);
        let free = self.sim.free(position);
        move |&line| !line.meets(&blocked) & ((line & free).len() <= reach)
    }

    /// The cells of those of `player`'s `lines` that are live in `position`.
    #[inline]
    fn live_cells(
        &self,
        position: &Position<W>,
        clock: Clock,
        player: Player,
        lines: &[CellSet<W>],
    ) -> CellSet<W> {
        let is_live = self.is_live(position, clock, player);
        lines.iter().fold(CellSet::EMPTY, |cells, line| {
            cells | if is_live(line) { *line } else { CellSet::EMPTY }
        })
    }

    /// The spot of `position`, in which the `live` cells are those on live lines.
    fn spot_with(&self, position: &Position<W>, clock: Clock, live: CellSet<W>) -> Spot<W> {
        // Without a bound, the live cells are all taken before the others can matter.
        let moves_left = if self.is_bounded { clock.moves_left } else { 0 };
        let tag = u32::from(clock.phase.0) << 16 | u32::from(moves_left);
        let form = position.map(|held| held | (self.sim.board - live));
        Spot { position: *position, clock, form, tag, spare: CellSet::EMPTY }
    }

    /// Adds the children by `moves` of a spot with these live `lines`.
    fn add_children(
        &self,
        spot: &Spot<W>,
        moves: &[(i32, Cell)],
        mut lines: Lines<W>,
        children: &mut Vec<Child<W>>,
    ) {
        let (mover, clock) = (spot.clock.mover(self.sim), spot.clock.next(self.sim));
        // Most cells are on a line of the mover's that stays live whatever it takes.
        let sure = self.live_cells(&spot.position, clock, mover, &lines[mover]);
        lines.0.iter_mut().for_each(|lines| lines.retain(|line| !line.is_subset(&sure)));
        children.extend(moves.iter().map(|&(rank, cell)| {
            let mut position = spot.position;
            position.held[mover].insert(cell);
            let [first, second] =
                Player::BOTH.map(|p| self.live_cells(&position, clock, p, &lines[p]));
            Child { cell, spot: self.spot_with(&position, clock, sure | first | second), rank }
        }));
    }

    /// As [`Space::expand`], but adds only the `moves`. Asking for the `shortest` win by threats keeps a
    /// proof small.
    fn look(
        &self,
        spot: &Spot<W>,
        lines: &Lines<W>,
        (effort, shortest): (Effort, bool),
        moves: &mut Ranked,
    ) -> Option<Settled> {
        let (sim, clock, free) = (self.sim, spot.clock, self.sim.free(&spot.position));
        let mover = clock.mover(sim);
        let rests = |player: Player| lines[player].iter().map(move |&line| line & free);
        let run = clock.run(sim);
        if let Some(rest) = rests(mover).filter(|rest| rest.len() <= run).min_by_key(CellSet::len) {
            return rest.first().map(Settled::By);
        }
        if lines[self.attacker].is_empty() {
            return Some(Settled::Blockade(vec![]));
        }
        // At the end of its turn the mover must stop every line that the other's turn would complete.
        let their_run = if run == 1 { clock.next(sim).run(sim) } else { 0 };
        let threats = rests(mover.other()).filter(|rest| rest.len() <= their_run);
        let forced = threats.reduce(|common, rest| common & rest);
        if forced.is_some_and(|cells| cells.is_empty()) {
            return None;
        }
        if forced.is_none()
            && let Some(settled) = self.blockade(spot, &lines[self.attacker])
        {
            return Some(settled);
        }
        let (block, most) = (forced.and_then(|cells| cells.first()), clock.share(sim, mover));
        let within =
            |moves| forcing_win([&lines[mover], &lines[mover.other()]], free, block, moves, effort);
        if self.alternates
            && let Some(cell) = within(most)
        {
            return Some(Settled::By(
                (2..most).filter(|_| shortest).find_map(within).unwrap_or(cell),
            ));
        }
        let mut survey = Survey::new(free, &URGENCY);
        if forced.is_none() {
            Player::BOTH.into_iter().flat_map(rests).for_each(|rest| survey.add(rest));
        }
        let cells = forced.unwrap_or_else(|| survey.overlaps.strongest());
        moves.extend(cells.iter().map(|cell| (survey.rank(cell), cell)));
        None
    }

    fn children(
        &self,
        spot: &Spot<W>,
        children: &mut Vec<Child<W>>,
        shortest: bool,
    ) -> Option<Settled> {
        let (lines, mut moves) = (self.live(&spot.position, spot.clock), Ranked::new());
        let settled = self.look(spot, &lines, (Effort::Quick, shortest), &mut moves);
        if !moves.is_empty() {
            self.add_children(spot, &moves, lines, children);
        }
        settled
    }

    /// The blockade that stops the attacker, if pairs and the potential are enough.
    fn blockade(&self, spot: &Spot<W>, lines: &[CellSet<W>]) -> Option<Settled> {
        let (mut lines, mut pairs, free) = (lines.to_vec(), vec![], self.sim.free(&spot.position));
        let survey =
            Survey::without_pairs(free, &mut lines, 0, self.alternates, &URGENCY, &mut pairs);
        if !survey.is_blocked(self.sim, self.attacker, spot.clock) {
            pairs.extend(self.alternates.then(|| blocking_pairs(&lines, survey.open))??);
        }
        Some(Settled::Blockade(pairs))
    }
}

impl<const W: usize> Space<W> for Achievement<'_, W> {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W> {
        let cells =
            |player| self.live_cells(position, clock, player, self.sim.wins[player].lines());
        self.spot_with(position, clock, cells(Player::First) | cells(Player::Second))
    }

    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.children(spot, children, false)
    }

    fn expand_for_prover(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.children(spot, children, true)
    }

    fn look_harder(&self, spot: &Spot<W>) -> Option<Cell> {
        let lines = self.live(&spot.position, spot.clock);
        match self.look(spot, &lines, (Effort::Thorough, false), &mut Ranked::new())? {
            Settled::By(cell) => Some(cell),
            Settled::Blockade(_) => None,
        }
    }

    fn expand_for_opponent(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Answers {
        let (sim, lines) = (self.sim, self.live(&spot.position, spot.clock));
        let (state, prover) =
            (spot.clock.state(sim, &spot.position), spot.clock.mover(sim).other());
        let threat =
            lines[prover].iter().map(|&line| line & state.free).find(|rest| rest.len() == 1);
        if let Some(cell) =
            threat.and_then(|rest| rest.first()).filter(|_| spot.clock.run(sim) == 1)
        {
            self.add_children(spot, &[(0, cell)], lines, children);
            return Answers::OrElse(cell);
        }
        if let Some(settled) = self.blockade(spot, &lines[self.attacker]) {
            return Answers::Settled(settled);
        }
        let moves =
            Ranked::from_iter(Overlaps::of(sim, &state).strongest().iter().map(|cell| (0, cell)));
        self.add_children(spot, &moves, lines, children);
        Answers::Listed
    }

    fn as_sharp(&self) -> Option<&dyn Sharp<W>> {
        Some(self)
    }

    fn look_ahead(&self) -> usize {
        4
    }
}

impl<const W: usize> Sharp<W> for Achievement<'_, W> {
    fn moves(&self, spot: &Spot<W>, cells: &mut Vec<Cell>) -> Option<Settled> {
        let (lines, mut ranked) = (self.live(&spot.position, spot.clock), Ranked::new());
        let settled = self.look(spot, &lines, (Effort::Quick, false), &mut ranked);
        ranked.sort_unstable();
        cells.extend(ranked.iter().map(|&(_, cell)| cell));
        settled
    }
}

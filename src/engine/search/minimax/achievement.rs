//! The positions of an achievement game in which both players have lines, reduced to the live ones.
//!
//! A spot's form has each player's cells on live lines, and has the cells on none in both places.

use smallvec::SmallVec;

use super::space::{Answers, Sharp};
use super::{Child, Settled, Space, Spot};
use crate::certificate::rules::{Overlaps, live_lines};
use crate::engine::Task;
use crate::engine::search::Clock;
use crate::engine::search::pairing::blocking_pairs;
use crate::engine::search::survey::{Survey, Urgency, falling_by};
use crate::engine::search::threats::{Effort, forcing_win};
use crate::game::{Cell, CellSet, PerPlayer, Player, Position, Simulator};

static URGENCY: Urgency = falling_by(2.0);

type Lines<const W: usize> = SmallVec<[CellSet<W>; 128]>;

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

    fn live(&self, position: &Position<W>, clock: Clock) -> PerPlayer<Lines<W>> {
        let state = clock.state(self.sim, position);
        PerPlayer::from_fn(|player| {
            live_lines(self.sim, &state, player).map(|(_, line)| line).collect()
        })
    }

    /// The spot of `position`, whose live lines are among `lines`.
    fn spot_within(
        &self,
        position: &Position<W>,
        clock: Clock,
        lines: &PerPlayer<Lines<W>>,
    ) -> Spot<W> {
        let (free, mut live) = (self.sim.free(position), CellSet::EMPTY);
        for player in Player::BOTH {
            let (reach, blocked) = (clock.share(self.sim, player), position.held[player.other()]);
            for &line in &lines[player] {
                let is_live = !line.meets(&blocked) & ((line & free).len() <= reach);
                live |= if is_live { line } else { CellSet::EMPTY };
            }
        }
        // Without a bound, the live cells are all taken before the others can matter.
        let moves_left = if self.is_bounded { clock.moves_left } else { 0 };
        let tag = u32::from(clock.phase.0) << 16 | u32::from(moves_left);
        let form = position.map(|held| held | (self.sim.board - live));
        Spot { position: *position, clock, form, tag, spare: CellSet::EMPTY }
    }

    fn after(
        &self,
        spot: &Spot<W>,
        cell: Cell,
        rank: i32,
        lines: &PerPlayer<Lines<W>>,
    ) -> Child<W> {
        let mut position = spot.position;
        position.held[spot.clock.mover(self.sim)].insert(cell);
        Child { cell, spot: self.spot_within(&position, spot.clock.next(self.sim), lines), rank }
    }

    /// As [`Space::expand`], but tells `add` each move, its rank and the live lines. Asking for the `shortest` win by threats keeps a proof small.
    fn expand_by(
        &self,
        spot: &Spot<W>,
        effort: Effort,
        shortest: bool,
        add: &mut dyn FnMut(Cell, i32, &PerPlayer<Lines<W>>),
    ) -> Option<Settled> {
        let (sim, clock, free) = (self.sim, spot.clock, self.sim.free(&spot.position));
        let (mover, lines) = (clock.mover(sim), self.live(&spot.position, clock));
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
        let moves = forced.unwrap_or_else(|| survey.overlaps.strongest());
        moves.iter().for_each(|cell| add(cell, survey.rank(cell), &lines));
        None
    }

    fn children(
        &self,
        spot: &Spot<W>,
        children: &mut Vec<Child<W>>,
        shortest: bool,
    ) -> Option<Settled> {
        self.expand_by(spot, Effort::Quick, shortest, &mut |cell, rank, lines| {
            children.push(self.after(spot, cell, rank, lines))
        })
    }

    /// The blockade that stops the attacker, if pairs and the potential are enough.
    fn blockade(&self, spot: &Spot<W>, lines: &Lines<W>) -> Option<Settled> {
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
        self.spot_within(position, clock, &self.live(position, clock))
    }

    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.children(spot, children, false)
    }

    fn expand_for_prover(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.children(spot, children, true)
    }

    fn look_harder(&self, spot: &Spot<W>) -> Option<Cell> {
        match self.expand_by(spot, Effort::Thorough, true, &mut |_, _, _| ())? {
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
            children.push(self.after(spot, cell, 0, &lines));
            return Answers::OrElse(cell);
        }
        if let Some(settled) = self.blockade(spot, &lines[self.attacker]) {
            return Answers::Settled(settled);
        }
        let moves = Overlaps::of(sim, &state).strongest();
        children.extend(moves.iter().map(|cell| self.after(spot, cell, 0, &lines)));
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
        let mut ranked = SmallVec::<[_; 64]>::new();
        let settled = self
            .expand_by(spot, Effort::Quick, false, &mut |cell, rank, _| ranked.push((rank, cell)));
        ranked.sort_unstable();
        cells.extend(ranked.iter().map(|&(_, cell)| cell));
        settled
    }
}

//! Turns a solved position into a lemma that mentions as few cells as it can.
//!
//! Where a cell never harms its holder, every cell that a lemma leaves out is conceded to the
//! opponent, so that the lemma covers all better positions, at other depths too. In other games it
//! leaves out who owns some taken cells. The checker's own referee says what may be left out.

use super::cube::Cube;
use super::images::Images;
use super::lemmas::{Image, Lemma, Lemmas, Reason};
use super::refutations::Refutations;
use crate::certificate::{Flaw, Link, NodeId, Referee, State, Then};
use crate::engine::Task;
use crate::game::{Cell, CellSet, Claims, Outcome, PerPlayer, Player, Position, Simulator};
use crate::limits::Budget;

/// A free cell that a lemma mentions needs a reply, so it counts as this many taken ones.
const COST_OF_FREE: usize = 4;

pub(super) struct Generaliser<'s, const W: usize> {
    sim: &'s Simulator<'s, W>,
    budget: &'s Budget,
    attacker: Player,
    /// The referee of each player's strategy.
    referees: PerPlayer<Referee<'s, W>>,
    /// Whether cells can be conceded.
    has_zones: bool,
    /// Whether the attacker wins on a full board.
    outlasts: bool,
    /// All cells, those on the fewest lines first.
    by_weight: Vec<Cell>,
}

impl<'s, const W: usize> Generaliser<'s, W> {
    pub fn new(sim: &'s Simulator<'s, W>, task: &Task<'s>) -> Self {
        let referee = |player| Referee::new(sim, task.plan(player == task.attacker));
        let outlasts = task.game.rules().full_board == Outcome::win_for(task.attacker);
        // Conceding cells fills the board sooner, which a bound on a win by a full board would notice.
        let counts_cells = outlasts && task.moves() < task.game.free_count();
        let mut by_weight = Vec::from_iter(sim.board.iter());
        let conditions = || sim.wins.0.iter().chain(&sim.loses.0);
        by_weight
            .sort_by_cached_key(|&cell| conditions().flat_map(|c| c.lines_through(cell)).count());
        Self {
            sim,
            budget: task.budget,
            attacker: task.attacker,
            referees: PerPlayer::from_fn(|player| referee(player).expect("the plan has no twins")),
            has_zones: task.game.is_monotone_achievement() && !counts_cells,
            outlasts,
            by_weight,
        }
    }

    /// Whether `lemma` holds with other numbers of free cells, and with `moves_left`.
    pub fn carries_over(&self, lemma: &Lemma<W>, moves_left: usize) -> bool {
        let covered = usize::from(lemma.state.moves_left);
        let deep_enough = match lemma.prover == self.attacker {
            true => covered <= moves_left,
            false => covered >= moves_left || lemma.state.is_unbounded(),
        };
        self.has_zones && moves_left > 0 && deep_enough
    }

    /// Makes a move. Fails unless `prover` can accept how it ends, and says whether play goes on.
    pub fn play(&self, prover: Player, state: &mut State<W>, cell: Cell) -> Result<bool, Flaw> {
        self.referees[prover].play(state, cell)
    }

    /// The lemma for a position in which one player needs only to block.
    pub fn blockade(&self, position: &State<W>) -> Option<Lemma<W>> {
        let link = Link::to(Then::Blockade { pairs: vec![] });
        let holds =
            |prover, state: &State<W>| self.referees[prover].link(*state, &link, NodeId(0)).is_ok();
        let prover = Player::BOTH.into_iter().find(|&prover| holds(prover, position))?;
        let cells = self.needed(position, prover, CellSet::EMPTY, &|state| holds(prover, state));
        Some(self.lemma(position, prover, cells, Reason::Blockade, usize::MAX))
    }

    /// The lemma for a position in which `prover` has a move, and `then` a lemma if play goes on.
    pub fn of_move(
        &self,
        position: &State<W>,
        prover: Player,
        (cell, then): (Cell, Option<Image>),
        lemmas: &Lemmas<W>,
        images: &Images<W>,
    ) -> Lemma<W> {
        let next =
            then.as_ref().map(|image| images.preimage(lemmas[image.lemma].cube, &image.word));
        let holds = |state: &State<W>| {
            self.play(prover, &mut { *state }, cell).is_ok_and(|goes_on| next.is_some() || !goes_on)
        };
        let cells = next.map_or(CellSet::EMPTY, |cube| cube.cells()).with(cell);
        let reason = Reason::Move(cell, then);
        let (cells, length) =
            (self.needed(position, prover, cells, &holds), lemmas.length(&reason));
        self.lemma(position, prover, cells, reason, length)
    }

    /// The lemma for a position in which `prover` has an answer to every move.
    pub fn of_replies(
        &self,
        position: &State<W>,
        prover: Player,
        mut refutations: Refutations<W>,
        lemmas: &Lemmas<W>,
    ) -> Lemma<W> {
        let answerable = refutations.moves();
        let holds = |state: &State<W>| {
            let is_good = |cell, goes_on: bool| !goes_on || answerable.contains(cell);
            state
                .free
                .iter()
                .all(|c| self.play(prover, &mut { *state }, c).is_ok_and(|on| is_good(c, on)))
        };
        let cost = |cells: CellSet<W>| cells.len() + COST_OF_FREE * (cells & position.free).len();
        // Only moves on mentioned cells need a reply, and each reply mentions more cells.
        let mut cells = refutations.cheapest(answerable, cost).map_or(CellSet::EMPTY, |(_, c)| c);
        let (mut replies, mut unanswered) = (vec![], answerable);
        loop {
            while let Some(cell) = (cells & unanswered).first() {
                let reply = refutations.cheapest(CellSet::single(cell), |more| cost(more - cells));
                let (image, more) = reply.expect("the move is answerable");
                replies.push((cell, image));
                unanswered.remove(cell);
                cells |= more;
            }
            cells = self.needed(position, prover, cells, &holds);
            if !cells.meets(&unanswered) {
                break;
            }
        }
        replies.sort_unstable_by_key(|&(cell, _)| cell);
        let reason = Reason::Replies(replies);
        let length = lemmas.length(&reason);
        self.lemma(position, prover, cells, reason, length)
    }

    /// The `kept` cells, and few more, with which the state that generalises `position` `holds`.
    fn needed(
        &self,
        position: &State<W>,
        prover: Player,
        mut kept: CellSet<W>,
        holds: &dyn Fn(&State<W>) -> bool,
    ) -> CellSet<W> {
        let mut cells = self.sim.board;
        if self.sim.game.rules().claims == Claims::Shared {
            return cells;
        } else if self.has_zones {
            cells -= position.held[prover.other()];
        } else {
            kept |= position.free;
        }
        let suffice = |cells| {
            let state = self.state(position, prover, cells, usize::MAX);
            let opponent = prover.other();
            let is_decided =
                || state.free.is_empty() || self.sim.wins[opponent].holds(state.held[opponent]);
            !(self.has_zones && is_decided()) && holds(&state)
        };
        if suffice(kept) {
            return kept;
        }
        for group in [position.free - kept, cells - position.free - kept] {
            for &cell in self.by_weight.iter().filter(|&&cell| group.contains(cell)) {
                // More cells are sound too, and the next call of a solver reports the limit.
                if self.budget.check().is_ok() && suffice(cells.without(cell)) {
                    cells.remove(cell);
                }
            }
        }
        cells
    }

    /// The state that agrees with `position` on `cells`, in which a win takes at most `length` moves.
    fn state(
        &self,
        position: &State<W>,
        prover: Player,
        cells: CellSet<W>,
        length: usize,
    ) -> State<W> {
        let others = self.sim.board - cells;
        if !self.has_zones {
            let held = PerPlayer(position.held.0.map(|held| held | others));
            return State { held, exact: others.is_empty(), ..*position };
        }
        let held =
            PerPlayer::from_fn(|p| if p == prover { position.held[p] & cells } else { others });
        let length = if prover == self.attacker && !self.outlasts { length } else { usize::MAX };
        State::of(
            self.sim,
            &Position { held },
            position.phase,
            length.min(position.moves_left.into()),
        )
    }

    fn lemma(
        &self,
        position: &State<W>,
        prover: Player,
        cells: CellSet<W>,
        reason: Reason,
        length: usize,
    ) -> Lemma<W> {
        let (state, mut cube) = (self.state(position, prover, cells, length), Cube::default());
        if self.has_zones {
            (cube.has[prover], cube.lacks[prover.other()]) = (state.held[prover], state.free);
        } else {
            cube.has = PerPlayer::from_fn(|holder| state.holding(holder).surely);
            cube.lacks = PerPlayer::both(state.free);
        }
        Lemma { prover, state, cube, reason }
    }
}

//! A play that is made move by move.

use crate::game::{
    Cell, CellSet, Game, Outcome, PerPlayer, Phase, Player, Position, Simulator, WIDE, WideSet,
};

/// Why a cell cannot be taken now. The messages follow the cell's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Refusal {
    #[error("comes after the end of the game")]
    GameOver,
    #[error("is not free")]
    Taken,
    #[error("is not one of the allowed first moves")]
    NotAFirstMove,
}

/// Legal moves from a game's start position.
#[derive(Clone, Debug)]
pub struct Play<'g> {
    pub(crate) sim: Simulator<'g, WIDE>,
    pub(crate) moves: Vec<Cell>,
    pub(crate) position: Position<WIDE>,
    outcome: Option<Outcome>,
}

impl<'g> Play<'g> {
    /// The play of no moves.
    pub fn new(game: &'g Game) -> Self {
        let sim = Simulator::new(game);
        Self { moves: vec![], position: sim.start(), outcome: game.start_outcome(), sim }
    }

    /// The game.
    pub fn game(&self) -> &'g Game {
        self.sim.game
    }

    /// The moves so far, each with its mover.
    pub fn moves(&self) -> impl Iterator<Item = (Player, Cell)> {
        self.game().rules().turns.movers(Phase(0)).zip(self.moves.iter().copied())
    }

    /// The cells that each player took, or held at the start.
    pub fn held(&self) -> PerPlayer<Vec<Cell>> {
        let mut held = self.game().rules().start.clone();
        self.moves().for_each(|(mover, cell)| held[mover].push(cell));
        held
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Who moves next, unless the game has ended.
    pub fn mover(&self) -> Option<Player> {
        self.outcome.is_none().then(|| self.mover_after(self.moves.len()))
    }

    /// The cells that the next move may take.
    pub fn legal_moves(&self) -> WideSet {
        match (self.outcome, self.moves.len()) {
            (Some(_), _) => WideSet::EMPTY,
            (None, 0) => self.sim.first_moves(),
            (None, _) => self.sim.free(&self.position),
        }
    }

    /// Makes the next move, on a `cell` of the game.
    pub fn take(&mut self, cell: Cell) -> Result<(), Refusal> {
        let mover = self.mover().ok_or(Refusal::GameOver)?;
        if self.position.taken().contains(cell) {
            return Err(Refusal::Taken);
        } else if !self.legal_moves().contains(cell) {
            return Err(Refusal::NotAFirstMove);
        }
        self.outcome = self.sim.play(&mut self.position, mover, cell);
        self.moves.push(cell);
        Ok(())
    }

    /// Takes back all but the first `count` moves.
    pub fn truncate(&mut self, count: usize) {
        for cell in self.moves.drain(count.min(self.moves.len())..) {
            self.position = self.position.map(|held| held.without(cell));
            self.outcome = None;
        }
    }

    /// The line that ended the game, if one did.
    pub fn line(&self) -> Option<Line> {
        self.outcome.and_then(|_| Line::ending(&self.sim, &self.position, self.moves.len()))
    }

    pub(crate) fn mover_after(&self, moves: usize) -> Player {
        let turns = &self.game().rules().turns;
        turns.mover(turns.phase_after(moves))
    }
}

/// The cells that ended a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Line {
    /// The player whose condition holds on them.
    pub player: Player,
    /// A listed line; or else a minimal set that meets a monotone condition; or else the whole holding.
    pub cells: Vec<Cell>,
}

impl Line {
    /// The line that ends a play of so many `moves` in `position`, if there is one.
    pub(crate) fn ending<const W: usize>(
        sim: &Simulator<W>,
        position: &Position<W>,
        moves: usize,
    ) -> Option<Self> {
        let rules = sim.game.rules();
        let mover = moves.checked_sub(1).map(|n| rules.turns.mover(rules.turns.phase_after(n)));
        let tested = Player::BOTH.into_iter().filter(|&player| mover.is_none_or(|m| m == player));
        let mut conditions = tested
            .flat_map(|p| [(p, &sim.wins[p], &rules.wins[p]), (p, &sim.loses[p], &rules.loses[p])]);
        conditions.find_map(|(player, evaluator, condition)| {
            let held = position.held[sim.holder(player)];
            let listed = evaluator.lines().iter().filter(|line| line.is_subset(&held));
            let cells = listed.copied().min_by_key(CellSet::len).or_else(|| {
                let shrink = |kept: CellSet<W>, cell| {
                    Some(kept.without(cell)).filter(|&less| evaluator.holds(less)).unwrap_or(kept)
                };
                let least = || held.iter().fold(held, shrink);
                evaluator.holds(held).then(|| if condition.is_monotone() { least() } else { held })
            })?;
            Some(Self { player, cells: cells.iter().collect() })
        })
    }
}

//! How a written strategy fails, and the search for a whole play behind a doubt about its pairs.

use rustc_hash::FxHashSet;

use super::ScriptError;
use crate::certificate::Plan;
use crate::game::{Cell, Game, Outcome, PerPlayer, Player, Position, Simulator, WIDE};
use crate::limits::Budget;

/// The most positions that are visited in search of a bad way to play the pairs.
const MOST_POSITIONS: usize = 100_000;

/// What goes wrong at the end of a play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The script gave no move. The text is the rule that offered no cell, if one did.
    #[error("no rule applies{}", .0.iter().map(|rule| format!(": {rule:?} offers no cell")).collect::<String>())]
    NoRule(Option<String>),
    /// The move or the pairs that a rule asks for cannot be had.
    #[error("the rule {rule:?} makes an illegal move: {cause}")]
    Illegal {
        /// The rule's label.
        rule: String,
        /// Why not.
        cause: String,
    },
    /// An assertion does not hold.
    #[error("an assertion fails: {0}")]
    Assertion(ScriptError),
    /// The opponent wins.
    #[error("the play is lost")]
    Lost,
    /// The strategy claims a win, and nobody wins.
    #[error("the play is drawn")]
    Drawn,
    /// The solver was handed a position in which the claim is false.
    #[error("the rule {0:?} hands the solver a position that cannot be saved")]
    Hopeless(String),
    /// The script went wrong.
    #[error("the script fails: {0}")]
    Script(ScriptError),
    /// The checker's rule for pairs does not cover the play, yet no bad play was found.
    #[error("the checker cannot confirm the pairs ({0}), but no play that breaks them was found")]
    Unproved(String),
}

impl Failure {
    pub(super) fn ending_in(outcome: Outcome) -> Self {
        if outcome == Outcome::Draw { Self::Drawn } else { Self::Lost }
    }
}

/// One move of a play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who makes it.
    pub player: Player,
    /// The cell; none stands for either cell of any free pair.
    pub cell: Option<Cell>,
    /// The rule by which the prover makes it.
    pub rule: Option<String>,
    /// The pairs that are declared with it.
    pub pairs: Vec<[Cell; 2]>,
}

impl Move {
    pub(super) fn plain(player: Player, cell: Cell, rule: Option<&str>) -> Self {
        Self { player, cell: Some(cell), rule: rule.map(Into::into), pairs: vec![] }
    }
}

/// Where the solver lays the fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The claim could be met before the move at this place in the play, and not after it.
    Move(usize),
    /// No strategy at all meets the claim.
    Start,
}

/// A play in which a strategy fails. No other has fewer moves outside the pairs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The moves from the start position.
    pub play: Vec<Move>,
    /// What goes wrong after them.
    pub failure: Failure,
    /// The fault, if the solver could tell in a moment.
    pub blame: Option<Blame>,
    /// Whether the play passes a choice among some cells, of which another might yet succeed.
    pub(super) is_one_of_several: bool,
}

impl Refutation {
    pub(super) fn new(failure: Failure) -> Self {
        Self { play: vec![], failure, blame: None, is_one_of_several: false }
    }

    /// The cells under each holder at the end of the play.
    pub fn held(&self, game: &Game) -> PerPlayer<Vec<Cell>> {
        let mut held = game.rules().start.clone();
        for made in &self.play {
            held[game.rules().claims.holder(made.player)].extend(made.cell);
        }
        held
    }

    /// The rule for pairs only bounds what can happen. Replaces its doubt by a whole play, with moves
    /// in the pairs between the explicit ones, if one is found that really fails.
    pub(super) fn look_into_pairs(&mut self, game: &Game, plan: &Plan, budget: &Budget) {
        // How pairs are played is defined only for moves that alternate.
        let (turns, first) =
            (&game.rules().turns, self.play.iter().position(|m| !m.pairs.is_empty()));
        let is_defined = first.is_some_and(|played| turns.alternates(turns.phase_after(played)));
        if !matches!(self.failure, Failure::Unproved(_)) || self.is_one_of_several || !is_defined {
            return;
        }
        let (sim, explicit) = (Simulator::new(game), &self.play);
        let mut search =
            Search { sim, plan, budget, explicit, play: vec![], seen: FxHashSet::default() };
        if let Some(failure) = search.from(search.sim.start(), 0, None) {
            (self.play, self.failure) = (search.play, failure);
        }
    }
}

struct Search<'s> {
    sim: Simulator<'s, WIDE>,
    plan: &'s Plan,
    budget: &'s Budget,
    explicit: &'s [Move],
    play: Vec<Move>,
    seen: FxHashSet<(Position<WIDE>, usize)>,
}

impl Search<'_> {
    /// `done` explicit moves are made. `partner` is that of the opponent's last move, if it has one.
    fn from(&mut self, at: Position<WIDE>, done: usize, partner: Option<Cell>) -> Option<Failure> {
        self.budget.check().ok()?;
        let turns = &self.sim.game.rules().turns;
        let (mover, free) = (turns.mover(turns.phase_after(self.play.len())), self.sim.free(&at));
        let is_prover = mover == self.plan.prover;
        if !is_prover && (self.seen.len() > MOST_POSITIONS || !self.seen.insert((at, done))) {
            return None;
        }
        let next = self.explicit.get(done).filter(|_| partner.is_none());
        let declared = self.explicit[..done].iter().chain(next).flat_map(|made| &made.pairs);
        let halves = declared.flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|h| free.contains(h.0));
        // Each option is a move, the explicit moves made after it, and its partner if that is due.
        let mut options = Vec::from_iter(
            next.filter(|made| made.cell.is_some()).map(|made| (made.clone(), done + 1, None)),
        );
        if !is_prover {
            options.extend(halves.map(|(a, b)| (Move::plain(mover, a, None), done, Some(b))));
        } else if let Some(cell) = partner.filter(|&cell| free.contains(cell)) {
            options.push((Move::plain(mover, cell, Some("answer within the pair")), done, None));
        } else if options.is_empty() {
            let (opening, done) = match partner {
                Some(cell) => (Move::plain(mover, cell, Some("open another pair")), done),
                None => (next?.clone(), done + 1),
            };
            let cells = halves.filter(|half| free.contains(half.1)).map(|half| Some(half.0));
            options.extend(cells.map(|cell| (Move { cell, ..opening.clone() }, done, None)));
            if options.is_empty() {
                let (rule, cause) = (opening.rule?, "no pair is free".into());
                return Some(Failure::Illegal { rule, cause });
            }
        }
        options.into_iter().find_map(|(made, done, partner)| {
            let mut next = at;
            let ending = self.sim.play(&mut next, mover, made.cell?);
            self.play.push(made);
            let failure = match ending {
                Some(outcome) => (!self.plan.accepts(outcome)).then(|| Failure::ending_in(outcome)),
                None => self.from(next, done, partner),
            };
            failure.or_else(|| self.play.pop().and(None))
        })
    }
}

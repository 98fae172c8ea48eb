//! Chooses a move for either player, and says what is proved about it.

mod guess;

use std::time::Duration;

use self::guess::guess;
use crate::analysis::{Analysis, Detail, Value};
use crate::certificate::{Part, Plan};
use crate::game::{Cell, Game, Player};
use crate::limits::{Budget, Limits};
use crate::play::Play;
use crate::replay::{Playbook, Replay};
use crate::{Engine, SolveError, Solver};

/// Follows a certificate's strategies while it can, and otherwise asks the solver.
#[derive(Clone, Copy, Debug)]
pub struct Advisor<'a> {
    /// Strategies for the game; there may be none.
    pub books: &'a [Playbook<'a>],
    /// What the solver may use for each move.
    pub limits: Limits,
}

/// A move, and why it is advised.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The move.
    pub cell: Cell,
    /// What is known about it.
    pub grounds: Grounds,
}

/// What is known about an advised move.
#[derive(Clone, Debug)]
pub enum Grounds {
    /// It is the move of the checked strategy with this plan, which the play has followed so far.
    Strategy(Plan),
    /// The move's value, as far as it was proved in time, and the analysis of its position.
    Analysis(Value, Box<Analysis>),
    /// Nothing: a shared line is complete without having ended the game, and no game can start there.
    Unsolvable,
}

impl Advisor<'_> {
    /// The time for a move, if the limits give none.
    pub const TIME: Duration = Duration::from_secs(3);

    /// A move for whoever is to move in `play`, unless it has ended.
    pub fn advise(&self, play: &Play) -> Result<Option<Advice>, SolveError> {
        let Some(mover) = play.mover() else { return Ok(None) };
        for (plan, mut replay) in self.followed(play, mover) {
            if let Some(cell) = replay.prover_move() {
                return Ok(Some(Advice { cell, grounds: Grounds::Strategy(plan.clone()) }));
            }
        }
        let Some(rest) = rest_of(play) else {
            let cell = guess(play, &Vec::from_iter(play.legal_moves().iter()));
            return Ok(cell.map(|cell| Advice { cell, grounds: Grounds::Unsolvable }));
        };
        let limits = Limits { time: self.limits.time.or(Some(Self::TIME)), ..self.limits };
        let solver = Solver::new(Engine::Auto, Budget::start(limits));
        let analysis = Analysis::of(&solver, &rest, Detail::Lengths)?;
        let cell = guess(play, &best_moves(&analysis, mover)).expect("a play goes on by some move");
        let class = analysis.moves.iter().find(|class| class.cells.contains(&cell));
        let value = class.expect("the move is from a class").value;
        Ok(Some(Advice { cell, grounds: Grounds::Analysis(value, analysis.into()) }))
    }

    /// The pairs within which the strategy of `prover` answers, if `play` has followed it.
    pub fn pairs(&self, play: &Play, prover: Player) -> Vec<[Cell; 2]> {
        self.followed(play, prover).next().map(|(_, replay)| replay.pairs()).unwrap_or_default()
    }

    /// The strategies of `prover` that `play` has followed, each at the end of the play.
    fn followed(&self, play: &Play, prover: Player) -> impl Iterator<Item = (&Plan, Replay<'_>)> {
        self.books.iter().filter(move |book| book.plan().prover == prover).filter_map(move |book| {
            let mut replay = book.start();
            let agrees = play.moves().all(|(mover, cell)| match mover == prover {
                true => replay.prover_move() == Some(cell),
                false => replay.opposing_move(cell).is_ok(),
            });
            agrees.then_some((book.plan(), replay))
        })
    }
}

/// The game that starts where `play` has got to.
fn rest_of(play: &Play) -> Option<Game> {
    if play.moves.is_empty() {
        return Some(play.game().clone());
    }
    let phase = play.game().rules().turns.phase_after(play.moves.len());
    Part { start: play.held(), phase: phase.0 }.game(play.game())
}

/// The moves among which only a guess can choose.
fn best_moves(analysis: &Analysis, mover: Player) -> Vec<Cell> {
    let Some(best) = analysis.moves.first().map(|class| class.value) else { return vec![] };
    let is_safe = |value: &Value| value.rules_out(mover.other());
    let some_are_safe = analysis.moves.iter().any(|class| is_safe(&class.value));
    let is_as_good = |value: &Value| match best.length() {
        Some(_) => *value == best,
        None if some_are_safe => is_safe(value),
        None => value.outcome().is_none(),
    };
    let classes = analysis.moves.iter().filter(|class| is_as_good(&class.value));
    classes.flat_map(|class| &class.cells).copied().collect()
}

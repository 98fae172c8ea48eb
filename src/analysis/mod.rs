//! The value of every move in a position, and the length of the quickest forced win.
//!
//! A move is valued by solving the game in which it is the only first move allowed. That game exists
//! even where the move ends the play, so the checker vouches for every move alike.

mod schedule;
mod value;

pub use value::Value;

use crate::certificate::Certified;
use crate::certificate::rules::Twins;
use crate::game::{Cell, Game, Phase, Player, Rules, Simulator, WIDE, WideSet};
use crate::limits::{Budget, Limit};
use crate::symmetry::Group;
use crate::{SolveError, Solver};

/// How much to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// Who wins after each move.
    Outcomes,
    /// Also how soon, which is often far harder.
    Lengths,
}

/// Moves that the symmetries of the position map to each other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveClass {
    /// The cells, in increasing order.
    pub cells: Vec<Cell>,
    /// The value of each of these moves.
    pub value: Value,
}

/// What is proved about a game's start position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The player to move, unless the position is decided.
    pub mover: Option<Player>,
    /// The value of the position.
    pub value: Value,
    /// Every legal move, the best first.
    pub moves: Vec<MoveClass>,
    /// How many certificates the checker accepted.
    pub certificates: usize,
    /// The limit that left something open, if one did.
    pub limit: Option<Limit>,
}

impl Analysis {
    /// Analyses the start position of `game`. A limit is no error: the moves share the solver's time,
    /// and whatever is known by then is returned.
    pub fn of(solver: &Solver, game: &Game, detail: Detail) -> Result<Self, SolveError> {
        let mover = game.start_outcome().is_none().then(|| game.rules().turns.mover(Phase(0)));
        let classes = mover.map(|_| classes(game, &solver.budget)).unwrap_or_default();
        let moves = classes.into_iter().map(|cells| MoveClass { cells, value: Value::UNKNOWN });
        let mut analysis = Self {
            mover,
            value: Value::UNKNOWN,
            moves: moves.collect(),
            certificates: 0,
            limit: None,
        };
        analysis.limit = schedule::work(&mut analysis, solver, game, detail)?;
        analysis.moves.sort_by_key(|class| mover.map(|mover| class.value.rank(mover)));
        Ok(analysis)
    }

    fn value_of(&self, subject: Subject) -> &Value {
        match subject {
            Subject::Position => &self.value,
            Subject::Class(place) => &self.moves[place].value,
        }
    }

    /// The game whose value is that of `subject`.
    fn game_of(&self, subject: Subject, game: &Game) -> Game {
        let Subject::Class(place) = subject else { return game.clone() };
        let first_moves = Some(vec![self.moves[place].cells[0]]);
        Game::new(Rules { first_moves, ..game.rules().clone() }).expect("the move is legal")
    }

    fn learn(&mut self, subject: Subject, certified: &Certified) {
        let (claim, longest) = (certified.claim(), certified.game().free_count());
        self.certificates += 1;
        let class = match subject {
            Subject::Class(place) => self.moves.get_mut(place),
            Subject::Position => {
                self.value.learn(claim, longest);
                // The mover's strategy proves as much of the move that it begins with.
                let first_move = certified.first_move();
                first_move.and_then(|cell| self.moves.iter_mut().find(|c| c.cells.contains(&cell)))
            }
        };
        if let Some(class) = class {
            class.value.learn(claim, longest);
        }
        if let Some(mover) = self.mover {
            let mut values = Vec::from_iter(self.moves.iter_mut().map(|class| &mut class.value));
            self.value.exchange(mover, &mut values);
        }
    }
}

/// What has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Position,
    Class(usize),
}

/// The legal moves of an undecided start position, by their orbits under its symmetries, or each alone
/// if `budget` runs out before those are found.
fn classes(game: &Game, budget: &Budget) -> Vec<Vec<Cell>> {
    let legal = Simulator::<WIDE>::new(game).first_moves();
    let [first, second] = game.rules().start.0.clone();
    let kept = [first, second, legal.iter().collect()];
    let Ok(group) = Group::within(game, &kept, budget) else {
        return legal.iter().map(|cell| vec![cell]).collect();
    };
    let (orbits, kept) = (group.orbits(), kept.map(|cells| WideSet::from(&cells[..])));
    // A value passes along an orbit with no certificate of its own, so the group is not taken on trust.
    // It has verified its other generators against the conditions.
    let colour = |cell: Cell| kept.map(|set| set.contains(cell));
    let is_verified = Twins::<WIDE>::verified(game, &group.twins()).is_some()
        && orbits.iter().all(|orbit| orbit.iter().all(|&cell| colour(cell) == colour(orbit[0])));
    assert!(is_verified, "a group preserves the rules and the sets that it fixes");
    orbits.into_iter().filter(|orbit| legal.contains(orbit[0])).collect()
}

//! Asks several solvers one question, and finds a small case that shows any disagreement.
//!
//! Every answer is certified, so a solver that is wrong mostly shows itself by a strategy that the
//! checker rejects, or by answers that cannot all be true.

mod shrink;

use std::time::{Duration, Instant};

use itertools::Itertools;

pub use shrink::shrink;

use crate::backend::outside::{OutsideError, OutsideSolver};
use crate::game::{Claim, Game, Question};
use crate::limits::{Budget, Limit, Limits};
use crate::{Engine, SolveError, Solver};

/// The longest that the solvers may take together on one smaller case.
const TRIAL_TIME: Duration = Duration::from_secs(5);

/// A game with a question about it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The game.
    pub game: Game,
    /// The question.
    pub question: Question,
}

/// What one solver made of a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// An answer that the checker accepted.
    Certified(Claim),
    /// A limit was reached, which is no disagreement.
    Unknown(Limit),
    /// The solver is at fault, as the text says.
    Wrong(String),
}

/// One solver's part in a comparison.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The engine's name, or the outside solver's.
    pub name: String,
    /// What it said.
    pub verdict: Verdict,
    /// How long it took.
    pub time: Duration,
}

/// Whether the solvers agree; `None` if none is wrong, but fewer than two have answered.
pub fn agree(entries: &[Entry]) -> Option<bool> {
    let verdicts = || entries.iter().map(|entry| &entry.verdict);
    let answers =
        verdicts().filter(|verdict| matches!(verdict, Verdict::Certified(_))).collect_vec();
    if verdicts().any(|verdict| matches!(verdict, Verdict::Wrong(_))) || !answers.iter().all_equal()
    {
        return Some(false);
    }
    (answers.len() > 1).then_some(true)
}

/// The solvers to compare.
#[derive(Clone, Debug)]
pub struct Panel {
    solvers: Vec<(String, Solver)>,
    limits: Limits,
}

impl Panel {
    /// The three engines. They share the time of `limits` in each comparison.
    pub fn new(limits: Limits) -> Self {
        let engines = [Engine::Search, Engine::Qbf, Engine::Sat];
        let solvers =
            engines.map(|engine| (engine.to_string(), Solver::new(engine, Budget::start(limits))));
        Self { solvers: solvers.into(), limits }
    }

    /// Adds an outside solver, which is given the formulas of `engine`.
    pub fn add(&mut self, outside: OutsideSolver, engine: Engine) -> Result<(), OutsideError> {
        let name = outside.to_string();
        let solver = Solver::new(engine, Budget::start(self.limits)).with_outside(outside)?;
        self.solvers.push((name, solver));
        Ok(())
    }

    /// Runs each solver in turn, on an equal share of the time that is left. Fails only if an outside
    /// solver cannot be used at all.
    pub fn compare(&self, case: &Case) -> Result<Vec<Entry>, SolveError> {
        let (started, mut entries) = (Instant::now(), vec![]);
        for (name, solver) in &self.solvers {
            let waiting = (self.solvers.len() - entries.len()) as u32;
            let share =
                self.limits.time.map(|time| time.saturating_sub(started.elapsed()) / waiting);
            let time = share.map(|share| Duration::from_millis(share.as_millis() as u64));
            let mut solver = solver.clone();
            solver.budget = Budget::start(Limits { time, ..self.limits });
            let verdict = match solver.solve(&case.game, case.question) {
                Ok(solution) => Verdict::Certified(solution.certified.claim()),
                Err(SolveError::Limit(limit)) => Verdict::Unknown(limit),
                Err(
                    error @ (SolveError::Rejected(_)
                    | SolveError::Outside(OutsideError::Contradiction(..))),
                ) => Verdict::Wrong(error.to_string()),
                Err(error) => return Err(error),
            };
            log::debug!("{name}: {verdict:?}");
            entries.push(Entry { name: name.clone(), verdict, time: solver.budget.elapsed() });
        }
        Ok(entries)
    }

    /// The smallest case that is found, in the time of one comparison, to show the disagreement that
    /// `entries` show on `case`.
    pub fn shrink(&self, case: Case, entries: &[Entry]) -> Case {
        // A solver that is wrong shows it alone. Otherwise it takes those that answered.
        let is_wrong = |entry: &Entry| matches!(entry.verdict, Verdict::Wrong(_));
        let needed = |entry: &Entry| match entries.iter().any(is_wrong) {
            true => is_wrong(entry),
            false => matches!(entry.verdict, Verdict::Certified(_)),
        };
        let solvers = self.solvers.iter().zip(entries).filter(|(_, entry)| needed(entry));
        let slowest =
            entries.iter().filter(|entry| needed(entry)).map(|entry| entry.time).sum::<Duration>();
        let few = Self {
            solvers: solvers.map(|(solver, _)| solver.clone()).collect(),
            limits: Limits { time: Some(TRIAL_TIME.max(2 * slowest)), ..self.limits },
        };
        let disagree =
            |case: &Case| few.compare(case).is_ok_and(|entries| agree(&entries) == Some(false));
        shrink(case, &Budget::start(self.limits), disagree)
    }
}

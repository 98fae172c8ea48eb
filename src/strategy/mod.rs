//! Checks a strategy that a person wrote: gives its certificate, or a shortest play that breaks it.
//!
//! `docs/strategies.md` describes the language. Nothing here is trusted: a strategy is valid only
//! once the checker has accepted its certificate.

mod blame;
mod explore;
mod explore_pairs;
mod memory;
mod refutation;
mod sandbox;
mod script;
mod sight;
mod vocabulary;

pub use refutation::{Blame, Failure, Move, Refutation};
pub use sandbox::ScriptError;
pub use script::Script;

use crate::certificate::{Aim, Plan};
use crate::game::{Claim, Game, Outcome, Player, Simulator};
use crate::limits::Budget;
use crate::{Engine, Solution, SolveError, Solver};

/// What [`verify`] found.
#[derive(Debug)]
pub enum Verdict {
    /// The strategy does what it claims, whichever choices it leaves open.
    Valid {
        /// The checked certificate.
        solution: Box<Solution>,
        /// The rules that the script names and never applies.
        unused_rules: Vec<String>,
    },
    /// It does not, or with [`Failure::Unproved`], that could not be told.
    Refuted(Refutation),
}

/// Plays `script` for `prover` against every opposing play.
pub fn verify(
    game: &Game,
    prover: Player,
    script: &Script,
    budget: &Budget,
) -> Result<Verdict, SolveError> {
    let plan = Plan { prover, aim: script.aim(), ..Plan::answering(prover, None, true) };
    let explore = || {
        let mut explored = crate::with_width!(game.cell_count(), coarse W => {
            explore::explore(&Simulator::<W>::new(game), &plan, script, budget)?
        });
        if let Err(refutation) = &mut explored {
            refutation.look_into_pairs(game, &plan, budget);
        }
        Ok::<_, SolveError>(explored)
    };
    match crate::threads::run(explore)?? {
        Ok((strategy, unused_rules)) => {
            let claim = match plan.aim {
                Aim::Win => Claim::Outcome(Outcome::win_for(prover)),
                Aim::Hold => Claim::Wins { player: prover.other(), depth: None, wins: false },
            };
            let solver = Solver::new(Engine::Auto, budget.clone());
            let solution = solver.certify(game, claim, &[&strategy], Engine::Auto)?.into();
            Ok(Verdict::Valid { solution, unused_rules })
        }
        Err(mut refutation) => {
            refutation.blame = blame::blame(game, &plan, &refutation, budget);
            Ok(Verdict::Refuted(refutation))
        }
    }
}

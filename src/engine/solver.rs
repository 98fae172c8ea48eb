//! Turns a question into tasks for an engine, and their strategies into a checked certificate.

use super::{Engine, SolveError, Task, outside};
use crate::backend::outside::{OutsideError, OutsideSolver};
use crate::certificate::{
    self, Aim, Certificate, Certified, CheckError, Link, Plan, Strategy, StrategyWriter, Tactic,
    Then,
};
use crate::game::{Claim, Game, Outcome, Player, Question};
use crate::limits::{Budget, Limit};

/// Answers questions about games. The default uses [`Engine::Auto`] and every core.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solver {
    /// The engine.
    pub engine: Engine,
    /// What solving and checking may use together. Its clock is already running.
    pub budget: Budget,
    outside: Option<OutsideSolver>,
}

/// An answer that the checker accepted, with its certificate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub certified: Certified,
    /// The certificate.
    pub certificate: Certificate,
    /// The engine that found its last strategy.
    pub engine: Engine,
}

impl Solver {
    /// A solver that uses `engine` within `budget`.
    pub fn new(engine: Engine, budget: Budget) -> Self {
        Self { engine, budget, outside: None }
    }

    /// This solver with another program in place of varisat. [`Engine::Auto`] becomes the engine whose
    /// formulas that program reads, if it is a known one.
    pub fn with_outside(self, solver: OutsideSolver) -> Result<Self, OutsideError> {
        let engine = outside::engine_for(&solver, self.engine)?;
        Ok(Self { engine, outside: Some(solver), ..self })
    }

    /// Answers `question`, and checks the certificate before it returns.
    pub fn solve(&self, game: &Game, question: Question) -> Result<Solution, SolveError> {
        match question {
            Question::Outcome => self.outcome(game),
            Question::Wins { player, depth } => {
                let (strategy, engine) = self.decide(game, player, depth)?;
                let wins = strategy.plan.prover == player;
                self.certify(game, Claim::Wins { player, depth, wins }, &[&strategy], engine)
            }
        }
    }

    fn outcome(&self, game: &Game) -> Result<Solution, SolveError> {
        let claim_win = |strategy: &Strategy, engine| {
            let claim = Claim::Outcome(Outcome::win_for(strategy.plan.prover));
            self.certify(game, claim, &[strategy], engine)
        };
        let (mut against_first, engine) = self.decide(game, Player::First, None)?;
        if against_first.plan.aim == Aim::Win {
            return claim_win(&against_first, engine);
        }
        // Where no play is drawn, the strategy that holds also wins, and one task is enough.
        against_first.plan.aim = Aim::Win;
        match claim_win(&against_first, engine) {
            Err(SolveError::Rejected(_)) => against_first.plan.aim = Aim::Hold,
            settled => return settled,
        }
        log::info!("the first player cannot force a win; asking about the second");
        let (against_second, engine) = self.decide(game, Player::Second, None)?;
        if against_second.plan.prover == Player::Second {
            return claim_win(&against_second, engine);
        }
        let claim = Claim::Outcome(Outcome::Draw);
        self.certify(game, claim, &[&against_second, &against_first], engine)
    }

    fn decide(
        &self,
        game: &Game,
        attacker: Player,
        depth: Option<usize>,
    ) -> Result<(Strategy, Engine), SolveError> {
        if game.start_outcome().is_some() || depth == Some(0) {
            let wins = game.start_outcome() == Some(Outcome::win_for(attacker));
            let (plan, root) = (Plan::answering(attacker, depth, wins), Link::to(Then::End));
            return Ok((
                StrategyWriter::new(game).finish(plan, &Tactic::Follow(root)),
                self.engine,
            ));
        }
        let task = Task { game, attacker, depth, budget: &self.budget };
        match &self.outside {
            Some(solver) => outside::decide(solver, self.engine, &task),
            None => self.engine.decide(&task),
        }
    }

    /// Puts `strategies` together as a certificate of `claim`, and checks it.
    pub fn certify(
        &self,
        game: &Game,
        claim: Claim,
        strategies: &[&Strategy],
        engine: Engine,
    ) -> Result<Solution, SolveError> {
        let certificate = Certificate::new(game, claim, strategies.iter().copied());
        log::info!("checking from {:.3?}", self.budget.elapsed());
        match certificate::within(&self.budget, |options| certificate.check(options))? {
            Ok(certified) => Ok(Solution { certified, certificate, engine }),
            Err(CheckError::Io(error)) => Err(Limit::Size(error.to_string()).into()),
            Err(error) => Err(SolveError::Rejected(error)),
        }
    }
}

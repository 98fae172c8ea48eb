//! The formula engines on an outside solver, whose answers only guide the making of a strategy.

use rustsat::types::Var;

use super::sat::StrategyInstance;
use super::unfold::{Opinion, Stuck, Unfolder};
use super::{Engine, Solution, SolveError, Solver, Task};
use crate::backend::outside::{Answer, Logic, OutsideError, OutsideSolver};
use crate::certificate::{Plan, State, Strategy, StrategyWriter};
use crate::encode::{Encoding, Formula, is_true};
use crate::game::{Claim, Game, Player, Simulator};

impl From<OutsideError> for SolveError {
    fn from(error: OutsideError) -> Self {
        match error {
            OutsideError::Limit(limit) => Self::Limit(limit),
            error => Self::Outside(error),
        }
    }
}

/// The engine whose formulas `solver` is to be given, when `asked` was asked for.
pub(super) fn engine_for(solver: &OutsideSolver, asked: Engine) -> Result<Engine, OutsideError> {
    let advice = match (asked, solver.logic()) {
        (Engine::Auto | Engine::Qbf, Some(Logic::Qbf)) => return Ok(Engine::Qbf),
        (Engine::Auto | Engine::Sat, Some(Logic::Sat)) => return Ok(Engine::Sat),
        (Engine::Qbf | Engine::Sat, None) => return Ok(asked),
        (_, Some(Logic::Qbf)) => "is a QBF solver, so it needs --engine qbf",
        (_, Some(Logic::Sat)) => "is a SAT solver, so it needs --engine sat",
        (_, None) => "needs --engine qbf or --engine sat, to say what it reads",
    };
    Err(OutsideError::Usage(format!("the solver {solver} {advice}")))
}

/// The strategy of whoever is right, and the engine that found it.
pub(super) fn decide(
    solver: &OutsideSolver,
    asked: Engine,
    task: &Task,
) -> Result<(Strategy, Engine), SolveError> {
    let engine = engine_for(solver, asked)?;
    let by_formula = if engine == Engine::Qbf { by_positions } else { by_model };
    Ok((crate::threads::run(|| by_formula(solver, task))??, engine))
}

/// Exactly one side's instance is satisfiable, and its model is the strategy.
fn by_model(solver: &OutsideSolver, task: &Task) -> Result<Strategy, SolveError> {
    for wins in [true, false] {
        let instance = StrategyInstance::new(task.game, task.plan(wins), task.budget)?;
        let answer = solver.solve(|file| instance.write(file), task.budget)?;
        if answer.truth {
            let strategy = instance.decode(&answer.assignment(instance.cnf()));
            return Ok(strategy.map_err(|error| solver.contradiction(error))?);
        }
    }
    Err(solver.contradiction("it finds a strategy for neither player").into())
}

/// A QBF solver names at most one move, so it is asked again in each position that the strategy reaches.
fn by_positions(solver: &OutsideSolver, task: &Task) -> Result<Strategy, SolveError> {
    let solver = solver.clone().fitted(task.budget)?;
    let oracle = |game: &Game, moves| {
        let formula =
            Formula::new(game, task.attacker, Some(moves), Encoding::default(), task.budget)?;
        let answer = solver.solve(|file| formula.write_qdimacs(file), task.budget)?;
        let said = answer.assignment(formula.cnf());
        let is_true = |var: Var| is_true(&said, var.pos_lit());
        let hint = formula.moves().first().and_then(|first| first.cell(is_true));
        Ok(Opinion { wins: answer.truth, hint })
    };
    let opinion = oracle(task.game, task.moves())?;
    log::info!("{solver} says {}; asking it for a strategy", opinion.wins);
    let (plan, mut writer) = (task.plan(opinion.wins), StrategyWriter::new(task.game));
    let root = crate::with_width!(task.game.cell_count(), coarse W => {
        let sim = Simulator::<W>::new(task.game);
        let (start, moves) = (State::start(&sim, task.depth), sim.first_moves());
        let mut unfolder = Unfolder::new(&sim, &plan, &oracle, task.budget)?;
        unfolder.tactic(&mut writer, start, moves, opinion.hint).map(|found| found.map(|(root, _)| root))
    });
    match root {
        Ok(Some(root)) => Ok(writer.finish(plan, &root)),
        Err(Stuck::Solve(error)) => Err(error),
        Ok(None) | Err(Stuck::Misled) => Err(solver.contradiction(Stuck::Misled).into()),
    }
}

impl Solver {
    /// The checked answer that `model` stands for, if it satisfies the [`StrategyInstance`] of either
    /// side of "can `player` force a win within `depth`?".
    pub fn decode(
        &self,
        game: &Game,
        player: Player,
        depth: Option<usize>,
        model: &Answer,
    ) -> Result<Option<Solution>, SolveError> {
        for wins in [true, false] {
            let instance =
                StrategyInstance::new(game, Plan::answering(player, depth, wins), &self.budget)?;
            if let Ok(strategy) = instance.decode(&model.assignment(instance.cnf())) {
                let claim = Claim::Wins { player, depth, wins };
                return self.certify(game, claim, &[&strategy], Engine::Sat).map(Some);
            }
        }
        Ok(None)
    }
}

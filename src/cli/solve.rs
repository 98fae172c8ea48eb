//! `gamecert solve`: answers a question, with a checked certificate.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::backend::outside::OutsideSolver;
use gamecert::game::{Game, Question};
use gamecert::limits::Limit;
use gamecert::{Engine, Solution, SolveError, Solver};
use serde_json::Value;

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::{Exit, answer, output, pairs, progress};

/// Say who wins a game, and check the certificate that proves it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert solve circle:n=13 --certificate circle.cert
  gamecert solve mnk:m=4,n=3,k=3 --player first --depth 5
  gamecert solve mnk:m=3,n=3,k=3 --moves b2,b1 --json")]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    question: QuestionArgs,
    /// How to find the strategy
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: Engine,
    /// Use an outside solver: depqbf, caqe, qute, cadical, kissat, or any command
    #[arg(long, value_name = "NAME_OR_COMMAND")]
    solver: Option<OutsideSolver>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Write the certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut solver = Solver::new(self.engine, self.limits.budget());
        if let Some(outside) = &self.solver {
            solver = solver.with_outside(outside.clone())?;
        }
        let loaded = self.game.load()?;
        let (game, question) = (&loaded.game, self.question.question(&loaded)?);
        if let Some(path) = &self.certificate {
            output::ensure_writable(path, &self.game.game)?;
        }
        let solved = progress::watch("solving", &solver.budget, || solver.solve(game, question));
        let seconds = || solver.budget.elapsed().as_secs_f64();
        let solution = match solved {
            Err(SolveError::Limit(limit)) => {
                self.print_unknown(game, question, &limit, seconds())?;
                return Err(limit.into());
            }
            solved => solved?,
        };
        let save =
            |path| solution.certificate.save(path).with_context(|| output::cannot_write(path));
        let saved = self.certificate.as_deref().map_or(Ok(()), save);
        // An answer that took long to find is printed even if the disk is full.
        self.print(&solution, self.certificate.as_deref().filter(|_| saved.is_ok()), seconds())?;
        saved.map(|()| Exit::Success)
    }

    fn print(&self, solution: &Solution, saved: Option<&Path>, seconds: f64) -> anyhow::Result<()> {
        let strategy = pairs::in_words(solution);
        if self.json {
            let mut answer = answer::json(&solution.certified);
            answer["strategy"] = strategy.into();
            answer["engine"] = solution.engine.to_string().into();
            answer["certificate"] = saved.map(|path| path.display().to_string()).into();
            return self.print_json(answer, seconds);
        }
        let mut report = answer::about(solution.certified.game());
        answer::add_to(&mut report, &solution.certified);
        if let Some(path) = saved {
            report.add_rows("", [format!("written to {}", path.display())]);
        }
        if let Some(strategy) = strategy {
            report.add("Strategy", strategy);
        }
        output::print(
            report.add("Time", format!("{seconds:.3} s, with the {} engine", solution.engine)),
        )
    }

    fn print_unknown(
        &self,
        game: &Game,
        question: Question,
        limit: &Limit,
        seconds: f64,
    ) -> anyhow::Result<()> {
        if self.json {
            return self.print_json(answer::unknown_json(question, limit), seconds);
        }
        let mut report = answer::about(game);
        report.add("Question", answer::question(question));
        output::print(
            report
                .add("Result", format!("Unknown: {limit}."))
                .add("Time", format!("{seconds:.3} s")),
        )
    }

    fn print_json(&self, mut answer: Value, seconds: f64) -> anyhow::Result<()> {
        answer["game"] = self.game.game.as_str().into();
        answer["seconds"] = seconds.into();
        output::print(answer)
    }
}

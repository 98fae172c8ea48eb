//! `gamecert solve`: answers a question, with a checked certificate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use gamecert::backend::outside::OutsideSolver;
use gamecert::certificate::{Certificate, Certified};
use gamecert::game::{Game, Question};
use gamecert::input::InputError;
use gamecert::limits::{Budget, Checkpoints, Limit};
use gamecert::{Engine, Solution, SolveError, Solver};
use serde_json::Value;

use super::args::{self, GameArgs, LimitArgs, QuestionArgs};
use super::{Exit, answer, output, pairs, progress, signals};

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
    /// Write the certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

/// How to solve, for each command that does.
#[derive(Debug, clap::Args)]
pub struct Solving {
    /// How to find the strategy
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: Engine,
    /// Use an outside solver: depqbf, caqe, qute, cadical, kissat, or any command
    #[arg(long, value_name = "NAME_OR_COMMAND")]
    solver: Option<OutsideSolver>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Save the progress of search in this folder [default: beside the certificate]
    #[arg(long, value_name = "FOLDER")]
    checkpoint: Option<PathBuf>,
    /// The time between two checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, default_value = "60")]
    checkpoint_every: Duration,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<Exit> {
        let solver = self.solving.solver(self.certificate.as_deref())?;
        let (name, loaded) = (&self.game.typed(), self.game.load(&solver.budget));
        if let Err(InputError { limit: Some(limit), .. }) = &loaded
            && self.solving.json
        {
            let unknown =
                answer::unknown_json(self.question.or(None).unwrap_or(Question::Outcome), limit);
            output::print(with_run(unknown, name, solver.budget.elapsed().as_secs_f64()))?;
        }
        let loaded = loaded?;
        let question = self.question.question(&loaded)?;
        if let Some(path) = &self.certificate {
            output::ensure_writable(path, &self.game.game)?;
        }
        let printer = Printer { name, json: self.solving.json, budget: &solver.budget };
        printer.solve(&solver, &loaded.game, question, self.certificate.as_deref())
    }
}

impl Solving {
    /// Starts the clock of a run that is to write `certificate`.
    pub fn solver(&self, certificate: Option<&Path>) -> anyhow::Result<Solver> {
        // Nothing belongs beside a device or a pipe.
        let file = certificate.filter(|path| !gamecert::files::is_stream(path));
        let solver = self.start(file.map(|path| path.with_added_extension("checkpoint")))?;
        if solver.budget.checkpoints().is_some() {
            signals::cancel_first(&solver.budget);
        }
        Ok(solver)
    }

    /// Starts the clock of a run that has something to print even if it is interrupted.
    pub fn interruptible_solver(&self) -> anyhow::Result<Solver> {
        let solver = self.start(None)?;
        signals::cancel_first(&solver.budget);
        Ok(solver)
    }

    fn start(&self, default_checkpoint: Option<PathBuf>) -> anyhow::Result<Solver> {
        let mut solver = Solver::new(self.engine, self.limits.budget());
        if let Some(outside) = &self.solver {
            solver = solver.with_outside(outside.clone())?;
        }
        let searches = matches!(solver.engine, Engine::Auto | Engine::Search);
        if let Some(folder) = self.checkpoint.clone().or(default_checkpoint).filter(|_| searches) {
            let checkpoints = Checkpoints { folder, every: self.checkpoint_every };
            solver.budget = solver.budget.with_checkpoints(checkpoints);
        }
        Ok(solver)
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }
}

/// The fields of a certified answer, with the `engine` that found it and the file where it is `saved`.
pub fn answer_json(
    certified: &Certified,
    certificate: &Certificate,
    engine: Option<Engine>,
    saved: Option<&Path>,
) -> Value {
    let mut answer = answer::json(certified);
    answer["strategy"] = pairs::in_words(certified, certificate).into();
    answer["engine"] = engine.map(|engine| engine.to_string()).into();
    answer["certificate"] = saved.map(|path| path.display().to_string()).into();
    answer
}

/// `answer` with the name of its game, and the time that it took.
pub fn with_run(mut answer: Value, game: &str, seconds: f64) -> Value {
    answer["game"] = game.into();
    answer["seconds"] = seconds.into();
    answer
}

/// Prints the answer about the game called `name`.
pub struct Printer<'p> {
    pub name: &'p str,
    pub json: bool,
    pub budget: &'p Budget,
}

impl Printer<'_> {
    /// Solves, saves the certificate and prints the answer, or that there is none.
    pub fn solve(
        &self,
        solver: &Solver,
        game: &Game,
        question: Question,
        certificate: Option<&Path>,
    ) -> anyhow::Result<Exit> {
        let solution = match progress::watch("solving", self.budget, || {
            solver.solve(game, question)
        }) {
            Err(SolveError::Limit(limit)) => {
                self.print_unknown(game, question, &limit, self.budget.elapsed().as_secs_f64())?;
                if let Some(kept) = self.budget.checkpoints().filter(|kept| kept.folder.exists()) {
                    output::note(format!(
                        "the same command goes on from {}",
                        kept.folder.display()
                    ));
                }
                return Err(limit.into());
            }
            solved => solved?,
        };
        let save =
            |path| solution.certificate.save(path).with_context(|| output::cannot_write(path));
        let saved = certificate.map_or(Ok(()), save);
        // An answer that took long to find is printed even if the disk is full.
        self.print(
            &solution,
            certificate.filter(|_| saved.is_ok()),
            self.budget.elapsed().as_secs_f64(),
        )?;
        saved?;
        self.budget.checkpoints().inspect(|kept| kept.clear());
        Ok(Exit::Success)
    }

    fn print(&self, solution: &Solution, saved: Option<&Path>, seconds: f64) -> anyhow::Result<()> {
        let Solution { certified, certificate, engine, .. } = solution;
        if self.json {
            let answer = answer_json(certified, certificate, Some(*engine), saved);
            return output::print(with_run(answer, self.name, seconds));
        }
        let mut report = answer::about(certified.game());
        answer::add_to(&mut report, certified);
        if let Some(path) = saved {
            report.add_rows("", [format!("written to {}", path.display())]);
        }
        if let Some(strategy) = pairs::in_words(certified, certificate) {
            report.add("Strategy", strategy);
        }
        output::print(report.add("Time", format!("{seconds:.3} s, with the {engine} engine")))
    }

    fn print_unknown(
        &self,
        game: &Game,
        question: Question,
        limit: &Limit,
        seconds: f64,
    ) -> anyhow::Result<()> {
        if self.json {
            return output::print(with_run(
                answer::unknown_json(question, limit),
                self.name,
                seconds,
            ));
        }
        let mut report = answer::about(game);
        report.add("Question", answer::question(question));
        output::print(
            report
                .add("Result", format!("Unknown: {limit}."))
                .add("Time", format!("{seconds:.3} s")),
        )
    }
}

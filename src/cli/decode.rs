//! `gamecert decode`: turns what a SAT solver printed elsewhere into a checked certificate.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, bail};
use gamecert::backend::outside::{Answer, Printed};
use gamecert::game::Question;
use gamecert::limits::Limit;
use gamecert::{Engine, Solver};

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::exit::Wrong;
use super::{Exit, answer, output};

/// Turn a SAT solver's output for `encode --format dimacs` into a checked certificate
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert encode circle:n=7 --player second --format dimacs -o circle.cnf
  cadical circle.cnf > circle.out
  gamecert decode circle:n=7 --player second --solution circle.out --certificate circle.cert")]
pub struct Decode {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    question: QuestionArgs,
    /// What the solver printed
    #[arg(long, value_name = "FILE")]
    solution: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
    /// Write the certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Decode {
    pub fn run(self) -> anyhow::Result<Exit> {
        let solver = Solver::new(Engine::Sat, self.limits.budget());
        let loaded = self.game.load(&solver.budget)?;
        let Question::Wins { player, depth } = self.question.question(&loaded)? else {
            bail!("decode needs the question that was encoded: --player first or --player second");
        };
        if let Some(path) = &self.certificate {
            output::ensure_writable(path, &self.game.game)?;
            output::ensure_writable(path, &self.solution)?;
        }
        let name = self.solution.display();
        let Printed { verdicts, literals } = File::open(&self.solution)
            .and_then(Printed::read)
            .with_context(|| format!("cannot read {name}"))?;
        let model = match verdicts[..] {
            [Some(true)] => Answer { truth: true, literals },
            [Some(false)] => bail!(Limit::GaveUp(format!(
                "{name} says unsatisfiable, which is only the solver's word. For a certificate, \
                 encode again with --opposing, and decode that instance's solution"
            ))),
            [None] => bail!(Limit::GaveUp(format!("{name} says that the solver gave up"))),
            [] => bail!("{name} has no answer line, such as \"s SATISFIABLE\""),
            _ => bail!(Wrong(format!("{name} has answer lines that contradict each other"))),
        };
        let Some(solution) = solver.decode(&loaded.game, player, depth, &model)? else {
            bail!(Wrong(format!(
                "{name} holds no model of the instance for this game and question"
            )));
        };
        if let Some(path) = &self.certificate {
            solution.certificate.save(path).with_context(|| output::cannot_write(path))?;
        }
        if self.json {
            output::print(answer::json(&solution.certified))?;
        } else {
            let mut report = answer::about(&loaded.game);
            answer::add_to(&mut report, &solution.certified);
            output::print(report)?;
        }
        Ok(Exit::Success)
    }
}

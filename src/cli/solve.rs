//! `gamecert solve`: answers a question, with a checked certificate.

use std::path::PathBuf;

use gamecert::{Engine, Solver};

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::{Exit, answer, output};

/// Say who wins a game, and check the certificate that proves it
#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    question: QuestionArgs,
    /// How to find the strategy
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: Engine,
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
        let solver = Solver::new(self.engine, self.limits.budget());
        let loaded = self.game.load()?;
        let solution = solver.solve(&loaded.game, self.question.question(&loaded)?)?;
        if let Some(path) = &self.certificate {
            solution.certificate.save(path)?;
        }
        let certified = &solution.certified;
        output::print(if self.json {
            answer::json(certified).to_string()
        } else {
            answer::text(certified)
        })?;
        Ok(Exit::Success)
    }
}

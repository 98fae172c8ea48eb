//! `gamecert find`: searches for an avoidance game that the first player wins.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::find::{self, GameInstance, Wanted};
use gamecert::game::{Claim, Game, MAX_CELLS, Outcome, Question};
use gamecert::limits::Budget;
use gamecert::{Engine, Solver, input};
use serde_json::{Value, json};

use super::args::LimitArgs;
use super::exit::Wrong;
use super::output::{self, Report};
use super::refute::{self, ProofFiles};
use super::{Exit, answer, progress, words};

/// Search for an avoidance game that the first player wins and that a group preserves
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert find --cells 11 -o eleven.toml
  gamecert find --cells 6 --group '(1,3,5)(2,4,6),(1,2)(3,4)' -o six.toml
  gamecert find --cells 9 --line-size 3 -o nine.toml")]
pub struct Find {
    /// The number of cells, which are named from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_CELLS as i64))]
    cells: u16,
    /// Generators in cycle notation, between commas [default: the rotation (1,2,...,N)]
    #[arg(long, value_name = "PERMUTATIONS")]
    group: Option<String>,
    /// Allow only lines of at most this many cells
    #[arg(long, value_name = "CELLS")]
    line_size: Option<NonZero<usize>>,
    /// Write the game to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write its certificate to this file [default: the game's, ending in .cert]
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// If there is no game, write a DRAT proof to this file and its formula beside it as .cnf
    /// [default: the game's, ending in .drat]
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Find {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, wanted) = (self.limits.budget(), self.wanted()?);
        let certificate = self.certificate.clone().or(self.beside_output("cert"));
        let mut paths = vec![self.output.as_path()];
        output::ensure_writable(&self.output, "")?;
        if let Some(path) = &certificate {
            anyhow::ensure!(*path != self.output, "{} is named for two files", path.display());
            output::ensure_writable(path, &self.output)?;
            paths.push(path);
        }
        let proof = self.proof.clone().or(self.beside_output("drat"));
        let proof = proof.map(|path| ProofFiles::new(&path, &paths)).transpose()?;

        let subject = wanted.subject();
        let game = progress::watch("searching", &budget, || {
            if let Some(game) = find::with_more_symmetry(&wanted, &budget)? {
                return Ok(Some(game));
            }
            let instance = GameInstance::new(wanted, &budget)?;
            log::info!("the instance has {} clauses", instance.cnf().len());
            let model =
                refute::solve(instance.cnf(), |o| instance.write(o), proof.as_ref(), &budget)?;
            anyhow::Ok(model.map(|model| instance.decode(&model)))
        })?;
        let (mut report, mut json) = (Report::default(), json!({}));
        match &game {
            Some(game) => {
                report.add("Found", format!("An {subject}."));
                json = self.save(game, certificate.as_deref(), &budget, &mut report)?;
            }
            None => {
                report.add("Result", format!("There is no {subject}."));
                proof.iter().for_each(|proof| proof.add_to(&mut report, &mut json));
            }
        }
        let seconds = budget.elapsed().as_secs_f64();
        json["found"] = game.is_some().into();
        json["seconds"] = seconds.into();
        report.add("Time", format!("{seconds:.3} s"));
        if self.json { output::print(json) } else { output::print(report) }?;
        Ok(Exit::Success)
    }

    fn wanted(&self) -> anyhow::Result<Wanted> {
        let mut wanted = Wanted::cyclic(self.cells.into());
        wanted.line_size = self.line_size.map(NonZero::get);
        if let Some(group) = &self.group {
            wanted.generators = input::permutations(group, &wanted.names())?;
        }
        Ok(wanted)
    }

    /// The output's name with another ending. A device or a pipe has no files beside it.
    fn beside_output(&self, extension: &str) -> Option<PathBuf> {
        let is_special = self.output.metadata().is_ok_and(|found| !found.is_file());
        (!is_special).then(|| self.output.with_extension(extension))
    }

    /// Writes the game, then solves it afresh and writes the checked certificate.
    fn save(
        &self,
        game: &Game,
        certificate: Option<&Path>,
        budget: &Budget,
        report: &mut Report,
    ) -> anyhow::Result<Value> {
        let name = self.output.display();
        output::save(&self.output, &input::to_toml(game))?;
        let solver = Solver::new(Engine::Auto, budget.clone());
        let solution = progress::watch("solving", budget, || solver.solve(game, Question::Outcome))
            .with_context(|| format!("a game was written to {name}, but it has no certificate"))?;
        if solution.certified.claim() != Claim::Outcome(Outcome::First) {
            let wrong = format!("the first player does not win the game in {name}, which is a bug");
            return Err(Wrong(wrong).into());
        }
        report.add_rows("", [format!("written to {name}")]).add("Rules", words::rules(game));
        answer::add_to(report, &solution.certified);
        if let Some(path) = certificate {
            solution.certificate.save(path).with_context(|| output::cannot_write(path))?;
            report.add_rows("", [format!("written to {}", path.display())]);
        }
        let mut json = answer::json(&solution.certified);
        json["game"] = name.to_string().into();
        json["certificate"] = certificate.map(|path| path.display().to_string()).into();
        Ok(json)
    }
}

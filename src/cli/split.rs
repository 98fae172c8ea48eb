//! `gamecert split` and `job`: one question on several machines.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gamecert::{files, split};
use serde_json::json;

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::output::{self, count};
use super::solve::{Printer, Solving};
use super::{Exit, progress};

pub const MANIFEST: &str = "split.json";
/// The rules of the largest game take less than this.
const MOST_MANIFEST_MIB: u64 = 512;

/// Split a question into numbered jobs that need nothing of each other
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert split circle:n=9 --jobs 1 -o jobs
  gamecert job jobs 1
  gamecert merge jobs --certificate circle.cert")]
pub struct Split {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    question: QuestionArgs,
    /// Make at least this many jobs, if the game has that many positions at one move
    #[arg(long, value_name = "N")]
    jobs: NonZero<usize>,
    /// The folder for the jobs and their results
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// Solve one job of a split, and write its certificate into the split's folder
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert split circle:n=9 --jobs 3 -o circles
  gamecert merge circles --list | parallel gamecert job circles {} --threads 1
  gamecert job circles 2 --time 3600")]
pub struct Job {
    /// The folder that `split` wrote
    folder: PathBuf,
    /// The job's number, from 1
    number: usize,
    #[command(flatten)]
    solving: Solving,
}

pub fn open(folder: &Path) -> anyhow::Result<split::Split> {
    let path = folder.join(MANIFEST);
    let read =
        || anyhow::Ok(split::Split::from_json(&files::read_text(&path, MOST_MANIFEST_MIB)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn result_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.cert"))
}

impl Split {
    pub fn run(self) -> anyhow::Result<Exit> {
        let budget = self.limits.budget();
        let loaded = self.game.load(&budget)?;
        let question = self.question.question(&loaded)?;
        let split = progress::watch("splitting", &budget, || {
            split::Split::new(loaded.game, question, self.jobs.get(), &budget)
        })?;
        let (path, text, folder) =
            (self.output.join(MANIFEST), split.to_json(), self.output.display());
        // Its results, which may have taken long, would be written over.
        let is_another = fs::read(&path).is_ok_and(|old| old != text.as_bytes());
        ensure!(!is_another, "{folder} holds another split; choose a new folder");
        fs::create_dir_all(&self.output).with_context(|| output::cannot_write(&self.output))?;
        output::save(&path, &text)?;
        match split.job_count() {
            jobs if self.json => output::print(json!({ "jobs": jobs }))?,
            jobs => {
                output::print(format!("{folder} has {}, numbered from 1.", count(jobs, "job")))?
            }
        }
        Ok(Exit::Success)
    }
}

impl Job {
    pub fn run(self) -> anyhow::Result<Exit> {
        let path = result_path(&self.folder, self.number);
        let (solver, split) = (self.solving.solver(Some(&path))?, open(&self.folder)?);
        let (game, question) = split.job(self.number).with_context(|| {
            let (folder, jobs) = (self.folder.display(), count(split.job_count(), "job"));
            format!("{folder} has no job {}: it has {jobs}, numbered from 1", self.number)
        })?;
        output::ensure_writable(&path, self.folder.join(MANIFEST))?;
        let printer = Printer {
            name: &game.labels.title,
            json: self.solving.wants_json(),
            budget: &solver.budget,
        };
        printer.solve(&solver, &game, question, Some(&path))
    }
}

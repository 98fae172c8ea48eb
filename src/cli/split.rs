//! `gamecert split`, `job` and `merge`: one question on several machines.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gamecert::certificate;
use gamecert::split::{self, Merged};
use itertools::Itertools;
use serde_json::json;

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::output::{self, count};
use super::solve::{Printer, Solving};
use super::{Exit, answer, check, progress};

const MANIFEST: &str = "split.json";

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
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// Solve one job of a split, and write its certificate into the split's folder
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert split circle:n=9 --jobs 3 -o circles
  gamecert merge circles | parallel gamecert job circles {} --threads 1
  gamecert job circles 2 --time 3600")]
pub struct Job {
    /// The folder that `split` wrote
    folder: PathBuf,
    /// The job's number, from 1
    number: usize,
    #[command(flatten)]
    solving: Solving,
}

/// Join the jobs' certificates into one, or list the jobs that are still needed
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gamecert merge jobs --certificate whole.cert")]
pub struct Merge {
    /// The folder that `split` wrote, with the jobs' certificates
    folder: PathBuf,
    /// Write the whole certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

fn open(folder: &Path) -> anyhow::Result<split::Split> {
    let path = folder.join(MANIFEST);
    let read = || anyhow::Ok(split::Split::from_json(&fs::read_to_string(&path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn result_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.cert"))
}

impl Split {
    pub fn run(self) -> anyhow::Result<Exit> {
        let loaded = self.game.load(&gamecert::limits::Budget::unlimited())?;
        let question = self.question.question(&loaded)?;
        let split = split::Split::new(loaded.game, question, self.jobs.get())?;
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
            format!(
                "{} has no job {}: its jobs are 1 to {}",
                self.folder.display(),
                self.number,
                split.job_count()
            )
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

impl Merge {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, split) = (self.limits.budget(), open(&self.folder)?);
        let results =
            (1..=split.job_count()).map(|number| result_path(&self.folder, number)).collect_vec();
        if let Some(path) = &self.certificate {
            let mut inputs = results.iter().cloned().chain([self.folder.join(MANIFEST)]);
            inputs.try_for_each(|input| output::ensure_distinct(path, input))?;
            output::ensure_writable(path, &self.folder)?;
        }
        let read = |(number, path): (usize, &PathBuf)| {
            let name = path.display();
            let check =
                || certificate::within(&budget, |options| split.result(number, path, options));
            match path.exists().then(check).transpose()? {
                Some(Ok(Some(finished))) => return Ok(Some(finished)),
                Some(Ok(None)) => log::warn!("{name} is not the result of job {number}"),
                Some(Err(error)) => log::warn!("{name} is damaged: {error}"),
                None => {}
            }
            anyhow::Ok(None)
        };
        let results: Vec<_> =
            progress::watch("checking", &budget, || (1..).zip(&results).map(read).try_collect())?;
        let certificate = match split.merge(&results) {
            Merged::Done(certificate) => certificate,
            Merged::Needs(jobs) => {
                output::note(format!(
                    "unknown: {} of {} may still be needed",
                    jobs.len(),
                    count(results.len(), "job")
                ));
                let list = json!({ "certified": false, "needed": jobs }).to_string();
                output::print(if self.json { list } else { jobs.iter().join("\n") })?;
                return Ok(Exit::Unknown);
            }
        };
        let certified = progress::watch("checking", &budget, || {
            check::checked(certificate.reader(), &self.folder, &budget)
        })?;
        if let Some(path) = &self.certificate {
            certificate.save(path).with_context(|| output::cannot_write(path))?;
        }
        if self.json {
            output::print(answer::json(&certified))?;
        } else {
            let mut report = answer::about(certified.game());
            answer::add_to(&mut report, &certified);
            output::print(report)?;
        }
        Ok(Exit::Success)
    }
}

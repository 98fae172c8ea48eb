//! `gamecert split`, `job` and `merge`: one question on several machines.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gamecert::certificate::{self, Certificate, Certified, CheckOptions};
use gamecert::files;
use gamecert::limits::Budget;
use gamecert::split::{self, Finished, Merged};
use itertools::Itertools;
use serde_json::json;

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::output::{self, count};
use super::solve::{Printer, Solving};
use super::{Exit, answer, check, progress};

const MANIFEST: &str = "split.json";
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

/// Join the jobs' certificates into one, or list the jobs that are still needed
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gamecert merge jobs --certificate whole.cert")]
pub struct Merge {
    /// The folder that `split` wrote, with the jobs' certificates
    folder: PathBuf,
    /// Write the whole certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Only list the jobs that are still needed, if any, and exit with 0
    #[arg(long, conflicts_with = "certificate")]
    list: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

fn open(folder: &Path) -> anyhow::Result<split::Split> {
    let path = folder.join(MANIFEST);
    let read =
        || anyhow::Ok(split::Split::from_json(&files::read_text(&path, MOST_MANIFEST_MIB)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn result_path(folder: &Path, number: usize) -> PathBuf {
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

impl Merge {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, split) = (self.limits.budget(), open(&self.folder)?);
        if let Some(path) = &self.certificate {
            let mut inputs = self.results(&split).map(|(_, result)| result);
            inputs.try_for_each(|input| output::ensure_distinct(path, input))?;
            output::ensure_writable(path, self.folder.join(MANIFEST))?;
        }
        progress::watch("checking", &budget, || self.merge(&split, &budget))?.map_or_else(
            |needed| self.print_needed(&needed, split.job_count()),
            |(certificate, certified)| self.print_answer(&certificate, &certified),
        )
    }

    /// The number and the file of each job.
    fn results(&self, split: &split::Split) -> impl Iterator<Item = (usize, PathBuf)> {
        (1..=split.job_count()).map(|number| (number, result_path(&self.folder, number)))
    }

    /// The whole certificate, checked; or else the jobs to list.
    fn merge(
        &self,
        split: &split::Split,
        budget: &Budget,
    ) -> anyhow::Result<Result<(Certificate, Certified), Vec<usize>>> {
        // Checking the whole checks each job in it. They need checking one by one only to find out
        // which are still needed.
        let at_their_word = |options: &CheckOptions| {
            let read =
                |(number, path): (_, PathBuf)| split.unchecked_result(number, &path, options);
            match split.merge(&self.results(split).map(read).collect_vec()) {
                Merged::Done(whole) => whole.check(options).map(|checked| Some((whole, checked))),
                Merged::Needs(_) => Ok(None),
            }
        };
        if !self.list
            && let Ok(Some(answer)) = certificate::within(budget, at_their_word)?
        {
            return Ok(Ok(answer));
        }
        let read = |(number, path): (_, PathBuf)| checked_result(split, number, &path, budget);
        Ok(match split.merge(&self.results(split).map(read).collect::<Result<Vec<_>, _>>()?) {
            Merged::Needs(jobs) => Err(jobs),
            Merged::Done(_) if self.list => Err(vec![]),
            Merged::Done(whole) => {
                let certified = check::checked(whole.reader(), &self.folder, budget)?;
                Ok((whole, certified))
            }
        })
    }

    fn print_needed(&self, needed: &[usize], all: usize) -> anyhow::Result<Exit> {
        let label = if self.list { "" } else { "unknown: " };
        output::note(format!(
            "{label}{} of {} may still be needed",
            needed.len(),
            count(all, "job")
        ));
        if self.json {
            output::print(json!({ "certified": false, "needed": needed }))?;
        } else if !needed.is_empty() {
            output::print(needed.iter().join("\n"))?;
        }
        Ok(if self.list { Exit::Success } else { Exit::Unknown })
    }

    fn print_answer(&self, whole: &Certificate, certified: &Certified) -> anyhow::Result<Exit> {
        let save = |path| whole.save(path).with_context(|| output::cannot_write(path));
        let saved = self.certificate.as_deref().map_or(Ok(()), save);
        // An answer that took long to check is printed even if the disk is full.
        if self.json {
            output::print(answer::json(certified))?;
        } else {
            let mut report = answer::about(certified.game());
            answer::add_to(&mut report, certified);
            output::print(report)?;
        }
        saved.map(|()| Exit::Success)
    }
}

/// The result of job `number`, if `path` holds it. A warning says why a file there does not.
fn checked_result(
    split: &split::Split,
    number: usize,
    path: &Path,
    budget: &Budget,
) -> anyhow::Result<Option<Finished>> {
    let check = || certificate::within(budget, |options| split.result(number, path, options));
    match path.exists().then(check).transpose()? {
        Some(Ok(Some(finished))) => return Ok(Some(finished)),
        Some(Ok(None)) => log::warn!("{} is not the result of job {number}", path.display()),
        Some(Err(error)) => log::warn!("{} is damaged: {error}", path.display()),
        None => {}
    }
    Ok(None)
}

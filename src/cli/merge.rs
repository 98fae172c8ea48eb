//! `gamecert merge`: joins the certificates of a split's jobs.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::certificate::{self, Certificate, Certified, CheckOptions};
use gamecert::limits::Budget;
use gamecert::split::{Finished, Merged, Split};
use itertools::Itertools;
use serde_json::json;

use super::args::LimitArgs;
use super::output::{self, count};
use super::split::{MANIFEST, open, result_path};
use super::{Exit, answer, check, progress};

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

/// How far the jobs have got.
enum Progress {
    Answered(Certificate, Box<Certified>),
    Needs(Vec<usize>),
}

impl Merge {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, split) = (self.limits.budget(), open(&self.folder)?);
        if let Some(path) = &self.certificate {
            let mut inputs = self.results(&split).map(|(_, result)| result);
            inputs.try_for_each(|input| output::ensure_distinct(path, input))?;
            output::ensure_writable(path, self.folder.join(MANIFEST))?;
        }
        match progress::watch("checking", &budget, || self.merge(&split, &budget))? {
            Progress::Answered(whole, certified) => self.print_answer(&whole, &certified),
            Progress::Needs(jobs) => self.print_needed(&jobs, split.job_count()),
        }
    }

    /// The number and the file of each job.
    fn results(&self, split: &Split) -> impl Iterator<Item = (usize, PathBuf)> {
        (1..=split.job_count()).map(|number| (number, result_path(&self.folder, number)))
    }

    fn merge(&self, split: &Split, budget: &Budget) -> anyhow::Result<Progress> {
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
            && let Ok(Some((whole, certified))) = certificate::within(budget, at_their_word)?
        {
            return Ok(Progress::Answered(whole, certified.into()));
        }
        let read = |(number, path): (_, PathBuf)| checked_result(split, number, &path, budget);
        Ok(match split.merge(&self.results(split).map(read).collect::<Result<Vec<_>, _>>()?) {
            Merged::Needs(jobs) => Progress::Needs(jobs),
            Merged::Done(_) if self.list => Progress::Needs(vec![]),
            Merged::Done(whole) => {
                let certified = check::checked(whole.reader(), &self.folder, budget)?;
                Progress::Answered(whole, certified.into())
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
    split: &Split,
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

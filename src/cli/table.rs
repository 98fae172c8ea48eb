//! `gamecert table`: answers a question about many games.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::limits::Limit;
use gamecert::table::{self, Folder, Row};
use gamecert::{SolveError, Solver};
use itertools::Itertools;

use super::args::{GameOptions, QuestionArgs};
use super::sheet::{Entry, Format, Sheet};
use super::solve::{self, Solving};
use super::{Exit, answer, output, progress};

/// Solve a range of games, and print a table as text, CSV, JSON or LaTeX
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert table circle:n=5..13 --time 60 --certificates circles
  gamecert table circle:n=5,7,...,13 --certificates circles --format latex > circles.tex
  gamecert table mnk:m=3..4,n=3,k=3,goal=achieve,avoid hex:size=3 --player first --depth 5 --format csv")]
#[command(mut_arg("time", |arg| arg.help("Give up on a row after this many seconds [default: no limit]")))]
#[command(mut_arg("checkpoint", |arg| arg.help("Save the progress of search on each row in this folder [default: none]")))]
#[command(mut_arg("json", |arg| arg.help("The same as --format json").conflicts_with("format")))]
pub struct Table {
    /// Game files, or catalogue names with ranges and lists, such as circle:n=5..21 or circle:n=5,7,...,21
    #[arg(required = true)]
    games: Vec<String>,
    #[command(flatten)]
    options: GameOptions,
    #[command(flatten)]
    question: QuestionArgs,
    /// Keep the certificates in this folder, and go on from those that are there
    #[arg(long, value_name = "FOLDER", alias = "certificate")]
    certificates: Option<PathBuf>,
    /// How to print the table
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    solving: Solving,
}

impl Table {
    pub fn run(self) -> anyhow::Result<Exit> {
        let options = self.options.typed();
        let row =
            |(name, own)| self.question.or(own).map(|asked| Row::new(name, options.clone(), asked));
        let games = table::games(&self.games, |name| self.options.load(name))?;
        let rows: Vec<_> = games.into_iter().map(row).try_collect()?;
        let model = self.solving.interruptible_solver()?;
        let folder = self.certificates.as_deref().map(open).transpose()?;
        let format = if self.solving.wants_json() { Format::Json } else { self.format };
        let title = self.games.join(", ") + &options;
        let mut sheet = Sheet::begin(format, title, &rows)?;
        let (mut failure, mut unknown) = (None, vec![]);
        for (number, row) in (1..).zip(&rows) {
            let solver = row.solver(&model);
            let doing = format!("row {number} of {}", rows.len());
            let answer = || self.answer(row, &solver, folder.as_ref(), &mut failure);
            let entry = progress::watch(&doing, &solver.budget, answer).unwrap_or_else(|error| {
                let limit = match error.downcast_ref() {
                    Some(SolveError::Limit(limit)) => limit.clone(),
                    // The signal may have reached an outside solver too.
                    _ if model.budget.is_cancelled() => Limit::Cancelled,
                    _ => {
                        failure = Some(error.context(row.name.clone()));
                        Limit::GaveUp("an error ended the run".into())
                    }
                };
                unknown.push(limit.to_string());
                Entry { claim: None, json: answer::unknown_json(row.question, &limit) }
            });
            // The rows that are finished are printed even so, and the others as unknown.
            if failure.is_some() {
                model.budget.cancel();
            }
            let json =
                solve::with_run(entry.json, &row.label, solver.budget.elapsed().as_secs_f64());
            sheet.add(Entry { json, ..entry })?;
        }
        sheet.finish()?;
        failure.map_or(Ok(()), Err)?;
        if unknown.is_empty() {
            return Ok(Exit::Success);
        }
        let (rows, limits) = (output::count(rows.len(), "row"), unknown.iter().unique().join("; "));
        output::note(format!("unknown: {} of {rows}: {limits}", unknown.len()));
        Ok(Exit::Unknown)
    }

    /// The entry of `row`. An answer stands even if its certificate cannot be saved, which is a `failure`.
    fn answer(
        &self,
        row: &Row,
        solver: &Solver,
        folder: Option<&Folder>,
        failure: &mut Option<anyhow::Error>,
    ) -> anyhow::Result<Entry> {
        solver.budget.check().map_err(SolveError::from)?;
        let answer = row.answer(solver, &self.options.load(&row.name)?.game, folder)?;
        let file = answer.file.unwrap_or_else(|error| {
            let context = format!("cannot write the certificate of {}", row.name);
            *failure = Some(anyhow::Error::new(error).context(context));
            None
        });
        let json = solve::answer_json(
            &answer.certified,
            &answer.certificate,
            answer.engine,
            file.as_deref(),
        );
        Ok(Entry { claim: Some(answer.certified.claim()), json })
    }
}

fn open(path: &Path) -> anyhow::Result<Folder> {
    let folder = Folder::open(path).with_context(|| output::cannot_write(path))?;
    // A referee's folder may be read-only and lack nothing, so this is no error yet.
    if let Err(error) = tempfile::tempfile_in(path) {
        log::warn!("no new certificate can be kept in {}: {error}", path.display());
    }
    Ok(folder)
}

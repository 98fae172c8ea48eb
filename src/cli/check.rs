//! `gamecert check`: runs the checker alone.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use gamecert::certificate::{self, Certified, CheckError, CheckOptions};
use gamecert::game::{Claim, Question};
use gamecert::input::{self, Loaded};
use gamecert::limits::Budget;
use gamecert::watched::abandon_at_limit;
use itertools::Itertools;
use serde_json::json;

use super::args::{GameOptions, LimitArgs, QuestionArgs};
use super::exit::Wrong;
use super::output::{self, Report};
use super::{Exit, answer, progress, words};

/// Check a certificate, without any solver
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert check circle.cert
  gamecert check circle.cert --game circle:n=13")]
#[command(mut_arg("player", |arg| arg.help("Require an answer to whether this player can force a win")))]
#[command(mut_group("GameOptions", |group| group.requires("game")))]
pub struct Check {
    /// The certificate file
    certificate: PathBuf,
    /// Require that it is about this game, and answers the question of a .pg file
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    options: GameOptions,
    #[command(flatten)]
    question: QuestionArgs,
    /// Write the certificate's rules in full, as a game file
    #[arg(long, value_name = "FILE")]
    save_game: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, name) = (self.limits.budget(), self.certificate.display());
        let expected =
            self.game.as_ref().map(|game| self.options.load_within(game, &budget)).transpose()?;
        let question = self.question.or(expected.as_ref().and_then(|loaded| loaded.question))?;
        if let Some(path) = &self.save_game {
            output::ensure_writable(path, &self.certificate)?;
            output::ensure_distinct(path, self.game.as_deref().unwrap_or_default())?;
        }
        let file = File::open(&self.certificate).with_context(|| cannot_read(&self.certificate))?;
        let check = || {
            checked_file(&self.certificate, &budget, |options| {
                certificate::check(BufReader::new(file), options)
            })
        };
        let certified = progress::watch("checking", &budget, check)?;
        // Listing and comparing rules can take far longer than checking, if a file is made for that.
        let (certified, expected) = (Arc::new(certified), Arc::new(expected));
        if let Some(path) = &self.save_game {
            let certified = certified.clone();
            let text = abandon_at_limit(&budget, move || input::to_toml(certified.game()))?;
            output::save(path, &text)?;
        }
        let (ours, theirs) = (certified.clone(), expected.clone());
        abandon_at_limit(&budget, move || compare(&ours, Option::as_ref(&theirs), question))?
            .with_context(|| name.to_string())?;
        let game = certified.game();
        let seconds = budget.elapsed().as_secs_f64();
        if self.json {
            let mut answer = answer::json(&certified);
            if let (Claim::Outcome(outcome), Question::Wins { player, depth }) =
                (certified.claim(), question)
            {
                let wins = outcome.winner() == Some(player);
                (answer["player"], answer["depth"], answer["wins"]) =
                    (json!(player), json!(depth), wins.into());
            }
            answer["label"] = game.labels.title.as_str().into();
            answer["seconds"] = seconds.into();
            output::print(answer)?;
        } else {
            let mut report = Report::default();
            match &*expected {
                Some(loaded) => {
                    report.add("Game", format!("the same as {}", answer::labels(&loaded.game)))
                }
                // Short and with single spaces, so that a title cannot pose as more of the report.
                None => {
                    let label = answer::labels(game).split_whitespace().join(" ");
                    let label: String = label.chars().take(LONGEST_LABEL).collect();
                    report.add("Label", format!("\"{label}\" (only a name: nothing proves it)"))
                }
            };
            report.add("Rules", words::rules(game));
            if expected.is_none() {
                report.add("", "This is a summary. To be sure which game it is, compare it with yours by --game, or list its rules by --save-game.");
            }
            answer::add_to(&mut report, &certified);
            output::print(report.add("Time", format!("{seconds:.3} s")))?;
        }
        Ok(Exit::Success)
    }
}

/// Reads the file at `path` into memory, and checks it.
#[cfg(feature = "solve")]
pub fn open(path: &Path, budget: &Budget) -> anyhow::Result<(certificate::Certificate, Certified)> {
    let bytes = std::fs::read(path).with_context(|| cannot_read(path))?;
    let certificate = certificate::Certificate::from(bytes);
    let copy = certificate.clone();
    let check = || checked_file(path, budget, move |options| copy.check(options));
    let certified = progress::watch("checking", budget, check)?;
    Ok((certificate, certified))
}

/// Checks `source`, which this run put together from `path`.
#[cfg(feature = "solve")]
pub fn checked(
    source: impl std::io::BufRead,
    path: &Path,
    budget: &Budget,
) -> anyhow::Result<Certified> {
    named(certificate::within(budget, |options| certificate::check(source, options))?, path)
}

/// Runs `check` on the file at `path`, which anyone may have written.
fn checked_file(
    path: &Path,
    budget: &Budget,
    check: impl FnOnce(&CheckOptions) -> Result<Certified, CheckError> + Send + 'static,
) -> anyhow::Result<Certified> {
    named(certificate::watched(budget, check)?, path)
}

fn cannot_read(path: &Path) -> String {
    let name = path.display().to_string();
    match input::catalogue::family(&name) {
        Some(_) => {
            format!("{name} is a game; a certificate is the file that solve --certificate writes")
        }
        None => format!("cannot read {name}"),
    }
}

fn named(result: Result<Certified, CheckError>, path: &Path) -> anyhow::Result<Certified> {
    let name = path.display();
    result.map_err(|error| {
        let context = match error {
            CheckError::Io(_) => format!("cannot read {name}"),
            CheckError::Malformed(_) => format!("{name} cannot be read as a certificate"),
            _ => format!("{name} is not a valid certificate"),
        };
        anyhow::Error::new(error).context(context)
    })
}

/// The most characters of a certificate's labels that are shown.
const LONGEST_LABEL: usize = 60;

/// Fails if the certificate is about another game, or answers another question, than expected.
fn compare(
    certified: &Certified,
    expected: Option<&Loaded>,
    question: Question,
) -> Result<(), Wrong> {
    let game = certified.game();
    if let Some(expected) = expected.map(|loaded| &loaded.game)
        && let Some(difference) = input::difference(game, expected)
    {
        let title = expected.labels.title.escape_debug();
        return Err(Wrong(format!("it is about another game than {title}: {difference}")));
    }
    let Question::Wins { player, depth } = question else { return Ok(()) };
    let moves = |depth: Option<usize>| depth.unwrap_or(usize::MAX).min(game.free_count());
    match certified.claim() {
        Claim::Wins { player: asked, depth: bound, .. }
            if asked == player && moves(bound) == moves(depth) =>
        {
            Ok(())
        }
        Claim::Outcome(_) if moves(depth) == moves(None) => Ok(()),
        claim => Err(Wrong(format!(
            "it answers another question than whether the {player} player can force a win within {}. It proves this: {}",
            output::count(moves(depth), "move"),
            answer::result(claim)
        ))),
    }
}

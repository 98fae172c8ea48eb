//! `gamecert verify`: checks a strategy that a person wrote.

use std::path::PathBuf;

use anyhow::Context;
use gamecert::game::{Game, Player, Question};
use gamecert::strategy::{self, Blame, Failure, Move, Refutation, Script, Verdict};
use gamecert::{Solution, SolveError, input};
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{self, GameArgs, LimitArgs};
use super::{Exit, answer, board, output, progress, words};

/// The longest script, in bytes.
const MOST_SCRIPT_MIB: u64 = 1;

/// Check a strategy written in Rhai: get its certificate, or a shortest play that breaks it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert verify circle:n=17 --strategy encodings/strategies/circle.rhai --player first
  gamecert verify semigraph:n=4 --strategy encodings/strategies/semigraph-2.rhai --player second")]
pub struct Verify {
    #[command(flatten)]
    game: GameArgs,
    /// The script
    #[arg(long, value_name = "FILE")]
    strategy: PathBuf,
    /// The player who follows it
    #[arg(long, value_name = "first|second", value_parser = args::player)]
    player: Player,
    #[command(flatten)]
    limits: LimitArgs,
    /// Write the certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<Exit> {
        let budget = self.limits.budget();
        let loaded = self.game.load(&budget)?;
        let mut script = self.script().with_context(|| self.strategy.display().to_string())?;
        script.parameters = input::catalogue::parameters(&self.game.game);
        if let Some(Question::Wins { depth: Some(depth), .. }) = loaded.question
            && depth < loaded.game.free_count()
        {
            log::warn!("the strategy is played to the end, past the file's {depth} times");
        }
        if let Some(path) = &self.certificate {
            output::ensure_writable(path, &self.game.game)?;
            output::ensure_writable(path, &self.strategy)?;
        }
        let verify = || strategy::verify(&loaded.game, self.player, &script, &budget);
        match progress::watch("verifying", &budget, verify) {
            Ok(Verdict::Valid { solution, unused_rules }) => self.accept(&solution, &unused_rules),
            Ok(Verdict::Refuted(refutation)) => self.refute(&loaded.game, &refutation),
            Err(SolveError::Limit(limit)) if self.json => {
                output::print(json!({ "valid": null, "limit": limit.to_string() }))?;
                Err(limit.into())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn script(&self) -> anyhow::Result<Script> {
        Ok(Script::parse(&gamecert::files::read_text(&self.strategy, MOST_SCRIPT_MIB)?)?)
    }

    fn accept(&self, solution: &Solution, unused_rules: &[String]) -> anyhow::Result<Exit> {
        let save =
            |path| solution.certificate.save(path).with_context(|| output::cannot_write(path));
        let saved = self.certificate.as_deref().map_or(Ok(()), save);
        if self.json {
            let mut answer = answer::json(&solution.certified);
            (answer["valid"], answer["unused_rules"]) = (true.into(), unused_rules.into());
            output::print(answer)?;
        } else {
            let mut report = answer::about(solution.certified.game());
            answer::add_to(report.add("Strategy", "Valid."), &solution.certified);
            report.add_rows("Never used", unused_rules.iter().map(|rule| format!("{rule:?}")));
            output::print(report)?;
        }
        saved.map(|()| Exit::Success)
    }

    fn refute(&self, game: &Game, refutation: &Refutation) -> anyhow::Result<Exit> {
        let is_unproved = matches!(refutation.failure, Failure::Unproved(_));
        if self.json {
            let mut answer = refutation_json(game, refutation);
            answer["valid"] = if is_unproved { Value::Null } else { false.into() };
            output::print(answer)?;
        } else {
            let verdict = if is_unproved { "Unknown" } else { "Refuted" };
            let mut report = answer::about(game);
            report.add("Strategy", format!("{verdict}: {}.", refutation.failure));
            let rows = (1..).zip(&refutation.play).flat_map(|(n, made)| move_rows(game, n, made));
            report.add_rows("Play", rows);
            report.add_rows("Board", board::picture(game, &refutation.held(game)));
            match refutation.blame {
                Some(Blame::Move(place)) => report.add(
                    "Fault",
                    format!("Move {} throws it away: another move would have done.", place + 1),
                ),
                Some(Blame::Start) => report.add("Fault", "No strategy can meet this claim."),
                None => &mut report,
            };
            output::print(report)?;
        }
        Ok(if is_unproved { Exit::Unknown } else { Exit::Wrong })
    }
}

fn move_rows(game: &Game, number: usize, made: &Move) -> Vec<String> {
    let cell = made.cell.map_or("a free pair".into(), |cell| words::name(game, cell));
    let rule = made.rule.as_ref().map(|rule| format!("{rule:?}")).unwrap_or_default();
    let pair = |pair: &[_; 2]| format!("{{{}}}", pair.map(|c| words::name(game, c)).join(","));
    let pairs = made.pairs.first().map(|_| "pairs".into()).into_iter();
    let pairs = output::wrap(pairs.chain(made.pairs.iter().map(pair)));
    let head = format!("{number:>2}. {:6} {cell:6} {rule}", made.player.to_string());
    [head].into_iter().chain(pairs.into_iter().map(|row| format!("    {row}"))).collect()
}

fn refutation_json(game: &Game, refutation: &Refutation) -> Value {
    let (kind, line) = match &refutation.failure {
        Failure::NoRule(_) => ("no rule", None),
        Failure::Illegal { .. } => ("illegal move", None),
        Failure::Assertion(error) => ("assertion", error.line),
        Failure::Lost | Failure::Hopeless(_) => ("lost", None),
        Failure::Drawn => ("drawn", None),
        Failure::Script(error) => ("script error", error.line),
        Failure::Unproved(_) => ("unproved", None),
    };
    let play = refutation.play.iter().map(|Move { player, cell, rule, pairs }| {
        let pairs = pairs.iter().map(|pair| pair.map(|cell| game.name(cell))).collect_vec();
        let cell = cell.map(|cell| game.name(cell));
        json!({ "player": player, "cell": cell, "rule": rule, "pairs": pairs })
    });
    json!({
        "failure": kind,
        "message": refutation.failure.to_string(),
        "line": line,
        "play": play.collect_vec(),
        "fault": refutation.blame.map(|blame| match blame {
            Blame::Move(place) => place + 1,
            Blame::Start => 0,
        }),
    })
}

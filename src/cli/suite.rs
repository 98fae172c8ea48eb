//! `gamecert suite`: writes benchmark formulas, with a manifest of their certified answers.

use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::ValueEnum;
use gamecert::critical::Critical;
use gamecert::encode::{Encoding, Formula};
use gamecert::files::{stem, write_atomically};
use gamecert::game::{Player, Question};
use gamecert::input::Loaded;
use gamecert::{Engine, Solution, SolveError, Solver, table};
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{GameOptions, LimitArgs, QuestionArgs};
use super::manifest::Manifest;
use super::{Exit, output, progress};

/// Write a family of QBF instances, true and false at the critical depth, with certified answers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert suite circle:n=5..9 -o circles
  gamecert suite mnk:m=3..4,n=3,k=3 hex:size=3 --player first --format qdimacs,qcir -o boards")]
#[command(mut_arg("time", |arg| arg.help("Give up on a game after this many seconds [default: no limit]")))]
#[command(mut_arg("player", |arg| arg.help("Ask about this player [default: the one who wins]")))]
#[command(mut_arg("depth", |arg| arg.help("Look for a win within this many moves only")))]
pub struct Suite {
    /// Game files, or catalogue names that may hold ranges, such as circle:n=5..21
    #[arg(required = true)]
    games: Vec<String>,
    #[command(flatten)]
    options: GameOptions,
    #[command(flatten)]
    question: QuestionArgs,
    /// The folder for the formulas, their certificates and manifest.json
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The kinds of file
    #[arg(long, value_enum, value_delimiter = ',', default_value = "qdimacs", ignore_case = true)]
    format: Vec<Format>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the manifest
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
enum Format {
    Qdimacs,
    Qcir,
}

impl Suite {
    pub fn run(self) -> anyhow::Result<Exit> {
        // A slip in the last name should not wait for hours of solving.
        let games = table::games(&self.games, |name| self.options.load(name))?;
        let games: Vec<_> = games
            .into_iter()
            .map(|(name, own)| self.question.or(own).map(|question| (name, question)))
            .try_collect()?;
        let options = self.options.typed();
        let stems = games.iter().map(|(name, _)| stem(name, &options)).collect_vec();
        if let Some(stem) = stems.iter().map(|stem| stem.to_lowercase()).duplicates().next() {
            bail!("two of the games would both be written as {stem}; put them in separate suites");
        }
        let path = self.output.join(Manifest::FILE);
        std::fs::create_dir_all(&self.output)
            .with_context(|| output::cannot_write(&self.output))?;
        output::ensure_writable(&path, "")?;
        let (mut manifest, mut exit) = (Manifest::open(&path)?, Exit::Success);
        for (name, _) in &games {
            manifest.add_unknown(&format!("{name}{options}"), "the run has not finished this game");
        }
        manifest.save(&path)?;
        for ((name, question), stem) in games.iter().zip(&stems) {
            let label = format!("{name}{options}");
            let summary = match self.write_game(name, *question, stem) {
                Ok(written) => {
                    let player = written[0]["player"].as_str().unwrap_or_default();
                    let side = |one: &Value| format!("{} at depth {}", one["wins"], one["depth"]);
                    let summary =
                        format!("{player} player: {}", written.iter().map(side).join(", "));
                    manifest.add(&label, written);
                    summary
                }
                Err(error) => match error.downcast()? {
                    SolveError::Limit(limit) => {
                        manifest.add_unknown(&label, &limit);
                        exit = Exit::Unknown;
                        format!("unknown: {limit}")
                    }
                    error => return Err(error).context(label),
                },
            };
            // Rewritten after each game, so that an interrupted run leaves a true manifest.
            manifest.save(&path)?;
            if !self.json {
                output::print(format!("{label}  {summary}"))?;
            }
        }
        let instances = output::count(manifest.instances.len(), "instance");
        let listed = format!("{instances} listed in {}", path.display());
        output::print(if self.json { json!(manifest).to_string() } else { listed })?;
        Ok(exit)
    }

    /// Writes the one or two instances of a game, and gives their entries in the manifest.
    fn write_game(&self, name: &str, question: Question, stem: &str) -> anyhow::Result<Vec<Value>> {
        let (solver, loaded) =
            (Solver::new(Engine::Auto, self.limits.budget()), self.options.load(name)?);
        let (player, critical) =
            progress::watch(name, &solver.budget, || critical(&solver, &loaded, question))?;
        let sides = [(false, critical.no), (true, critical.yes)].into_iter();
        let write = |(wins, (depth, solution)): (bool, (usize, Solution))| {
            let formula = Formula::new(
                &loaded.game,
                player,
                Some(depth),
                Encoding::default(),
                &solver.budget,
            )
            .map_err(SolveError::from)?;
            let save =
                |extension: &str, fill: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
                    let file = format!("{stem}-{player}-d{depth}.{extension}");
                    let path = self.output.join(&file);
                    write_atomically(&path, fill)
                        .with_context(|| output::cannot_write(&path))
                        .map(|()| file)
                };
            let mut entry =
                json!({ "player": player, "depth": depth, "wins": wins, "certified": true });
            entry["certificate"] = save("cert", &|out| {
                std::io::copy(&mut solution.certificate.reader(), out).map(drop)
            })?
            .into();
            for format in self.format.iter().unique() {
                match format {
                    Format::Qdimacs => {
                        entry["qdimacs"] =
                            save("qdimacs", &|out| formula.write_qdimacs(out))?.into()
                    }
                    Format::Qcir => {
                        entry["qcir"] = save("qcir", &|out| formula.write_qcir(out))?.into()
                    }
                }
            }
            entry["size"] = json!(formula.statistics());
            Ok(entry)
        };
        sides.filter_map(|(wins, side)| Some((wins, side?))).map(write).collect()
    }
}

/// The critical depth of the player in `question`, or else of the winner. A draw is a "no" for the first.
fn critical(
    solver: &Solver,
    loaded: &Loaded,
    question: Question,
) -> Result<(Player, Critical), SolveError> {
    let find = |player, bound| {
        Critical::find(solver, &loaded.game, player, bound).map(|found| (player, found))
    };
    if let Question::Wins { player, depth } = question {
        return find(player, depth);
    }
    let first = find(Player::First, None)?;
    if first.1.yes.is_some() {
        return Ok(first);
    }
    let second = find(Player::Second, None)?;
    Ok(if second.1.yes.is_some() { second } else { first })
}

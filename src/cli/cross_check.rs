//! `gamecert cross-check`: compares the engines, and any outside solvers.

use std::path::PathBuf;

use anyhow::Context;
use gamecert::backend::outside::OutsideSolver;
use gamecert::cross_check::{self, Case, Entry, Panel, Verdict};
use gamecert::game::{Game, Question};
use gamecert::limits::Budget;
use gamecert::{Engine, random};
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{GameOptions, LimitArgs, QuestionArgs};
use super::output::{self, Report, count};
use super::{Exit, answer, progress};

/// Ask every engine, and any outside solvers, the same question and compare their answers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert cross-check circle:n=7
  gamecert cross-check --random 20 --seed 7")]
#[command(mut_arg("time", |arg| arg.default_value("60").help("The seconds that the solvers share on one game")))]
#[command(mut_group("GameOptions", |group| group.conflicts_with("random")))]
pub struct CrossCheck {
    /// A game file, or a catalogue name such as circle:n=13
    #[arg(required_unless_present = "random")]
    game: Option<String>,
    #[command(flatten)]
    options: GameOptions,
    #[command(flatten)]
    question: QuestionArgs,
    /// Add depqbf, caqe, qute, cadical or kissat, or a command that reads QDIMACS; may be repeated
    #[arg(long, value_name = "NAME_OR_COMMAND")]
    solver: Vec<OutsideSolver>,
    /// Add a command that reads DIMACS; may be repeated
    #[arg(long, value_name = "COMMAND")]
    sat_solver: Vec<OutsideSolver>,
    /// Instead of one game, compare this many random games, each with a random question
    #[arg(long, value_name = "COUNT", conflicts_with = "game")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    random: Option<u64>,
    /// The seed of the first random game; the others take the next numbers
    #[arg(long, default_value_t = 0, conflicts_with = "game")]
    seed: u64,
    /// The most cells in a random game
    #[arg(long, value_name = "N", default_value_t = 7, conflicts_with = "game")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    max_cells: u8,
    /// Where to save a game that shows a disagreement [default: a new file disagreement-N.toml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// What is printed, in both forms.
struct Findings {
    report: Report,
    facts: Value,
    agree: Option<bool>,
}

impl CrossCheck {
    pub fn run(self) -> anyhow::Result<Exit> {
        let budget = self.limits.budget();
        let mut panel = Panel::new(budget.limits());
        for solver in &self.solver {
            panel.add(
                solver.clone(),
                if solver.logic().is_some() { Engine::Auto } else { Engine::Qbf },
            )?;
        }
        self.sat_solver.iter().try_for_each(|solver| panel.add(solver.clone(), Engine::Sat))?;
        if let Some(path) = &self.output {
            output::ensure_writable(path, self.game.as_deref().unwrap_or_default())?;
        }
        let Findings { mut report, mut facts, agree } =
            progress::watch("comparing", &budget, || match &self.game {
                Some(source) => {
                    let loaded = self.options.load(source)?;
                    let case =
                        Case { question: self.question.question(&loaded)?, game: loaded.game };
                    let entries = panel.compare(&case)?;
                    Ok(self.findings(&panel, case, &entries))
                }
                None => self.random_games(&panel, &budget),
            })?;
        let (exit, result) = match agree {
            Some(true) => (Exit::Success, "The solvers agree."),
            Some(false) => (Exit::Wrong, "The solvers disagree."),
            None => (Exit::Unknown, "Unknown: limits left fewer than two answers to compare."),
        };
        facts["agree"] = agree.into();
        output::print(if self.json {
            facts.to_string()
        } else {
            report.add("Result", result).to_string()
        })?;
        Ok(exit)
    }

    /// Stops at the first game on which the solvers disagree.
    fn random_games(&self, panel: &Panel, budget: &Budget) -> anyhow::Result<Findings> {
        let (games, asked) = (self.random.unwrap_or_default(), self.question.or(None)?);
        let (mut agreed, mut limited) = (0_u64, 0_u64);
        for seed in (0..games).map(|index| self.seed.wrapping_add(index)) {
            let mut game = Game::new(random::rules(seed, self.max_cells.into()))?;
            game.labels.title = format!("the random game of seed {seed}");
            let question =
                if asked == Question::Outcome { random::question(seed, &game) } else { asked };
            let case = Case { game, question };
            let entries = panel.compare(&case).with_context(|| case.game.labels.title.clone())?;
            if cross_check::agree(&entries) == Some(false) {
                let mut findings = self.findings(panel, case, &entries);
                findings.facts["seed"] = seed.into();
                return Ok(findings);
            }
            agreed += u64::from(cross_check::agree(&entries).is_some());
            limited +=
                u64::from(entries.iter().any(|entry| matches!(entry.verdict, Verdict::Unknown(_))));
            budget.advance(1);
        }
        let mut report = Report::default();
        report.add("Games", format!("{} from seed {}", count(games, "random game"), self.seed));
        report.add("Compared", format!("{} with two or more answers", count(agreed, "game")));
        report
            .add("Limits", format!("{} on which some solver reached one", count(limited, "game")));
        let facts = json!({ "games": games, "compared": agreed, "limited": limited });
        Ok(Findings { report, facts, agree: (agreed > 0).then_some(true) })
    }

    fn findings(&self, panel: &Panel, case: Case, entries: &[Entry]) -> Findings {
        let (mut report, agree) = (answer::about(&case.game), cross_check::agree(entries));
        report.add("Question", answer::question(case.question));
        let mut answers = vec![];
        for Entry { name, verdict, time } in entries {
            let (text, mut fields) = match verdict {
                Verdict::Certified(claim) => (answer::result(*claim), answer::claim_json(*claim)),
                Verdict::Unknown(limit) => {
                    (format!("Unknown: {limit}."), answer::unknown_json(case.question, limit))
                }
                Verdict::Wrong(fault) => (format!("Wrong: {fault}."), json!({ "error": fault })),
            };
            fields["certified"] = matches!(verdict, Verdict::Certified(_)).into();
            (fields["solver"], fields["seconds"]) =
                (name.as_str().into(), time.as_secs_f64().into());
            report.add(
                &format!("{} ", name.escape_debug()),
                format!("{text} ({:.3} s)", time.as_secs_f64()),
            );
            answers.push(fields);
        }
        let mut certified = entries.iter().filter_map(|entry| match entry.verdict {
            Verdict::Certified(claim) => Some(answer::claim_json(claim)),
            _ => None,
        });
        let mut facts = certified.all_equal_value().unwrap_or_else(|_| json!({}));
        facts["answers"] = answers.into();
        if agree == Some(false) {
            let smallest = panel.shrink(case, entries);
            // The disagreement is the news, even if its example cannot be kept.
            if let Err(error) = self.save(&smallest, &mut report, &mut facts) {
                log::warn!("{error:#}");
            }
        }
        Findings { report, facts, agree }
    }

    fn save(
        &self,
        Case { game, question }: &Case,
        report: &mut Report,
        facts: &mut Value,
    ) -> anyhow::Result<()> {
        let mut names = (1..).map(|number| PathBuf::from(format!("disagreement-{number}.toml")));
        let path =
            self.output.clone().or_else(|| names.find(|path| !path.exists())).unwrap_or_default();
        let file = answer::game_file(game, Some(*question));
        output::save(&path, &format!("# Solvers disagree on this game and question.\n{file}"))?;
        let (file, cells) = (path.display().to_string(), game.cell_count());
        let arguments = answer::arguments(*question);
        report.add_rows(
            "Saved",
            [format!("{file} {arguments}"), format!("shows it on {}", count(cells, "cell"))],
        );
        facts["saved"] = json!({ "file": file, "cells": cells, "arguments": arguments });
        Ok(())
    }
}

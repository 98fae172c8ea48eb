//! `gamecert analyse`: the value of every move in a position.

use std::time::Duration;

use gamecert::analysis::{Analysis, Detail, MoveClass, Value};
use gamecert::game::{Game, Player};
use gamecert::{Engine, Solver};
use itertools::Itertools;
use serde_json::json;

use super::args::{GameArgs, LimitArgs};
use super::output::{self, count};
use super::{Exit, answer, board, progress, solve, words};

/// The length of a win can be far out of reach where the winner is not, so there is always a limit.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Give the value of every move in a position, and the length of the quickest forced win
#[derive(Debug, clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "\
Examples:
  gamecert analyse mnk:m=3,n=3,k=3 --moves a1
  gamecert analyse circle:n=13 --moves 1,2 --no-lengths --time 10 --json"
)]
#[command(mut_arg("time", |arg| arg.help("Print what is known after this many seconds [default: 60]")))]
pub struct Analyse {
    #[command(flatten)]
    game: GameArgs,
    /// Find only who wins after each move, and not how soon
    #[arg(long)]
    no_lengths: bool,
    /// How to find the strategies
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: Engine,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Analyse {
    pub fn run(self) -> anyhow::Result<Exit> {
        let limits = LimitArgs { time: self.limits.time.or(Some(DEFAULT_TIME)), ..self.limits };
        let solver = Solver::new(self.engine, limits.budget());
        let game = self.game.load(&solver.budget)?.game;
        super::signals::cancel_first(&solver.budget);
        let analyse = || Analysis::of(&solver, &game, self.detail());
        let analysis = progress::watch("analysing", &solver.budget, analyse)?;
        let seconds = solver.budget.elapsed().as_secs_f64();
        if self.json {
            output::print(solve::with_run(to_json(&game, &analysis), &self.game.typed(), seconds))?;
        } else {
            output::print(self.report(&game, &analysis).add("Time", format!("{seconds:.3} s")))?;
        }
        analysis.limit.map_or(Ok(Exit::Success), |limit| Err(limit.into()))
    }

    fn report(&self, game: &Game, analysis: &Analysis) -> output::Report {
        let mut report = answer::about(game);
        report.add_rows("Board", board::picture(game, &game.rules().start));
        report.add("Value", in_words(&analysis.value, self.detail()));
        add_moves(&mut report, game, analysis, self.detail());
        let certificates = count(analysis.certificates, "certificate");
        report.add(
            "Certified",
            format!(
                "Every value and bound above follows from {certificates} that the checker accepted, and from \
                 verified symmetries.{}",
                if self.no_lengths { "" } else { " A length counts both players' moves from this position." }
            ),
        );
        if let Some(limit) = &analysis.limit {
            report.add("Unknown", format!("The rest is open: {limit}."));
        }
        report
    }

    fn detail(&self) -> Detail {
        if self.no_lengths { Detail::Outcomes } else { Detail::Lengths }
    }
}

/// Adds each class of moves with its value.
pub fn add_moves(report: &mut output::Report, game: &Game, analysis: &Analysis, detail: Detail) {
    if let Some(mover) = analysis.mover {
        report.add(
            "Moves",
            format!("of the {mover} player, the best first; those in a row are symmetric"),
        );
        let values =
            analysis.moves.iter().map(|class| in_words(&class.value, detail)).collect_vec();
        let width = values.iter().map(String::len).max().unwrap_or_default();
        for (class, value) in analysis.moves.iter().zip(&values) {
            let cells = class.cells.iter().map(|&cell| words::name(game, cell));
            let rows = output::wrap_within(output::TEXT_WIDTH.saturating_sub(width + 2), cells);
            let values = [value.as_str()].into_iter().chain(std::iter::repeat(""));
            report.add_rows(
                "",
                values.zip(rows).map(|(value, cells)| format!("{value:width$}  {cells}")),
            );
        }
    }
}

/// A clause such as "first wins in 3 moves".
pub fn in_words(value: &Value, detail: Detail) -> String {
    let Some(outcome) = value.outcome() else {
        let excluded = Player::BOTH.into_iter().find(|&player| value.rules_out(player));
        return excluded.map_or("unknown".into(), |player| {
            format!("unknown, but {player} cannot force a win")
        });
    };
    let Some((winner, length)) = outcome.winner().zip(value.length()) else {
        return "draw".into();
    };
    match length.into_inner() {
        _ if detail == Detail::Outcomes => format!("{winner} wins"),
        (least, most) if least == most => format!("{winner} wins in {}", count(most, "move")),
        (least, most) => format!("{winner} wins in {least} to {most} moves"),
    }
}

fn to_json(game: &Game, analysis: &Analysis) -> serde_json::Value {
    let class = |class: &MoveClass| {
        let mut json = value_json(&class.value);
        json["cells"] = class.cells.iter().map(|&cell| game.name(cell)).collect();
        json
    };
    let mut json = value_json(&analysis.value);
    json["mover"] = json!(analysis.mover);
    json["moves"] = analysis.moves.iter().map(class).collect();
    json["certificates"] = analysis.certificates.into();
    json["limit"] = analysis.limit.as_ref().map(ToString::to_string).into();
    json
}

fn value_json(value: &Value) -> serde_json::Value {
    let length = value.length().map(|length| length.into_inner());
    json!({
        "outcome": value.outcome().map_or(json!("unknown"), |outcome| json!(outcome)),
        "certified": value.outcome().is_some(),
        "cannot_win": Player::BOTH.into_iter().filter(|&player| value.rules_out(player)).collect_vec(),
        "length": length.and_then(|(least, most)| (least == most).then_some(most)),
        "length_bounds": length,
    })
}

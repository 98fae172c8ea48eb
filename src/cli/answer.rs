//! An answer, as text and as JSON.

use gamecert::certificate::Certified;
use gamecert::game::{Claim, Game, Outcome, Phase, Question};
use serde_json::{Value, json};

use super::output::{Report, count};
use super::words;

/// The fields that state `claim`.
pub fn claim_json(claim: Claim) -> Value {
    match claim {
        Claim::Outcome(outcome) => json!({ "outcome": outcome }),
        Claim::Wins { player, depth, wins } => {
            json!({ "player": player, "depth": depth, "wins": wins })
        }
    }
}

/// The fields that every certified answer has.
pub fn json(certified: &Certified) -> Value {
    let (mut answer, size) = (claim_json(certified.claim()), certified.size());
    answer["certified"] = true.into();
    answer["rules"] = words::rules(certified.game()).into();
    answer["result"] = result(certified.claim()).into();
    answer["first_move"] = certified.first_move().map(|cell| certified.game().name(cell)).into();
    answer["size"] = json!({ "nodes": size.nodes, "replies": size.replies, "bytes": size.bytes });
    answer
}

/// The fields that say that `question` is still open, because of `limit`.
#[cfg(feature = "solve")]
pub fn unknown_json(question: Question, limit: &gamecert::limits::Limit) -> Value {
    let mut answer = match question {
        Question::Outcome => json!({ "outcome": "unknown" }),
        Question::Wins { player, depth } => {
            json!({ "player": player, "depth": depth, "wins": null })
        }
    };
    answer["certified"] = false.into();
    answer["limit"] = limit.to_string().into();
    answer
}

/// The game's title and what its source calls the players, with control characters escaped.
pub fn labels(game: &Game) -> String {
    let title = game.labels.title.escape_debug();
    match game.labels.players.as_ref().map(|players| &players.0) {
        Some([first, second]) => {
            let (first, second) = (first.escape_debug(), second.escape_debug());
            format!("{title}, where {first} is the first player and {second} the second")
        }
        None => title.to_string(),
    }
}

/// A report that begins with the game's name and rules.
pub fn about(game: &Game) -> Report {
    let mut report = Report::default();
    report.add("Game", labels(game)).add("Rules", words::rules(game));
    report
}

fn within(depth: Option<usize>) -> String {
    depth.map(|depth| format!(" within {}", count(depth, "move"))).unwrap_or_default()
}

/// The question in words.
pub fn question(question: Question) -> String {
    match question {
        Question::Outcome => "Who wins?".into(),
        Question::Wins { player, depth } => {
            format!("Can the {player} player force a win{}?", within(depth))
        }
    }
}

/// The options that ask `question`.
pub fn arguments(question: Question) -> String {
    match question {
        Question::Outcome => String::new(),
        Question::Wins { player, depth: None } => format!("--player {player}"),
        Question::Wins { player, depth: Some(depth) } => {
            format!("--player {player} --depth {depth}")
        }
    }
}

/// `game` as a game file. Such a file asks no question, so a comment says how to ask it.
pub fn game_file(game: &Game, asked: Option<Question>) -> String {
    let comment = asked.map(|asked| format!("# {} {}", question(asked), arguments(asked)));
    let comment = comment.map(|comment| format!("{}\n", comment.trim_end())).unwrap_or_default();
    comment + &gamecert::input::to_toml(game)
}

/// The claim in words. A win that cannot be forced is never worded as a loss.
pub fn result(claim: Claim) -> String {
    match claim {
        Claim::Outcome(outcome) => match outcome.winner() {
            Some(winner) => format!("The {winner} player wins."),
            None => "The game is a draw: neither player can force a win.".into(),
        },
        Claim::Wins { player, depth, wins } => {
            let can = if wins { "can" } else { "cannot" };

            let left_open = match (wins, depth) {
                (true, _) => "",
                (false, Some(_)) => " This leaves open who wins a longer play.",
                (false, None) => " This leaves open whether the other player can.",
            };
            format!("The {player} player {can} force a win{}.{left_open}", within(depth))
        }
    }
}

/// Adds the result, the first move and the certificate's size.
pub fn add_to(report: &mut Report, certified: &Certified) {
    let (game, claim, size) = (certified.game(), certified.claim(), certified.size());
    report.add("Result", result(claim));
    if let Some(cell) = certified.first_move() {
        let mover = game.rules().turns.mover(Phase(0));
        let effect = match claim {
            Claim::Outcome(Outcome::Draw) => "holds the draw".into(),
            Claim::Wins { wins: false, .. } => format!("holds the {} player off", mover.other()),
            _ => "wins".into(),
        };
        report.add("First move", format!("{} {effect}", words::name(game, cell)));
    }
    let size = [(size.nodes, "node"), (size.replies, "reply"), (size.bytes, "byte")];
    let size = size.map(|(number, noun)| count(number, noun)).join(", ");
    report.add("Certificate", format!("checked: {size}"));
}

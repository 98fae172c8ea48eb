//! Comparing solvers, and shrinking a case on which they disagree.

use std::time::Duration;

use gamecert::cross_check::{Case, Entry, Verdict, agree, shrink};
use gamecert::game::{Claim, Outcome, Player, Question};
use gamecert::input;
use gamecert::limits::{Budget, Limit};
use serde_json::Value;

use crate::support::command::Folder;
use crate::support::{naive, outside, random};

#[test]
fn only_a_fault_or_two_answers_that_differ_is_a_disagreement() {
    let [first, draw] =
        [Outcome::First, Outcome::Draw].map(|outcome| Verdict::Certified(Claim::Outcome(outcome)));
    let (unknown, wrong) = (Verdict::Unknown(Limit::Cancelled), Verdict::Wrong(String::new()));
    for (verdicts, expected) in [
        ([&first, &unknown, &first], Some(true)),
        ([&first, &first, &draw], Some(false)),
        ([&first, &first, &wrong], Some(false)),
        ([&unknown, &unknown, &wrong], Some(false)),
        ([&first, &unknown, &unknown], None),
    ] {
        let entry = |verdict: &Verdict| Entry {
            name: String::new(),
            verdict: verdict.clone(),
            time: Duration::ZERO,
        };
        assert_eq!(agree(&verdicts.map(entry)), expected, "{verdicts:?}");
    }
}

#[test]
fn shrinking_finds_the_core_of_a_fault() {
    // The fault: a win that takes three moves exactly.
    let fails = |case: &Case| {
        let wins = |depth| naive::wins(case.game.rules(), Player::First, depth);
        match case.question {
            Question::Wins { player: Player::First, depth } => wins(depth) && !wins(Some(2)),
            Question::Wins { .. } => false,
            Question::Outcome => wins(None) && !wins(Some(2)),
        }
    };
    let case =
        Case { game: input::load("mnk:m=4,n=2,k=2").unwrap().game, question: Question::Outcome };
    let smallest = shrink(case, &Budget::default(), fails);
    assert_eq!(smallest.question, Question::Wins { player: Player::First, depth: Some(3) });
    assert_eq!(smallest.game.cell_count(), 3);
}

#[test]
fn shrinking_ends_on_every_kind_of_game() {
    let budget = Budget::default();
    for (seed, _, game, question) in random::cases(300, 8) {
        let keep = game.cell_count().min(seed as usize % 4 + 1);
        let Case { game, question } =
            shrink(Case { game, question }, &budget, |case| case.game.cell_count() >= keep);
        assert_eq!(game.cell_count(), keep, "seed {seed}");
        assert!(
            game.rules().conditions().all(|condition| condition.alternatives().is_empty()),
            "seed {seed}"
        );
        assert!(matches!(question, Question::Wins { depth: Some(0), .. }), "seed {seed}");
    }
}

#[test]
fn the_engines_agree() {
    let folder = Folder::new();
    let facts = folder.run("cross-check circle:n=7 --json").exits(0).json();
    assert_eq!((&facts["agree"], &facts["outcome"]), (&true.into(), &"second".into()));
    let certified =
        facts["answers"].as_array().unwrap().iter().filter(|answer| answer["certified"] == true);
    assert_eq!(Vec::from_iter(certified.map(|answer| &answer["solver"])), ["search", "qbf", "sat"]);
    let facts = folder.run("cross-check --random 40 --seed 9000 --json").exits(0).json();
    assert_eq!(
        (&facts["agree"], &facts["compared"], &facts["limited"]),
        (&true.into(), &40.into(), &0.into())
    );
}

#[test]
fn outside_solvers_agree_on_random_games() {
    if outside::available("depqbf") && outside::available("cadical") {
        let run = Folder::new().run(
            "cross-check --random 30 --seed 7000 --max-cells 6 --solver depqbf --solver cadical",
        );
        run.exits(0).says("Compared 30 games").says("Limits 0 games");
    }
}

#[test]
fn limits_are_reported_and_are_no_disagreement() {
    let facts =
        Folder::new().run("cross-check mnk:m=15,n=15,k=6 --time 0.03 --json").exits(3).json();
    assert_eq!(facts.get("agree"), Some(&Value::Null));
    assert!(facts["answers"].as_array().unwrap().iter().all(|answer| answer["limit"].is_string()));
}

#[test]
fn a_missing_solver_is_an_error() {
    Folder::new()
        .run("cross-check circle:n=5 --solver ./missing")
        .exits(2)
        .says("cannot run the solver");
}

#[cfg(unix)]
#[test]
fn a_lying_solver_is_caught_on_a_small_game() {
    let folder = Folder::new();
    folder.write("disagreement-1.toml", "kept");
    for (option, liar) in [("--solver", "sh -c 'exit 10'"), ("--sat-solver", "sh -c 'exit 20'")] {
        let compare = |arguments: &str| {
            folder.run_args(arguments.split_whitespace().chain([option, liar, "--json"]))
        };
        let facts = compare("cross-check circle:n=6 --player first").exits(1).json();
        assert_eq!((&facts["agree"], &facts["wins"]), (&false.into(), &false.into()));
        assert!(facts["saved"]["cells"].as_u64().unwrap() <= 3, "{facts}");
        let [file, arguments] =
            ["file", "arguments"].map(|key| facts["saved"][key].as_str().unwrap());
        compare(&format!("cross-check {file} {arguments} -o again.toml")).exits(1);
        folder.run(&format!("cross-check {file} {arguments}")).exits(0);
        assert!(compare("cross-check --random 50 -o random.toml").exits(1).json()["seed"].is_u64());
    }
    assert_eq!(std::fs::read(folder.path("disagreement-1.toml")).unwrap(), b"kept");
}

#[cfg(unix)]
#[test]
fn a_solver_that_runs_out_of_time_is_not_wrong() {
    let arguments =
        ["cross-check", "circle:n=5", "--time", "2", "--solver", "sh -c 'exec sleep 60'"];
    Folder::new()
        .run_args(arguments)
        .exits(0)
        .says("sh Unknown: the time limit")
        .says("The solvers agree");
}

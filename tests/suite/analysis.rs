//! The values of moves and the lengths of wins, against the naive solver and through `analyse`.

use std::time::Duration;

use gamecert::analysis::{Analysis, Detail, Value};
use gamecert::game::{Cell, Outcome, Player, Rules};
use gamecert::limits::{Budget, Limit, Limits};
use gamecert::{Engine, Solver, input};
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::support::command::Folder;
use crate::support::{naive, random};

/// An outcome, and the fewest moves within which it can be forced if it is a win.
type Truth = (Outcome, Option<usize>);

fn truth(rules: &Rules, wins: impl Fn(Player, usize) -> bool) -> Truth {
    let longest = rules.cells.len();
    let winner = Player::BOTH.into_iter().find(|&player| wins(player, longest));
    let length = winner.and_then(|winner| (0..=longest).find(|&depth| wins(winner, depth)));
    (winner.map_or(Outcome::Draw, Outcome::win_for), length)
}

fn truth_of_move(rules: &Rules, cell: Cell) -> Truth {
    let (mut board, mover) = (naive::start(rules), naive::mover(rules, 0));
    board[cell.index()] = Some(mover);
    let ending = naive::ending(rules, &board, mover);
    truth(rules, |player, depth| match ending {
        _ if depth == 0 => false,
        Some(outcome) => outcome == Outcome::win_for(player),
        None => naive::wins_from(rules, player, &board, 1, depth - 1),
    })
}

/// Each value of `analysis`, with what the naive solver says.
fn compared(rules: &Rules, analysis: &Analysis) -> Vec<(Value, Truth)> {
    let whole = truth(rules, |player, depth| naive::wins(rules, player, Some(depth)));
    let moves = analysis.moves.iter().flat_map(|class| {
        class.cells.iter().map(|&cell| (class.value, truth_of_move(rules, cell)))
    });
    [(analysis.value, whole)].into_iter().chain(moves).collect()
}

#[test]
fn every_value_and_length_is_the_naive_solvers() {
    let (mut grouped, mut mixed) = (0, 0);
    for (seed, rules, game, _) in random::cases(300, 7) {
        let analysis = Analysis::of(&Solver::default(), &game, Detail::Lengths).unwrap();
        assert_eq!(analysis.limit, None);
        let cells = analysis.moves.iter().flat_map(|class| class.cells.clone()).sorted();
        let legal = match naive::start_outcome(&rules) {
            Some(_) => vec![],
            None => naive::moves(&rules, &naive::start(&rules), 0),
        };
        assert_eq!(cells.collect_vec(), legal, "seed {seed}");
        for (value, (outcome, length)) in compared(&rules, &analysis) {
            let expected = (Some(outcome), length.map(|length| length..=length));
            assert_eq!((value.outcome(), value.length()), expected, "seed {seed}");
        }
        if let Some(best) = analysis.moves.first() {
            assert_eq!(best.value, analysis.value, "seed {seed}");
        }
        grouped += usize::from(analysis.moves.iter().any(|class| class.cells.len() > 1));
        mixed += usize::from(!analysis.moves.iter().map(|class| class.value).all_equal());
    }
    assert!(grouped > 30 && mixed > 30, "{grouped} {mixed}");
}

#[test]
fn what_is_known_at_a_limit_is_true() {
    let mut cut_short = 0;
    for (seed, rules, game, _) in random::cases(200, 7) {
        let time = Duration::from_micros(seed % 20 * 300);
        let budget = Budget::start(Limits { time: Some(time), ..Limits::default() });
        let analysis =
            Analysis::of(&Solver::new(Engine::Search, budget), &game, Detail::Lengths).unwrap();
        let mut is_complete = true;
        for (value, (outcome, length)) in compared(&rules, &analysis) {
            assert!(value.outcome().is_none_or(|known| known == outcome), "seed {seed}");
            assert!(outcome.winner().is_none_or(|winner| !value.rules_out(winner)), "seed {seed}");
            assert!(value.length().is_none_or(|l| l.contains(&length.unwrap())), "seed {seed}");
            is_complete &=
                value.outcome().is_some() && value.length().is_none_or(|l| l.count() == 1);
        }
        assert_eq!(analysis.limit, (!is_complete).then_some(Limit::Time(time)), "seed {seed}");
        cut_short += usize::from(!is_complete);
    }
    assert!(cut_short >= 10);
}

#[test]
fn moves_are_grouped_by_the_symmetries_of_the_position() {
    let classes = |moves| {
        let game = input::load("mnk:m=3,n=3,k=3").unwrap().after(moves).unwrap().game;
        let analysis = Analysis::of(&Solver::default(), &game, Detail::Outcomes).unwrap();
        let names = |cells: &[Cell]| cells.iter().map(|&cell| game.name(cell)).sorted().join(" ");
        analysis.moves.iter().map(|class| names(&class.cells)).sorted().collect_vec()
    };
    assert_eq!(classes(""), ["a1 a3 c1 c3", "a2 b1 b3 c2", "b2"]);
    assert_eq!(classes("a1"), ["a2 b1", "a3 c1", "b2", "b3 c2", "c3"]);
    // No symmetry swaps the players' cells.
    assert_eq!(classes("a1,c1").len(), 7);
}

#[test]
fn the_command_gives_the_values_as_text_and_json() {
    let (folder, command) = (Folder::new(), "analyse mnk:m=3,n=3,k=3 --moves a1");
    folder.run(command).exits(0).says("Value draw").says("draw b2 first wins in 6 moves b1 a2");
    folder.run(&format!("{command} --no-lengths")).exits(0).says("first wins b1 a2");
    let answer = folder.run(&format!("{command},b1 --json")).exits(0).json();
    let fields = ["outcome", "length", "mover", "certified", "limit"].map(|key| &answer[key]);
    assert_eq!(json!(fields), json!(["first", 5, "first", true, null]));
    assert_eq!(answer["moves"].as_array().unwrap().len(), 7);
    assert_eq!(answer["moves"][0]["length"], 5);
    let finished =
        folder.run(&format!("{command},b1,a2,b2,a3")).exits(0).says("first wins in 0 moves");
    assert!(!finished.stdout.contains("Moves"));
    folder.run(&format!("{command},a1")).exits(2).says("not free");
}

#[test]
fn a_hard_move_leaves_the_others_their_values() {
    // A circle of 41 cells that is far too hard, and after it a cell that loses at once.
    let folder = Folder::new();
    let shapes = [[0, 1, 3, 7], [0, 2, 9, 19], [0, 5, 11, 24], [0, 8, 12, 27]];
    let turned =
        iproduct!(shapes, 0..41).map(|(shape, by)| shape.map(|i| (i + by) % 41 + 1).into());
    let lines = turned.chain([vec![42]]).collect_vec();
    folder.write("hard.toml", format!("cells = 42\ngoal = 'avoid'\nlines = {lines:?}"));
    let answer = folder.run("analyse hard.toml --time 2 --json").exits(3).says("time limit").json();
    let fields =
        |value: &serde_json::Value| json!([value["outcome"], value["certified"], value["length"]]);
    assert_eq!(fields(&answer), json!(["unknown", false, null]));
    assert_eq!(fields(&answer["moves"][0]), json!(["unknown", false, null]));
    assert_eq!(fields(&answer["moves"][1]), json!(["second", true, 1]));
}

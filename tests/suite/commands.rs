//! `solve`, `check` and `show`, as a user runs them.

use std::process::Stdio;

use gamecert::certificate::Header;
use gamecert::game::Condition;
use serde_json::{Value, json};

use crate::support::command::Folder;
use crate::support::random;

const TIC_TAC_TOE: &str = "mnk:m=3,n=3,k=3";

/// A folder that holds the certificate `c` for the first player's win on 4 by 3 cells.
fn solved() -> Folder {
    let folder = Folder::new();
    folder.run("solve mnk:m=4,n=3,k=3 --certificate c").exits(0).says("written to c");
    folder
}

/// Rewrites the header of the certificate `c`.
fn edit_header(folder: &Folder, edit: impl FnOnce(&mut Header)) {
    let bytes = std::fs::read(folder.path("c")).unwrap();
    let parts = Vec::from_iter(bytes.splitn(3, |&byte| byte == b'\n'));
    let mut header = serde_json::from_slice(parts[1]).unwrap();
    edit(&mut header);
    folder.write("c", [parts[0], &serde_json::to_vec(&header).unwrap(), parts[2]].join(&b'\n'));
}

#[test]
fn solve_says_the_rules_and_the_result_and_writes_nothing() {
    let folder = Folder::new();
    folder
        .run("solve mnk:m=3,n=3,k=3,goal=avoid,claims=shared")
        .exits(0)
        .says(
            "A player loses if after their move the taken cells include one of 8 lines of 3 cells",
        )
        .says("Result The first player wins. First move b2 wins Certificate checked:");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn check_repeats_each_kind_of_answer() {
    let folder = Folder::new();
    for (question, field, value) in [
        ("", "outcome", json!("draw")),
        ("--moves b2,b1", "outcome", json!("first")),
        ("--player second", "wins", json!(false)),
        ("--moves b2,b1 --player first --depth 5", "wins", json!(true)),
        ("--moves b2,b1 --player first --depth 4", "wins", json!(false)),
    ] {
        for command in [
            format!("solve {TIC_TAC_TOE} --certificate c"),
            format!("check c --game {TIC_TAC_TOE}"),
        ] {
            let answer = folder.run(&format!("{command} {question} --json")).exits(0).json();
            assert_eq!(
                (&answer[field], &answer["certified"]),
                (&value, &json!(true)),
                "{command} {question}"
            );
        }
    }
}

#[test]
fn no_win_in_time_is_not_called_a_loss() {
    let run = Folder::new().run("solve mnk:m=4,n=3,k=3 --player first --depth 3").exits(0);
    let run = run.says("The first player cannot force a win within 3 moves. This leaves open");
    assert!(!run.stdout.contains("los") && !run.stdout.contains("second player wins"), "{run:?}");
}

#[test]
fn a_limit_gives_unknown_and_no_certificate() {
    let folder = Folder::new();
    let solve = |more| {
        folder.run(&format!("solve mnk:m=15,n=15,k=6 --time 0.01 --certificate c {more}")).exits(3)
    };
    let answer = solve("--json").says("the time limit of 0.01 s was reached").json();
    assert_eq!((&answer["outcome"], &answer["certified"]), (&json!("unknown"), &json!(false)));
    assert_eq!(solve("--player first --json").json().get("wins"), Some(&Value::Null));
    solve("").says("Result Unknown: the time limit");
    assert!(!folder.path("c").exists());
}

#[test]
fn a_bad_output_path_is_found_before_solving() {
    let folder = Folder::new();
    // Without the early test, the time limit would end these runs with exit 3.
    folder
        .run("solve mnk:m=15,n=15,k=6 --time 5 --certificate missing/c")
        .exits(2)
        .says("cannot write missing/c");
    folder.run("solve mnk:m=15,n=15,k=6 --time 5 --certificate .").exits(2);
    folder.write("game.txt", "1 2");
    folder
        .run("solve game.txt --goal avoid --certificate ./game.txt")
        .exits(2)
        .says("will not write over the input");
}

#[test]
fn bad_input_is_exit_2_with_one_json_value() {
    let folder = Folder::new();
    folder.write("bad.toml", "cells = 3\ngaol = 'avoid'");
    let run = folder.run("solve bad.toml --json").exits(2).says("error: bad.toml:2:1: unknown key");
    assert_eq!(run.json()["certified"], false);
    folder.run("solve sim --depth 3").exits(2).says("--depth needs --player");
    folder.run("solve sim --moves 1-2,1-7").exits(2).says("--moves: unknown cell \"1-7\"");
    for usage in [
        "solve sim --time=-1",
        "solve sim --threads 0",
        "solve .",
        "check missing",
        "check bad.toml",
    ] {
        folder.run(usage).exits(2);
    }
    solved().run("solve c").exits(2).says("this is a certificate");
}

#[test]
fn check_tells_wrong_from_unreadable() {
    let folder = solved();
    let whole = std::fs::read(folder.path("c")).unwrap();
    folder.write("cut", &whole[..whole.len() - 1]);
    folder.run("check cut").exits(2).says("truncated");
    edit_header(&folder, |header| header.rules.wins.0[0] = Condition::NEVER);
    let answer = folder.run("check c --json").exits(1).says("c is not a valid certificate").json();
    assert_eq!((&answer["certified"], answer.get("outcome")), (&json!(false), None));
}

#[test]
fn check_compares_the_game_and_the_question() {
    let folder = solved();
    folder.run("check c --save-game saved.toml").exits(0);
    folder.run("check c --game saved.toml").exits(0).says("the same as saved.toml");
    folder.run("check c --game mnk:m=4,n=3,k=4").exits(1).says("their lines or goals differ");
    let pg =
        |times| format!("#positions\na b c\n#blackwins\na b\na c\n#times\n{times}\n#blackturns\n1");
    folder.write("short.pg", pg("1 2"));
    folder.write("long.pg", pg("1 2 3") + " 3");
    assert_eq!(folder.run("solve short.pg --certificate c --json").exits(0).json()["wins"], false);
    folder.run("check c --game short.pg").exits(0);
    folder.run("show short.pg --toml").says("within 2 moves? --player first --depth 2 cells =");
    folder.run("check c --game long.pg").exits(1).says("it answers another question");
}

#[test]
fn labels_cannot_speak_for_a_certificate() {
    let folder = solved();
    edit_header(&folder, |header| {
        header.labels.title = "chess\nResult       The second player wins.\u{1b}[8m".into();
    });
    let run = folder.run("check c").exits(0).says("one of 14 lines of 3 cells");
    let results = run.stdout.lines().filter(|row| row.starts_with("Result"));
    assert_eq!(Vec::from_iter(results), ["Result       The first player wins."]);
    assert!(!run.stdout.contains('\u{1b}'));
}

#[test]
fn logs_go_to_standard_error_only_on_request() {
    let folder = Folder::new();
    assert_eq!(folder.run("solve sim --json").stderr, "");
    let run = folder.run("solve sim --json -v").says("checking");
    assert_eq!(run.json()["outcome"], "second");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        Folder::new().command().arg("show").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn show_describes_a_game() {
    let folder = Folder::new();
    folder.run("show").exits(0).says("semigraph:n=6").says("buckets:p=3,q=5");
    folder
        .run("show hex:size=2 --moves b1")
        .exits(0)
        .says("Board a1 [X] a2 b2")
        .says("the second player begins");
    folder.run("show mnk:m=19,n=19,k=6,turns=2,opening=1").exits(0).says(
        "To begin, the first player takes 1. Then, again and again, the second player takes 2, then the first player takes 2.",
    );
    let facts = folder.run("show sim --positions 2 --json").exits(0).json();
    for (field, value) in [
        ("cells", json!(15)),
        ("lines", json!(20)),
        ("group_order", json!("720")),
        ("transitive", json!(true)),
    ] {
        assert_eq!(facts[field], value);
    }
    assert_eq!(facts["positions"][2], json!({ "moves": 2, "classes": 2, "finished": 0 }));
    folder.run("show mnk:m=9,n=9,k=5 --positions --time 0.05").exits(3).says("time limit");
}

#[test]
fn show_can_describe_any_rules() {
    let folder = Folder::new();
    for (seed, _, game, _) in random::cases(100, 8) {
        folder.write("game.toml", gamecert::input::to_toml(&game));
        let run = folder.run("show game.toml").exits(0).says("If the board fills first");
        let rules = game.rules();
        let losing = rules.loses.0.iter().any(|condition| *condition != Condition::NEVER);
        assert_eq!(run.stdout.contains("player loses"), losing, "seed {seed}");
        assert_eq!(run.stdout.contains("restricted"), rules.first_moves.is_some(), "seed {seed}");
        assert_eq!(
            run.stdout.contains("already decided"),
            game.start_outcome().is_some(),
            "seed {seed}"
        );
    }
}

#[test]
fn an_answer_names_the_options_that_changed_its_game() {
    let (folder, game) = (Folder::new(), "mnk:m=3,n=3,k=3 --moves b2,b1");
    folder.write("list", "a b\na c");
    for game in [game, "list --goal maker-breaker"] {
        for command in ["solve", "analyse"] {
            assert_eq!(
                folder.run(&format!("{command} {game} --json")).exits(0).json()["game"],
                game
            );
        }
        for format in ["text", "csv", "json"] {
            folder.run(&format!("table {game} --format {format}")).exits(0).says(game);
        }
    }
}

#[test]
fn an_outcome_answers_whether_either_player_can_force_a_win() {
    let folder = Folder::new();
    folder.run("solve circle:n=13 --certificate c").exits(0);
    for (player, wins) in [("first", true), ("second", false)] {
        let line = format!("check c --player {player} --json");
        assert_eq!(folder.run(&line).exits(0).json()["wins"], wins);
    }
    folder.run("check c --player first --depth 5").exits(1).says("another question");
}

#[test]
fn slips_in_a_command_are_named() {
    let folder = Folder::new();
    for (line, words) in [
        ("check circle:n=13", "is a game"),
        ("solve sim --moves 2-1", "did you mean \"1-2\""),
        ("draw sim -o sim.png", "SVG only"),
        ("encode sim --player first -o -", "/dev/stdout"),
    ] {
        folder.run(line).exits(2).says(words);
    }
    assert_eq!(folder.run("solve sim --bogus --json").exits(2).json()["certified"], false);
    folder.run("table graph:n=4,target=K33").exits(0).says("has no lines");
    folder.run("encode circle:n=5 --player first -o f.qcir").exits(0);
    assert!(std::fs::read(folder.path("f.qcir")).unwrap().starts_with(b"#QCIR"));
}

#[test]
fn nor_can_the_names_of_cells() {
    let folder = solved();
    let row = "Result       The second player wins.";
    edit_header(&folder, |header| {
        for (name, gap) in
            header.rules.cells.iter_mut().zip([" ", "\u{3164}", "\u{202e}"].iter().cycle())
        {
            *name += &format!("{}{}", gap.repeat(60), row.replace(' ', gap));
        }
    });
    let text = folder.run("check c --save-game saved.toml").exits(0).stdout;
    assert!(!text.contains("second player wins"), "{text}");
    let saved = std::fs::read_to_string(folder.path("saved.toml")).unwrap();
    let json = folder.run("check c --json --game saved.toml").exits(0);
    assert_eq!(json.json()["outcome"], "first");
    for text in [text, saved, json.stdout] {
        assert!(!text.contains(['\u{3164}', '\u{202e}']), "{text}");
    }
    edit_header(&folder, |header| header.rules.cells[0] = "a".repeat(257));
    folder.run("check c").exits(2).says("over 256 characters");
}

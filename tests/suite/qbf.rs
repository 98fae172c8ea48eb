//! The `qbf` engine on real games, and the `encode` command.

use std::fs;

use crate::support::command::Folder;

#[test]
fn the_engine_certifies_the_games_of_both_papers() {
    let folder = Folder::new();
    for (game, outcome) in [
        ("semigraph:n=4,cycle=3", "second"),
        ("semigraph:n=5,cycle=4", "second"),
        ("semigraph:n=5,cycle=5", "first"),
        ("semigraph:n=6,cycle=3", "second"),
        ("semigraph:n=5,cycle=3,goal=achieve", "second"),
        ("circle:n=12", "second"),
        ("circle:n=13", "first"),
        ("hex:size=4", "first"),
        ("mnk:m=4,n=4,k=4", "draw"),
    ] {
        let answer = folder.run(&format!("solve {game} --engine qbf --json")).exits(0).json();
        assert_eq!([&answer["outcome"], &answer["engine"]], [outcome, "qbf"], "{game}");
    }
}

#[test]
fn the_engine_plays_a_long_game_on_a_wide_board() {
    // The first player loses on holding both of two cells, which it can put off until the end.
    let folder = Folder::new();
    folder.write("long.toml", "cells = 70\ngoal = 'avoid'\nclaims = 'shared'\nlines = [[1, 2]]");
    assert_eq!(folder.run("solve long.toml --engine qbf --json").json()["outcome"], "first");
}

#[test]
fn the_engine_and_the_encoder_keep_to_a_time_limit() {
    let folder = Folder::new();
    folder.run("solve hex:size=9 --engine qbf --time 0.2").exits(3).says("time limit");
    folder.run("encode hex:size=9 --player first --time 0 -o f").exits(3).says("time limit");
    assert!(!folder.path("f").exists());
}

#[test]
fn files_are_repeatable_and_say_what_they_mean() {
    let folder = Folder::new();
    for (format, meaning) in [
        ("qdimacs", "c true: the first player can force a win within 5 moves\n"),
        ("qcir", "# false: the first player cannot force a win within 5 moves\n"),
        ("dimacs", "c satisfiable: the first player can force a win within 5 moves\n"),
    ] {
        let encode = format!("encode mnk:m=4,n=3,k=3 --player first --depth 5 --format {format}");
        let [one, other] = ["one", "other"].map(|file| {
            folder.run(&format!("{encode} -o {file}")).exits(0);
            fs::read_to_string(folder.path(file)).unwrap()
        });
        assert!(one == other && one.contains(meaning), "{format}");
    }
}

#[test]
fn the_statistics_are_those_of_the_file() {
    let folder = Folder::new();
    for game in ["circle:n=6", "mnk:m=3,n=3,k=3 --depth 0"] {
        for format in ["qdimacs", "dimacs"] {
            let encode = format!("encode {game} --player second --format {format} -o f --json");
            let size = folder.run(&encode).exits(0).json();
            let header = format!("\np cnf {} {}\n", size["variables"], size["clauses"]);
            assert!(fs::read_to_string(folder.path("f")).unwrap().contains(&header), "{encode}");
        }
    }
}

#[test]
fn each_switch_changes_a_formula() {
    let folder = Folder::new();
    let size = |question: &str, options: &str| {
        folder
            .run(&format!("encode {question} --player first -o f --json {options}"))
            .exits(0)
            .json()
    };
    let (whole, short) = ("mnk:m=4,n=4,k=4 --moves b2", "mnk:m=5,n=5,k=4 --moves c3,a1 --depth 5");
    for (switch, question) in [
        ("reach", short),
        ("product", short),
        ("symmetry", whole),
        ("relax", short),
        ("dominance", short),
        ("deadline", whole),
        ("double-threat", short),
    ] {
        assert_ne!(size(question, ""), size(question, &format!("--without {switch}")), "{switch}");
    }
}

#[test]
fn encode_refuses_what_it_cannot_mean() {
    let folder = Folder::new();
    folder.run("encode sim -o f").exits(2).says("needs --player");
    let encode =
        |options| folder.run(&format!("encode sim --player first -o f {options}")).exits(2);
    encode("--format dimacs --encoding plain").says("belong to --format qdimacs");
    encode("--with reach --without reach").says("in both");
    encode("--without symetry").says("symmetry");
}

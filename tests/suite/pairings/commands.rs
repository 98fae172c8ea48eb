//! Strategies in words, `pairing` and `find`, as a user runs them.

use std::process::Command;

use crate::support::command::Folder;
use crate::support::outside;

const ROWS: &str = "cells = 5\ngoal = 'avoid'\nlines = [[1, 2], [3, 4]]\n";

/// Has an independent checker verify the refutation `STEM.drat` of `STEM.cnf`, if one is installed.
fn verify(folder: &Folder, stem: &str) {
    let files = ["cnf", "drat"].map(|ending| folder.path(format!("{stem}.{ending}")));
    assert!(files.iter().all(|file| file.is_file()));
    if outside::available("rate") {
        let output = Command::new("rate").args(files).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("s VERIFIED"), "{stem}");
    }
}

#[test]
fn solve_says_each_kind_of_strategy_in_words() {
    let folder = Folder::new();
    let solve = |game| folder.run(&format!("solve {game} --engine sat")).exits(0);
    solve("mnk:m=5,n=5,k=5")
        .says("The second player: answer within these pairs: {")
        .says("take any cell");
    solve("circle:n=6").says("The second player: mirror each move. It swaps these pairs: {1,");
    solve("semigraph:n=3,cycle=3,goal=achieve").says("answer within these pairs: {");
    solve("circle:n=17").says("The first player: after an opening, answer within pairs");
    solve("circle:n=17 --moves 1,6").says("The first player: take").says("If the opponent takes");
    solve("circle:n=17 --moves 1,6,12,7").says("Never take").says("take a cell of a free pair");
}

#[test]
fn a_yes_is_certified() {
    let folder = Folder::new();
    folder.write("rows.toml", ROWS);
    let ask =
        "pairing rows.toml --player first --kind avoidance --hold --certificate c --proof p.drat";
    let answer = folder.run(&format!("{ask} --json")).exits(0).json();
    assert_eq!((&answer["found"], &answer["certified"]), (&true.into(), &true.into()));
    assert!(answer["strategy"].as_str().unwrap().contains("{1,2} {3,4}"));
    folder.run("check c --game rows.toml --player second").exits(0).says("cannot force a win");
    assert!(!folder.path("p.drat").exists() && !folder.path("p.cnf").exists());
}

#[test]
fn a_no_has_a_proof_and_is_not_a_loss() {
    for question in [
        "mnk:m=3,n=3,k=3 --player second --kind blocking --hold",
        "mnk:m=3,n=3,k=3,claims=shared --player first --kind completing",
        "circle:n=9 --player first --kind mirror",
        "circle:n=13 --player first --kind avoidance",
        "circle:n=13 --player first --kind core",
    ] {
        let folder = Folder::new();
        let run = folder.run(&format!("pairing {question} --proof no.drat")).exits(0);
        run.says("There is no strategy by").says("This leaves open who wins.");
        verify(&folder, "no");
    }
}

#[test]
fn a_kind_that_cannot_apply_or_a_clash_of_files_is_bad_usage() {
    let folder = Folder::new();
    folder.write("rows.cnf", ROWS);
    folder
        .run("pairing hajnal:n=5 --player first --kind mirror")
        .exits(2)
        .says("needs owned claims");
    folder
        .run("pairing circle:n=9 --player first --kind core --proof p.cnf")
        .exits(2)
        .says("another name");
    folder.run("find --cells 9 -o game.cert").exits(2).says("named for two files");
    folder.run("find --cells 9 -o rows.cnf").exits(2).says("named for two files");
    folder.run("find --cells 6 --group (1,7) -o g.toml").exits(2).says("7");
    folder.run("find --cells 40 -o g.toml").exits(3).says("at most 19 cells");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn find_writes_a_game_and_its_certificate_or_else_a_proof() {
    let folder = Folder::new();
    assert_eq!(folder.run("find --cells 11 -o g.toml --json").exits(0).json()["found"], true);
    folder.run("check g.cert --game g.toml").exits(0).says("The first player wins.");
    let file: toml::Table =
        std::fs::read_to_string(folder.path("g.toml")).unwrap().parse().unwrap();
    assert_eq!(Vec::from_iter(file.keys()), ["cells", "goal", "lines"]);
    for cells in [1, 7] {
        let answer =
            folder.run(&format!("find --cells {cells} -o none.toml --json")).exits(0).json();
        assert_eq!(answer["found"], false);
        assert!(!folder.path("none.toml").exists());
        verify(&folder, "none");
    }
}

//! The default engine, with checking, side by side with the two plain solvers in `baseline/`.
//!
//! `cargo bench --bench search -- [cycles] [boards] [engines] [peers FOLDER]`

mod support;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use gamecert::game::{Cell, Claims, Game, Phase, Player, Question};
use itertools::Itertools;
use support::{Run, heading, row, solve};

fn main() {
    let mut arguments = support::arguments().into_iter();
    if arguments.len() == 0 {
        println!("name the tables to print: cycles, boards, engines, peers FOLDER");
    }
    while let Some(table) = arguments.next() {
        match table.as_str() {
            "cycles" => cycles(),
            "boards" => boards(),
            "engines" => engines(),
            "peers" => peers(Path::new(&arguments.next().expect("the folder of .pg games"))),
            _ => panic!("there is no table {table}"),
        }
    }
}

/// Compiles a baseline as its own usage says.
fn baseline(name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/baseline/{name}.rs"));
    let (program, mut rustc) = (support::scratch(name), Command::new("rustc"));
    rustc.args(["--edition", "2021", "-O"]).arg(source).arg("-o").arg(&program);
    assert!(rustc.status().unwrap().success());
    program
}

fn outcome(run: &Run) -> String {
    run.json()["outcome"].as_str().unwrap_or("unknown").to_owned()
}

fn megabytes(run: &Run) -> String {
    format!("{:.2}", run.json()["size"]["bytes"].as_f64().unwrap_or(f64::NAN) / 1e6)
}

fn cycles() {
    let program = baseline("cycle_avoidance");
    heading(&[
        "Game",
        "Winner",
        "Baseline, s",
        "gamecert, s",
        "Ratio",
        "Shuffled, s",
        "Certificate, MB",
    ]);
    for (name, arguments) in [
        ("semigraph:n=8,cycle=3", ["semilines", "3", "8"]),
        ("semigraph:n=8,cycle=4", ["semilines", "4", "8"]),
        ("hajnal:n=12", ["edges", "3", "12"]),
        ("hajnal:n=13", ["edges", "3", "13"]),
    ] {
        let plain = support::run(Command::new(&program).args(arguments), None, 600.0);
        let (ours, shuffled) =
            (solve(name, &[], 600.0), solve(support::shuffled(name), &[], 600.0));
        assert!(plain.output.starts_with(&outcome(&ours)) && outcome(&shuffled) == outcome(&ours));
        let ratio = format!("{:.1}", plain.seconds / ours.seconds);
        row(&[
            &name,
            &outcome(&ours),
            &plain.time(),
            &ours.time(),
            &ratio,
            &shuffled.time(),
            &megabytes(&ours),
        ]);
    }
}

fn boards() {
    heading(&["Game", "Outcome", "gamecert, s", "Shuffled, s", "Certificate, MB"]);
    for name in [
        "circle:n=21",
        "mnk:m=5,n=5,k=4",
        "mnk:m=6,n=5,k=4",
        "mnk:m=9,n=4,k=4",
        "mnk:m=7,n=7,k=5",
        "hex:size=5",
        "cube:side=4,dim=3",
    ] {
        let (ours, shuffled) =
            (solve(name, &[], 600.0), solve(support::shuffled(name), &[], 600.0));
        row(&[&name, &outcome(&ours), &ours.time(), &shuffled.time(), &megabytes(&ours)]);
    }
}

/// `auto` against each engine that it may use.
fn engines() {
    heading(&["Game", "auto, s", "search, s", "sat, s", "qbf, s"]);
    for name in [
        "semigraph:n=7,cycle=4",
        "circle:n=21",
        "circle:n=41",
        "mnk:m=9,n=4,k=4",
        "mnk:m=7,n=7,k=5",
        "hex:size=5",
        "hajnal:n=12",
        "sim",
    ] {
        let time = |engine| solve(name, &["--engine", engine], 20.0).time();
        row(&[&name, &time("auto"), &time("search"), &time("sat"), &time("qbf")]);
    }
}

/// Every `.pg` game in the folders within `folder` that the baseline can read.
fn peers(folder: &Path) {
    let (program, input) = (baseline("minimax"), support::scratch("minimax-input"));
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|e| e.unwrap().path()).sorted();
    let (mut ratios, mut slowest, mut games) = (vec![], 0_f64, 0);
    heading(&["Game", "Black wins", "Baseline, s", "gamecert, s", "Ratio"]);
    for path in
        entries(folder).filter(|set| !set.ends_with("milestones")).flat_map(|set| entries(&set))
    {
        let loaded = gamecert::input::load(path.to_str().unwrap()).ok();
        let Some(text) = loaded.and_then(|l| minimax_input(&l.game, l.question?)) else { continue };
        std::fs::write(&input, text).unwrap();
        let (plain, ours) = (
            support::run(&mut Command::new(&program), Some(&input), 60.0),
            solve(&path, &[], 60.0),
        );
        let wins = ours.json()["wins"].to_string();
        assert!(plain.status.is_none() || plain.output.starts_with(&wins), "{path:?}");
        (games, slowest) = (games + 1, slowest.max(ours.seconds));
        if plain.seconds > 1.0 {
            ratios.push(plain.seconds / ours.seconds);
            let (name, ratio) =
                (path.file_stem().unwrap().display(), (plain.seconds / ours.seconds).round());
            row(&[&name, &wins, &plain.time(), &ours.time(), &ratio]);
        }
    }
    let mean = support::geometric_mean(&ratios);
    println!("\nGeometric mean over the {} games above: {mean:.0}x.", ratios.len());
    println!("The slowest of all {games} games took gamecert {slowest:.3} s.");
}

/// The question in the input language of `baseline/minimax.rs`, if the game is given by lines.
fn minimax_input(game: &Game, question: Question) -> Option<String> {
    let Question::Wins { player, depth } = question else { return None };
    let rules = game.rules();
    let cells = |cells: &[Cell]| cells.iter().map(|cell| cell.index()).join(" ");
    let mut turns = rules.turns.movers(Phase(0)).take(depth?).map(|mover| mover as u8);
    let mut text = format!(
        "cells {}\nprover {}\nturns {}\n",
        game.cell_count(),
        player as u8,
        turns.join(" ")
    );
    for player in Player::BOTH {
        writeln!(text, "start {} {}", player as u8, cells(&rules.start[player])).ok()?;
        for line in rules.wins[player].as_lines()? {
            writeln!(text, "win {} {}", player as u8, cells(line)).ok()?;
        }
    }
    if let Some(moves) = &rules.first_moves {
        writeln!(text, "opening {}", cells(moves)).ok()?;
    }
    (rules.claims == Claims::Owned && game.start_outcome().is_none()).then_some(text)
}

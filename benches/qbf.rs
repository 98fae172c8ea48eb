//! Our formulas and the `qbf` engine, side by side with DepQBF on another encoder's formulas.
//!
//! `cargo bench --bench qbf -- FOLDER [CAP]`, with `depqbf` and `gzip` on the search path. The folder
//! holds `formulas/NAME.qdimacs.gz`, `games/SET/NAME.pg`, and `answers.tsv`, whose columns begin with
//! `SET/NAME.pg`, whether Black wins, and a rough time for DepQBF. The cap is 60 seconds by default.

mod support;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use support::{Run, geometric_mean, heading, row, scratch};

/// The means cover the games whose rough time is above this many seconds.
const HARD: f64 = 0.3;
const ENGINE: [&str; 4] = ["--engine", "qbf", "--threads", "1"];
const PAPERS: [&str; 3] = ["semigraph:n=6,cycle=3", "semigraph:n=5,cycle=4", "circle:n=17"];

struct Case {
    name: String,
    game: PathBuf,
    formula: PathBuf,
    wins: Option<bool>,
    is_hard: bool,
}

/// How much faster than DepQBF on the other formula, and the clauses of both formulas.
struct Measure {
    export: f64,
    engine: f64,
    clauses: [usize; 2],
}

fn main() {
    let arguments = support::arguments();
    let Some(folder) = arguments.first() else {
        return println!("name the folder of games and formulas, and perhaps a cap in seconds");
    };
    let cap = arguments.get(1).map_or(60.0, |cap| cap.parse().expect("a cap in seconds"));
    let (hard, easy): (Vec<_>, Vec<_>) = cases(Path::new(folder)).partition(|case| case.is_hard);
    let halves = [0, 1].map(|skipped| hard.iter().skip(skipped).step_by(2).collect_vec());
    let [tuning, held_out] = halves.map(|cases| table(cases, cap));
    let easy = table(easy.iter().collect(), cap);

    heading(&[
        "Games",
        "Count",
        "Export, times faster",
        "Engine, times faster",
        "Their clauses",
        "Our clauses",
    ]);
    summary("Tuning half (first table)", &[&tuning]);
    summary("Other half (second table)", &[&held_out]);
    summary("Both halves", &[&tuning, &held_out]);
    summary("Easy (third table)", &[&easy]);

    heading(&["Game", "Outcome", "qbf engine, s"]);
    for game in PAPERS {
        let run = support::solve(game, &ENGINE, cap);
        row(&[&game, &run.json()["outcome"].as_str().unwrap_or("unknown"), &run.time()]);
    }
}

/// The games that have a formula, by name.
fn cases(folder: &Path) -> impl Iterator<Item = Case> {
    let answers = fs::read_to_string(folder.join("answers.tsv")).expect("answers.tsv");
    let case = |line: &str| {
        let [game, wins, time] = line.split('\t').next_array()?;
        let name = Path::new(game).file_stem()?.to_str()?.to_owned();
        let formula = folder.join(format!("formulas/{name}.qdimacs.gz"));
        // A game with no time is a namesake in another set, and "TO" is a time-out.
        let is_hard = time == "TO" || time.parse::<f64>().ok()? > HARD;
        let (game, wins) = (folder.join("games").join(game), wins.parse().ok());
        formula.exists().then_some(Case { name, game, formula, wins, is_hard })
    };
    answers.lines().filter_map(case).sorted_by(|a, b| a.name.cmp(&b.name))
}

fn table(cases: Vec<&Case>, cap: f64) -> Vec<Measure> {
    heading(&[
        "Game",
        "Black wins",
        "Their formula, s",
        "Our export, s",
        "qbf engine, s",
        "Their clauses",
        "Our clauses",
    ]);
    cases.into_iter().map(|case| measure(case, cap)).collect()
}

fn measure(case: &Case, cap: f64) -> Measure {
    let files = ["theirs.qdimacs", "ours.qdimacs"].map(scratch);
    let unpacked = File::create(&files[0]).unwrap();
    assert!(
        Command::new("gzip")
            .arg("-dc")
            .arg(&case.formula)
            .stdout(unpacked)
            .status()
            .unwrap()
            .success()
    );
    let mut encode = support::gamecert();
    let encoding =
        support::run(encode.arg("encode").arg(&case.game).arg("-o").arg(&files[1]), None, cap);
    assert_eq!(encoding.status, Some(0), "{} was not encoded", case.name);

    let [theirs, mut ours] =
        files.each_ref().map(|file| support::run(&mut Command::new("depqbf"), Some(file), cap));
    ours.seconds = cap.min(ours.seconds + encoding.seconds);
    let engine = support::solve(&case.game, &ENGINE, cap);
    assert!(engine.status.is_none() || engine.json()["certified"] == true, "{} failed", case.name);
    let answers = [case.wins, truth(&theirs), truth(&ours), engine.json()["wins"].as_bool()];
    let wins = answers.iter().flatten().dedup().at_most_one();
    let wins = wins.unwrap_or_else(|_| panic!("the answers to {} differ: {answers:?}", case.name));

    let clauses = files.each_ref().map(|file| clauses(file));
    let wins = wins.map_or("unknown".into(), bool::to_string);
    row(&[
        &case.name,
        &wins,
        &theirs.time(),
        &ours.time(),
        &engine.time(),
        &clauses[0],
        &clauses[1],
    ]);
    Measure {
        export: theirs.seconds / ours.seconds,
        engine: theirs.seconds / engine.seconds,
        clauses,
    }
}

/// What DepQBF answered, unless it reached the cap.
fn truth(run: &Run) -> Option<bool> {
    run.status
        .inspect(|code| assert!([10, 20].contains(code), "depqbf failed"))
        .map(|code| code == 10)
}

fn clauses(file: &Path) -> usize {
    let text = fs::read_to_string(file).unwrap();
    let header = text.lines().find(|line| line.starts_with("p cnf")).expect("a header");
    header.split_whitespace().last().and_then(|count| count.parse().ok()).expect("a count")
}

fn summary(name: &str, tables: &[&[Measure]]) {
    let all = tables.iter().copied().flatten().collect_vec();
    let mean = |ratio: fn(&&Measure) -> f64| {
        format!("{:.1}", geometric_mean(&all.iter().map(ratio).collect_vec()))
    };
    let [theirs, ours] =
        [0, 1].map(|whose| all.iter().map(|one| one.clauses[whose]).sum::<usize>());
    row(&[&name, &all.len(), &mean(|one| one.export), &mean(|one| one.engine), &theirs, &ours]);
}

//! `gamecert table`: its rows, its folder of certificates, and its formats.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::documents;
use crate::support::command::{Folder, Run};
use crate::support::outside::available;

/// A game that no limit of a test is enough for.
const HARD: &str = "hajnal:n=18";

/// One field of each row.
fn column(run: &Run, field: &str) -> Value {
    run.json().as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// A game that the first player wins by taking the cell `name`.
fn won_by(name: &str) -> String {
    let name = json!(name);
    format!("cells = [{name}, 'other']\ngoal = 'achieve'\nlines = [[{name}]]")
}

/// Runs pdflatex on `document`, which must set every character.
fn compile(folder: &Folder, document: &str) {
    folder.write("paper.tex", document);
    let arguments = ["-halt-on-error", "-no-shell-escape", "paper.tex"];
    let output = Command::new("pdflatex").args(arguments).current_dir(folder.path("")).output();
    let log = fs::read(folder.path("paper.log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    assert!(output.unwrap().status.success() && log.contains("Output written"), "{log}");
    assert!(!log.contains("Missing character"), "{log}");
}

#[test]
fn a_row_is_the_answer_of_solve() {
    let folder = Folder::new();
    folder.write("mine.toml", won_by("x"));
    for question in ["", "--player second --depth 4"] {
        let options = format!("{question} --engine search --threads 1 --json");
        let table = folder.run(&format!("table circle:n=5..7 mine.toml circle:n=6 {options}"));
        let names = ["circle:n=5", "circle:n=6", "circle:n=7", "mine.toml"];
        for (name, row) in names.iter().zip_eq(table.exits(0).json().as_array().unwrap()) {
            let mut answer = folder.run(&format!("solve {name} {options}")).json();
            answer["seconds"] = row["seconds"].clone();
            assert_eq!(*row, answer);
        }
    }
}

#[test]
fn refused_values_are_left_out_but_a_name_without_games_is_an_error() {
    let folder = Folder::new();
    let run = folder.run("table circle:n=2..5 --json").exits(0).says("left out circle:n=3");
    assert_eq!(column(&run, "game"), json!(["circle:n=4", "circle:n=5"]));
    folder.run("table circle:n=4..5 --moves 5").exits(0).says("left out circle:n=4: --moves");
    let run =
        folder.run("table sim circle:n=5..7,blok=3 --certificates kept").exits(2).says("block");
    assert!(run.stdout.is_empty() && !folder.path("kept").exists());
    assert!(folder.run("table missing.toml --format json").exits(2).json()["error"].is_string());
    folder.run("table sim --depth 3").exits(2).says("--depth needs --player");
    folder.write("file", "");
    folder.run("table sim --certificates file").exits(2).says("cannot write file");
}

#[test]
fn an_unknown_row_stays_unknown_and_the_next_has_its_own_time() {
    let folder = Folder::new();
    let run = folder.run(&format!("table {HARD} circle:n=5 --time 1 --certificates kept --json"));
    let run = run.exits(3).says("1 of 2 rows: the time limit of 1 s");
    assert_eq!(column(&run, "outcome"), json!(["unknown", "second"]));
    assert_eq!(column(&run, "certified"), json!([false, true]));
    assert_eq!(folder.path("kept").read_dir().unwrap().count(), 1);
    // Not even a certificate that is there counts before it is checked.
    for format in ["text", "csv", "latex"] {
        let command = format!("table circle:n=5 --time 0 --certificates kept --format {format}");
        let run = folder.run(&command).exits(3);
        assert!(run.stdout.contains("unknown") && !run.stdout.contains("second wins"));
    }
}

#[test]
fn a_second_run_uses_only_certificates_that_fit_and_changes_no_file() {
    let (folder, command) = (Folder::new(), "table circle:n=5..10 --certificates kept --json");
    folder.run(command).exits(0);
    let file = |n: u8| format!("kept/circle-n{n}.cert");
    let read = |n| fs::read(folder.path(file(n))).unwrap();
    // Another game, another question, half a file, and a false claim.
    folder.run(&format!("solve circle:n=5,goal=achieve --certificate {}", file(5))).exits(0);
    folder.run(&format!("solve circle:n=6 --player first --certificate {}", file(6))).exits(0);
    folder.write(&file(7), &read(7)[..read(7).len() - 3]);
    let (true_claim, false_claim) = (br#""outcome":"second""#, br#""outcome":"first" "#);
    let mut forged = read(8);
    let at = forged.windows(true_claim.len()).position(|bytes| bytes == true_claim).unwrap();
    forged[at..at + true_claim.len()].copy_from_slice(false_claim);
    folder.write(&file(8), forged);
    let before = (5..=10).map(read).collect_vec();

    let run = folder.run(command).exits(0).says("circle:n=5: it is about another game");
    let run = run.says("circle:n=6: it answers another question");
    let run = run.says("circle:n=7: it is not a valid").says("circle:n=8: it is not a valid");
    let reused = |run: &Run| {
        column(run, "engine").as_array().unwrap().iter().map(Value::is_null).collect_vec()
    };
    assert_eq!(reused(&run), [false, false, false, false, true, true]);
    assert_eq!(column(&run, "outcome"), json!(vec!["second"; 6]));
    assert_eq!((5..=10).map(read).collect_vec(), before);
    for row in run.json().as_array().unwrap() {
        let [file, game] = ["certificate", "game"].map(|field| row[field].as_str().unwrap());
        folder.run(&format!("check {file} --game {game}")).exits(0);
    }
    let run = folder.run(command).exits(0);
    assert_eq!((reused(&run), run.stderr), (vec![true; 6], String::new()));
}

#[test]
fn an_edited_file_is_solved_again_and_files_of_one_name_are_told_apart() {
    let (folder, command) = (Folder::new(), "table game.toml b/game.toml --certificates . --json");
    fs::create_dir(folder.path("b")).unwrap();
    folder.write("game.toml", won_by("x"));
    folder.write("b/game.toml", won_by("y"));
    assert_eq!(column(&folder.run(command).exits(0), "first_move"), json!(["x", "y"]));
    folder.write("game.toml", won_by("z"));
    let run = folder.run(command).exits(0);
    assert_eq!(column(&run, "first_move"), json!(["z", "y"]));
    assert_eq!(column(&run, "certificate"), json!(["./game.3.cert", "./game.2.cert"]));
}

#[test]
#[cfg(unix)]
fn an_interrupt_keeps_the_finished_rows() {
    let folder = Folder::new();
    let mut child = folder
        .command()
        .args([
            "table",
            "circle:n=5",
            HARD,
            "circle:n=6",
            "--time=60",
            "--certificates=kept",
            "--json",
            "-v",
        ])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A game is read once at the start, and again when its row begins.
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    log.by_ref().filter(|row| row.starts_with(&format!("read {HARD}"))).nth(1).unwrap();
    Run::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    assert!(log.last().unwrap().contains("2 of 3 rows: the run was interrupted"));
    let run = Run::from(child.wait_with_output().unwrap()).exits(3);
    assert_eq!(column(&run, "outcome"), json!(["second", "unknown", "unknown"]));
    folder.run("check kept/circle-n5.cert").exits(0);
}

#[test]
fn an_error_keeps_the_finished_rows() {
    let folder = Folder::new();
    folder.run("table circle:n=5 --certificates kept").exits(0);
    let run =
        folder.run("table circle:n=5..7 --certificates kept --engine qbf --solver false --json");
    let run = run.exits(2).says("error: circle:n=6");
    assert_eq!(column(&run, "outcome"), json!(["second", "unknown", "unknown"]));
}

#[test]
fn text_is_aligned_and_no_win_is_not_worded_as_a_loss() {
    let run = Folder::new().run("table mnk:m=3..4,n=3,k=3 hex:size=2 --player first --depth 7");
    let run = run.exits(0).says("m=3,n=3,k=3 first cannot force a win within 7");
    let rows = run.says("m=4,n=3,k=3 first wins within 7").stdout;
    let starts = rows.lines().map(|row| row.find("checked").or(row.find("Certificate")).unwrap());
    assert_eq!(starts.dedup_with_count().map(|(rows, _)| rows).collect_vec(), [4]);
}

#[test]
fn csv_has_the_parameters_that_vary_and_no_formula() {
    let folder = Folder::new();
    let records = |run: Run| -> Vec<Vec<String>> {
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).from_reader(run.stdout.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    };
    let rows =
        records(folder.run("table mnk:m=3..4,n=3,k=3,goal=achieve,avoid --format csv").exits(0));
    assert_eq!(rows[0][..4], ["game", "m", "goal", "outcome"]);
    assert_eq!(rows[3][..4], ["mnk:m=4,n=3,k=3,goal=achieve", "4", "achieve", "first"]);
    for name in ["=1+1", "+x", "-x", "@x"] {
        folder.write("=a,\"b\".toml", won_by(name));
        let rows = records(folder.run("table =a,\"b\".toml --format csv").exits(0));
        let first_move = rows[0].iter().position(|head| head == "first_move").unwrap();
        assert_eq!([&rows[1][0], &rows[1][first_move]], ["'=a,\"b\".toml", &format!("'{name}")]);
    }
}

#[test]
fn any_name_stays_text_in_latex() {
    let folder = Folder::new();
    let characters =
        ('!'..='~').chain('\u{a1}'..='\u{180}').chain('α'..='ω').chain("Ω日🎲".chars());
    let characters = characters.filter(|c| !",;()[]{}".contains(*c)).collect_vec();
    let mut files = vec![r"[1] {\input x} & 50%--$_#^~.toml".to_owned(), "*\n\\end.toml".into()];
    files.iter().for_each(|file| folder.write(file, won_by(r"Erdős\bye")));
    for (number, name) in characters.chunks(8).enumerate() {
        files.push(format!("{number}.toml"));
        folder.write(&format!("{number}.toml"), won_by(&format!("x{}x", String::from_iter(name))));
    }
    let table = |format| {
        let arguments = ["table", "--format", format].into_iter();
        folder.run_args(arguments.chain(files.iter().map(String::as_str))).exits(0)
    };
    let tabular = table("latex").says(r"Erdős\texttt{\symbol{92}}bye").says(r"\& 50\%-{}-");
    let tabular = tabular.says(r"$\alpha$").says("(U+65E5)").stdout;
    assert!(!tabular.contains(r"\input"));
    if available("pdflatex") {
        compile(&folder, &table("latex-document").stdout);
        folder.write("table.tex", tabular);
        compile(&folder, r"\documentclass{article}\begin{document}\input{table}\end{document}");
    }
}

#[test]
fn one_table_gives_the_winners_in_each_paper_and_compiles() {
    let (folder, script) = (Folder::new(), documents::blocks("docs/papers.md", "sh").concat());
    let commands = script.lines().filter_map(|row| row.strip_prefix("gamecert table "));
    let winners = [vec!["second"; 11], [vec!["second"; 4], vec!["first"; 7]].concat()];
    for (games, winners) in commands.zip_eq(winners) {
        let run = |format| {
            folder.run(&format!("table {games} --certificates . --format {format}")).exits(0)
        };
        assert_eq!(column(&run("json"), "outcome"), json!(winners));
        let document = run("latex-document").says("$n$ & Result").says("5 & second wins").stdout;
        if available("pdflatex") {
            compile(&folder, &document);
        }
    }
}

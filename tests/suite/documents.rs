//! Runs the commands, and reads the game files, that the README and the manual show.

use std::fs;
use std::path::Path;

use gamecert::input::{self, Format, ListOptions};

use crate::support::command::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The contents of each block of code in `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(tag, _)| tag.trim() == language).map(|(_, code)| code.into()).collect()
}

/// Runs each `gamecert` command of `script` in order, beside a copy of the example games.
fn run_all(script: &str) {
    let folder = Folder::new();
    for examples in ["encodings", "encodings/strategies"] {
        fs::create_dir(folder.path(examples)).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join(examples)).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), folder.path(examples).join(file.file_name())).unwrap();
            }
        }
    }
    let commands = script.lines().filter_map(|row| {
        let row = row.split(" #").next()?.trim();
        row.strip_prefix("gamecert ").or(row.strip_prefix("cargo run --release -- "))
    });
    let runs =
        Vec::from_iter(commands.map(|command| folder.run(&command.replace('\'', "")).exits(0)));
    assert!(!runs.is_empty(), "{script}");
}

#[test]
fn the_commands_in_the_readme_work() {
    run_all(&blocks("README.md", "sh").concat());
}

#[test]
fn the_commands_in_the_manual_work() {
    for page in [
        "docs/games.md",
        "docs/commands.md",
        "docs/formulas.md",
        "docs/pairings.md",
        "docs/solvers.md",
        "docs/papers.md",
        "docs/long-runs.md",
    ] {
        run_all(&blocks(page, "sh").concat());
    }
}

#[test]
fn the_examples_in_the_help_work() {
    let help = |command| Folder::new().run(&format!("{command} --help")).stdout;
    let examples = |command| help(command).split_once("Examples:").expect(command).1.to_owned();
    let commands = "solve check show cross-check suite encode pairing find verify split".split(' ');
    run_all(&commands.map(examples).collect::<String>());
}

#[test]
fn the_game_files_in_the_manual_load() {
    for (language, format) in [("toml", Format::Toml), ("pg", Format::Pg)] {
        let files = blocks("docs/games.md", language);
        assert!(!files.is_empty());
        for text in files {
            input::parse(&text, format, &ListOptions::default()).expect(&text);
        }
    }
}

#[test]
fn the_tutorials_strategies_do_what_it_says() {
    let (scripts, commands) =
        (blocks("docs/strategies.md", "rhai"), blocks("docs/strategies.md", "text"));
    let run = |script: usize, command: usize| {
        let (folder, command) = (Folder::new(), commands[command].trim_start_matches("gamecert"));
        folder.write(command.split_whitespace().last().unwrap(), &scripts[script]);
        folder.run(command)
    };
    run(0, 0).exits(1).says("the play is lost").says("5. first").says("throws it away");
    run(1, 0).exits(0).says("cannot force a win");
    run(2, 1).exits(0).says("The second player wins.");
}

//! Runs the commands, and reads the game files, that the README and the manual show.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use gamecert::input::{self, Format, ListOptions};

use crate::support::command::{Folder, Run};
use crate::support::outside::available;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The contents of each block of code in `language`.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(tag, _)| tag.trim() == language).map(|(_, code)| code.into()).collect()
}

/// A folder with a copy of the example games.
fn with_examples() -> Folder {
    let folder = Folder::new();
    for examples in ["encodings", "encodings/strategies"] {
        fs::create_dir(folder.path(examples)).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join(examples)).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), folder.path(examples).join(file.file_name())).unwrap();
            }
        }
    }
    folder
}

/// Runs `script` by bash in `folder`, with this build of `gamecert` on the search path.
fn bash(folder: &Folder, script: &str) -> Run {
    let build = Path::new(env!("CARGO_BIN_EXE_gamecert")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([build].into_iter().chain(env::split_paths(&others))).unwrap();
    Run::of(
        Command::new("bash").args(["-c", script]).env("PATH", path).current_dir(folder.path("")),
    )
}

/// Runs each `gamecert` command of `script` in order, beside a copy of the example games.
fn run_all(script: &str) {
    let (folder, script) = (with_examples(), script.replace("cargo run --release --", "gamecert"));
    let commands = script.lines().map(str::trim).filter(|row| row.starts_with("gamecert "));
    let runs = Vec::from_iter(commands.map(|command| bash(&folder, command).exits(0)));
    assert!(!runs.is_empty(), "{script}");
}

/// Every command that `gamecert --help` lists.
fn commands() -> Vec<String> {
    let help = Folder::new().run("--help").stdout;
    let rows = help.split_once("Commands:\n").unwrap().1.lines().take_while(|row| !row.is_empty());
    let names = rows.filter_map(|row| row.split_whitespace().next()).filter(|&name| name != "help");
    names.map(String::from).collect()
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
        "docs/tables.md",
        "docs/pictures.md",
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
fn every_command_has_examples_in_its_help_and_they_work() {
    // An example may use the files of those that the help lists before it.
    let (folder, commands) = (with_examples(), commands());
    assert!(commands.len() > 15, "{commands:?}");
    for command in commands {
        let help = folder.run(&format!("{command} --help")).exits(0).stdout;
        let examples = help.split_once("Examples:\n").map_or("", |(_, examples)| examples);
        let examples = Vec::from_iter(examples.lines().map_while(|row| row.strip_prefix("  ")));
        let shows_it = |example: &&str| example.contains(&format!("gamecert {command}"));
        assert!(examples.iter().any(shows_it), "{command} has no example");
        let stages = examples.iter().flat_map(|example| example.split(" | "));
        let mut programs = stages.filter_map(|stage| stage.split_whitespace().next());
        if programs.all(|program| program == "gamecert" || available(program)) {
            for example in examples {
                // A SAT solver says "satisfiable" by its exit code.
                let code = if example.starts_with("cadical") { 10 } else { 0 };
                bash(&folder, example).exits(code);
            }
        }
    }
}

#[test]
fn bash_completes_commands_options_and_their_values() {
    let folder = Folder::new();
    let complete = |words: &str| {
        let script = format!(
            r#"source <(gamecert completions bash) && complete -p gamecert >/dev/null || exit
            COMP_WORDS=(gamecert {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _gamecert gamecert "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let run = bash(&folder, &script).exits(0);
        assert_eq!(run.stderr, "");
        run.stdout.trim().to_owned()
    };
    assert_eq!(complete("tab"), "table");
    assert_eq!(complete("table sim --format la"), "latex latex-document");
    assert_eq!(complete("cross-check --rand"), "--random");
    for command in commands() {
        assert_eq!(complete(&format!("{command} --hel")), "--help", "{command}");
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        folder.run(&format!("completions {shell}")).exits(0).says("no-lengths");
    }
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

//! What the benchmarks share: timing whole commands under a cap, and printing tables.

#![allow(dead_code, reason = "each benchmark uses a part of this")]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A run that takes less than this is repeated, and its median time is used.
const SHORT: f64 = 0.2;

/// One command's run.
pub struct Run {
    /// Wall-clock time, or the cap if that was reached.
    pub seconds: f64,
    /// The exit status; none if the cap was reached.
    pub status: Option<i32>,
    /// Standard output.
    pub output: String,
}

impl Run {
    /// What a `gamecert --json` command printed, or null.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_default()
    }

    /// The time for a table, marked if it is the cap.
    pub fn time(&self) -> String {
        format!("{}{:.3}", if self.status.is_none() { "> " } else { "" }, self.seconds)
    }
}

/// The arguments after `cargo bench --bench NAME --`.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// A path for a file that the benchmark makes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The command under test.
pub fn gamecert() -> Command {
    Command::new(env!("CARGO_BIN_EXE_gamecert"))
}

/// Runs `command` on `input`, and kills it after `cap` seconds.
pub fn run(command: &mut Command, input: Option<&Path>, cap: f64) -> Run {
    let mut runs = vec![run_once(command, input, cap)];
    if runs[0].seconds < SHORT {
        runs.extend((0..4).map(|_| run_once(command, input, cap)));
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

fn run_once(command: &mut Command, input: Option<&Path>, cap: f64) -> Run {
    let output = scratch(&format!("output-{}", std::process::id()));
    command.stdin(input.map_or_else(Stdio::null, |path| File::open(path).unwrap().into()));
    command.stdout(File::create(&output).unwrap()).stderr(Stdio::null());
    let started = Instant::now();
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    while child.try_wait().unwrap().is_none() && started.elapsed().as_secs_f64() < cap {
        // This adds at most a hundredth to the time.
        std::thread::sleep((started.elapsed() / 100).min(Duration::from_millis(50)));
    }
    let seconds = started.elapsed().as_secs_f64().min(cap);
    child.kill().unwrap();
    let status = child.wait().unwrap().code();
    Run { seconds, status, output: std::fs::read_to_string(output).unwrap() }
}

/// `gamecert solve GAME --json` with more `options`.
pub fn solve(game: impl AsRef<std::ffi::OsStr>, options: &[&str], cap: f64) -> Run {
    run(gamecert().arg("solve").arg(game).arg("--json").args(options), None, cap)
}

/// Writes a catalogue game as a game file with its cells in a random order.
pub fn shuffled(name: &str) -> PathBuf {
    let game = gamecert::input::load(name).unwrap().game;
    let path = scratch("shuffled.toml");
    std::fs::write(&path, gamecert::input::to_toml(&gamecert::random::shuffled(&game, 1))).unwrap();
    path
}

/// The geometric mean.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Prints the head of a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Prints a row of a Markdown table.
pub fn row(cells: &[&dyn std::fmt::Display]) {
    println!("| {} |", itertools::join(cells, " | "));
}

//! `gamecert explore`: a certificate as a web page.

use std::path::PathBuf;
use std::time::Duration;

use gamecert::explorer::{Explorer, Unfolding, Words};
use gamecert::replay::Playbook;

use super::args::LimitArgs;
use super::output::{self, Report, count};
use super::{Exit, answer, check, progress, words};

/// The size nearly always ends the unfolding first, but a move takes long in a game of very many lines.
const UNFOLDING_TIME: Duration = Duration::from_secs(60);

/// Check a certificate, and write it as a web page on which one can play against it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert solve sim --certificate sim.cert
  gamecert explore sim.cert -o sim.html
  gamecert explore sim.cert -o opening.html --size 0.01")]
#[command(mut_arg("time", |arg| arg.help(
    "Write the plays that are ready after this many seconds [default: 60 after checking]"
)))]
pub struct Explore {
    /// The certificate file
    certificate: PathBuf,
    /// Write the page to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The most room for the plays; a larger strategy gets only its opening
    #[arg(long, value_name = "MB", default_value = "5", value_parser = megabytes)]
    size: usize,
    #[command(flatten)]
    limits: LimitArgs,
}

fn megabytes(word: &str) -> Result<usize, &'static str> {
    let size = word.parse::<f64>().ok().filter(|size| (0.001..=200.0).contains(size));
    size.map(|size| (size * 1e6) as usize).ok_or("a size is a number from 0.001 to 200")
}

impl Explore {
    pub fn run(self) -> anyhow::Result<Exit> {
        let budget = self.limits.budget();
        output::ensure_writable(&self.output, &self.certificate)?;
        let (certificate, certified) = check::open(&self.certificate, &budget)?;
        let (game, books) = (certified.game(), Playbook::open(&certificate, &certified)?);
        let budget = budget.at_most(self.limits.time.unwrap_or(UNFOLDING_TIME));
        let unfold = || Explorer::new(game, &books, self.size, &budget);
        let explorer = progress::watch("unfolding", &budget, unfold);
        let result = answer::result(certified.claim());
        let page = explorer.to_html(Words { result: &result, rules: &words::rules(game) });
        output::save(&self.output, &page)?;
        let mut report = Report::default();
        report.add("Result", result);
        for strategy in &explorer.strategies {
            report.add("Strategy", extent(strategy));
        }
        let size = count(page.len(), "byte");
        output::print(report.add("Page", format!("{size}, written to {}", self.output.display())))?;
        Ok(Exit::Success)
    }
}

fn extent(strategy: &Unfolding) -> String {
    let (prover, positions) = (strategy.prover, count(strategy.states.len(), "position"));
    match strategy.opening {
        None => format!("of the {prover} player: every play to its end, in {positions}"),
        Some(moves) => format!(
            "of the {prover} player: only the opening, at least {} of any play. More needs a \
             larger --size, and perhaps --time.",
            count(moves, "move")
        ),
    }
}

//! `gamecert encode`: writes a question as a formula for other solvers.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use gamecert::certificate::Plan;
use gamecert::encode::{Encoding, Formula, Switch, dimacs_size};
use gamecert::engine::sat::StrategyInstance;
use gamecert::game::Question;
use serde_json::{Value, json};

use super::args::{GameArgs, LimitArgs, QuestionArgs};
use super::{Exit, output, save};

/// Write "can this player force a win?" as a formula for other solvers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert encode circle:n=13 --player first --format qdimacs -o circle.qdimacs
  gamecert encode hex:size=4 --player first --depth 7 --format qcir --without symmetry -o hex.qcir
  gamecert encode semigraph:n=4,cycle=3 --player second --format dimacs -o semigraph.cnf")]
pub struct Encode {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    question: QuestionArgs,
    /// The kind of file [default: by the file's ending, or else qdimacs]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write the formula to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// With dimacs: the instance whose models are the other player's ways to prevent the win
    #[arg(long)]
    opposing: bool,
    /// The switches to begin with, for a quantified formula [default: full]
    #[arg(long, value_enum, ignore_case = true)]
    encoding: Option<Preset>,
    /// Turn these switches on
    #[arg(long, value_enum, value_name = "SWITCHES", value_delimiter = ',', ignore_case = true)]
    with: Vec<Switch>,
    /// Turn these switches off
    #[arg(long, value_enum, value_name = "SWITCHES", value_delimiter = ',', ignore_case = true)]
    #[arg(hide_possible_values = true)]
    without: Vec<Switch>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the formula's size as one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The quantified formula as clauses
    Qdimacs,
    /// The quantified formula as a circuit, in QCIR-G14
    Qcir,
    /// The complete SAT instance whose models are the player's winning strategies
    #[value(alias = "cnf")]
    Dimacs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Preset {
    /// Every switch
    Full,
    /// No switch: nothing is simplified, and no move is left out
    Plain,
}

impl Encode {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, encoding) = (self.limits.budget(), self.encoding()?);
        let loaded = self.game.load(&budget)?;
        let Question::Wins { player, depth } = self.question.question(&loaded)? else {
            bail!("a formula is true or false, so encode needs --player first or --player second");
        };
        output::ensure_writable(&self.output, &self.game.game)?;
        let size = if self.format() == Format::Dimacs {
            let plan = Plan::answering(player, depth, !self.opposing);
            let instance = StrategyInstance::new(&loaded.game, plan, &budget)?;
            save::within(&self.output, &budget, |out| instance.write(out))?;
            let [variables, clauses] = dimacs_size(instance.cnf());
            json!({ "variables": variables, "clauses": clauses })
        } else {
            let formula = Formula::new(&loaded.game, player, depth, encoding, &budget)?;
            if self.format() == Format::Qcir {
                save::within(&self.output, &budget, |out| formula.write_qcir(out))?;
            } else {
                save::within(&self.output, &budget, |out| formula.write_qdimacs(out))?;
            }
            serde_json::to_value(formula.statistics())?
        };
        self.print(size).map(|()| Exit::Success)
    }

    fn format(&self) -> Format {
        let by_ending = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        self.format.or_else(by_ending).unwrap_or(Format::Qdimacs)
    }

    fn encoding(&self) -> anyhow::Result<Encoding> {
        ensure!(
            !self.opposing || self.format() == Format::Dimacs,
            "--opposing belongs to --format dimacs"
        );
        let untouched = self.encoding.is_none() && self.with.is_empty() && self.without.is_empty();
        ensure!(
            untouched || self.format() != Format::Dimacs,
            "--encoding, --with and --without belong to --format qdimacs and qcir"
        );
        if let Some(switch) = self.with.iter().find(|switch| self.without.contains(switch)) {
            bail!("the switch {switch} is in both --with and --without");
        }
        let plain = self.encoding == Some(Preset::Plain);
        let preset = if plain { Encoding::PLAIN } else { Encoding::default() };
        let with = self.with.iter().copied().fold(preset, Encoding::with);
        Ok(self.without.iter().copied().fold(with, Encoding::without))
    }

    fn print(&self, mut size: Value) -> anyhow::Result<()> {
        if self.json {
            size["file"] = self.output.display().to_string().into();
            return output::print(size);
        }
        let nouns = [
            ("variables", "variable"),
            ("universal", "universal variable"),
            ("blocks", "block"),
            ("clauses", "clause"),
            ("literals", "literal"),
        ];
        let counts =
            nouns.iter().filter_map(|(key, noun)| Some(output::count(size.get(key)?, noun)));
        // The formula itself may be on its way to standard output.
        let counts = Vec::from_iter(counts).join(", ");
        output::note(format!("wrote {}: {counts}", self.output.display()));
        Ok(())
    }
}

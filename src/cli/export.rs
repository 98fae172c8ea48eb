//! `gamecert export`: turns a certificate into evidence that other tools can check.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::ValueEnum;
use gamecert::certificate::{Aim, Plan};
use gamecert::encode::{Encoding, Formula};
use gamecert::engine::sat::StrategyInstance;
use gamecert::export::{Functions, MoveTable};
use gamecert::game::Player;
use gamecert::limits::Budget;
use gamecert::replay::Playbook;
use rustsat::instances::Cnf;

use super::args::{self, LimitArgs};
use super::exit::Wrong;
use super::{Exit, check, output, progress, refute, save};

/// Turn a certificate into evidence that rests on the encoder instead of the checker
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert solve hex:size=3 --certificate hex.cert
  gamecert export hex.cert --format aiger -o strategy.aag
  gamecert export hex.cert --format dimacs -o test.cnf
  gamecert export hex.cert --format instance -o loser.cnf --proof loser.drat")]
pub struct Export {
    /// The certificate file
    certificate: PathBuf,
    /// What to write
    #[arg(long, value_enum, ignore_case = true)]
    format: Format,
    /// Write it to this file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// With dimacs or instance: also write a DRAT proof that it is unsatisfiable
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Whose strategy to take from the certificate of a draw
    #[arg(long, value_name = "first|second", value_parser = args::player)]
    player: Option<Player>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The plain quantified formula of the strategy's question
    Qdimacs,
    /// The strategy as Skolem or Herbrand functions of that formula; binary for a .aig file
    Aiger,
    /// The two joined: unsatisfiable exactly when the strategy is right
    Dimacs,
    /// The other player's strategy instance, which is unsatisfiable
    Instance,
}

impl Export {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, name) = (self.limits.budget(), self.certificate.display());
        if let Some(proof) = &self.proof {
            let is_refutable = matches!(self.format, Format::Dimacs | Format::Instance);
            ensure!(is_refutable, "--proof belongs to --format dimacs and --format instance");
            ensure!(
                std::path::absolute(proof)? != std::path::absolute(&self.output)?,
                "the proof needs a file of its own"
            );
        }
        for path in self.proof.iter().chain([&self.output]) {
            output::ensure_writable(path, &self.certificate)?;
        }
        let (certificate, certified) = check::open(&self.certificate, &budget)?;
        let mut books = Playbook::open(&certificate, &certified)?;
        books.retain(|book| self.player.is_none_or(|player| player == book.plan().prover));
        match &books[..] {
            [] => bail!("{name} holds no strategy of that player"),
            [one, other] if one.plan().prover != other.plan().prover => {
                bail!("{name} holds a strategy for each player; choose one with --player")
            }
            [book, ..] => progress::watch("exporting", &budget, || self.export(book, &budget))?,
        }
        Ok(Exit::Success)
    }

    fn export(&self, book: &Playbook, budget: &Budget) -> anyhow::Result<()> {
        let (game, plan) = (book.game(), book.plan());
        if self.format == Format::Qdimacs {
            let formula = Formula::new(game, plan.attacker(), plan.depth, Encoding::PLAIN, budget)?;
            return write(&self.output, budget, |out| formula.write_qdimacs(out));
        }
        if self.format == Format::Instance {
            let opposite = Plan::answering(plan.attacker(), plan.depth, plan.aim != Aim::Win);
            let instance = StrategyInstance::new(game, opposite, budget)?;
            write(&self.output, budget, |out| instance.write(out))?;
            return self.proof.iter().try_for_each(|path| prove(instance.cnf(), path, budget));
        }
        let table = MoveTable::new(book, budget)?;
        let functions = Functions::new(game, plan, |position| table.get(position), budget)?;
        if self.format == Format::Aiger {
            let binary = self.output.extension().is_some_and(|extension| extension == "aig");
            return write(&self.output, budget, |out| functions.write_aiger(out, binary));
        }
        write(&self.output, budget, |out| functions.write_dimacs(out))?;
        self.proof.iter().try_for_each(|path| prove(&functions.test(), path, budget))
    }
}

fn write(
    path: &Path,
    budget: &Budget,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    save::within(path, budget, fill)?;
    output::note(format!("wrote {}", path.display()));
    Ok(())
}

/// Writes a DRAT proof that `cnf` is unsatisfiable, or else no file.
fn prove(cnf: &Cnf, path: &Path, budget: &Budget) -> anyhow::Result<()> {
    if refute::solve_into(cnf, path, budget)?.is_some() {
        bail!(Wrong("the formula is satisfiable, which contradicts the checker".into()));
    }
    output::note(format!("wrote {}", path.display()));
    Ok(())
}

//! `gamecert pairing`: asks whether a player has a strategy of one kind.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::certificate::Plan;
use gamecert::engine::sat::{Kind, PairingError, PairingInstance};
use gamecert::game::{Claim, Player};
use gamecert::{Engine, Solver};
use serde_json::json;

use super::args::{self, GameArgs, LimitArgs};
use super::refute::{self, ProofFiles};
use super::{Exit, answer, output, pairs, progress};

/// Ask whether a player has a pairing or mirror strategy of one kind
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert pairing mnk:m=5,n=5,k=5 --player second --kind blocking --hold
  gamecert pairing circle:n=17 --moves 1,6 --player first --kind core
  gamecert pairing circle:n=17 --player first --kind avoidance --proof none.drat")]
pub struct Pairing {
    #[command(flatten)]
    game: GameArgs,
    /// Whose strategy
    #[arg(long, value_name = "first|second", value_parser = args::player)]
    player: Player,
    /// Which kind; each may begin with one move of the player's
    #[arg(long, value_enum, ignore_case = true)]
    kind: Kind,
    /// Only keep the other player from winning, instead of winning
    #[arg(long)]
    hold: bool,
    /// Hold for this many moves only, counting both players'
    #[arg(long, value_name = "MOVES", requires = "hold")]
    depth: Option<usize>,
    /// If there is one, write its certificate to this file
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// If there is none, write a DRAT proof to this file and its formula beside it as .cnf
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Pairing {
    pub fn run(self) -> anyhow::Result<Exit> {
        let budget = self.limits.budget();
        let game = self.game.load(&budget)?.game;
        let mut paths = vec![Path::new(&self.game.game)];
        if let Some(path) = &self.certificate {
            output::ensure_writable(path, &self.game.game)?;
            paths.push(path);
        }
        let proof = self.proof.as_ref().map(|path| ProofFiles::new(path, &paths)).transpose()?;

        let player = if self.hold { self.player.other() } else { self.player };
        let (depth, wins) = (self.depth, !self.hold);
        let plan = Plan::answering(player, depth, wins);
        let instance =
            PairingInstance::new(&game, plan, self.kind, &budget).map_err(|error| match error {
                PairingError::Limit(limit) => anyhow::Error::new(limit),
                error => anyhow::Error::new(error).context(self.game.game.clone()),
            })?;
        let model = progress::watch("solving", &budget, || {
            refute::solve(instance.cnf(), |out| instance.write(out), proof.as_ref(), &budget)
        })?;

        let (mut report, mut json) = (answer::about(&game), json!({}));
        if let Some(model) = &model {
            let (claim, strategy) = (Claim::Wins { player, depth, wins }, instance.decode(model));
            let solver = Solver::new(Engine::Sat, budget.clone());
            let solution = solver.certify(&game, claim, &[&strategy], Engine::Sat)?;
            json = answer::json(&solution.certified);
            report.add("Found", format!("A {}.", instance.subject()));
            if let Some(strategy) = pairs::in_words(&solution.certified, &solution.certificate) {
                json["strategy"] = strategy.as_str().into();
                report.add("Strategy", strategy);
            }
            answer::add_to(&mut report, &solution.certified);
            if let Some(path) = &self.certificate {
                solution.certificate.save(path).with_context(|| output::cannot_write(path))?;
                report.add_rows("", [format!("written to {}", path.display())]);
            }
        } else {
            let result = format!("There is no {}. This leaves open who wins.", instance.subject());
            report.add("Result", &result);
            json["result"] = result.into();
            match &proof {
                Some(proof) => proof.add_to(&mut report, &mut json),
                None => drop(report.add("Proof", "not kept; --proof FILE writes it")),
            }
        }
        let seconds = budget.elapsed().as_secs_f64();
        json["found"] = model.is_some().into();
        json["seconds"] = seconds.into();
        report.add("Time", format!("{seconds:.3} s"));
        if self.json { output::print(json) } else { output::print(report) }?;
        Ok(Exit::Success)
    }
}

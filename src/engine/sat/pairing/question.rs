//! The question "is there a strategy of this kind?", as one instance whose refutation is a proof.

use std::io::{self, Write};

use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::types::Assignment;

use super::side::Side;
use super::{Instance, Kind};
use crate::certificate::{Aim, Plan, State, Strategy};
use crate::encode::write_dimacs;
use crate::game::{Game, Simulator};
use crate::limits::{Budget, Limit};

/// The most times that an instance may mention a pair.
const MAX_MENTIONS: usize = 2_000_000;

/// A formula that is satisfiable exactly when a plan has a strategy of one kind from the start position.
/// That it is unsatisfiable says nothing about who wins.
pub struct PairingInstance<'g> {
    game: &'g Game,
    plan: Plan,
    kind: Kind,
    instance: Instance,
}

/// Why there is no instance.
#[derive(Debug, thiserror::Error)]
pub enum PairingError {
    /// The kind is not defined for this game and aim.
    #[error("a strategy by {kind} needs {need}")]
    DoesNotApply {
        /// The kind.
        kind: Kind,
        /// What it needs and does not find.
        need: &'static str,
    },
    /// The instance would be too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl<'g> PairingInstance<'g> {
    /// Builds the instance. The same arguments always give the same formula.
    pub fn new(
        game: &'g Game,
        plan: Plan,
        kind: Kind,
        budget: &Budget,
    ) -> Result<Self, PairingError> {
        let sim = Simulator::new(game);
        let side = Side::new(&sim, plan.clone(), budget);
        let no_move = game.start_outcome().is_some() || plan.depth == Some(0);
        if let Some(need) = no_move.then_some("a game with a move to play").or(side.obstacle(kind))
        {
            return Err(PairingError::DoesNotApply { kind, need });
        }
        let place = side.place(State::start(&sim, plan.depth));
        if side.mentions(kind, place.state.free) > MAX_MENTIONS {
            let refusal =
                format!("the instance would mention pairs over {MAX_MENTIONS} times, its limit");
            return Err(Limit::Size(refusal).into());
        }
        let instance = side.instance(kind, &place, place.state.free);
        instance.formula.check()?;
        Ok(Self { game, plan, kind, instance })
    }

    /// The clauses, with the numbers that [`write`](Self::write) gives their variables.
    pub fn cnf(&self) -> &Cnf {
        self.instance.formula.cnf()
    }

    /// The strategy that a model stands for. The model must give every variable a value.
    pub fn decode(&self, model: &Assignment) -> Strategy {
        self.instance.decode(model).strategy(self.game, self.plan.clone())
    }

    /// What is asked, in words that can follow "there is a" or "there is no".
    pub fn subject(&self) -> String {
        let (prover, kind) = (self.plan.prover, self.kind);
        // The other kinds are sought for the whole game, so their absence says nothing about less.
        let depth = self.plan.depth.filter(|_| kind == Kind::Blocking);
        let within = depth.map_or(String::new(), |depth| format!(" within {depth} moves"));
        let aim = match self.plan.aim {
            Aim::Win => "wins".into(),
            Aim::Hold => format!("keeps the {} player from winning", prover.other()),
        };
        format!("strategy by {kind} with which the {prover} player {aim}{within}")
    }

    /// Writes strict DIMACS. Its comments say what it means and tie the main variables to the game.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut comments = vec![
            format!("gamecert pairing instance for {}", self.game.labels.title),
            format!("satisfiable: there is a {}", self.subject()),
            "unsatisfiable: there is none of this kind, whoever wins the game".into(),
            "\"ROLE V CELLS\": variable V gives the cells that role.".into(),
        ];
        let Instance { roles, first, .. } = &self.instance;
        for (lit, role, cells) in first.legend("take").chain(roles.legend()).unique_by(|row| row.0)
        {
            let names = cells.iter().map(|&cell| self.game.name(cell)).join(" ");
            comments.push(format!("{role} {} {names}", lit.to_ipasir()));
        }
        write_dimacs(out, comments, self.cnf())
    }
}

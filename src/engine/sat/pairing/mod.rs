//! Finds strategies of polynomial size: pairings and mirrors. `docs/pairings.md` defines each kind.

mod avoidance;
mod blocking;
mod bounds;
mod completing;
mod mirror;
mod opening;
mod question;
mod roles;
mod side;

use std::fmt;

pub(super) use opening::discover;
pub use question::{PairingError, PairingInstance};
use roles::{Pick, Roles};
use rustsat::types::Assignment;

use crate::certificate::{Link, Plan, Strategy, StrategyWriter, Tactic, Then};
use crate::encode::SatFormula;
use crate::game::{Cell, Game, Permutation};

/// A kind of strategy. Each may begin with one move of the prover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Every line that the opponent can still win by contains a pair
    Blocking,
    /// With shared claims, every line is a union of pairs
    Completing,
    /// Answer each move with its image under a symmetry
    Mirror,
    /// Pairs, and up to two cells that the prover never takes
    Avoidance,
    /// Pairs, and a core of cells in which each opposing move leads to avoidance pairs
    Core,
}

impl Kind {
    /// Every kind, the cheapest to look for first.
    pub const ALL: [Self; 5] =
        [Self::Blocking, Self::Completing, Self::Mirror, Self::Avoidance, Self::Core];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blocking => "blocking pairs",
            Self::Completing => "completing pairs",
            Self::Mirror => "a mirror",
            Self::Avoidance => "avoidance pairs",
            Self::Core => "avoidance pairs with a core",
        })
    }
}

/// A strategy of some kind for one position.
#[derive(Clone, Debug)]
pub(super) struct Pairing {
    /// The prover's move, if it is to move.
    first: Option<Cell>,
    rest: Rest,
}

#[derive(Clone, Debug)]
enum Rest {
    Pairs(Then),
    Mirror(Permutation),
}

impl Pairing {
    /// The link for it in the strategy that `writer` collects.
    pub fn link(self, writer: &mut StrategyWriter) -> Link {
        let then = match self.rest {
            Rest::Pairs(then) => then,
            Rest::Mirror(symmetry) => Then::Mirror { symmetry: writer.symmetry(&symmetry) },
        };
        Link { moves: self.first.into_iter().collect(), then }
    }

    /// The whole strategy, if the position is the start.
    fn strategy(self, game: &Game, plan: Plan) -> Strategy {
        let mut writer = StrategyWriter::new(game);
        let root = Tactic::Follow(self.link(&mut writer));
        writer.finish(plan, &root)
    }
}

/// Reads what follows the prover's first move from a model.
type Decoder = Box<dyn Fn(&Roles, Option<Cell>, &Assignment) -> Rest>;

/// The question "is there a strategy of this kind here?".
struct Instance {
    formula: SatFormula,
    roles: Roles,
    first: Pick,
    decoder: Decoder,
}

impl Instance {
    fn new(
        formula: SatFormula,
        roles: Roles,
        first: Pick,
        decoder: impl Fn(&Roles, Option<Cell>, &Assignment) -> Rest + 'static,
    ) -> Self {
        Self { formula, roles, first, decoder: Box::new(decoder) }
    }

    /// The strategy that a model stands for.
    fn decode(&self, model: &Assignment) -> Pairing {
        let first = self.first.decode(model);
        Pairing { first, rest: (self.decoder)(&self.roles, first, model) }
    }
}

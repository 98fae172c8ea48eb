//! One player's side of a question, and which kinds of strategy can serve it.

use std::cell::OnceCell;

use super::bounds::Conditions;
use super::{Instance, Kind, avoidance, blocking, completing, mirror};
use crate::certificate::rules::someone_loses;
use crate::certificate::{Aim, Plan, State};
use crate::game::{Claims, Condition, Phase, Rules, Simulator, WIDE, WideSet};
use crate::limits::Budget;

/// A prover with an aim.
pub struct Side<'s> {
    pub sim: &'s Simulator<'s, WIDE>,
    pub plan: Plan,
    pub budget: &'s Budget,
    conditions: OnceCell<Conditions>,
}

/// A position in which a strategy is sought.
#[derive(Clone, Copy)]
pub struct Place {
    pub state: State<WIDE>,
    /// The cells that the prover may take now: none if the opponent is to move.
    pub moves: WideSet,
}

impl Place {
    /// The number of free cells when the opponent comes to move.
    pub fn cells_left(&self) -> usize {
        self.state.free.len() - usize::from(!self.moves.is_empty())
    }
}

impl<'s> Side<'s> {
    pub fn new(sim: &'s Simulator<'s, WIDE>, plan: Plan, budget: &'s Budget) -> Self {
        Self { sim, plan, budget, conditions: OnceCell::new() }
    }

    pub fn rules(&self) -> &'s Rules {
        self.sim.game.rules()
    }

    pub fn conditions(&self) -> &Conditions {
        self.conditions.get_or_init(|| Conditions::new(self.rules(), self.plan.prover))
    }

    /// Whether it meets the aim that the board fills.
    pub fn accepts_full_board(&self) -> bool {
        self.plan.accepts(self.rules().full_board)
    }

    /// `state` as a place. Only the start position has nothing taken since the start.
    pub fn place(&self, state: State<WIDE>) -> Place {
        let moves = match self.rules().turns.mover(state.phase) == self.plan.prover {
            false => WideSet::EMPTY,
            true if state.free.len() == self.sim.game.free_count() => self.sim.first_moves(),
            true => state.free,
        };
        Place { state, moves }
    }

    /// What `kind` needs of the game and the aim and does not find, if anything.
    pub fn obstacle(&self, kind: Kind) -> Option<&'static str> {
        let (rules, prover, opponent) = (self.rules(), self.plan.prover, self.plan.prover.other());
        let never = |condition: &Condition| *condition == Condition::NEVER;
        let whole = self.plan.depth.is_none_or(|depth| depth >= self.sim.game.free_count());
        let accepts = self.accepts_full_board();
        let owned = (rules.claims == Claims::Owned, "owned claims");
        let alternation = (rules.turns.alternates(Phase(0)), "one move each in turn");
        let depth = (whole || self.plan.aim == Aim::Hold, "the whole game to win in");
        let safe = (never(&rules.loses[prover]), "a prover that no line makes lose");
        let lines = (self.sim.wins[opponent].is_only_lines(), "a plain list of winning lines");
        let ending =
            |other_way: bool| (accepts || other_way, "a way to avoid the full board's outcome");
        let needs = match kind {
            Kind::Blocking => vec![
                owned,
                safe,
                lines,
                depth,
                (!rules.turns.repeats(opponent, Phase(0)), "one opposing move at a time"),
                ending(!whole),
            ],
            Kind::Completing => vec![
                (rules.claims == Claims::Shared, "shared claims"),
                (rules.has_equal_conditions(), "the same lines for both players"),
                alternation,
                safe,
                lines,
                depth,
                ending(!never(&rules.wins[prover])),
            ],
            Kind::Mirror => vec![
                owned,
                (never(&rules.wins[opponent]), "an opponent that no line makes win"),
                (rules.loses[prover] == rules.loses[opponent], "the same lines for both players"),
                (rules.conditions().all(is_countable), "conditions without not or connects"),
                alternation,
                depth,
                ending(!accepts && someone_loses(&self.sim.loses[prover])),
            ],
            Kind::Avoidance | Kind::Core => {
                let used = [&rules.loses[prover], &rules.wins[opponent], &rules.loses[opponent]];
                vec![
                    owned,
                    (used.into_iter().all(is_countable), "conditions without not or connects"),
                    alternation,
                    depth,
                    ending(!never(&rules.loses[opponent])),
                ]
            }
        };
        needs.into_iter().find(|(met, _)| !met).map(|(_, need)| need)
    }

    /// About how often the instance for `kind` mentions a pair, which is a measure of its size.
    pub fn mentions(&self, kind: Kind, core: WideSet) -> usize {
        match kind {
            Kind::Blocking => blocking::mentions(self),
            Kind::Completing => self.sim.board.len(),
            Kind::Mirror => mirror::mentions(self),
            Kind::Avoidance => self.conditions().mentions(),
            Kind::Core => {
                let roles = 3 * core.len().pow(2);
                self.conditions().mentions().saturating_mul(1 + core.len()).saturating_add(roles)
            }
        }
    }

    /// The instance for a `kind` that has no obstacle. A core may use the cells of `core`.
    pub fn instance(&self, kind: Kind, place: &Place, core: WideSet) -> Instance {
        match kind {
            Kind::Blocking => blocking::Threats::new(self, place).instance(self.budget),
            Kind::Completing => completing::instance(self, place),
            Kind::Mirror => mirror::instance(self, place),
            Kind::Avoidance => avoidance::instance(self, place),
            Kind::Core => avoidance::instance_with_core(self, place, core),
        }
    }
}

/// Whether the condition is built from counts of cells alone.
fn is_countable(condition: &Condition) -> bool {
    match condition {
        Condition::Line(_) => true,
        Condition::AtLeast { of, .. } => of.iter().all(is_countable),
        Condition::Not(_) | Condition::Connects(_) => false,
    }
}

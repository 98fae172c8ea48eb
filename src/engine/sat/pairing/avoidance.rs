//! Avoidance pairs, with or without a core.
//!
//! The clauses state the checker's own conditions, so a model needs no refinement. A cell with no role
//! is paired with any other such cell, which spares the solver all reasoning about parity.

use rustsat::types::Assignment;

use super::bounds::{Bounds, Wanted};
use super::roles::{Pick, Roles};
use super::side::{Place, Side};
use super::{Instance, Rest};
use crate::certificate::{Action, Step, StepId, Then};
use crate::encode::{SatFormula, Signal, is_true};
use crate::game::{Cell, Condition, WideSet};

/// With this many free cells or fewer, any of them may be in the core.
const SMALL_BOARD: usize = 12;
/// The most cells among which the engine looks for a core.
const MAX_CANDIDATES: usize = 24;

/// The cells that the prover never takes. If it would move last there are two or none, and else one.
struct Denied {
    picks: [Pick; 2],
    in_twos: bool,
}

pub fn instance(side: &Side, place: &Place) -> Instance {
    let free = place.state.free;
    let mut bounds = Bounds::new(free, side.sim.board, side.budget);
    let first = bounds.roles.first_move(&mut bounds.formula, place.moves);
    let denied = Denied::new(&mut bounds.formula, &mut bounds.roles, free, place.cells_left());
    let held = |player| place.state.held[player];
    let mine = |c| [held(side.plan.prover).contains(c).into(), first.is(c), Signal::FALSE];
    denied.require(&mut bounds, side, Signal::TRUE, &mine, held(side.plan.prover.other()));
    bounds.roles.close(&mut bounds.formula, WideSet::EMPTY);
    Instance::new(bounds.formula, bounds.roles, first, move |roles, first, model| {
        let mut steps = vec![];
        denied.steps(roles, free - first.into_iter().collect(), model, &mut steps);
        Rest::Pairs(Then::Paired { steps })
    })
}

/// The cells worth trying in a core: those on lines that one opposing move and two denied cells would
/// complete. The instance grows with their square, so there are none if there would be too many.
pub fn core_candidates(side: &Side, place: &Place) -> WideSet {
    let (free, opponent) = (place.state.free, side.plan.prover.other());
    let rests = side.sim.loses[opponent].lines().iter().map(|&l| l - place.state.held[opponent]);
    let near = rests.filter(|rest| rest.len() <= 3 && rest.is_subset(&free));
    let near = near.fold(WideSet::EMPTY, |all, rest| all | rest);
    match (free.len(), near.len()) {
        (..=SMALL_BOARD, _) => free,
        (_, ..=MAX_CANDIDATES) => near,
        _ => WideSet::EMPTY,
    }
}

/// How the pairing is extended after one opposing move in the core.
struct Extension {
    roles: Roles,
    reply: Pick,
    denied: Denied,
}

/// Pairs outside a core, which lies within `candidates`. Each opposing move in the core loses at once,
/// or has a reply after which avoidance pairs cover the rest of the core.
pub fn instance_with_core(side: &Side, place: &Place, candidates: WideSet) -> Instance {
    let (free, prover, opponent) = (place.state.free, side.plan.prover, side.plan.prover.other());
    let (held, theirs) = (place.state.held[prover], place.state.held[opponent]);
    let mut bounds = Bounds::new(free, candidates, side.budget);
    let first = bounds.roles.first_move(&mut bounds.formula, place.moves);
    let core = Vec::from_iter(candidates.iter().map(|cell| (cell, bounds.formula.lit())));
    core.iter().for_each(|&(cell, lit)| bounds.roles.add(cell, lit, "core"));
    bounds.formula.require(core.iter().map(|&(_, lit)| lit));
    let outside_is_odd =
        core.iter().fold((place.cells_left() % 2 == 1).into(), |odd, &(_, lit)| {
            differ(&mut bounds.formula, odd, lit.into())
        });
    bounds.formula.require([!outside_is_odd]);

    let in_core = |cell| core.iter().find(|c| c.0 == cell).map_or(Signal::FALSE, |c| c.1.into());
    let not_mine = |cell| [theirs.contains(cell).into(), in_core(cell), Signal::FALSE];
    let wanted = Wanted { holds: false, lacking: 0, cell: &not_mine };
    let safe = bounds.show(&side.conditions().prover_loses, wanted);
    bounds.formula.require([safe]);

    let cannot_win = side.rules().wins[opponent] == Condition::NEVER;
    let mut extensions = vec![];
    for &(cell, chosen) in &core {
        if cannot_win && side.sim.loses[opponent].holds(theirs.with(cell)) {
            continue;
        }
        let (rest, mut roles) = (candidates.without(cell), Roles::default());
        core.iter().filter(|c| c.0 != cell).for_each(|&(c, lit)| roles.add(c, !lit, "outside"));
        let reply = roles.pick(&mut bounds.formula, rest, "reply");
        bounds.formula.require(reply.signals().chain([(!chosen).into()]));
        let denied = Denied::new(&mut bounds.formula, &mut roles, rest, place.cells_left());
        bounds.extension = Some((roles, rest));
        let mine = |cell| [held.contains(cell).into(), first.is(cell), reply.is(cell)];
        denied.require(&mut bounds, side, chosen.into(), &mine, theirs.with(cell));
        let (roles, _) = bounds.extension.take().expect("it was just set");
        roles.close(&mut bounds.formula, WideSet::EMPTY);
        extensions.push((cell, Extension { roles, reply, denied }));
    }
    bounds.roles.close(&mut bounds.formula, WideSet::EMPTY);

    Instance::new(bounds.formula, bounds.roles, first, move |roles, first, model| {
        let core = WideSet::from_iter(core.iter().filter(|c| is_true(model, c.1)).map(|c| c.0));
        let (mut steps, mut replies) = (vec![], vec![]);
        for (cell, extension) in extensions.iter().filter(|(cell, _)| core.contains(*cell)) {
            let reply = extension.reply.decode(model).expect("a cell of the core has a reply");
            let rest = core.without(*cell).without(reply);
            let next = extension.denied.steps(&extension.roles, rest, model, &mut steps);
            // The reply is safe only if the new pairs are, so they may come before it.
            let pairs = std::mem::take(&mut steps[next.0 as usize].pairs);
            replies.push((*cell, push(&mut steps, pairs, Action::Take(reply, next))));
        }
        let pairs = roles.pairs_covering(model, free - core - first.into_iter().collect());
        push(&mut steps, pairs, Action::Await(replies));
        Rest::Pairs(Then::Paired { steps })
    })
}

impl Denied {
    fn new(formula: &mut SatFormula, roles: &mut Roles, cells: WideSet, cells_left: usize) -> Self {
        let one = roles.pick(formula, cells, "deny");
        let in_twos = cells_left.is_multiple_of(2);
        let two = if in_twos { roles.pick(formula, cells, "deny") } else { Pick::default() };
        Self { picks: [one, two], in_twos }
    }

    /// Requires, if `active`, that the prover meets its aim by opening pairs and never taking these
    /// cells. The opponent holds `theirs`, and `mine` gives the prover's cells outside the pairs.
    fn require(
        &self,
        bounds: &mut Bounds,
        side: &Side,
        active: Signal,
        mine: &dyn Fn(Cell) -> [Signal; 3],
        theirs: WideSet,
    ) {
        let (conditions, [one, two]) = (side.conditions(), &self.picks);
        let nothing = Pick::default();
        let with =
            |a: &Pick, b: &Pick, cell| [theirs.contains(cell).into(), a.is(cell), b.is(cell)];
        let with_both = |cell| with(one, two, cell);
        for (gate, cell) in
            [(&conditions.prover_loses, &with_both as _), (&conditions.opponent_wins, mine)]
        {
            let safe = bounds.show(gate, Wanted { holds: false, lacking: 0, cell });
            bounds.formula.require([!active, safe]);
        }

        let mut loses = |a, b, lacking| {
            let wanted = Wanted { holds: true, lacking, cell: &|cell| with(a, b, cell) };
            bounds.show(&conditions.opponent_loses, wanted)
        };
        let fills = side.accepts_full_board();
        // With fewer than two denied cells the board fills, and the opponent gets one cell of each pair.
        let on_full_board = if fills { Signal::TRUE } else { loses(one, &nothing, 0) };
        if !self.in_twos {
            bounds.formula.require([!active, on_full_board]);
            bounds.formula.require(one.signals().chain([!active]));
            return;
        }
        // With two, the opponent must have lost whichever cell is left over: a denied or a paired one.
        let cases = [loses(one, &nothing, 0), loses(two, &nothing, 0), loses(one, two, 1)];
        let denies = Signal::Lit(bounds.formula.lit());
        bounds.formula.require([!active, on_full_board]);
        bounds.formula.require([!denies, active]);
        cases.into_iter().for_each(|case| bounds.formula.require([!denies, case]));
        for pick in [one, two] {
            bounds.formula.require(pick.signals().chain([!denies]));
            pick.signals().for_each(|picked| bounds.formula.require([!picked, denies]));
        }
    }

    /// Appends the steps that pair off `cells` but the denied ones, and returns the first to be played.
    fn steps(
        &self,
        roles: &Roles,
        cells: WideSet,
        model: &Assignment,
        steps: &mut Vec<Step>,
    ) -> StepId {
        let denied = WideSet::from_iter(self.picks.iter().filter_map(|pick| pick.decode(model)));
        let mut replies = vec![];
        if !denied.is_empty() {
            let none_left = push(steps, vec![], Action::Await(vec![]));
            let after_all = push(steps, vec![], Action::Open(none_left));
            for cell in denied.iter() {
                let after = denied.without(cell).first().map_or(after_all, |other| {
                    let one_left = push(steps, vec![], Action::Await(vec![(other, after_all)]));
                    push(steps, vec![], Action::Open(one_left))
                });
                replies.push((cell, after));
            }
        }
        push(steps, roles.pairs_covering(model, cells - denied), Action::Await(replies))
    }
}

fn push(steps: &mut Vec<Step>, pairs: Vec<[Cell; 2]>, action: Action) -> StepId {
    steps.push(Step { pairs, action });
    StepId(steps.len() as u32 - 1)
}

/// A signal that is true exactly when one of `a` and `b` is.
fn differ(formula: &mut SatFormula, a: Signal, b: Signal) -> Signal {
    let differ = Signal::Lit(formula.lit());
    for clause in [[!a, !b, !differ], [a, b, !differ], [a, !b, differ], [!a, b, differ]] {
        formula.require(clause);
    }
    differ
}

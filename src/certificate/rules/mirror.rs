//! In an avoidance game, the prover answers each move with its image under a symmetry.
//!
//! Whatever would make the prover lose is then the image of what the opponent held a move earlier.

use crate::certificate::{Aim, Flaw, Plan, State};
use crate::game::{Cell, CellSet, Claims, Condition, Evaluator, Permutation, Simulator};

/// Checks that the prover meets its aim from `state` by mirroring. The caller has verified that
/// `symmetry` is one.
pub fn mirror<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    state: &State<W>,
    symmetry: &Permutation,
) -> Result<(), Flaw> {
    let (rules, prover, opponent) = (sim.game.rules(), plan.prover, plan.prover.other());
    let applies = rules.claims == Claims::Owned
        && rules.wins[opponent] == Condition::NEVER
        && rules.loses[prover] == rules.loses[opponent]
        && rules.loses[prover].is_monotone()
        && rules.turns.alternates(state.phase)
        && state.exact
        && (plan.aim == Aim::Hold || state.is_unbounded());
    if !applies {
        return Err(Flaw::RuleDoesNotApply);
    }
    if rules.turns.mover(state.phase) == prover {
        return Err(Flaw::WrongTurn);
    }

    let image = |cell: Cell| symmetry.image(cell);
    let swapped = |c: Cell| image(c) != c && image(image(c)) == c && state.free.contains(image(c));
    // A cell of the prover's that mirrors none of the opponent's must be on no line that it can get.
    let (theirs, loses) = (state.held[opponent], &sim.loses[prover]);
    let is_broken = |line: &CellSet<W>| {
        line.meets(&theirs) || (*line & state.free).iter().any(|cell| line.contains(image(cell)))
    };
    let harmless = |cell| {
        theirs.contains(image(cell))
            || loses.is_only_lines() && loses.lines_through(cell).all(is_broken)
    };
    if !(state.free.iter().all(swapped) && state.held[prover].iter().all(harmless)) {
        return Err(Flaw::NotAMirror);
    }
    let ends_well = plan.accepts(rules.full_board) || someone_loses(loses);
    ends_well.then_some(()).ok_or(Flaw::BadEnding)
}

/// Whether the monotone condition `loses` surely holds on one part of any board that is split in two:
/// if it fails on one part, the other has a cell of every set on which it holds.
pub fn someone_loses<const W: usize>(loses: &Evaluator<W>) -> bool {
    loses.bound_of_rules(false, &|cells, _| loses.holds(cells).into())
}

//! The prover answers within pairs, and the steps spell out the play on the other cells, the core.
//!
//! One state stands for every way in which the pairs may have been played so far, so the number of
//! steps does not depend on the number of pairs.

use super::PairedState;
use crate::certificate::{Action, Aim, Flaw, Plan, State, Step, StepId};
use crate::game::{Cell, Claims, Simulator};

/// Checks that the prover meets its aim from `state` by `steps`, of which the last is played first.
pub fn paired<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    state: &State<W>,
    steps: &[Step],
) -> Result<(), Flaw> {
    let rule = Paired::new(sim, plan, state)?;
    let first = steps.len().checked_sub(1).ok_or(Flaw::Unfinished)?;
    // The steps that have been reached and not yet checked. Each is reached in one state only.
    let mut pending = std::collections::BTreeMap::from([(first, PairedState::new(sim, state))]);
    while let Some((place, mut state)) = pending.pop_last() {
        let mut reach = |StepId(next), state: PairedState<W>| match next as usize {
            next if next >= place => Err(Flaw::ForwardReference),
            next if *pending.entry(next).or_insert_with(|| state.clone()) == state => Ok(()),
            _ => Err(Flaw::NotCovered),
        };
        state.declare(&steps[place].pairs)?;
        let (goes_on, next) = match &steps[place].action {
            Action::Take(_, _) if state.mover != plan.prover => return Err(Flaw::WrongTurn),
            Action::Take(cell, next) => (rule.take(&mut state, *cell)?, next),
            Action::Open(next) => (rule.open(&mut state)?, next),
            Action::Await(replies) => {
                rule.wait(&state)?;
                for cell in state.core.iter() {
                    let mut after = state.clone();
                    if rule.take(&mut after, cell)? {
                        let reply = replies.binary_search_by_key(&cell, |reply| reply.0);
                        reach(replies[reply.or(Err(Flaw::MissingReply))?].1, after)?;
                    }
                }
                continue;
            }
        };
        if goes_on {
            reach(*next, state)?;
        }
    }
    Ok(())
}

/// The moves of a game with pairs. Each fails unless every ending that it may cause meets the aim.
#[derive(Clone, Copy, Debug)]
pub struct Paired<'r, const W: usize> {
    sim: &'r Simulator<'r, W>,
    plan: &'r Plan,
}

impl<'r, const W: usize> Paired<'r, W> {
    /// The rule, if it is sound from `state` on.
    pub fn new(sim: &'r Simulator<W>, plan: &'r Plan, state: &State<W>) -> Result<Self, Flaw> {
        let rules = sim.game.rules();
        // Moves in the pairs are not counted, so a win is proved only by the end of the game.
        let applies = state.exact
            && (plan.aim == Aim::Hold || state.is_unbounded())
            && rules.turns.alternates(state.phase)
            && (rules.claims == Claims::Owned || rules.has_equal_conditions());
        applies.then_some(Self { sim, plan }).ok_or(Flaw::RuleDoesNotApply)
    }

    /// The player to move takes `cell` of the core. Says whether some play may go on.
    pub fn take(&self, state: &mut PairedState<W>, cell: Cell) -> Result<bool, Flaw> {
        let (sim, mover) = (self.sim, state.mover);
        if !state.core.contains(cell) {
            return Err(Flaw::TakenCell);
        }
        state.core.remove(cell);
        state.held[sim.holder(mover)].insert(cell);
        state.mover = mover.other();
        let surely = |condition| state.surely(condition, mover, state.pair_count());
        let (ends, bad) = if mover == self.plan.prover {
            let wins = surely(&sim.wins[mover]);
            (wins, !wins && state.possibly(&sim.loses[mover], mover))
        } else {
            (surely(&sim.loses[mover]), self.opponent_may_win(state, Some(cell)))
        };
        if bad { Err(Flaw::BadEnding) } else { Ok(!ends) }
    }

    /// The prover takes a cell of a free pair. Says whether some play may go on.
    pub fn open(&self, state: &mut PairedState<W>) -> Result<bool, Flaw> {
        if state.mover != self.plan.prover {
            return Err(Flaw::WrongTurn);
        }
        // With shared claims, the opponent could complete a line with the other cell.
        if state.claims == Claims::Shared && state.pair_count() > 0 {
            return Err(Flaw::RuleDoesNotApply);
        }
        self.pairs_are_safe(state)?;
        self.is_over(state, state.open)?;
        state.open += 1;
        state.mover = state.mover.other();
        Ok(state.open <= state.pair_count())
    }

    /// The opponent moves in the pairs for as long as it likes. The prover answers a move in a free
    /// pair there, and a move in an open pair by opening another.
    pub fn wait(&self, state: &PairedState<W>) -> Result<(), Flaw> {
        if state.mover == self.plan.prover {
            return Err(Flaw::WrongTurn);
        }
        self.pairs_are_safe(state)?;
        match state.open {
            0 if !state.core.is_empty() => Ok(()),
            open => self.is_over(state, open.saturating_sub(1)),
        }
    }

    fn pairs_are_safe(&self, state: &PairedState<W>) -> Result<(), Flaw> {
        let prover = self.plan.prover;
        let bad =
            state.possibly(&self.sim.loses[prover], prover) || self.opponent_may_win(state, None);
        if bad { Err(Flaw::BadEnding) } else { Ok(()) }
    }

    /// Whether the opponent may have won by taking `cell` of the core, or else a paired cell.
    fn opponent_may_win(&self, state: &PairedState<W>, cell: Option<Cell>) -> bool {
        let opponent = self.plan.prover.other();
        let wins = &self.sim.wins[opponent];
        if state.claims == Claims::Owned || !wins.is_only_lines() {
            return state.possibly(wins, opponent);
        }
        // The opponent's paired cell is the first of its pair, so it completes no union of pairs.
        wins.lines().iter().filter(|line| !line.meets(&state.core)).any(|line| match cell {
            Some(cell) => line.contains(cell),
            None => 2 * state.pairs_inside(*line) < (*line & state.paired).len(),
        })
    }

    /// Fails unless the play is over once no pair is free and `open` of them are open.
    fn is_over(&self, state: &PairedState<W>, open: usize) -> Result<(), Flaw> {
        let (sim, prover) = (self.sim, self.plan.prover);
        let full = state.core.is_empty() && open == 0;
        let over = full && self.plan.accepts(sim.game.rules().full_board)
            || state.surely(&sim.loses[prover.other()], prover.other(), open)
            || state.surely(&sim.wins[prover], prover, 0);
        over.then_some(()).ok_or(if full { Flaw::BadEnding } else { Flaw::NoFreePair })
    }
}

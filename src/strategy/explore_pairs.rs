//! Follows a script once it has declared pairs. The checker's rule plays those, all ways at once, and
//! the script is asked only about the other cells.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::explore::{Explorer, Found, Known, NO_HAND_OVER, Stop, after, every, fails, illegal};
use super::memory::Memory;
use super::script::Decision;
use super::sight::View;
use super::vocabulary::Act;
use super::{Failure, Move};
use crate::certificate::rules::{Paired, PairedState};
use crate::certificate::{Action, Flaw, Link, State, Step, StepId, Then};
use crate::game::{Cell, Position};

/// Positions under the rule for pairs, which may go on although every play has ended.
#[derive(Clone)]
struct Spot<const W: usize> {
    state: PairedState<W>,
    /// One of them that a play really reaches undecided. Only then does a failure here refute.
    witness: Option<Position<W>>,
}

/// The steps of one link.
struct Leaf<'e, const W: usize> {
    rule: Paired<'e, W>,
    steps: Vec<Step>,
    known: FxHashMap<(PairedState<W>, bool, Rc<str>), Known<StepId>>,
}

impl<const W: usize> Leaf<'_, W> {
    fn push(&mut self, pairs: &[[Cell; 2]], action: Action) -> StepId {
        self.steps.push(Step { pairs: pairs.into(), action });
        StepId(self.steps.len() as u32 - 1)
    }
}

fn confirmed<T>(result: Result<T, Flaw>) -> Found<T> {
    result.or_else(|flaw| fails(Failure::Unproved(flaw.to_string())))
}

impl<'e, const W: usize> Explorer<'e, W> {
    /// The link from `state`, which the move of the `decision` with the first pairs has reached.
    pub fn leaf_after_move(
        &mut self,
        state: &State<W>,
        decision: &Decision,
        horizon: usize,
    ) -> Found<Link> {
        let (mut leaf, mut spot) = self.new_leaf(state)?;
        confirmed(spot.state.declare(&decision.pairs))?;
        let action = self.await_move(&mut leaf, &spot, &decision.memory, horizon)?;
        leaf.push(&decision.pairs, action);
        Ok(Link::to(Then::Paired { steps: leaf.steps }))
    }

    /// The link from `state`, in which `decision` declares the first pairs and opens one.
    pub fn leaf_from_opening(
        &mut self,
        state: &State<W>,
        decision: &Decision,
        horizon: usize,
    ) -> Found<Link> {
        let (mut leaf, spot) = self.new_leaf(state)?;
        self.act(&mut leaf, spot, decision, Act::OpenPair, horizon)?;
        Ok(Link::to(Then::Paired { steps: leaf.steps }))
    }

    fn new_leaf(&self, state: &State<W>) -> Found<(Leaf<'e, W>, Spot<W>)> {
        let rule = confirmed(Paired::new(self.sim, self.plan, state))?;
        let leaf = Leaf { rule, steps: vec![], known: FxHashMap::default() };
        let witness = Some(Position { held: state.held });
        Ok((leaf, Spot { state: PairedState::new(self.sim, state), witness }))
    }

    /// Takes `cell` of the core, or with none opens a pair. Says whether some play may go on.
    fn advance(&self, leaf: &Leaf<'e, W>, spot: &mut Spot<W>, cell: Option<Cell>) -> Found<bool> {
        let Spot { state, witness } = spot;
        *witness = witness.and_then(|position| {
            let goes_on = |cell| {
                let mut next = position;
                self.sim.play(&mut next, state.mover, cell).is_none().then_some(next)
            };
            let free = self.sim.free(&position) & state.paired;
            let mut openings = free.iter().filter(|&half| free.contains(state.partner(half)));
            cell.map_or_else(|| openings.find_map(goes_on), goes_on)
        });
        confirmed(match cell {
            Some(cell) => leaf.rule.take(state, cell),
            None => leaf.rule.open(state),
        })
    }

    fn act(
        &mut self,
        leaf: &mut Leaf<'e, W>,
        mut spot: Spot<W>,
        decision: &Decision,
        act: Act,
        horizon: usize,
    ) -> Found<StepId> {
        confirmed(spot.state.declare(&decision.pairs))?;
        let cell = match act {
            Act::Take(cell) => self.allow(decision, cell, spot.state.core).map(|()| Some(cell))?,
            Act::OpenPair => None,
            Act::HandOver => return illegal(decision, NO_HAND_OVER.into()),
        };
        let made = self.shown(decision, cell);
        let rest = |horizon| {
            let goes_on = self.advance(leaf, &mut spot, cell)?;
            goes_on.then(|| self.waiting(leaf, spot, &decision.memory, horizon)).transpose()
        };
        let next = after(|| made, horizon, rest)?.unwrap_or_default();
        let action = cell.map_or(Action::Open(next), |cell| Action::Take(cell, next));
        Ok(leaf.push(&decision.pairs, action))
    }

    /// The step for a state with the opponent to move.
    fn waiting(
        &mut self,
        leaf: &mut Leaf<'e, W>,
        spot: Spot<W>,
        memory: &Memory,
        horizon: usize,
    ) -> Found<StepId> {
        let key = (spot.state.clone(), spot.witness.is_some(), memory.key.clone());
        leaf.known.get(&key).and_then(|known| known.recall(horizon)).unwrap_or_else(|| {
            let found = self.await_move(leaf, &spot, memory, horizon);
            let found = found.map(|action| leaf.push(&[], action));
            leaf.known.insert(key, Known::of(&found, horizon));
            found
        })
    }

    fn await_move(
        &mut self,
        leaf: &mut Leaf<'e, W>,
        spot: &Spot<W>,
        memory: &Memory,
        horizon: usize,
    ) -> Found<Action> {
        let state = &spot.state;
        confirmed(leaf.rule.wait(state))?;
        let replies = every(state.core.iter(), |cell| {
            after(
                || Move::plain(state.mover, cell, None),
                horizon,
                |horizon| {
                    let mut next = spot.clone();
                    let goes_on = self.advance(leaf, &mut next, Some(cell))?;
                    let reply = || Ok((cell, self.reply(leaf, next, memory, cell, horizon)?));
                    goes_on.then(reply).transpose()
                },
            )
        })?;
        Ok(Action::Await(replies.into_iter().flatten().collect()))
    }

    /// The step for a state with the prover to move, after the opposing move `last`.
    fn reply(
        &mut self,
        leaf: &mut Leaf<'e, W>,
        spot: Spot<W>,
        memory: &Memory,
        last: Cell,
        horizon: usize,
    ) -> Found<StepId> {
        let state = &spot.state;
        if state.core.is_empty() {
            // The board may be full, and otherwise there is no other move.
            let (rule, memory) = ("only pairs are left".into(), memory.clone());
            let forced = Decision { rule, acts: vec![], pairs: vec![], memory };
            return self.act(leaf, spot, &forced, Act::OpenPair, horizon);
        }
        let view = View::new(state.held, state.core, state.paired, Some(last));
        let mut found = self.follow_script(&view, memory, |this, decision, act| {
            this.act(leaf, spot.clone(), decision, act, horizon)
        });
        if let (Err(Stop::Fails(refutation)), None) = (&mut found, spot.witness)
            && !matches!(refutation.failure, Failure::Unproved(_))
        {
            let doubt = format!("if the play has not ended by then, {}", refutation.failure);
            refutation.failure = Failure::Unproved(doubt);
        }
        found
    }
}

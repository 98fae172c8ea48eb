//! Random steps for a leaf with pairs: whatever the rule lets through.

use fastrand::Rng;
use gamecert::certificate::rules::{Paired, PairedState};
use gamecert::certificate::{Action, Plan, State, Step, StepId};
use gamecert::game::{Player, Simulator};
use itertools::Itertools;

/// Steps from `state`, which are none if no way was found.
pub fn steps(sim: &Simulator<1>, plan: &Plan, state: &State<1>, rng: &mut Rng) -> Vec<Step> {
    let Ok(rule) = Paired::new(sim, plan, state) else { return vec![] };
    let mut builder = Builder { rule, prover: plan.prover, steps: vec![], rng };
    let found = builder.step(PairedState::new(sim, state));
    found.map_or(vec![], |_| builder.steps)
}

struct Builder<'b> {
    rule: Paired<'b, 1>,
    prover: Player,
    steps: Vec<Step>,
    rng: &'b mut Rng,
}

impl Builder<'_> {
    fn step(&mut self, mut state: PairedState<1>) -> Option<StepId> {
        let mut core = state.core.iter().collect_vec();
        self.rng.shuffle(&mut core);
        let mut pairs = core.as_chunks().0.to_vec();
        pairs.truncate(self.rng.usize(..4));
        state.declare(&pairs).unwrap();
        let action = if state.mover != self.prover {
            self.rule.wait(&state).ok()?;
            let reply = |cell| {
                let mut after = state.clone();
                let goes_on = self.rule.take(&mut after, cell).ok()?;
                Some((cell, self.next(goes_on, after)?))
            };
            Action::Await(state.core.iter().map(reply).collect::<Option<_>>()?)
        } else if let Some(cell) = state.core.iter().last().filter(|_| self.rng.bool()) {
            let goes_on = self.rule.take(&mut state, cell).ok()?;
            Action::Take(cell, self.next(goes_on, state)?)
        } else {
            let goes_on = self.rule.open(&mut state).ok()?;
            Action::Open(self.next(goes_on, state)?)
        };
        self.steps.push(Step { pairs, action });
        Some(StepId(self.steps.len() as u32 - 1))
    }

    fn next(&mut self, goes_on: bool, state: PairedState<1>) -> Option<StepId> {
        if goes_on { self.step(state) } else { Some(StepId(u32::MAX)) }
    }
}

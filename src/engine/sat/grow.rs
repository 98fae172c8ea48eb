//! Solves the strategy instance of each side, and grows both by their counterexamples.

use std::collections::VecDeque;

use super::choices::{Choices, Walk};
use super::graph::{self, Graph, Target, Vertex};
use crate::certificate::{Plan, Strategy};
use crate::engine::Task;
use crate::limits::{Budget, Limit};
use crate::symmetry::Group;

/// Each round adds at least one vertex for this many that there are, so that all rounds together cost
/// a constant multiple of the last.
const GROWTH: usize = 4;

/// The strategy of whoever is right. This ends on every game, given the memory.
pub(super) fn decide(task: &Task) -> Result<Strategy, Limit> {
    let group = Group::within(task.game, &[], task.budget)?;
    let mut graph = graph::start(task.game, &group, task.attacker, task.depth, task.budget)?;
    let mut counterexamples = VecDeque::from([0]);
    loop {
        unfold(&mut *graph, &mut counterexamples, task.budget)?;
        log::debug!("the strategy instances have {} positions", graph.len());
        for wins in [true, false] {
            let plan = task.plan(wins);
            let Some(walk) = solve(&*graph, &plan, true, task.budget)? else {
                let plan = task.plan(!wins);
                let walk = solve(&*graph, &plan, false, task.budget)?;
                let walk = walk.expect("with the open positions given to one side, one side wins");
                return Ok(graph.strategy(&plan, walk.reached));
            };
            if walk.counterexamples.is_empty() {
                return Ok(graph.strategy(&plan, walk.reached));
            }
            counterexamples.extend(walk.counterexamples);
        }
    }
}

fn solve(
    graph: &dyn Graph,
    plan: &Plan,
    hopeful: bool,
    budget: &Budget,
) -> Result<Option<Walk>, Limit> {
    let choices = Choices::new(graph, plan, hopeful, budget)?;
    let model = choices.formula.solve(usize::MAX)?;
    Ok(model.map(|model| choices.walk(graph, plan, &model).expect("a model meets the clauses")))
}

/// Unfolds all of `pending`, and then what follows them until the graph has grown enough.
fn unfold(
    graph: &mut dyn Graph,
    pending: &mut VecDeque<Vertex>,
    budget: &Budget,
) -> Result<(), Limit> {
    let (mut required, enough) = (pending.len(), graph.len() + graph.len() / GROWTH);
    while let Some(vertex) = pending.pop_front().filter(|_| required > 0 || graph.len() < enough) {
        required = required.saturating_sub(1);
        if graph.moves(vertex).is_none() {
            graph.unfold(vertex, budget)?;
            budget.advance(1);
            let moves = graph.moves(vertex).into_iter().flatten();
            pending.extend(moves.filter_map(|&(_, target)| match target {
                Target::Vertex(next) => Some(next),
                Target::End { .. } => None,
            }));
        }
    }
    pending.clear();
    Ok(())
}

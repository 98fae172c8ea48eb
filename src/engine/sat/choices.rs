//! The clauses that say "these choices of moves are a strategy", and the strategy of a model.

use rustsat::types::{Assignment, Lit};

use super::graph::{Choice, Graph, Target, Vertex};
use crate::certificate::{Aim, Plan};
use crate::encode::{SatFormula, Signal, is_true};
use crate::game::Cell;
use crate::limits::{Budget, Limit};

/// One variable for "the strategy reaches this position", and one for each move of the prover.
#[derive(Debug)]
pub struct Choices {
    pub formula: SatFormula,
    pub reaches: Vec<Lit>,
    /// For each vertex of the prover's, its moves that are not lost at once.
    pub takes: Vec<Vec<(Cell, Lit)>>,
}

/// What a model's strategy meets.
#[derive(Debug, Default)]
pub struct Walk {
    /// The vertices that are unfolded.
    pub reached: Vec<(Vertex, Choice)>,
    /// The vertices that are not unfolded, and at which the strategy thus has no answer.
    pub counterexamples: Vec<Vertex>,
}

impl Choices {
    /// The instance for `plan`. A vertex that is not unfolded counts as good if `hopeful`, and else as
    /// lost, so that the instance bounds the truth from one side or the other.
    pub fn new(
        graph: &dyn Graph,
        plan: &Plan,
        hopeful: bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut formula = SatFormula::new(budget);
        let reaches = Vec::from_iter((0..graph.len()).map(|_| formula.lit()));
        let good = |target| match target {
            Target::End { attacker_wins } => (attacker_wins == (plan.aim == Aim::Win)).into(),
            Target::Vertex(vertex) => Signal::Lit(reaches[vertex]),
        };
        formula.require([reaches[0]]);
        let mut takes = vec![vec![]; graph.len()];
        for (vertex, &reached) in reaches.iter().enumerate() {
            budget.check()?;
            let Some(moves) = graph.moves(vertex) else {
                formula.require([Signal::Lit(!reached), hopeful.into()]);
                continue;
            };
            if graph.mover(vertex) != plan.prover {
                moves.iter().for_each(|&(_, to)| formula.require([(!reached).into(), good(to)]));
                continue;
            }
            for &(cell, target) in moves.iter().filter(|(_, to)| good(*to) != Signal::FALSE) {
                let take = formula.lit();
                formula.require([(!take).into(), good(target)]);
                takes[vertex].push((cell, take));
            }
            let lits = Vec::from_iter(takes[vertex].iter().map(|&(_, take)| take));
            formula.require(lits.iter().copied().chain([!reached]));
            formula.require_at_most_one(lits);
        }
        formula.check().map(|()| Self { formula, reaches, takes })
    }

    /// Follows the moves that `model` makes true. Fails at a vertex where they do not meet the aim.
    pub fn walk(&self, graph: &dyn Graph, plan: &Plan, model: &Assignment) -> Result<Walk, Vertex> {
        let (mut walk, mut pending) = (Walk::default(), vec![0]);
        let mut seen = vec![false; graph.len()];
        while let Some(vertex) = pending.pop() {
            let Some(moves) = graph.moves(vertex) else {
                walk.counterexamples.push(vertex);
                continue;
            };
            let mut taken = self.takes[vertex].iter().filter(|(_, take)| is_true(model, *take));
            let chosen = (graph.mover(vertex) == plan.prover).then(|| taken.next().ok_or(vertex));
            let chosen = chosen.transpose()?.map(|&(cell, _)| cell);
            walk.reached.push((vertex, chosen.map_or(Choice::Reply, Choice::Take)));
            for &(_, target) in moves.iter().filter(|(cell, _)| chosen.is_none_or(|c| c == *cell)) {
                match target {
                    Target::Vertex(next) if seen[next] => {}
                    Target::Vertex(next) => {
                        seen[next] = true;
                        pending.push(next);
                    }
                    Target::End { attacker_wins } if attacker_wins == (plan.aim == Aim::Win) => {}
                    Target::End { .. } => return Err(vertex),
                }
            }
        }
        Ok(walk)
    }
}

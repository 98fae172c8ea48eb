//! The complete strategy instance of a question, for a DIMACS file or an outside solver.

use std::io::{self, Write};

use rustsat::instances::Cnf;
use rustsat::types::{Assignment, Lit};

use super::choices::Choices;
use super::graph::{self, Graph};
use crate::certificate::{Aim, Link, Plan, Strategy, StrategyWriter, Tactic, Then};
use crate::encode::{SatFormula, write_dimacs};
use crate::game::{Cell, Game};
use crate::limits::{Budget, Limit};
use crate::symmetry::Group;

/// The most moves, over all positions up to symmetry, that a complete instance may cover.
pub const MAX_MOVES: usize = 1_000_000;

/// A formula that is satisfiable exactly when a plan has a strategy, and whose models are those
/// strategies. The same game and plan always give the same formula.
pub struct StrategyInstance<'g> {
    game: &'g Game,
    plan: Plan,
    /// There is none if no move is played.
    graph: Option<Box<dyn Graph + 'g>>,
    choices: Choices,
}

/// Why an assignment is not a strategy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the assignment is no model of the instance: it does not meet the aim at {place}")]
pub struct NotAModel {
    place: String,
}

impl<'g> StrategyInstance<'g> {
    /// Builds the instance for `plan`, such as [`Plan::answering`] gives for either side of a question.
    /// Fails with [`Limit::Size`] past [`MAX_MOVES`].
    pub fn new(game: &'g Game, plan: Plan, budget: &Budget) -> Result<Self, Limit> {
        if game.start_outcome().is_some() || plan.depth == Some(0) {
            let met = game.start_outcome().map_or(plan.aim == Aim::Hold, |end| plan.accepts(end));
            let mut formula = SatFormula::new(budget);
            formula.require([met]);
            let choices = Choices { formula, reaches: vec![], takes: vec![] };
            return Ok(Self { game, plan, graph: None, choices });
        }
        let group = Group::within(game, &[], budget)?;
        let mut graph = graph::start(game, &group, plan.attacker(), plan.depth, budget)?;
        let (mut vertex, mut moves) = (0, graph.width(0));
        while vertex < graph.len() {
            let known = graph.len();
            graph.unfold(vertex, budget)?;
            // A position's moves are counted as soon as it is met, which makes a refusal quick.
            moves += (known..graph.len()).map(|new| graph.width(new)).sum::<usize>();
            vertex += 1;
            if moves > MAX_MOVES {
                return Err(Limit::Size(format!(
                    "the complete strategy instance has more than {MAX_MOVES} moves, its limit; \
                     a smaller depth, or the quantified formula, may fit"
                )));
            }
        }
        let choices = Choices::new(&*graph, &plan, false, budget)?;
        Ok(Self { game, plan, graph: Some(graph), choices })
    }

    /// The clauses, with the numbers that [`write`](Self::write) gives their variables.
    pub fn cnf(&self) -> &Cnf {
        self.choices.formula.cnf()
    }

    /// Writes strict DIMACS. Its comments say what it means and tie each variable to the game.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_dimacs(out, self.comments(), self.cnf())
    }

    /// The strategy that a model stands for. The model may leave open whatever no clause needs.
    pub fn decode(&self, model: &Assignment) -> Result<Strategy, NotAModel> {
        let Some(graph) = &self.graph else {
            let (writer, root) = (StrategyWriter::new(self.game), Link::to(Then::End));
            return match self.cnf().is_empty() {
                true => Ok(writer.finish(self.plan.clone(), &Tactic::Follow(root))),
                false => Err(NotAModel { place: "the start position".into() }),
            };
        };
        let walk = self.choices.walk(&**graph, &self.plan, model);
        let walk = walk.map_err(|vertex| NotAModel { place: graph.describe(vertex) })?;
        Ok(graph.strategy(&self.plan, walk.reached))
    }

    fn comments(&self) -> impl Iterator<Item = String> {
        let within =
            self.plan.depth.map_or(String::new(), |depth| format!(" within {depth} moves"));
        let can = |can| format!("the {} player {can} force a win{within}", self.plan.attacker());
        let [satisfiable, unsatisfiable] = match self.plan.aim {
            Aim::Win => [can("can"), can("cannot")],
            Aim::Hold => [can("cannot"), can("can")],
        };
        let head = [
            format!("gamecert strategy instance for {}", self.game.labels.title),
            format!("satisfiable: {satisfiable}"),
            format!("unsatisfiable: {unsatisfiable}"),
            format!("A model is a strategy of the {} player.", self.plan.prover),
            "\"reach V POSITION\": V says that it reaches the position, up to symmetry.".into(),
            "\"take V CELL\": V says that it takes the cell in the position above.".into(),
            "The other variables keep it to one move in each position.".into(),
        ];
        let (Choices { reaches, takes, .. }, game) = (&self.choices, self.game);
        let take = move |&(cell, lit): &(Cell, Lit)| {
            format!("take {} {}", lit.to_ipasir(), game.name(cell))
        };
        let positions = self.graph.iter().flat_map(move |graph| {
            (0..graph.len()).flat_map(move |vertex| {
                let reach =
                    format!("reach {} {}", reaches[vertex].to_ipasir(), graph.describe(vertex));
                std::iter::once(reach).chain(takes[vertex].iter().map(take))
            })
        });
        head.into_iter().chain(positions)
    }
}

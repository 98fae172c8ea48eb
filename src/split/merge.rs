//! Works out what the finished jobs settle, and writes the certificate for it.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::opening::{Next, Symmetries};
use super::{Finished, Split};
use crate::certificate::{
    Certificate, Link, NodeId, Plan, State, Strategy, StrategyWriter, Tactic, Then,
};
use crate::game::{Cell, Claim, Outcome, Player, Question, Simulator, WIDE};
use crate::symmetry::SymmetryTable;

/// What the finished jobs amount to.
#[derive(Debug)]
pub enum Merged {
    /// They settle the question. The certificate has not been checked yet.
    Done(Certificate),
    /// Each of these jobs may still matter, and no other does.
    Needs(Vec<usize>),
}

impl Finished {
    fn wins(&self, attacker: Player) -> bool {
        match self.claim {
            Claim::Outcome(outcome) => outcome == Outcome::win_for(attacker),
            Claim::Wins { wins, .. } => wins,
        }
    }
}

impl Split {
    /// Joins the `results`, which has an entry for each job in order.
    pub fn merge(&self, results: &[Option<Finished>]) -> Merged {
        let (attackers, depth) = match self.question {
            Question::Outcome => (Player::BOTH.to_vec(), None),
            Question::Wins { player, depth } => (vec![player], depth),
        };
        let sides = attackers
            .into_iter()
            .map(|attacker| Side::new(self, results, attacker, depth))
            .collect_vec();
        let winner = sides.iter().find(|side| side.wins[0] == Some(true));
        if winner.is_none() && sides.iter().any(|side| side.wins[0].is_none()) {
            return Merged::Needs(sides.iter().flat_map(Side::needed).sorted().dedup().collect());
        }
        let claim = match self.question {
            Question::Outcome => {
                Claim::Outcome(winner.map_or(Outcome::Draw, |side| Outcome::win_for(side.attacker)))
            }
            Question::Wins { player, depth } => {
                Claim::Wins { player, depth, wins: winner.is_some() }
            }
        };
        let proved = winner.map_or(&sides[..], std::slice::from_ref);
        Merged::Done(Certificate::new(
            &self.game,
            claim,
            &proved.iter().flat_map(Side::strategies).collect_vec(),
        ))
    }
}

/// The question whether one player wins, as far as the results answer it.
struct Side<'s> {
    split: &'s Split,
    attacker: Player,
    depth: Option<usize>,
    /// For each vertex that is a job, its number and its result.
    jobs: Vec<Option<(usize, Option<&'s Finished>)>>,
    wins: Vec<Option<bool>>,
}

impl<'s> Side<'s> {
    fn new(
        split: &'s Split,
        results: &'s [Option<Finished>],
        attacker: Player,
        depth: Option<usize>,
    ) -> Self {
        let (vertices, mut results) =
            (&split.opening.vertices, (1..).zip(results.iter().map(Option::as_ref)));
        let jobs = vertices
            .iter()
            .map(|vertex| vertex.moves.is_none().then(|| results.next()).flatten())
            .collect();
        let mut side = Self { split, attacker, depth, jobs, wins: vec![None; vertices.len()] };
        for at in (0..vertices.len()).rev() {
            let (wanted, after) = (
                side.mover(at) == attacker,
                side.moves(at).map(|(_, next)| side.after(next)).collect_vec(),
            );
            side.wins[at] = match side.jobs[at] {
                Some((_, result)) => result.map(|result| result.wins(attacker)),
                None if after.is_empty() => {
                    Some(split.game.start_outcome() == Some(Outcome::win_for(attacker)))
                }
                None if after.contains(&Some(wanted)) => Some(wanted),
                None => (!after.contains(&None)).then_some(!wanted),
            };
        }
        side
    }

    fn mover(&self, at: usize) -> Player {
        let turns = &self.split.game.rules().turns;
        turns.mover(turns.phase_after(self.split.opening.vertices[at].moves_made))
    }

    fn moves(&self, at: usize) -> impl Iterator<Item = &'s (Cell, Next)> + use<'s> {
        self.split.opening.vertices[at].moves.iter().flatten()
    }

    fn after(&self, next: &Next) -> Option<bool> {
        match next {
            Next::End(ending) => Some(*ending == Some(Outcome::win_for(self.attacker))),
            Next::Vertex(place, _) => self.wins[*place],
        }
    }

    /// The moves at a vertex that share its value: all of them, or one if that is enough for the mover.
    fn decisive(&self, at: usize) -> impl Iterator<Item = &'s (Cell, Next)> {
        let one_is_enough = self.wins[at] == Some(self.mover(at) == self.attacker);
        let alike = self.moves(at).filter(move |(_, next)| self.after(next) == self.wins[at]);
        alike.take(if one_is_enough { 1 } else { usize::MAX })
    }

    /// The vertices that decisive moves reach.
    fn reached(&self) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from([0]);
        for at in 0..self.wins.len() {
            let places = self.decisive(at).filter_map(|(_, next)| match next {
                Next::Vertex(place, _) => Some(*place),
                Next::End(_) => None,
            });
            if reached.contains(&at) {
                reached.extend(places);
            }
        }
        reached
    }

    fn needed(&self) -> Vec<usize> {
        let open = self.reached().into_iter().filter(|&at| self.wins[at].is_none());
        open.filter_map(|at| Some(self.jobs[at]?.0)).collect()
    }

    /// The parts that the answer rests on, and then the strategy for the opening.
    fn strategies(&self) -> Vec<Strategy> {
        let Split { game, opening, symmetries: Symmetries { twins, relabeller }, .. } = self.split;
        let plan = Plan {
            twins: twins.clone(),
            ..Plan::answering(self.attacker, self.depth, self.wins[0] == Some(true))
        };
        let (sim, reached) = (Simulator::<WIDE>::new(game), self.reached());
        let (mut ids, mut strategies) = (vec![NodeId(0); self.wins.len()], vec![]);
        for &at in &reached {
            let Some((_, Some(result))) = self.jobs[at] else { continue };
            let own = result.strategies.iter().find(|strategy| strategy.plan.prover == plan.prover);
            ids[at] = NodeId(strategies.len() as u32);
            strategies.extend(own.cloned().map(|mut strategy| {
                strategy.plan.part = Some(opening.vertices[at].start(game));
                strategy
            }));
        }
        let (mut writer, mut symmetries) =
            (StrategyWriter::after_parts(game, strategies.len()), SymmetryTable::default());
        for &at in reached.iter().rev().filter(|&&at| self.jobs[at].is_none()) {
            let mut links = self.decisive(at).map(|(cell, next)| match next {
                Next::End(_) => (*cell, Link::to(Then::End)),
                Next::Vertex(place, letters) => {
                    let word = symmetries.word(letters, relabeller, &mut writer);
                    (*cell, Link::to(Then::Node { id: ids[*place], word }))
                }
            });
            let tactic = match self.mover(at) == plan.prover {
                true => Tactic::Follow(
                    links.next().map_or(Link::to(Then::End), |(cell, link)| link.after(cell)),
                ),
                false => Tactic::Replies { listed: links.collect(), otherwise: None },
            };
            if at == 0 {
                strategies.push(writer.finish(plan, &tactic));
                break;
            }
            let vertex = &opening.vertices[at];
            let phase = game.rules().turns.phase_after(vertex.moves_made);
            let moves_left = self.depth.map_or(usize::MAX, |depth| depth - vertex.moves_made);
            ids[at] = writer.node(&State::of(&sim, &vertex.position, phase, moves_left), &tactic);
        }
        strategies
    }
}

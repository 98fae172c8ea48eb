//! Looks for pairings for both sides, below an opening tree that deepens by one opposing move at a time.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::side::{Place, Side};
use super::{Kind, Pairing, avoidance, blocking, mirror};
use crate::certificate::{Aim, State, Strategy};
use crate::engine::Task;
use crate::engine::sat::graph::{self, Choice, Graph, Target, Vertex};
use crate::game::{Cell, Condition, Permutation, Simulator, WideSet};
use crate::limits::Limit;
use crate::symmetry::Group;

/// The most opposing moves in an opening.
const MAX_OPENING: usize = 3;
/// A side gives up once its failures have cost this many clauses more than its successes earned.
const PATIENCE: usize = 2_000_000;
/// What a success earns, as a multiple of its own cost.
const REWARD: usize = 4;
/// The cost of looking at a position, in clauses.
const VISIT: usize = 300;
/// The effort for one instance; see [`Varisat::with_effort`](crate::backend::Varisat::with_effort).
const EFFORT: usize = 16 << 20;
/// The size of the largest instance.
const MAX_MENTIONS: usize = 400_000;
/// Mirrors are sought in a list of the group if it has at most this many elements.
const MAX_LISTED: usize = 5000;

/// The strategy of whoever is right, if one is found before both sides run out of patience.
pub fn discover(task: &Task) -> Result<Option<Strategy>, Limit> {
    let sim = Simulator::new(task.game);
    let shared = Shared { task, group: OnceCell::new(), involutions: OnceCell::new() };
    let mut seekers = [true, false]
        .map(|wins| Seeker::new(&shared, Side::new(&sim, task.plan(wins), task.budget)));
    for seeker in seekers.iter_mut().filter(|seeker| seeker.is_hopeful()) {
        let place = seeker.side.place(State::start(&sim, task.depth));
        if let Some(pairing) = seeker.pairing(&place)? {
            return Ok(Some(pairing.strategy(task.game, seeker.side.plan.clone())));
        }
        seeker.failed.insert(0, 0);
    }
    if !seekers.iter().any(Seeker::is_hopeful) {
        return Ok(None);
    }
    let mut graph =
        graph::start(task.game, shared.group()?, task.attacker, task.depth, task.budget)?;
    for opening in 1..=MAX_OPENING {
        for seeker in seekers.iter_mut().filter(|seeker| seeker.is_hopeful()) {
            let (plan, kinds) = (&seeker.side.plan, seeker.kinds.iter().join(" or "));
            log::debug!(
                "seeking {kinds} for the {} player after {opening} opposing moves",
                plan.prover
            );
            if seeker.settles(&mut *graph, 0, opening)? {
                let reached = seeker.reached(&*graph);
                return Ok(Some(graph.strategy(&seeker.side.plan, reached)));
            }
        }
    }
    Ok(None)
}

/// What both sides use, computed when one first needs it.
struct Shared<'s> {
    task: &'s Task<'s>,
    group: OnceCell<Result<Group, Limit>>,
    involutions: OnceCell<Option<Vec<Permutation>>>,
}

impl Shared<'_> {
    fn group(&self) -> Result<&Group, Limit> {
        let find = || Group::within(self.task.game, &[], self.task.budget);
        self.group.get_or_init(find).as_ref().map_err(Limit::clone)
    }

    /// The symmetries that are their own inverses, if the group can be listed.
    fn involutions(&self) -> Result<Option<&[Permutation]>, Limit> {
        let group = self.group()?;
        let list = || {
            let all = group.elements(MAX_LISTED)?;
            Some(all.into_iter().filter(|symmetry| symmetry.then(symmetry).is_identity()).collect())
        };
        Ok(self.involutions.get_or_init(list).as_deref())
    }
}

/// The search of one side.
struct Seeker<'s> {
    shared: &'s Shared<'s>,
    side: Side<'s>,
    kinds: Vec<Kind>,
    patience: usize,
    settled: FxHashMap<Vertex, Choice>,
    /// The longest opening that has been tried in vain from each vertex.
    failed: FxHashMap<Vertex, usize>,
}

impl<'s> Seeker<'s> {
    fn new(shared: &'s Shared<'s>, side: Side<'s>) -> Self {
        let mut kinds =
            Vec::from_iter(Kind::ALL.into_iter().filter(|&k| side.obstacle(k).is_none()));
        // Where nothing loses, blocking pairs do nearly all that the other kinds can, at far less cost.
        if kinds.contains(&Kind::Blocking) && side.rules().loses.0 == [Condition::NEVER; 2] {
            kinds = vec![Kind::Blocking];
        }
        let (settled, failed) = Default::default();
        Self { shared, side, kinds, patience: PATIENCE, settled, failed }
    }

    fn is_hopeful(&self) -> bool {
        !self.kinds.is_empty() && self.patience > 0
    }

    /// Whether the prover meets its aim from `vertex` by pairings, after at most `opening` opposing moves.
    fn settles(
        &mut self,
        graph: &mut dyn Graph,
        vertex: Vertex,
        opening: usize,
    ) -> Result<bool, Limit> {
        if self.settled.contains_key(&vertex) {
            return Ok(true);
        }
        let tried = self.failed.get(&vertex).copied();
        if tried >= Some(opening) || !self.is_hopeful() {
            return Ok(false);
        }
        let place = self.side.place(graph.state(vertex));
        let mut choice =
            if tried.is_none() { self.pairing(&place)?.map(Choice::Pairing) } else { None };
        if choice.is_none() && opening > 0 {
            choice = self.branch(graph, vertex, &place, opening)?;
        }
        match choice {
            Some(choice) => self.settled.insert(vertex, choice).map(drop),
            None => self.failed.insert(vertex, opening).map(drop),
        };
        Ok(self.settled.contains_key(&vertex))
    }

    /// Tries the moves of `vertex`: one of the prover's must do, or all of the opponent's.
    fn branch(
        &mut self,
        graph: &mut dyn Graph,
        vertex: Vertex,
        place: &Place,
        opening: usize,
    ) -> Result<Option<Choice>, Limit> {
        if graph.moves(vertex).is_none() {
            graph.unfold(vertex, self.side.budget)?;
            let cells = graph.width(vertex);
            self.patience = self.patience.saturating_sub(cells * self.side.sim.board.len() / 16);
        }
        let (plan, proving) = (&self.side.plan, !place.moves.is_empty());
        let (wants_win, avoids) =
            (plan.aim == Aim::Win, self.side.rules().loses[plan.prover] != Condition::NEVER);
        // Moves among the taken cells matter most, so they refute or block soonest. A prover that must
        // avoid lines keeps away from them.
        let sign = if proving && avoids { 1 } else { -1 };
        let crowding = self.crowding(place);
        let moves = graph.moves(vertex).into_iter().flatten().copied();
        for (cell, target) in moves.sorted_by_key(|(cell, _)| sign * crowding[cell.index()]) {
            let good = match target {
                Target::End { attacker_wins } => attacker_wins == wants_win,
                Target::Vertex(next) => {
                    self.settles(graph, next, opening - usize::from(!proving))?
                }
            };
            if good == proving {
                return Ok(good.then_some(Choice::Take(cell)));
            }
        }
        Ok((!proving).then_some(Choice::Reply))
    }

    /// For each cell, a weight of the lines through it that grows with their taken cells.
    fn crowding(&self, place: &Place) -> Vec<i64> {
        let (sim, mut weights) = (self.side.sim, vec![0; self.side.sim.board.len()]);
        for line in sim.wins.0.iter().chain(&sim.loses.0).flat_map(|condition| condition.lines()) {
            let weight = 1 << (*line - place.state.free).len().min(16);
            line.iter().for_each(|cell: Cell| weights[cell.index()] += weight);
        }
        weights
    }

    /// A strategy of any kind for `place`.
    fn pairing(&mut self, place: &Place) -> Result<Option<Pairing>, Limit> {
        let mut cost = VISIT;
        for kind in self.kinds.clone() {
            self.side.budget.check()?;
            match self.attempt(kind, place, &mut cost) {
                Ok(None) => {}
                Ok(found) => {
                    self.patience = PATIENCE.min(self.patience + REWARD * cost);
                    return Ok(found);
                }
                // It would be as hard in the next position.
                Err(Limit::Size(_)) => self.kinds.retain(|&other| other != kind),
                Err(limit) => return Err(limit),
            }
        }
        self.patience = self.patience.saturating_sub(cost);
        Ok(None)
    }

    fn attempt(
        &self,
        kind: Kind,
        place: &Place,
        cost: &mut usize,
    ) -> Result<Option<Pairing>, Limit> {
        let side = &self.side;
        if kind == Kind::Mirror
            && let Some(involutions) = self.shared.involutions()?
        {
            *cost += involutions.len();
            return Ok(mirror::among(side, place, involutions));
        }
        let core = if kind == Kind::Core {
            avoidance::core_candidates(side, place)
        } else {
            WideSet::EMPTY
        };
        let mentions = side.mentions(kind, core);
        if mentions > MAX_MENTIONS {
            return Err(Limit::Size(format!("the instance for {kind} is too large")));
        }
        let instance = match kind {
            Kind::Blocking => {
                *cost += mentions;
                let threats = blocking::Threats::new(side, place);
                (!threats.lack_cells()).then(|| threats.narrow_instance(side.budget))
            }
            Kind::Completing | Kind::Mirror if place.cells_left() % 2 == 1 => None,
            Kind::Core if core.is_empty() => None,
            _ => Some(side.instance(kind, place, core)),
        };
        let Some(instance) = instance else { return Ok(None) };
        *cost += instance.formula.cnf().len();
        let model = instance.formula.solve(EFFORT)?;
        log::trace!("{kind} in {} clauses: {}", instance.formula.cnf().len(), model.is_some());
        Ok(model.map(|model| instance.decode(&model)))
    }

    /// The settled vertices that the strategy reaches from the start.
    fn reached(&mut self, graph: &dyn Graph) -> Vec<(Vertex, Choice)> {
        let (mut reached, mut pending) = (vec![], vec![0]);
        while let Some(vertex) = pending.pop() {
            let Some(choice) = self.settled.remove(&vertex) else { continue };
            for &(cell, target) in graph.moves(vertex).into_iter().flatten() {
                match (&choice, target) {
                    (Choice::Reply, Target::Vertex(next)) => pending.push(next),
                    (&Choice::Take(taken), Target::Vertex(next)) if taken == cell => {
                        pending.push(next)
                    }
                    _ => {}
                }
            }
            reached.push((vertex, choice));
        }
        reached
    }
}

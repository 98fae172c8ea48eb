//! Depth-first proof-number search, for games in which a poor move takes far longer to refute than a
//! good one takes to prove. It works on whichever part of the proof now looks cheapest, so no single
//! bad guess can hold it up. What it settles goes into the shared table.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Spot;
use super::worker::Worker;
use crate::engine::search::Clock;
use crate::engine::search::table::{Key, Known};
use crate::engine::search::team::Stop;
use crate::game::{Cell, Position};

/// A move is pursued until it looks this many times dearer than the next best, which saves switching.
const PATIENCE: f32 = 1.5;
/// The attacker's move of each lower rank is guessed to be this much dearer to prove.
const RANK_PENALTY: f32 = 0.5;

/// Estimates of the work that is left to show that a mover succeeds, and that it fails.
#[derive(Clone, Copy, Debug)]
struct Work {
    succeed: f32,
    fail: f32,
}

impl Work {
    const UNLIMITED: Self = Self { succeed: f32::INFINITY, fail: f32::INFINITY };

    fn settled(succeeds: bool) -> Self {
        Self { succeed: 0.0, fail: f32::INFINITY }.for_other(!succeeds)
    }

    /// The same estimates from the other player's side, if `other`.
    fn for_other(self, other: bool) -> Self {
        if other { Self { succeed: self.fail, fail: self.succeed } } else { self }
    }

    fn result(self) -> Option<bool> {
        (self.succeed == 0.0 || self.fail == 0.0).then_some(self.succeed == 0.0)
    }
}

struct Vertex<const W: usize> {
    position: Position<W>,
    clock: Clock,
    key: Key,
    work: Work,
    /// The places in [`Tree::cells`] of the moves that have not been tried yet, the best first.
    untried: Range<usize>,
    tried: u16,
    /// The latest of the moves that were tried and not refuted at once.
    edges: Option<EdgeId>,
}

/// A place in [`Tree::edges`].
type EdgeId = u32;

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    earlier: Option<EdgeId>,
}

/// The move to work on.
#[derive(Clone, Copy)]
struct Choice {
    /// The vertex that it leads to, unless it is the best untried move.
    to: Option<u32>,
    work: Work,
    /// The work that the next best move would take to succeed.
    runner_up: f32,
}

/// The spots that one thread has looked at without settling them at once. All vertices share its
/// lists, since freeing millions of small ones would outlast a time limit.
#[derive(Default)]
pub struct Tree<const W: usize> {
    vertices: Vec<Vertex<W>>,
    cells: Vec<Cell>,
    edges: Vec<Edge>,
    by_key: FxHashMap<Key, u32>,
}

impl<const W: usize> Worker<'_, W> {
    /// Whether the mover succeeds, going on from what the tree holds.
    pub fn by_proof_numbers(&mut self, spot: &Spot<W>) -> Result<bool, Stop> {
        let root = match self.vertex(spot)? {
            Ok(root) => root as usize,
            Err(succeeds) => return Ok(succeeds),
        };
        loop {
            if let Some(succeeds) = self.tree.vertices[root].work.result() {
                return Ok(succeeds);
            }
            self.deepen(root, Work::UNLIMITED)?;
        }
    }

    /// The vertex of `spot`, or else whether its mover succeeds.
    fn vertex(&mut self, spot: &Spot<W>) -> Result<Result<u32, bool>, Stop> {
        let (search, begin) = (self.search, self.tree.cells.len());
        let key = search.key(spot, None, None);
        if let Some(known) = self.pace.team.table.get(key) {
            return Ok(Err(known.mover_succeeds));
        }
        if let Some(&vertex) = self.tree.by_key.get(&key) {
            return Ok(Ok(vertex));
        }
        self.pace.count()?;
        let space = search.space.as_sharp().expect("only sharp games are searched this way");
        if let Some(settled) = space.moves(spot, &mut self.tree.cells) {
            let succeeds = search.succeeds(spot, &settled);
            self.pace.record(key, Known::new(succeeds, 1));
            return Ok(Err(succeeds));
        }
        self.tree.by_key.insert(key, self.tree.vertices.len() as u32);
        self.tree.vertices.push(Vertex {
            position: spot.position,
            clock: spot.clock,
            key,
            work: Work::UNLIMITED,
            untried: begin..self.tree.cells.len(),
            tried: 0,
            edges: None,
        });
        self.update(self.tree.vertices.len() - 1);
        Ok(Ok(self.tree.vertices.len() as u32 - 1))
    }

    /// Works on vertex `at` until it is settled or one of its estimates reaches `limit`.
    fn deepen(&mut self, at: usize, limit: Work) -> Result<(), Stop> {
        let (search, team) = (self.search, self.pace.team);
        let Vertex { position, clock, .. } = self.tree.vertices[at];
        let (mover, next) = (clock.mover(search.sim), clock.next(search.sim));
        let other = next.mover(search.sim) != mover;
        let mut has_worked = false;
        while let Some(Choice { to, work: best, runner_up }) = self.update(at) {
            let work = self.tree.vertices[at].work;
            if has_worked && (work.succeed >= limit.succeed || work.fail >= limit.fail) {
                break;
            }
            has_worked = true;
            if let Some(child) = to.map(|to| to as usize) {
                let succeed = limit.succeed.min(runner_up * PATIENCE);
                let limit =
                    Work { succeed, fail: limit.fail - work.fail + best.fail }.for_other(other);
                team.busy_with(self.tree.vertices[child].key, || self.deepen(child, limit))?;
                continue;
            }
            let (mut position, cell) =
                (position, self.tree.cells[self.tree.vertices[at].untried.start]);
            position.held[search.sim.holder(mover)].insert(cell);
            let child = self.vertex(&search.space.spot(&position, next))?;
            let Tree { vertices, edges, .. } = &mut *self.tree;
            vertices[at].untried.start += 1;
            vertices[at].tried += 1;
            match child {
                Ok(to) => edges
                    .push(Edge { to, earlier: vertices[at].edges.replace(edges.len() as EdgeId) }),
                Err(succeeds) if succeeds == other => {}
                Err(_) => self.close(at, true),
            }
        }
        Ok(())
    }

    /// Renews the estimates of vertex `at`, and chooses a move unless that settles it.
    fn update(&mut self, at: usize) -> Option<Choice> {
        let (search, team, vertex) = (self.search, self.pace.team, &self.tree.vertices[at]);
        if vertex.work.result().is_some() {
            return None;
        }
        let mover = vertex.clock.mover(search.sim);
        let other = vertex.clock.next(search.sim).mover(search.sim) != mover;
        let (mut best, mut runner_up) = (None::<(Option<u32>, Work, f32)>, f32::INFINITY);
        let mut total = Work { succeed: f32::INFINITY, fail: vertex.untried.len() as f32 };
        // Moves are offered from the last rank to the first, which wins a tie.
        let mut offer = |to, work: Work, cost: f32| {
            total.succeed = total.succeed.min(work.succeed);
            let beaten = match best {
                Some((.., least)) if least < cost => Some(cost),
                _ => best.replace((to, work, cost)).map(|(.., cost)| cost),
            };
            runner_up = beaten.map_or(runner_up, |cost| runner_up.min(cost));
        };
        // Threats alone do not win, so the attacker will have to answer a wide choice.
        let breadth = search.sim.free(&vertex.position).len() as f32;
        for rank in (vertex.tried..vertex.tried + vertex.untried.len().min(2) as u16).rev() {
            let guess = breadth * (1.0 + RANK_PENALTY * f32::from(rank));
            let succeed = if mover == search.attacker { guess } else { 1.0 };
            offer(None, Work { succeed, fail: 1.0 }, succeed);
        }
        let edge = |id: Option<EdgeId>| id.map(|id| self.tree.edges[id as usize]);
        for Edge { to, .. } in std::iter::successors(edge(vertex.edges), |last| edge(last.earlier))
        {
            let child = &self.tree.vertices[to as usize];
            let work = child.work.for_other(other);
            total.fail += work.fail;
            // All of the defender's moves must fail, so two threads had better take different ones.
            let is_taken = mover != search.attacker && team.is_busy(child.key);
            offer(Some(to), work, if is_taken { work.succeed * 1e6 } else { work.succeed });
        }
        let known = self.pace.team.table.get(vertex.key).map(|known| known.mover_succeeds);
        if let Some(succeeds) = total.result().or(known) {
            self.close(at, succeeds);
            return None;
        }
        // Each move of the attacker costs a little, or it would wander through all its idle threats.
        let step = f32::from(mover == search.attacker);
        // Sums over a graph with many paths can grow without end.
        self.tree.vertices[at].work =
            Work { succeed: (total.succeed + step).min(1e30), fail: total.fail.min(1e30) };
        best.map(|(to, work, _)| Choice { to, work, runner_up })
    }

    fn close(&mut self, at: usize, succeeds: bool) {
        let vertex = &mut self.tree.vertices[at];
        vertex.work = Work::settled(succeeds);
        // Plain search could not find this again, so the table is to keep it.
        self.pace.record(vertex.key, Known::new(succeeds, u32::MAX.into()));
    }
}

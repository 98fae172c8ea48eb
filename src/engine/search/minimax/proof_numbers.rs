//! Depth-first proof-number search, for games in which a poor move takes far longer to refute than a
//! good one takes to prove. It works on whichever part of the proof now looks cheapest, so no single
//! bad guess can hold it up. What it settles goes into the shared table.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Spot;
use super::worker::Worker;
use crate::engine::search::table::{Key, Known};
use crate::engine::search::team::Stop;
use crate::game::Cell;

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
    spot: Spot<W>,
    key: Key,
    work: Work,
    /// The places in the tree's list of the moves that have not failed yet.
    moves: Range<usize>,
}

#[derive(Clone, Copy)]
struct Move {
    cell: Cell,
    rank: u16,
    /// The vertex that it leads to, or else `UNSEEN`.
    vertex: u32,
}

const UNSEEN: u32 = u32::MAX;

/// The spots that one thread has looked at without settling them at once.
#[derive(Default)]
pub struct Tree<const W: usize> {
    vertices: Vec<Vertex<W>>,
    /// One list for all, since freeing millions of small ones would outlast a time limit.
    moves: Vec<Move>,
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
        let (search, first) = (self.search, self.children.len());
        let key = search.key(spot, None, None);
        if let Some(known) = self.pace.team.table.get(key) {
            return Ok(Err(known.mover_succeeds));
        }
        if let Some(&vertex) = self.tree.by_key.get(&key) {
            return Ok(Ok(vertex));
        }
        self.pace.count()?;
        let settled = search.space.expand(spot, &mut self.children);
        let cells =
            self.best_first(first).into_iter().map(|place| self.children[place as usize].cell);
        let begin = self.tree.moves.len();
        self.tree.moves.extend(cells.zip(0..).map(|(cell, rank)| Move {
            cell,
            rank,
            vertex: UNSEEN,
        }));
        let moves = begin..self.tree.moves.len();
        self.children.truncate(first);
        if let Some(settled) = settled {
            let succeeds = search.succeeds(spot, &settled);
            self.pace.record(key, Known::new(succeeds, 1));
            return Ok(Err(succeeds));
        }
        self.tree.by_key.insert(key, self.tree.vertices.len() as u32);
        self.tree.vertices.push(Vertex { spot: *spot, key, work: Work::UNLIMITED, moves });
        self.update(self.tree.vertices.len() - 1);
        Ok(Ok(self.tree.vertices.len() as u32 - 1))
    }

    /// Works on vertex `at` until it is settled or one of its estimates reaches `limit`.
    fn deepen(&mut self, at: usize, limit: Work) -> Result<(), Stop> {
        let (search, team, spot) = (self.search, self.pace.team, self.tree.vertices[at].spot);
        let (mover, clock) = (search.mover(&spot), spot.clock.next(search.sim));
        let other = clock.mover(search.sim) != mover;
        let mut has_worked = false;
        while let Some((place, best, runner_up)) = self.update(at) {
            let work = self.tree.vertices[at].work;
            if has_worked && (work.succeed >= limit.succeed || work.fail >= limit.fail) {
                break;
            }
            has_worked = true;
            let Move { cell, vertex, .. } = self.tree.moves[place];
            if vertex != UNSEEN {
                let child = vertex as usize;
                let succeed = limit.succeed.min(runner_up * PATIENCE);
                let limit =
                    Work { succeed, fail: limit.fail - work.fail + best.fail }.for_other(other);
                team.busy_with(self.tree.vertices[child].key, || self.deepen(child, limit))?;
                continue;
            }
            let mut position = spot.position;
            position.held[search.sim.holder(mover)].insert(cell);
            match self.vertex(&search.space.spot(&position, clock))? {
                Ok(child) => self.tree.moves[place].vertex = child,
                Err(succeeds) if succeeds == other => {
                    let moves = &mut self.tree.vertices[at].moves;
                    self.tree.moves[moves.start..=place].rotate_right(1);
                    moves.start += 1;
                }
                Err(_) => self.close(at, true),
            }
        }
        Ok(())
    }

    /// Renews the estimates of vertex `at`. Unless that settles it, gives the place of the move to
    /// work on, its estimates, and the work that the next best would take to succeed.
    fn update(&mut self, at: usize) -> Option<(usize, Work, f32)> {
        let (search, team, vertex) = (self.search, self.pace.team, &self.tree.vertices[at]);
        if vertex.work.result().is_some() {
            return None;
        }
        let mover = search.mover(&vertex.spot);
        let other = vertex.spot.clock.next(search.sim).mover(search.sim) != mover;
        let breadth = search.sim.free(&vertex.spot.position).len() as f32;
        let (mut best, mut runner_up) = (None::<(usize, Work, f32)>, f32::INFINITY);
        let mut total = Work { succeed: f32::INFINITY, fail: 0.0 };
        for (place, next) in vertex.moves.clone().zip(&self.tree.moves[vertex.moves.clone()]) {
            let child = self.tree.vertices.get(next.vertex as usize);
            let work = match child {
                Some(child) => child.work.for_other(other),
                // Threats alone do not win, so the attacker will have to answer a wide choice.
                None if mover == search.attacker => Work {
                    succeed: breadth * (1.0 + RANK_PENALTY * f32::from(next.rank)),
                    fail: 1.0,
                },
                None => Work { succeed: 1.0, fail: 1.0 },
            };
            total = Work { succeed: total.succeed.min(work.succeed), fail: total.fail + work.fail };
            // All of the defender's moves must fail, so two threads had better take different ones.
            let is_taken = mover != search.attacker && child.is_some_and(|c| team.is_busy(c.key));
            let cost = if is_taken { work.succeed * 1e6 } else { work.succeed };
            match best {
                Some((.., least)) if least <= cost => runner_up = runner_up.min(cost),
                _ => {
                    runner_up =
                        best.replace((place, work, cost)).map_or(runner_up, |(.., cost)| cost)
                }
            }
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
        best.map(|(place, work, _)| (place, work, runner_up))
    }

    fn close(&mut self, at: usize, succeeds: bool) {
        let vertex = &mut self.tree.vertices[at];
        vertex.work = Work::settled(succeeds);
        // Plain search could not find this again, so the table is to keep it.
        self.pace.record(vertex.key, Known::new(succeeds, u32::MAX.into()));
    }
}

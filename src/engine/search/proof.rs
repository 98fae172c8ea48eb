//! The strategy under construction, which several threads may add to.

use std::sync::{Mutex, RwLock};

use rustc_hash::FxHashMap;

use super::table::Key;
use super::team::{Stop, Team};
use crate::certificate::{
    Link, NodeId, Plan, State, Strategy, StrategyWriter, SymmetryId, Tactic, Word,
};
use crate::game::{Cell, Game};
use crate::symmetry::{Letter, Relabeller, SymmetryTable};

/// Threads seldom meet at one of this many maps.
const SHARDS: usize = 64;
const POISONED: &str = "another thread panicked";

pub struct Proof {
    nodes: Vec<RwLock<FxHashMap<Key, NodeId>>>,
    output: Mutex<(StrategyWriter, SymmetryTable)>,
}

impl Proof {
    pub fn new(game: &Game) -> Self {
        let nodes = std::iter::repeat_with(RwLock::default).take(SHARDS).collect();
        Self { nodes, output: Mutex::new((StrategyWriter::new(game), SymmetryTable::default())) }
    }

    fn shard(&self, key: Key) -> &RwLock<FxHashMap<Key, NodeId>> {
        &self.nodes[(key.0 >> 20) as usize % SHARDS]
    }

    /// The node for `key`, if it is written.
    pub fn node(&self, key: Key) -> Option<NodeId> {
        self.shard(key).read().expect(POISONED).get(&key).copied()
    }

    /// Writes the node for `key`, unless another thread just did.
    pub fn add<const W: usize>(&self, key: Key, state: &State<W>, tactic: &Tactic) -> NodeId {
        let write = || self.add_unnamed(state, tactic);
        *self.shard(key).write().expect(POISONED).entry(key).or_insert_with(write)
    }

    /// Writes the node for `key` that has an `answer` to each of the opposing `moves`, and
    /// `otherwise` to the rest. A thread that
    /// comes second works from the back, and so prepares the nodes that the first will need last.
    pub fn add_replies<const W: usize, M: Copy>(
        &self,
        team: &Team,
        key: Key,
        state: &State<W>,
        moves: &mut [M],
        otherwise: Option<Link>,
        mut answer: impl FnMut(M) -> Result<(Cell, Link), Stop>,
    ) -> Result<NodeId, Stop> {
        let is_second = team.is_busy(key);
        if is_second {
            moves.reverse();
        }
        team.busy_with(key, || {
            let mut listed = Vec::with_capacity(moves.len());
            for &next in &*moves {
                listed.push(answer(next)?);
                if let Some(id) = is_second.then(|| self.node(key)).flatten() {
                    return Ok(id);
                }
            }
            listed.sort_unstable_by_key(|(cell, _)| *cell);
            Ok(self.add(key, state, &Tactic::Replies { listed, otherwise }))
        })
    }

    /// Writes a node that is never looked up.
    pub fn add_unnamed<const W: usize>(&self, state: &State<W>, tactic: &Tactic) -> NodeId {
        self.output.lock().expect(POISONED).0.node(state, tactic)
    }

    /// The word for `letters`, whose symmetries are written if they are new. Those that the calling
    /// thread has `seen` need no lock.
    pub fn word<const W: usize>(
        &self,
        letters: &[Letter],
        relabeller: &Relabeller<W>,
        seen: &mut FxHashMap<Letter, SymmetryId>,
    ) -> Word {
        let write = |letter| {
            let (writer, symmetries) = &mut *self.output.lock().expect(POISONED);
            symmetries.word(&[letter], relabeller, writer)[0]
        };
        letters.iter().map(|&letter| *seen.entry(letter).or_insert_with(|| write(letter))).collect()
    }

    pub fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.output.into_inner().expect(POISONED).0.finish(plan, root)
    }
}

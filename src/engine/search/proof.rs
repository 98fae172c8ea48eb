//! The strategy under construction, which several threads may add to.

use std::sync::{Mutex, RwLock};

use rustc_hash::FxHashMap;

use super::table::Key;
use crate::certificate::{NodeId, Plan, State, Strategy, StrategyWriter, Tactic, Then, Word};
use crate::game::Game;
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
        let write = || self.output.lock().expect(POISONED).0.node(state, tactic);
        *self.shard(key).write().expect(POISONED).entry(key).or_insert_with(write)
    }

    /// The step to node `id` through `letters`.
    pub fn step<const W: usize>(
        &self,
        id: NodeId,
        letters: &[Letter],
        relabeller: &Relabeller<W>,
    ) -> Then {
        if letters.is_empty() {
            return Then::Node { id, word: Word::new() };
        }
        let (writer, symmetries) = &mut *self.output.lock().expect(POISONED);
        Then::Node { id, word: symmetries.word(letters, relabeller, writer) }
    }

    pub fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.output.into_inner().expect(POISONED).0.finish(plan, root)
    }
}

//! Maps and sets whose keys are positions, which take hundreds of bytes on a large board.
//!
//! A plain hash map holds both its old table and one of twice the size while it grows, and so would jump
//! far past a memory limit. These keep their entries in a list, and only their places in the table.

use rustc_hash::FxBuildHasher;

pub type LargeMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub type LargeSet<K> = indexmap::IndexSet<K, FxBuildHasher>;

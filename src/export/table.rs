//! A certificate's strategy as one move for each position.

use rustc_hash::FxHashMap;

use super::{WidePosition, count_move};
use crate::game::Cell;
use crate::limits::{Budget, Limit};
use crate::replay::{Playbook, Replay};

/// The prover's move in each position that its strategy reaches.
///
/// A replay remembers how it came to a position, but whichever play comes first can stand for all:
/// everything that follows from its move is in the table too, and meets the aim.
#[derive(Debug)]
pub struct MoveTable {
    words: usize,
    /// The opponent's positions are here too, with no move.
    moves: FxHashMap<Box<[u64]>, Option<Cell>>,
}

impl MoveTable {
    /// Replays `book` against every opposing play. Fails past [`MAX_MOVES`](super::MAX_MOVES).
    pub fn new(book: &Playbook, budget: &Budget) -> Result<Self, Limit> {
        let words = book.game().cell_count().div_ceil(64);
        let mut table = Self { words, moves: FxHashMap::default() };
        let (mut pending, mut count) = (vec![book.start()], 0);
        while let Some(mut replay) = pending.pop() {
            budget.check()?;
            count_move(&mut count)?;
            let key = table.key(replay.position());
            if replay.mover().is_none() || table.moves.contains_key(&key) {
                continue;
            }
            let own = replay.prover_move();
            table.moves.insert(key, own);
            let after = |cell| {
                let mut next: Replay = replay.clone();
                next.opposing_move(cell).ok().map(|()| next)
            };
            match own {
                Some(_) => pending.push(replay),
                None => pending.extend(replay.legal_moves().iter().filter_map(after)),
            }
        }
        Ok(table)
    }

    /// The prover's move in `position`, if its strategy gets there.
    pub fn get(&self, position: &WidePosition) -> Option<Cell> {
        *self.moves.get(&self.key(position))?
    }

    fn key(&self, position: &WidePosition) -> Box<[u64]> {
        position.held.0.iter().flat_map(|held| &held.0[..self.words]).copied().collect()
    }
}

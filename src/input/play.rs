//! Turn orders as people state them, and start positions that are reached by moves.

use std::iter::repeat_n;

use itertools::Itertools;

use super::error::Result;
use super::words::Word;
use crate::game::{MAX_CELLS, PerPlayer, Player, TurnOrder};

/// The most cells in one turn.
const LONGEST_TURN: usize = MAX_CELLS / 2;

/// Reads the number of cells in a turn.
pub(super) fn turn_size(what: &str, word: Word) -> Result<usize> {
    word.number(what, 1..=LONGEST_TURN)
}

/// Reads `p:q`, or one number for both players.
pub(super) fn turn_sizes(word: Word) -> Result<PerPlayer<usize>> {
    let size = |word| turn_size("the number of cells in a turn", word);
    match word.split(|c| c == ':').collect_vec()[..] {
        [first, second] => Ok(PerPlayer([size(first)?, size(second)?])),
        _ => size(word).map(PerPlayer::both),
    }
}

/// Turns of `sizes` cells, beginning with `starter`, whose first turn may have another size.
pub(super) fn turn_order(
    sizes: PerPlayer<usize>,
    starter: Player,
    opening: Option<usize>,
) -> TurnOrder {
    let turns = [starter.other(), starter].map(|player| repeat_n(player, sizes[player]));
    TurnOrder {
        opening: vec![starter; opening.unwrap_or(sizes[starter])],
        cycle: turns.into_iter().flatten().collect(),
    }
}

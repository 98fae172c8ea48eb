//! Which of its first few moves a thread is searching: the only sign of how far a long search has got.

use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::limits::Budget;

const LEVELS: usize = 10;
const LOG_EVERY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Trail {
    /// At each depth, the place of the move among those to try, and their number.
    moves: [(usize, usize); LEVELS],
    logged: Option<Instant>,
}

impl Trail {
    /// Notes the move from the position that is last in a path of this `length`.
    #[inline]
    pub fn note(&mut self, length: usize, place: usize, count: usize) {
        if let Some(level) = self.moves.get_mut(length.wrapping_sub(1)) {
            *level = (place + 1, count);
        }
    }

    pub fn log_if_due(&mut self, length: usize, budget: &Budget) {
        if self.logged.get_or_insert_with(Instant::now).elapsed() >= LOG_EVERY {
            let moves =
                self.moves.iter().take(length).map(|(place, count)| format!("{place}/{count}"));
            log::info!(
                "{} positions so far, now at the moves {}",
                budget.steps(),
                moves.format(" ")
            );
            self.logged = None;
        }
    }
}

//! Holds the reading of a large game to a budget. A small game is read whatever the budget says.

use std::cell::Cell as Tally;

use super::error::Result;
use crate::limits::{Budget, Limit};

/// The budget is asked once for this many cells.
const CELLS_PER_POLL: usize = 1 << 16;
/// So few bytes are allocated without asking.
const FEW_BYTES: usize = 8 << 20;

pub(super) struct Meter<'b> {
    budget: &'b Budget,
    unpolled: Tally<usize>,
}

impl<'b> Meter<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, unpolled: 0.into() }
    }

    /// Counts the work on this many `cells`.
    pub fn spend(&self, cells: usize) -> Result<()> {
        self.unpolled.update(|unpolled| unpolled + cells);
        if self.unpolled.get() >= CELLS_PER_POLL {
            self.unpolled.set(0);
            // Reading may fill the memory faster than `check` looks at it.
            self.budget.spare_memory();
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails unless there is room for a step that takes about this many `bytes`, and cannot be stopped.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes > FEW_BYTES && bytes as u64 > self.budget.spare_memory() {
            return Err(Limit::Memory(self.budget.limits().memory).into());
        }
        Ok(())
    }
}

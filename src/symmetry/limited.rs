//! Finding symmetries within a budget, although `canonaut` cannot be stopped for one caller alone.

use super::{Group, Relabeller};
use crate::certificate::rules::Twins;
use crate::game::{Cell, Game};
use crate::limits::{Budget, Limit};
use crate::watched::abandon_at_limit;

impl Group {
    /// As [`fixing`](Self::fixing), but gives up when `budget` runs out.
    pub fn within(game: &Game, sets: &[Vec<Cell>], budget: &Budget) -> Result<Self, Limit> {
        let (game, sets) = (game.clone(), sets.to_vec());
        abandon_at_limit(budget, move || Self::fixing(&game, &sets))
    }

    /// The [`twins`](Self::twins) of this group of `game`, in the checker's form.
    pub fn twins_within<const W: usize>(
        &self,
        game: &Game,
        budget: &Budget,
    ) -> Result<Twins<W>, Limit> {
        let classes = self.twins();
        let twins = if classes.is_empty() {
            Twins::verified(game, &classes)
        } else {
            let game = game.clone();
            abandon_at_limit(budget, move || Twins::verified(&game, &classes))?
        };
        Ok(twins.expect("a group's twins are twins"))
    }
}

impl<const W: usize> Relabeller<W> {
    /// As [`new`](Self::new), but gives up when `budget` runs out.
    pub fn within(group: &Group, budget: &Budget) -> Result<Self, Limit> {
        let group = group.clone();
        abandon_at_limit(budget, move || Self::new(&group))
    }
}

//! Counts the positions that play can reach, move by move, up to symmetry.

use itertools::Itertools;

use crate::game::{Cell, Condition, Game, Layout, PerPlayer, Phase, Rules, Simulator};
use crate::limits::{Budget, Limit};
use crate::symmetry::{Classes, Group};

/// The classes of positions after some number of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Level {
    /// The moves made since the start position.
    pub moves: usize,
    /// The number of classes.
    pub classes: usize,
    /// How many of those end the game.
    pub finished: usize,
}

/// Counts the positions of one game.
#[derive(Debug)]
pub struct Census<'g> {
    game: &'g Game,
    /// The game whose symmetries are used, if that is another one.
    frame: Option<Game>,
}

impl<'g> Census<'g> {
    /// Positions are the same if any symmetry of the rules maps one to the other.
    pub fn new(game: &'g Game) -> Self {
        Self { game, frame: None }
    }

    /// Positions are the same if they are isomorphic as semigraphs: the two semilines of an edge are
    /// not interchangeable. This needs a layout of semilines whose symmetries the rules share.
    pub fn of_semigraphs(game: &'g Game) -> Option<Self> {
        let Some(Layout::Semilines(ends)) = &game.labels.layout else { return None };
        let sharing = |key: fn([u16; 2]) -> [u16; 2]| {
            let cells = (0..game.cell_count()).map(Cell::new);
            let sets = ends.iter().map(|&ends| key(ends)).zip(cells).into_group_map();
            Condition::any(sets.into_values().map(Condition::line))
        };
        // What keeps both the semilines at each vertex and those of each edge together is an
        // isomorphism.
        let wins = PerPlayer([sharing(|[u, _]| [u, u]), sharing(|[u, v]| [u.min(v), u.max(v)])]);
        let Rules { cells, claims, .. } = game.rules();
        let frame = Game::new(Rules { wins, claims: *claims, ..Rules::new(cells.clone()) }).ok()?;
        let shared = Group::of(&frame).generators().iter().all(|g| game.is_symmetry(g));
        shared.then_some(Self { game, frame: Some(frame) })
    }

    /// Gives `report` each level from the start position on, up to `moves` moves.
    pub fn count(
        &self,
        moves: usize,
        budget: &Budget,
        report: &mut dyn FnMut(Level),
    ) -> Result<(), Limit> {
        crate::with_width!(self.game.cell_count(), coarse W => self.count_in::<W>(moves, budget, report))
    }

    fn count_in<const W: usize>(
        &self,
        most: usize,
        budget: &Budget,
        report: &mut dyn FnMut(Level),
    ) -> Result<(), Limit> {
        let (sim, frame) =
            (Simulator::<W>::new(self.game), self.frame.as_ref().unwrap_or(self.game));
        let mut classes = Classes::new(frame, &Group::within(frame, &[], budget)?);
        let mut open = Vec::from_iter(self.game.start_outcome().is_none().then(|| sim.start()));
        report(Level { moves: 0, classes: 1, finished: 1 - open.len() });
        for (moves, mover) in (1..=most).zip(self.game.rules().turns.movers(Phase(0))) {
            let mut finished = 0;
            for position in std::mem::take(&mut open) {
                for cell in if moves == 1 { sim.first_moves() } else { sim.free(&position) }.iter()
                {
                    budget.check()?;
                    let mut next = position;
                    let ending = sim.play(&mut next, mover, cell);
                    match (classes.insert(&next), ending) {
                        (true, None) => open.push(next),
                        (true, Some(_)) => finished += 1,
                        (false, _) => {}
                    }
                }
                budget.advance(1);
            }
            if open.len() + finished == 0 {
                break;
            }
            report(Level { moves, classes: open.len() + finished, finished });
        }
        Ok(())
    }
}

//! The positions of a shared avoidance game, reduced to their live lines.
//!
//! A spot's form has the taken cells of the live lines in the first place and their free cells in the
//! second. [`SpareMoves`] says why nothing else matters; here it is kept up move by move.

use smallvec::SmallVec;

use super::{Child, Settled, Space, Spot};
use crate::certificate::State;
use crate::certificate::rules::{SpareMoves, Twins};
use crate::engine::Task;
use crate::engine::search::Clock;
use crate::engine::search::survey::keep;
use crate::game::{Cell, CellSet, PerPlayer, Player, Position, Simulator};

pub struct Impartial<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    twins: Twins<W>,
    rule: SpareMoves<W>,
    /// The highest cell of each bundle, which is the last to be taken.
    last_cells: CellSet<W>,
}

impl<'a, const W: usize> Impartial<'a, W> {
    /// The reduced game, if the task is about the whole of a game that allows it.
    pub fn new(task: &Task, sim: &'a Simulator<'a, W>, twins: &Twins<W>) -> Option<Self> {
        let rule =
            SpareMoves::new(sim, twins).filter(|_| task.moves() == task.game.free_count())?;
        let last_cells = sim.board.iter().filter_map(|cell| rule.bundle(cell).last()).collect();
        Some(Self { sim, twins: twins.clone(), rule, last_cells })
    }

    /// The spot after `cell` completes its bundle, given the `live` lines before.
    #[inline]
    fn complete(&self, spot: &mut Spot<W>, cell: Cell, live: &[CellSet<W>]) {
        let [taken, open] = spot.form.held.0;
        let (mut blocked, mut unsafe_cells) = (CellSet::EMPTY, CellSet::EMPTY);
        let through = self.sim.loses[Player::First].lines_through(cell);
        for line in through.filter(|line| line.is_subset(&(taken | open))) {
            let rest = *line & open;
            let last = rest.last().expect("a live line lacks two bundles");
            if rest.is_subset(self.rule.bundle(last)) {
                blocked |= rest;
                unsafe_cells.insert(last);
            }
        }
        if !blocked.is_empty() {
            let join =
                |cells, &line: &CellSet<W>| if line.meets(&blocked) { cells } else { cells | line };
            let still_live = live.iter().fold(CellSet::EMPTY, join);
            spot.spare |= open - still_live - unsafe_cells;
            spot.form.held = PerPlayer([taken & still_live, open & still_live]);
        }
    }
}

impl<const W: usize> Space<W> for Impartial<'_, W> {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W> {
        let state = State::of(self.sim, position, clock.phase, usize::MAX);
        let residual = self.rule.residual(&state).expect("the position is undecided");
        let form = Position { held: PerPlayer([residual.live - residual.open, residual.open]) };
        Spot {
            position: *position,
            clock,
            form: self.twins.sorted(&form),
            tag: residual.spare.len() as u32 % 2,
            spare: residual.spare,
        }
    }

    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        let [taken, open] = spot.form.held.0;
        let mut live = SmallVec::<[_; 256]>::from_slice(self.sim.loses[Player::First].lines());
        let count = keep(&mut live, |line| line.is_subset(&(taken | open)));
        let live = &live[..count];
        let mut next = Spot { clock: spot.clock.next(self.sim), ..*spot };
        let mut add = |cell: Cell, mut spot: Spot<W>, rank: usize| {
            // The start position may have its twins in another order than the form has.
            let cell =
                (*self.rule.bundle(cell) - spot.position.taken()).first().expect("a free twin");
            spot.position.held[Player::First].insert(cell);
            spot.tag = spot.spare.len() as u32 % 2;
            children.push(Child { cell, spot, rank: rank as i32 });
        };
        let mut untried = open;
        while let Some(cell) = untried.first() {
            let bundle = *self.rule.bundle(cell);
            untried -= bundle;
            let mut child = next;
            child.form.held = PerPlayer([taken.with(cell), open.without(cell)]);
            let completes = !child.form.held.0[1].meets(&bundle);
            if completes {
                self.complete(&mut child, cell, live);
            }
            // A small game is quick to settle, whichever way it goes.
            let bundles_left = (child.form.held.0[1] & self.last_cells).len();
            add(cell, child, bundles_left + usize::from(!completes));
        }
        if let Some(cell) = spot.spare.first().filter(|_| spot.tag == 1) {
            next.spare.remove(cell);
            add(cell, next, open.len() + 2);
        }
        None
    }
}

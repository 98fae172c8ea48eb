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
use crate::symmetry::Relabeller;

pub struct Impartial<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    twins: Twins<W>,
    rule: SpareMoves<W>,
    /// The highest cell of each bundle, which is the last to be taken.
    last_cells: CellSet<W>,
    /// What breaks ties between the moves on each cell.
    places: Vec<u16>,
}

impl<'a, const W: usize> Impartial<'a, W> {
    /// The reduced game, if the task is about the whole of a game that allows it.
    pub fn new(
        task: &Task,
        sim: &'a Simulator<'a, W>,
        twins: &Twins<W>,
        relabeller: &Relabeller<W>,
    ) -> Option<Self> {
        let rule =
            SpareMoves::new(sim, twins).filter(|_| task.moves() == task.game.free_count())?;
        let last_cells = sim.board.iter().filter_map(|cell| rule.bundle(cell).last()).collect();
        let places = sim.board.iter().map(|cell| relabeller.place(cell)).collect();
        Some(Self { sim, twins: twins.clone(), rule, last_cells, places })
    }

    /// The child by the lowest open `cell` of a bundle. All live lines are among `lines`.
    #[inline(always)]
    fn take(&self, spot: &Spot<W>, cell: Cell, lines: &[CellSet<W>]) -> Child<W> {
        let ([taken, open], mut next) = (spot.form.held.0, *spot);
        next.form.held = PerPlayer([taken.with(cell), open.without(cell)]);
        let completes = !open.without(cell).meets(self.rule.bundle(cell));
        if completes {
            self.complete(&mut next, cell, lines);
        }
        // A small game is quick to settle, whichever way it goes.
        let size = (next.form.held.0[1] & self.last_cells).len() + usize::from(!completes);
        self.moved(next, cell, (size as i32) << 16 | i32::from(self.places[cell.index()]))
    }

    /// The child whose form and spare moves are those of `spot`, once a twin of `cell` is taken.
    #[inline(always)]
    fn moved(&self, mut spot: Spot<W>, cell: Cell, rank: i32) -> Child<W> {
        // The start position may have its twins in another order than the form has.
        let cell = (*self.rule.bundle(cell) - spot.position.taken()).first().expect("a free twin");
        spot.position.held[Player::First].insert(cell);
        spot.clock = spot.clock.next(self.sim);
        spot.tag = spot.spare.len() as u32 % 2;
        Child { cell, spot, rank }
    }

    /// Drops the lines that die when `cell` completes its bundle.
    #[inline(always)]
    fn complete(&self, spot: &mut Spot<W>, cell: Cell, lines: &[CellSet<W>]) {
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
            let usable = (taken | open) - blocked;
            let join = |cells, &line: &CellSet<W>| {
                if line.is_subset(&usable) { cells | line } else { cells }
            };
            let still_live = lines.iter().fold(CellSet::EMPTY, join);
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
        let mut live = SmallVec::<[_; 512]>::new();
        live.extend_from_slice(self.sim.loses[Player::First].lines());
        let count = keep(&mut live, |line| line.is_subset(&(taken | open)));
        let mut untried = open;
        while let Some(cell) = untried.first() {
            untried -= *self.rule.bundle(cell);
            children.push(self.take(spot, cell, &live[..count]));
        }
        if let Some(cell) = spot.spare.first().filter(|_| spot.tag == 1) {
            let next = Spot { spare: spot.spare.without(cell), ..*spot };
            children.push(self.moved(next, cell, i32::MAX));
        }
        None
    }

    fn child(&self, spot: &Spot<W>, cell: Cell) -> Option<Child<W>> {
        let cell = (spot.form.held.0[1] & *self.rule.bundle(cell)).first()?;
        Some(self.take(spot, cell, self.sim.loses[Player::First].lines()))
    }
}

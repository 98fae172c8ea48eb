//! Depth-first search with a shared table, for any rules.

mod extract;
mod impartial;
mod plain;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::impartial::Impartial;
use self::plain::Plain;
use self::worker::{Stop, Worker};
use super::proof::Proof;
use super::table::{Busy, Key, Table};
use super::{Clock, Method};
use crate::certificate::rules::Twins;
use crate::certificate::{Link, Plan, Strategy, Tactic};
use crate::engine::Task;
use crate::game::{Cell, CellSet, Player, Position, Simulator};
use crate::limits::Limit;
use crate::symmetry::{Group, Relabeller};

/// An undecided position with moves left.
#[derive(Clone, Copy, Debug)]
struct Spot<const W: usize> {
    /// The position, with its twins in any order.
    position: Position<W>,
    clock: Clock,
    /// All that the result depends on, apart from the parity of `spare`, with its twins sorted.
    form: Position<W>,
    /// Moves that affect no other.
    spare: CellSet<W>,
}

/// A move after which the play goes on.
#[derive(Clone, Copy, Debug)]
struct Child<const W: usize> {
    cell: Cell,
    spot: Spot<W>,
    /// Lower ranks are tried first.
    rank: i32,
    /// Computed only when it is needed.
    key: Key,
}

/// Why a spot needs no search.
#[derive(Clone, Copy, Debug)]
enum Settled {
    /// The mover succeeds by ending the play with this move.
    By(Cell),
    /// The attacker cannot win in time.
    Blockade,
}

/// The positions and moves of one kind of game.
trait Space<const W: usize>: Sync {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W>;

    /// Adds to `children` each move that a proof against the mover must answer.
    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled>;
}

pub struct Minimax<'a, const W: usize> {
    task: &'a Task<'a>,
    sim: &'a Simulator<'a, W>,
    space: Box<dyn Space<W> + 'a>,
    twin_classes: Vec<Vec<Cell>>,
    twins: Twins<W>,
    relabeller: Relabeller<W>,
    table: Table,
    busy: Busy,
    proof: Proof,
    /// One until the search proves large enough to be worth more.
    threads: usize,
    /// Tells the other threads that one has finished or has to pause.
    halt: AtomicBool,
}

impl<'a, const W: usize> Minimax<'a, W> {
    pub fn new(task: &'a Task<'a>, sim: &'a Simulator<'a, W>) -> Self {
        let group = Group::of(task.game);
        let twin_classes = group.twins();
        let twins = Twins::verified(task.game, &twin_classes).expect("a group's twins are twins");
        log::debug!("the rules have {} symmetries", group.order());
        let space: Box<dyn Space<W>> = match Impartial::new(task, sim, &twins) {
            Some(impartial) => Box::new(impartial),
            None => Box::new(Plain::new(task, sim, &twins)),
        };
        Self {
            task,
            sim,
            space,
            twin_classes,
            twins,
            relabeller: Relabeller::new(&group),
            table: Table::new(),
            busy: Busy::new(),
            proof: Proof::new(task.game),
            threads: 1,
            halt: AtomicBool::new(false),
        }
    }

    #[inline]
    fn mover(&self, spot: &Spot<W>) -> Player {
        self.sim.game.rules().turns.mover(spot.clock.phase)
    }

    #[inline]
    fn key(&self, spot: &Spot<W>) -> Key {
        Key::of(&self.relabeller.relabel(&spot.form), spot.spare.len() as u64 % 2)
    }

    /// Gives every thread the same `job`, and returns the first result. They share all that they
    /// learn, so after a pause to enlarge the table the job begins again at almost no cost.
    fn run<T: Send>(
        &mut self,
        job: impl Fn(&mut Worker<W>) -> Result<T, Stop> + Sync,
    ) -> Result<T, Limit> {
        loop {
            *self.halt.get_mut() = false;
            let work = || {
                let result = job(&mut Worker::new(self));
                self.halt.store(true, Relaxed);
                result.ok()
            };
            let result = std::thread::scope(|scope| {
                let others = Vec::from_iter((1..self.threads).map(|_| scope.spawn(work)));
                let own = work();
                others
                    .into_iter()
                    .fold(own, |found, t| found.or(t.join().expect("search panicked")))
            });
            if let Some(result) = result {
                return Ok(result);
            }
            self.task.budget.check()?;
            self.table.grow(self.task.budget);
            self.threads = self.task.budget.limits().threads;
        }
    }
}

impl<const W: usize> Method<W> for Minimax<'_, W> {
    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit> {
        let spot = self.space.spot(position, clock);
        let key = self.key(&spot);
        let succeeds = self.run(|worker| worker.mover_succeeds(&spot, key))?;
        log::info!(
            "searched {} positions by {:.3?}",
            self.task.budget.steps(),
            self.task.budget.elapsed()
        );
        Ok(succeeds == (self.mover(&spot) == self.task.attacker))
    }

    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit> {
        let (spot, prover) = (self.space.spot(position, clock), self.task.plan(wins).prover);
        self.run(|worker| worker.link(&spot, prover))
    }

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.proof.finish(Plan { twins: self.twin_classes, ..plan }, root)
    }
}

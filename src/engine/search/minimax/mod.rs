//! Depth-first search with a shared table, for any rules.

mod achievement;
mod extract;
mod filter;
mod impartial;
mod plain;
mod proof_numbers;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::achievement::Achievement;
use self::filter::Filter;
use self::impartial::Impartial;
use self::plain::Plain;
use self::worker::{Stop, Worker};
use super::proof::Proof;
use super::table::{Busy, Key, Table};
use super::{Clock, Method};
use crate::certificate::rules::Twins;
use crate::certificate::{Link, Plan, Strategy, Tactic, View};
use crate::engine::Task;
use crate::engine::race::spawn;
use crate::game::{Cell, CellSet, Player, Position, Simulator};
use crate::limits::Limit;
use crate::symmetry::{Group, Relabeller};

/// An undecided position with moves left.
#[derive(Clone, Copy, Debug)]
struct Spot<const W: usize> {
    /// The position, with its twins in any order.
    position: Position<W>,
    clock: Clock,
    /// The cells that the result depends on, with their twins sorted.
    form: Position<W>,
    /// All else that the result depends on.
    tag: u32,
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
}

/// Why a spot needs no search.
#[derive(Clone, Debug)]
enum Settled {
    /// The mover succeeds with this move.
    By(Cell),
    /// The attacker cannot win in time against these pairs.
    Blockade(Vec<[Cell; 2]>),
}

/// The positions and moves of one kind of game.
trait Space<const W: usize>: Sync {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W>;

    /// Adds to `children` enough moves that the mover fails if they all do.
    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled>;

    /// Adds to `children` each move that the checker wants answered.
    fn expand_for_proof(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.expand(spot, children)
    }

    /// Whether a poor move can take far longer to refute than a good one takes to prove.
    fn is_sharp(&self) -> bool {
        false
    }

    /// How many of the best children are looked up in the table before any is searched.
    fn look_ahead(&self) -> usize {
        usize::MAX
    }
}

pub struct Minimax<'a, const W: usize> {
    task: &'a Task<'a>,
    sim: &'a Simulator<'a, W>,
    space: Box<dyn Space<W> + 'a>,
    twin_classes: Vec<Vec<Cell>>,
    twins: Twins<W>,
    relabeller: Relabeller<W>,
    table: Table,
    /// The fingerprints of the spots in which the mover fails.
    failures: Filter,
    busy: Busy,
    proof: Proof,
    /// One until the search proves large enough to be worth more.
    threads: usize,
    /// Tells the other threads that one has finished or has to pause.
    halt: AtomicBool,
}

impl<'a, const W: usize> Minimax<'a, W> {
    /// A search of the game of `sim`, which is the task's game in `view`.
    pub fn new(task: &'a Task<'a>, sim: &'a Simulator<'a, W>, view: View) -> Self {
        let group = Group::of(task.game);
        // A view leaves out moves that are no stronger than others, and twins are among those.
        let twin_classes = if view == View::Whole { group.twins() } else { vec![] };
        let twins = Twins::verified(task.game, &twin_classes).expect("a group's twins are twins");
        log::debug!("the rules have {} symmetries", group.order());
        let relabeller = Relabeller::new(&group);
        let space: Box<dyn Space<W>> = match Impartial::new(task, sim, &twins) {
            Some(impartial) => Box::new(impartial),
            None if view == View::Whole => Box::new(Plain::new(task, sim, &twins)),
            None => Box::new(Achievement::new(task, sim)),
        };
        Self {
            task,
            sim,
            space,
            twin_classes,
            twins,

            table: Table::new(),
            failures: Filter::new(relabeller.sketch(&sim.start()).is_some()),
            relabeller,
            busy: Busy::new(),
            proof: Proof::new(task.game),
            threads: 1,
            halt: AtomicBool::new(false),
        }
    }

    #[inline]
    fn mover(&self, spot: &Spot<W>) -> Player {
        spot.clock.mover(self.sim)
    }

    #[inline]
    fn key(&self, spot: &Spot<W>) -> Key {
        Key::of(&self.relabeller.relabel(&spot.form), spot.tag.into())
    }

    /// Gives every thread the same `job`, and returns the first result. They share all that they
    /// learn, so after a pause to enlarge the table or the team, the job begins again at almost no cost.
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
                let others = Vec::from_iter((1..self.threads).map(|_| spawn(scope, work)));
                let own = work();
                others
                    .into_iter()
                    .fold(own, |found, t| found.or(t.join().expect("search panicked")))
            });
            if let Some(result) = result {
                return Ok(result);
            }
            self.task.budget.check()?;
            if self.table.is_crowded() {
                self.table.grow(self.task.budget);
                self.failures.fit(self.table.capacity_bits());
            }
            self.threads = self.task.budget.threads();
        }
    }
}

impl<const W: usize> Method<W> for Minimax<'_, W> {
    const NAME: &'static str = "minimax";

    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit> {
        let spot = self.space.spot(position, clock);
        let succeeds = self.run(|worker| worker.solve(&spot))?;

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

//! Search of an achievement game in which only the attacker has lines, as in Maker-Breaker.
//!
//! Whatever is on no live line is given to the defender, so many positions become one. A win of the
//! attacker comes with the zone that it needs, and the defender then tries only moves in the zone.

mod board;
mod extract;
mod wins;
mod worker;

use self::board::Board;
use self::wins::Wins;
use self::worker::Worker;
use super::proof::Proof;
use super::team::Team;
use super::{Clock, Method};
use crate::certificate::{Link, Plan, Strategy, Tactic, Then};
use crate::engine::Task;
use crate::game::{Player, Position, Simulator};
use crate::limits::Limit;
use crate::symmetry::{Group, Relabeller};

pub struct OneSided<'a, const W: usize> {
    search: Search<'a, W>,
    /// Its table has the boards on which the attacker does not win.
    team: Team<'a>,
    wins: Vec<Wins<W>>,
}

/// What all threads read.
struct Search<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    attacker: Player,
    alternates: bool,
    relabeller: Relabeller<W>,
    proof: Proof,
}

impl<'a, const W: usize> OneSided<'a, W> {
    /// A search of a game in a view, in which the attacker can win only by a line.
    pub fn new(task: &Task<'a>, sim: &'a Simulator<'a, W>) -> Result<Self, Limit> {
        let search = Search {
            sim,
            attacker: task.attacker,
            alternates: task.game.rules().turns.alternates(Default::default()),
            relabeller: Relabeller::within(
                &Group::within(task.game, &[], task.budget)?,
                task.budget,
            )?,
            proof: Proof::new(task.game),
        };
        Ok(Self { search, team: Team::new(task, Self::NAME, false), wins: vec![] })
    }

    fn board(&self, position: &Position<W>, clock: Clock) -> Board<W> {
        Board {
            held: position.held[self.search.attacker],
            free: self.search.sim.free(position),
            clock,
        }
    }
}

impl<const W: usize> Method<W> for OneSided<'_, W> {
    const NAME: &'static str = "zones";

    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit> {
        let (board, search) = (self.board(position, clock), &self.search);
        let win = self
            .team
            .run(&mut self.wins, |pace, wins| Worker::new(search, pace, wins).answer(&board))?;
        Ok(win.is_some())
    }

    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit> {
        let (board, search) = (self.board(position, clock), &self.search);
        self.team.run(&mut self.wins, |pace, found| {
            let mut worker = Worker::new(search, pace, found);
            if !wins {
                return worker.hold(&board, worker.all_lines());
            }
            // The thread that found the win still has it, and so is done at once.
            let win = worker.answer(&board)?;
            Ok(win.map_or(Link::to(Then::End), |win| found.opening(win, &board, search)))
        })
    }

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.search.proof.finish(plan, root)
    }
}

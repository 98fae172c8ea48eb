//! Search of any rules, in a space of positions that suits the game.

mod achievement;
mod extract;
mod impartial;
mod plain;
mod proof_numbers;
mod recent;
mod space;
mod worker;

use self::achievement::Achievement;
use self::impartial::Impartial;
use self::plain::Plain;
use self::proof_numbers::Tree;
use self::space::{Child, Settled, Space, Spot};
use self::worker::Worker;
use super::proof::Proof;
use super::table::Key;
use super::team::Team;
use super::{Clock, Method};
use crate::certificate::rules::Twins;
use crate::certificate::{Link, Plan, Strategy, Tactic, View};
use crate::engine::Task;
use crate::game::{Cell, Player, Position, Simulator};
use crate::limits::Limit;
use crate::symmetry::{Group, Letters, Relabeller, Sketch};

pub struct Minimax<'a, const W: usize> {
    search: Search<'a, W>,
    team: Team<'a>,
    trees: Vec<Tree<W>>,
    twin_classes: Vec<Vec<Cell>>,
}

/// What all threads read.
struct Search<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    attacker: Player,
    space: Box<dyn Space<W> + 'a>,
    twins: Twins<W>,
    relabeller: Relabeller<W>,
    proof: Proof,
}

impl<'a, const W: usize> Minimax<'a, W> {
    /// A search of the game of `sim`, which is the task's game in `view`.
    pub fn new(task: &Task<'a>, sim: &'a Simulator<'a, W>, view: View) -> Result<Self, Limit> {
        let group = Group::within(task.game, &[], task.budget)?;
        let relabeller = Relabeller::within(&group, task.budget)?;
        // A view leaves out moves that are no stronger than others, and twins are among those.
        let twins = match view {
            View::Whole => group.twins_within(task.game, task.budget)?,
            _ => Twins::default(),
        };
        let twin_classes = twins.classes().map(|class| class.iter().collect()).collect();
        let proof = Proof::new(task.game);
        let space: Box<dyn Space<W>> = match Impartial::new(task, sim, &twins, &relabeller) {
            Some(impartial) => Box::new(impartial),
            None if view == View::Whole => Box::new(Plain::new(task, sim, &twins)),
            None => Box::new(Achievement::new(task, sim)),
        };
        let team = Team::new(task, Self::NAME, relabeller.sketch(&sim.start()).is_some());
        let search = Search { sim, attacker: task.attacker, space, twins, relabeller, proof };
        Ok(Self { search, team, trees: vec![], twin_classes })
    }
}

impl<const W: usize> Search<'_, W> {
    #[inline]
    fn mover(&self, spot: &Spot<W>) -> Player {
        spot.clock.mover(self.sim)
    }

    /// The key of `spot`, which is quicker to get from the `sketch` of a spot near it.
    #[inline]
    fn key(
        &self,
        spot: &Spot<W>,
        sketch: Option<&Sketch<W>>,
        letters: Option<&mut Letters>,
    ) -> Key {
        let digest = match sketch {
            Some(sketch) => sketch.digest(&spot.form, letters),
            None => self.relabeller.digest(&spot.form, letters),
        };
        Key::of(digest, spot.tag.into())
    }

    /// Whether the mover of a spot that is `settled` succeeds.
    fn succeeds(&self, spot: &Spot<W>, settled: &Settled) -> bool {
        matches!(settled, Settled::By(_)) || self.mover(spot) != self.attacker
    }
}

impl<const W: usize> Method<W> for Minimax<'_, W> {
    const NAME: &'static str = "minimax";

    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit> {
        let (search, spot) = (&self.search, self.search.space.spot(position, clock));
        let succeeds = self
            .team
            .run(&mut self.trees, |pace, tree| Worker::new(search, pace, tree).solve(&spot))?;
        Ok(succeeds == (search.mover(&spot) == search.attacker))
    }

    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit> {
        let (search, spot) = (&self.search, self.search.space.spot(position, clock));
        let prover = if wins { search.attacker } else { search.attacker.other() };
        self.team.run(&mut self.trees, |pace, tree| {
            Worker::new(search, pace, tree).link(&spot, prover, None)
        })
    }

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy {
        self.search.proof.finish(Plan { twins: self.twin_classes, ..plan }, root)
    }
}

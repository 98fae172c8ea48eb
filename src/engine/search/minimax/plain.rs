//! The positions of any game, taken as they are.

use super::{Child, Settled, Space, Spot};
use crate::certificate::Plan;
use crate::certificate::rules::{Twins, blockade};
use crate::engine::Task;
use crate::engine::search::Clock;
use crate::game::{Cell, CellSet, Claims, Outcome, Player, Position, Simulator};

pub struct Plain<'a, const W: usize> {
    sim: &'a Simulator<'a, W>,
    twins: Twins<W>,
    defence: Plan,
}

impl<'a, const W: usize> Plain<'a, W> {
    pub fn new(task: &Task, sim: &'a Simulator<'a, W>, twins: &Twins<W>) -> Self {
        Self { sim, twins: twins.clone(), defence: task.plan(false) }
    }

    /// How much the mover should like each cell. A cell advances the mover's lines and, if claims are
    /// owned, ends the other player's; both are good if the line wins, and bad if it loses.
    fn appeal(&self, position: &Position<W>, mover: Player) -> Vec<i32> {
        let (sim, free) = (self.sim, self.sim.free(position));
        let mut appeal = vec![0_i32; sim.game.cell_count()];
        let players = if sim.game.rules().claims == Claims::Owned { 2 } else { 1 };
        for player in [mover, mover.other()].into_iter().take(players) {
            let held = position.held[sim.holder(player)];
            for (lines, sign) in [(sim.wins[player].lines(), 1), (sim.loses[player].lines(), -1)] {
                for rest in
                    lines.iter().map(|&line| line - held).filter(|rest| rest.is_subset(&free))
                {
                    let weight = sign * (1 << (10 - rest.len().min(10)));
                    rest.iter()
                        .for_each(|c| appeal[c.index()] = appeal[c.index()].saturating_add(weight));
                }
            }
        }
        appeal
    }
}

impl<const W: usize> Space<W> for Plain<'_, W> {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W> {
        // The number of taken cells gives the clock.
        Spot {
            position: *position,
            clock,
            form: self.twins.sorted(position),
            tag: 0,
            spare: CellSet::EMPTY,
        }
    }

    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        let (sim, clock) = (self.sim, spot.clock);
        let state = clock.state(sim, &spot.position);
        let (mover, attacker) = (clock.mover(sim), self.defence.attacker());
        let first = children.len();
        for cell in self.twins.lowest_of(state.free).iter() {
            let mut position = spot.position;
            let ending = sim.play(&mut position, mover, cell);
            if ending.is_none() && clock.moves_left > 1 {
                let spot = self.spot(&position, clock.next(sim));
                children.push(Child { cell, spot, rank: 0 });
            } else if (ending == Some(Outcome::win_for(attacker))) == (mover == attacker) {
                return Some(Settled::By(cell));
            }
        }
        if blockade(sim, &self.defence, &state, &[]).is_ok() {
            return Some(Settled::Blockade(vec![]));
        }
        if children.len() > first + 1 {
            let appeal = self.appeal(&spot.position, mover);
            children[first..]
                .iter_mut()
                .for_each(|c| c.rank = appeal[c.cell.index()].saturating_neg());
        }
        None
    }

    fn child(&self, spot: &Spot<W>, cell: Cell) -> Option<Child<W>> {
        let (sim, mut position) = (self.sim, spot.position);
        let goes_on = spot.clock.moves_left > 1
            && sim.free(&position).contains(cell)
            && sim.play(&mut position, spot.clock.mover(sim), cell).is_none();
        goes_on.then(|| Child { cell, spot: self.spot(&position, spot.clock.next(sim)), rank: 0 })
    }
}

//! The native search solver.

mod minimax;
mod proof;
mod table;

use super::{SolveError, Task};
use crate::certificate::{Link, Plan, Strategy, Tactic, Then};
use crate::game::{Cell, Outcome, Phase, Position, Simulator};
use crate::limits::Limit;

pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    Ok(crate::with_width!(task.game.cell_count(), W => {
        let sim = Simulator::<W>::new(task.game);
        from_start(task, &sim, minimax::Minimax::new(task, &sim))?
    }))
}

/// Where a play stands in the turn order, and how long it may still go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Clock {
    phase: Phase,
    moves_left: u16,
}

impl Clock {
    /// The clock after one move.
    #[inline]
    fn next<const W: usize>(self, sim: &Simulator<W>) -> Self {
        Self { phase: sim.game.rules().turns.next(self.phase), moves_left: self.moves_left - 1 }
    }
}

/// A way to search undecided positions with moves left.
trait Method<const W: usize> {
    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit>;

    /// Proves the answer that `attacker_wins` gave. All calls must be for the same answer.
    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit>;

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy;
}

/// Decides the task by `method`, which need not know of a restriction on the first move.
fn from_start<const W: usize>(
    task: &Task,
    sim: &Simulator<W>,
    mut method: impl Method<W>,
) -> Result<Strategy, Limit> {
    let (start, clock) = (sim.start(), Clock { phase: Phase(0), moves_left: task.moves() as u16 });
    if task.game.rules().first_moves.is_none() {
        let wins = method.attacker_wins(&start, clock)?;
        let root = Tactic::Follow(method.prove(&start, clock, wins)?);
        return Ok(method.finish(task.plan(wins), &root));
    }
    let (mover, next) = (task.game.rules().turns.mover(clock.phase), clock.next(sim));
    let wanted = mover == task.attacker;
    let mut undecided: Vec<(Cell, Position<W>)> = vec![];
    for cell in sim.first_moves().iter() {
        let mut position = start;
        let ending = sim.play(&mut position, mover, cell);
        let link = if ending.is_some() || next.moves_left == 0 {
            ((ending == Some(Outcome::win_for(task.attacker))) == wanted)
                .then(|| Link::to(Then::End))
        } else if method.attacker_wins(&position, next)? == wanted {
            Some(method.prove(&position, next, wanted)?)
        } else {
            undecided.push((cell, position));
            None
        };
        if let Some(link) = link {
            return Ok(method.finish(task.plan(wanted), &Tactic::Follow(link.after(cell))));
        }
    }
    let reply = |(cell, position)| Ok((cell, method.prove(&position, next, !wanted)?));
    let listed = undecided.into_iter().map(reply).collect::<Result<_, Limit>>()?;
    Ok(method.finish(task.plan(!wanted), &Tactic::Replies { listed, otherwise: None }))
}

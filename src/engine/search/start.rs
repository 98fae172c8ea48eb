//! The start position, where the first move may be restricted. No method need know of that.

use super::{Clock, Method};
use crate::certificate::{Link, Plan, Strategy, Tactic, Then};
use crate::engine::Task;
use crate::game::{Cell, Outcome, Phase, Position, Simulator};
use crate::limits::Limit;

/// A task that is decided, and not yet proved.
pub struct Decided<const W: usize, M> {
    attacker_wins: bool,
    method: M,
    root: Root<W>,
}

/// The positions that the proof begins with.
enum Root<const W: usize> {
    Start(Position<W>, Clock),
    /// The prover's first move, and what it reaches unless it ends the play.
    Move(Cell, Option<(Position<W>, Clock)>),
    /// The opponent's first moves that do not end the play.
    Replies(Vec<(Cell, Position<W>)>, Clock),
}

pub fn decide<const W: usize, M: Method<W>>(
    task: &Task,
    sim: &Simulator<W>,
    mut method: M,
) -> Result<Decided<W, M>, Limit> {
    let (start, clock) = (sim.start(), Clock { phase: Phase(0), moves_left: task.moves() as u16 });
    let (attacker_wins, root) = if task.game.rules().first_moves.is_none() {
        (method.attacker_wins(&start, clock)?, Root::Start(start, clock))
    } else {
        first_moves(task, sim, &mut method, clock)?
    };
    let (steps, time) = (task.budget.steps(), task.budget.elapsed());
    log::info!("searched {steps} positions by {time:.3?}; the last method was {}", M::NAME);
    Ok(Decided { attacker_wins, method, root })
}

fn first_moves<const W: usize>(
    task: &Task,
    sim: &Simulator<W>,
    method: &mut impl Method<W>,
    clock: Clock,
) -> Result<(bool, Root<W>), Limit> {
    let (mover, next) = (clock.mover(sim), clock.next(sim));
    let (wanted, mut failed) = (mover == task.attacker, vec![]);
    // A cell on many lines is the likeliest to win, and a move that fails is dear to refute.
    let mut cells = Vec::from_iter(sim.first_moves().iter());
    cells.sort_by_key(|&cell| {
        std::cmp::Reverse(sim.wins[task.attacker].lines_through(cell).count())
    });
    for cell in cells {
        let mut position = sim.start();
        let ending = sim.play(&mut position, mover, cell);
        if ending.is_some() || next.moves_left == 0 {
            if (ending == Some(Outcome::win_for(task.attacker))) == wanted {
                return Ok((wanted, Root::Move(cell, None)));
            }
        } else if method.attacker_wins(&position, next)? == wanted {
            return Ok((wanted, Root::Move(cell, Some((position, next)))));
        } else {
            failed.push((cell, position));
        }
    }
    failed.sort_unstable();
    Ok((!wanted, Root::Replies(failed, next)))
}

impl<const W: usize, M: Method<W>> Decided<W, M> {
    /// The strategy of whoever is right, if there is a `plan` for whether the attacker wins.
    pub fn prove(
        mut self,
        plan: impl FnOnce(bool) -> Option<Plan>,
    ) -> Result<Option<Strategy>, Limit> {
        let Some(plan) = plan(self.attacker_wins) else { return Ok(None) };
        let mut link = |position, clock| self.method.prove(&position, clock, self.attacker_wins);
        let root = match self.root {
            Root::Start(position, clock) => Tactic::Follow(link(position, clock)?),
            Root::Move(cell, None) => Tactic::Follow(Link::to(Then::End).after(cell)),
            Root::Move(cell, Some((position, clock))) => {
                Tactic::Follow(link(position, clock)?.after(cell))
            }
            Root::Replies(moves, clock) => {
                let reply = |(cell, position)| Ok((cell, link(position, clock)?));
                let listed = moves.into_iter().map(reply).collect::<Result<_, Limit>>()?;
                Tactic::Replies { listed, otherwise: None }
            }
        };
        Ok(Some(self.method.finish(plan, &root)))
    }
}

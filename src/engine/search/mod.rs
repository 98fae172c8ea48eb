//! The native search solver, and the choice of its method by the kind of game.

mod clock;
mod minimax;
mod one_sided;
mod proof;
mod start;
mod survey;
mod table;

use self::clock::Clock;
use self::minimax::Minimax;
use self::one_sided::OneSided;
use super::{SolveError, Task};
use crate::certificate::{Aim, Link, Plan, Strategy, Tactic, View};
use crate::game::{Condition, Game, Outcome, Position, Simulator};
use crate::limits::Limit;

/// A way to search undecided positions with moves left.
trait Method<const W: usize> {
    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit>;

    /// Proves the answer that `attacker_wins` gave. All calls must be for the same answer.
    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit>;

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy;
}

pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    Ok(crate::with_width!(task.game.cell_count(), W => by_kind::<W>(task)?))
}

fn by_kind<const W: usize>(task: &Task) -> Result<Strategy, Limit> {
    let Some(game) = plan(task, true, View::Lines).viewed(task.game) else {
        return by_minimax::<W>(task, View::Whole);
    };
    if game.rules().full_board != Outcome::win_for(task.attacker) {
        return by_lines::<W>(task, &game);
    }
    // The attacker wins just when the other player completes no line first, so ask about that.
    let mut strategy = by_lines::<W>(&Task { attacker: task.attacker.other(), ..*task }, &game)?;
    strategy.plan.aim = Aim::Win;
    Ok(strategy)
}

/// Decides a task whose game is `game` in the view of lines, and is not won by a full board.
fn by_lines<const W: usize>(task: &Task, game: &Game) -> Result<Strategy, Limit> {
    let is_one_sided = game.rules().wins[task.attacker.other()] == Condition::NEVER;
    // A defender that can do without lines of its own has much the smaller proof.
    let blocking =
        (!is_one_sided).then(|| plan(task, false, View::Blocking).viewed(task.game)).flatten();
    let (one_sided, view) =
        blocking.as_deref().map_or((game, View::Lines), |game| (game, View::Blocking));
    let (simpler, sim) = (Task { game: one_sided, ..*task }, Simulator::<W>::new(one_sided));
    let decided = start::decide(&simpler, &sim, OneSided::new(&simpler, &sim))?;
    if is_one_sided || !decided.attacker_wins {
        let plan = plan(task, decided.attacker_wins, view);
        return decided.prove(plan);
    }
    drop(decided);
    by_minimax::<W>(&Task { game, ..*task }, View::Lines)
}

fn by_minimax<const W: usize>(task: &Task, view: View) -> Result<Strategy, Limit> {
    let sim = Simulator::<W>::new(task.game);
    let decided = start::decide(task, &sim, Minimax::new(task, &sim, view))?;
    let plan = plan(task, decided.attacker_wins, view);
    decided.prove(plan)
}

fn plan(task: &Task, wins: bool, view: View) -> Plan {
    Plan { view, ..task.plan(wins) }
}

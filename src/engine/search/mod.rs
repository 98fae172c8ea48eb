//! The native search solver, and the choice of its method by the kind of game.

mod checkpoint;
mod clock;
mod filter;
mod minimax;
mod one_sided;
mod pairing;
mod proof;
mod start;
mod survey;
mod table;
mod team;
mod threats;

use self::clock::Clock;
use self::minimax::Minimax;
use self::one_sided::OneSided;
use super::race::race;
use super::{SolveError, Task};
use crate::certificate::{Aim, Link, Plan, Strategy, Tactic, View};
use crate::game::{Condition, Game, Outcome, Position, Simulator};
use crate::limits::Limit;

/// A way to search undecided positions with moves left.
trait Method<const W: usize> {
    const NAME: &str;

    fn attacker_wins(&mut self, position: &Position<W>, clock: Clock) -> Result<bool, Limit>;

    /// Proves the answer that `attacker_wins` gave. All calls must be for the same answer.
    fn prove(&mut self, position: &Position<W>, clock: Clock, wins: bool) -> Result<Link, Limit>;

    fn finish(self, plan: Plan, root: &Tactic) -> Strategy;
}

pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    let search = || crate::with_width!(task.game.cell_count(), W => by_kind::<W>(task));
    Ok(crate::threads::run(search)??)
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
    if game.rules().wins[task.attacker.other()] == Condition::NEVER {
        return one_sided::<W>(&Task { game, ..*task }, View::Lines)
            .map(|found| found.expect("it is exact"));
    }
    // A defender that can do without lines of its own has much the smaller proof.
    let by_blocking = |budget: &_| {
        let game = &plan(task, false, View::Blocking).viewed(task.game)?;
        one_sided::<W>(&Task { game, budget, ..*task }, View::Blocking).ok()?
    };
    race(
        task.budget,
        |budget| by_minimax::<W>(&Task { game, budget, ..*task }, View::Lines),
        by_blocking,
    )
}

/// None if the attacker wins only because the view has taken away the defender's lines.
fn one_sided<const W: usize>(task: &Task, view: View) -> Result<Option<Strategy>, Limit> {
    let sim = Simulator::<W>::new(task.game);
    let decided = start::decide(task, &sim, OneSided::new(task, &sim)?)?;
    let plan = plan(task, decided.attacker_wins, view);
    (view == View::Lines || !decided.attacker_wins).then(|| decided.prove(plan)).transpose()
}

fn by_minimax<const W: usize>(task: &Task, view: View) -> Result<Strategy, Limit> {
    let sim = Simulator::<W>::new(task.game);
    let decided = start::decide(task, &sim, Minimax::new(task, &sim, view)?)?;
    let plan = plan(task, decided.attacker_wins, view);
    decided.prove(plan)
}

fn plan(task: &Task, wins: bool, view: View) -> Plan {
    Plan { view, ..task.plan(wins) }
}

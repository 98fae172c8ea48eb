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
mod trail;

use std::time::Duration;

use itertools::Itertools;

use self::clock::Clock;
use self::minimax::Minimax;
use self::one_sided::OneSided;
use super::race::race;
use super::{SolveError, Task};
use crate::certificate::{Aim, Link, Plan, Strategy, Tactic, View};
use crate::game::{Condition, Game, Outcome, Phase, Player, Position, Simulator};
use crate::limits::Limit;

/// How long quick wins are looked for beside the search of the whole game.
const DEEPENING: Duration = Duration::from_secs(5);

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
        return exactly::<W>(task, View::Whole);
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
    let sure = |budget: &_| exactly::<W>(&Task { game, budget, ..*task }, View::Lines);
    if is_one_sided(game, task.attacker) {
        return sure(task.budget);
    }
    race(task.budget, sure, |budget| {
        let task = &Task { budget, ..*task };
        // A defender that can do without lines of its own has much the smaller proof.
        let held = only_if::<W>(task, false, View::Blocking).ok()?;
        held.or_else(|| by_deepening::<W>(task, game))
    })
}

/// Looks for ever longer wins, while that is cheap. Within few moves the defender can complete few of
/// its lines, so on a large board a quick win has a far smaller proof than the whole game gives.
fn by_deepening<const W: usize>(task: &Task, game: &Game) -> Option<Strategy> {
    let (rules, attacker) = (game.rules(), task.attacker);
    let shortest = rules.wins[attacker].as_lines()?.iter().map(|line| line.len()).min()?;
    let movers = rules.turns.movers(Phase(0)).take(task.moves() - 1);
    let budget = &task.budget.clone().at_most(DEEPENING);
    for last in movers.positions(|mover| mover == attacker).skip(shortest - 1) {
        let task = Task { depth: Some(last + 1), budget, ..*task };
        if let Some(win) = only_if::<W>(&task, true, View::Lines).ok()? {
            return Some(win);
        }
    }
    None
}

fn is_one_sided(game: &Game, attacker: Player) -> bool {
    game.rules().wins[attacker.other()] == Condition::NEVER
}

/// Decides a task whose game is already in `view`.
fn exactly<const W: usize>(task: &Task, view: View) -> Result<Strategy, Limit> {
    Ok(by_method::<W>(task, view, None)?.expect("either answer is wanted"))
}

/// The strategy in `view`, if that shows that the attacker `wins`, or does not.
fn only_if<const W: usize>(task: &Task, wins: bool, view: View) -> Result<Option<Strategy>, Limit> {
    let Some(game) = &plan(task, wins, view).viewed(task.game) else { return Ok(None) };
    by_method::<W>(&Task { game, ..*task }, view, Some(wins))
}

/// Searches a game that is already in `view`, and proves the answer unless the other is `wanted`.
fn by_method<const W: usize>(
    task: &Task,
    view: View,
    wanted: Option<bool>,
) -> Result<Option<Strategy>, Limit> {
    let sim = Simulator::<W>::new(task.game);
    let plan = |wins: bool| (wanted != Some(!wins)).then(|| plan(task, wins, view));
    if view != View::Whole && is_one_sided(task.game, task.attacker) {
        start::decide(task, &sim, OneSided::new(task, &sim)?)?.prove(plan)
    } else {
        start::decide(task, &sim, Minimax::new(task, &sim, view)?)?.prove(plan)
    }
}

fn plan(task: &Task, wins: bool, view: View) -> Plan {
    Plan { view, ..task.plan(wins) }
}

//! The encoding for games in which a cell never harms its holder, after Mayer-Eichberger and Saffidine.
//!
//! A pass gains nothing there, so a move that names no free cell is simply lost. Conditions stay true,
//! so they are tested once, on the board at which the attacker stops the play.

use itertools::Itertools;

use super::opening::Opening;
use super::reach::Reach;
use super::{Board, Choice, Circuit, Encoding, Quantifier, Signal, Switch};
use crate::game::{Cell, Condition, Game, Outcome, PerPlayer, Phase, Player, WideSet};
use crate::limits::{Budget, Limit};

/// Requires of `circuit` that `attacker` wins within `moves` moves, and returns the choices of as
/// many of them as matter.
pub(super) fn encode(
    circuit: &mut Circuit,
    game: &Game,
    attacker: Player,
    moves: usize,
    encoding: Encoding,
) -> Result<Vec<Choice>, Limit> {
    let defender = attacker.other();
    let outlasts =
        moves == game.free_count() && game.rules().full_board == Outcome::win_for(attacker);
    let mut movers = Vec::from_iter(game.rules().turns.movers(Phase(0)).take(moves));
    // Unless the attacker wins by outlasting them, the defender's last moves come too late.
    while !outlasts && movers.pop_if(|mover| *mover == defender).is_some() {}
    let reach = Reach::of(game, encoding.has(Switch::Reach));
    let can_win_after = |moves| reach[attacker][0].after(moves).next().is_some();
    if !outlasts && (movers.is_empty() || !can_win_after(movers.len())) {
        circuit.require([]);
        return Ok(vec![]);
    }
    let mut rules = game.rules().clone();
    for player in Player::BOTH {
        let parts = reach[player][0].after(movers.len());
        rules.wins[player] = least_parts(parts, &rules.start[player], circuit.budget)?;
    }
    let game = &Game::new(rules).expect("fewer ways to win leave the start undecided");
    let (wins, mut live) = (&game.rules().wins, WideSet::EMPTY);
    wins.0.iter().for_each(|condition| condition.visit_cells(&mut |cell| live.insert(cell)));
    let is_live = |cell| live.contains(cell);
    let opening = Opening::new(game, attacker, movers.len(), encoding, is_live, circuit.budget)?;

    let is_race = wins[defender] != Condition::NEVER;
    let ends_in_threats = encoding.has(Switch::DoubleThreat)
        && !outlasts
        && movers.len() > 2
        && movers.ends_with(&[defender, attacker])
        && (!is_race || suits_threats(game, defender, moves));
    let saved = if ends_in_threats { 2 } else { 0 };
    movers.truncate(movers.len() - saved);
    // Only a race can be lost by playing on, so only there may the attacker stop after a turn.
    let is_stop = |played: usize| {
        let ends_turn = played > 0 && movers[played - 1..=played] == [attacker, defender];
        is_race && ends_turn && can_win_after(played + saved)
    };
    let stops = Vec::from_iter((0..movers.len()).filter(|&played| is_stop(played)));

    // A depth that cuts the game short is a deadline already.
    let has_deadline = encoding.has(Switch::Deadline) && moves == game.free_count();

    let (mut board, mut choices) = (Board::start(game), vec![]);
    // The play goes on while both of these are true: one is chosen now, one was announced.
    let (mut running, mut announced) = ([Signal::TRUE; 2], None);
    let (mut excuses, mut costs) = (vec![], PerPlayer::both(0));
    for (played, &mover) in movers.iter().enumerate() {
        if has_deadline && mover == attacker && announced.is_none() {
            announced =
                Some(Vec::from_iter(stops.iter().map(|_| circuit.input(Quantifier::Exists))));
        }
        if let Ok(round) = stops.binary_search(&played) {
            let in_time = announced.as_ref().map_or(Signal::TRUE, |rounds| rounds[round].into());
            let next = [circuit.input(Quantifier::Exists).into(), in_time];
            next.iter().zip(running).for_each(|(&now, before)| circuit.require([!now, before]));
            running = next;
        }
        let before = circuit.wires();
        let choice = opening.choice(circuit, played);
        let naming = circuit.wires() - before;
        let needless = opening.is_needless(circuit, &choices, &choice);
        if mover == attacker {
            circuit.require([!needless]);
        } else {
            excuses.push(needless);
        }
        let before = circuit.wires();
        board = play(circuit, &board, mover, &choice, running);
        // A player's later moves have no fewer cells on offer.
        costs[mover] = naming + circuit.wires() - before;
        circuit.foresee(movers[played + 1..].iter().map(|&later| costs[later]).sum());
        choices.push(choice);
        circuit.check()?;
    }

    let mut goals = if ends_in_threats {
        double_threat(circuit, game, attacker, &board, |circuit| {
            opening.choice(circuit, movers.len() + 1)
        })
    } else {
        let goal = circuit.condition(&wins[attacker], &board.held[attacker]);
        let to_the_end = circuit.and(running.into_iter().chain([outlasts.into()]));
        vec![circuit.or([goal, to_the_end])]
    };
    goals.push(!circuit.condition(&wins[defender], &board.held[defender]));
    let excused = circuit.or(excuses);
    circuit.keep(excused);
    goals.into_iter().for_each(|goal| circuit.require([excused, goal]));
    Ok(choices)
}

/// Whether a race may end in [`double_threat`]. The defender's own threats must be lines, and it must
/// have one move wherever the attacker stops. It pays only if the depth cuts the game short.
fn suits_threats(game: &Game, defender: Player, moves: usize) -> bool {
    game.rules().wins[defender].as_lines().is_some()
        && !game.rules().turns.repeats(defender, Phase(0))
        && moves < game.free_count()
}

/// What must hold of `board` for the attacker to have won, or to win after any one opposing move: one
/// cell wins, so does another if the defender takes that one, and no cell wins for the defender.
fn double_threat(
    circuit: &mut Circuit,
    game: &Game,
    attacker: Player,
    board: &Board,
    choose: impl Fn(&mut Circuit) -> Choice,
) -> Vec<Signal> {
    let (wins, defender) = (&game.rules().wins, attacker.other());
    let lines = wins[defender].as_lines().expect("the defender wins only by lines");
    let plays_on =
        if lines.is_empty() { Signal::TRUE } else { circuit.input(Quantifier::Exists).into() };
    let mut goals = vec![];
    for line in lines {
        for &last in line {
            let gaps =
                line.iter().filter(|&&c| c != last).map(|c| !board.held[defender][c.index()]);
            goals.push(circuit.or(gaps.chain([board.held[attacker][last.index()], !plays_on])));
        }
    }
    let (threat, mut other) = (choose(circuit), choose(circuit));
    for (pick, &blocked) in other.picks.iter_mut().zip(&threat.picks) {
        *pick = circuit.and([*pick, !blocked]);
    }
    for choice in [threat, other] {
        let end = play(circuit, board, attacker, &choice, [plays_on, Signal::TRUE]);
        goals.push(circuit.condition(&wins[attacker], &end.held[attacker]));
    }
    goals
}

/// The board after `mover` has made its `choice`, if the play is `running`.
fn play(
    circuit: &mut Circuit,
    board: &Board,
    mover: Player,
    choice: &Choice,
    running: [Signal; 2],
) -> Board {
    // Holding back the rows takes fewer clauses than holding back each cell.
    for (&row, flag) in choice.rows.iter().cartesian_product(running) {
        circuit.require([(!row).into(), flag]);
    }
    let flags = if choice.rows.is_empty() { running } else { [Signal::TRUE; 2] };
    let picks =
        Vec::from_iter(choice.picks.iter().map(|&pick| circuit.and([pick, flags[0], flags[1]])));
    board.after(circuit, mover, &picks)
}

/// The condition that one of `parts` holds, for a player who starts with `held`: lines lose the cells
/// already held, and those that contain another are left out.
fn least_parts<'c>(
    parts: impl Iterator<Item = &'c Condition>,
    held: &[Cell],
    budget: &Budget,
) -> Result<Condition, Limit> {
    let (held, mut kept, mut lines) = (WideSet::from(held), vec![], vec![]);
    for part in parts {
        match part.as_line() {
            Some(line) => {
                lines.push(Vec::from_iter(line.iter().copied().filter(|&c| !held.contains(c))))
            }
            None => kept.push(part.clone()),
        }
    }
    lines.sort_by_key(Vec::len);
    let mut starting_at = rustc_hash::FxHashMap::<Cell, Vec<&[Cell]>>::default();
    for line in &lines {
        budget.check()?;
        let cells = WideSet::from(&line[..]);
        let from = |cell| starting_at.get(cell).into_iter().flatten();
        let mut shorter =
            line.iter().flat_map(|cell| from(cell).take_while(|l| l.len() < line.len()));
        if !shorter.any(|other| other.iter().all(|&cell| cells.contains(cell))) {
            starting_at.entry(line[0]).or_default().push(line);
            kept.push(Condition::Line(line.clone()));
        }
    }
    Ok(Condition::any(kept))
}

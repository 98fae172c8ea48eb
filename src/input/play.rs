//! Turn orders as people state them, and start positions that are reached by moves.

use std::iter::repeat_n;

use itertools::Itertools;

use super::error::{Fault, Result, quote};
use super::names::Names;
use super::words::Word;
use crate::game::{
    Game, MAX_CELLS, Outcome, PerPlayer, Phase, Player, Rules, Simulator, TurnOrder,
};

/// The most cells in one turn.
const LONGEST_TURN: usize = MAX_CELLS / 2;

/// Reads the number of cells in a turn.
pub(super) fn turn_size(what: &str, word: Word) -> Result<usize> {
    word.number(what, 1..=LONGEST_TURN)
}

/// Reads `p:q`, or one number for both players.
pub(super) fn turn_sizes(word: Word) -> Result<PerPlayer<usize>> {
    let size = |word| turn_size("the number of cells in a turn", word);
    match word.split(|c| c == ':').collect_vec()[..] {
        [first, second] => Ok(PerPlayer([size(first)?, size(second)?])),
        _ => size(word).map(PerPlayer::both),
    }
}

/// Turns of `sizes` cells, beginning with `starter`, whose first turn may have another size.
pub(super) fn turn_order(
    sizes: PerPlayer<usize>,
    starter: Player,
    opening: Option<usize>,
) -> TurnOrder {
    let turns = [starter.other(), starter].map(|player| repeat_n(player, sizes[player]));
    TurnOrder {
        opening: vec![starter; opening.unwrap_or(sizes[starter])],
        cycle: turns.into_iter().flatten().collect(),
    }
}

/// The game whose start position is the one that `moves` reach.
pub(super) fn after(game: Game, names: &Names, moves: &[Word]) -> Result<Game> {
    let Some(last) = moves.last() else { return Ok(game) };
    let mut rules = Rules { first_moves: None, ..game.rules().clone() };
    let ending = crate::with_width!(game.cell_count(), W => play(&Simulator::<W>::new(&game), names, moves, &mut rules)?);
    rules.turns = rules.turns.after(moves.len());
    // Shared cells do not show who completed a line, so a start position cannot always record it.
    let Some(mut reached) = Game::new(rules).ok().filter(|game| game.start_outcome() == ending)
    else {
        let cause = match ending.and_then(Outcome::winner) {
            Some(winner) => format!("ends the game, which the {winner} player wins"),
            None => "leaves a shared line complete".into(),
        };
        return Err(last
            .fault(format!("the move {} {cause}, and no game can start there", quote(last.text))));
    };
    reached.labels = game.labels;
    Ok(reached)
}

/// Adds the cells of legal `moves` to the start position of `rules`, and says how they end the game.
fn play<const W: usize>(
    sim: &Simulator<W>,
    names: &Names,
    moves: &[Word],
    rules: &mut Rules,
) -> Result<Option<Outcome>> {
    let (mut position, mut ending, mut allowed) =
        (sim.start(), sim.game.start_outcome(), sim.first_moves());
    for ((number, &name), mover) in (1..).zip(moves).zip(sim.game.rules().turns.movers(Phase(0))) {
        let cell = names.cell(name)?;
        let illegal =
            |why| -> Fault { name.fault(format!("move {number}, {}, {why}", quote(name.text))) };
        if ending.is_some() {
            return Err(illegal("comes after the end of the game"));
        } else if position.taken().contains(cell) {
            return Err(illegal("takes a cell that is not free"));
        } else if !allowed.contains(cell) {
            return Err(illegal("is not one of the allowed first moves"));
        }
        ending = sim.play(&mut position, mover, cell);
        allowed = sim.board;
        rules.start[mover].push(cell);
    }
    Ok(ending)
}

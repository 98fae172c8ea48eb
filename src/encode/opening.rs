//! Which cells each move may name, once symmetric and dominated opening moves are left out.
//!
//! No position is evaluated here. In any game, symmetric moves have the same value. Where a cell
//! never harms its holder, take two free cells of which the second is on every live line through the
//! first, of either player: exchanging them turns a strategy that takes the first into one that takes
//! the second.

use std::collections::VecDeque;

use super::{Choice, Circuit, Encoding, Quantifier, Signal, Switch};
use crate::game::{Cell, Game, PerPlayer, Player, WideSet};
use crate::limits::{Budget, Limit};
use crate::symmetry::Group;

/// Moves are left out after at most this many real choices. Later shortlists save little, and their
/// clauses draw a solver's attention to the first move.
const MAX_CHOICES: usize = 2;
/// They are left out in at most this many positions, and in fewer if the rules would mention more than
/// `MAX_MENTIONS` cells in all those positions together.
const MAX_POSITIONS: usize = 64;
const MAX_MENTIONS: usize = 1_000_000;

/// The moves that are worth making after some others.
#[derive(Debug)]
struct Shortlist {
    after: Vec<Cell>,
    cells: Vec<Cell>,
}

/// The moves of one question.
#[derive(Debug)]
pub(super) struct Opening<'g> {
    game: &'g Game,
    attacker: Player,
    moves: usize,
    encoding: Encoding,
    /// What the first moves are offered. All but the last of them have one cell.
    offers: Vec<Vec<Cell>>,
    /// What all later moves are offered.
    cells: Vec<Cell>,
    shortlists: Vec<Shortlist>,
}

impl<'g> Opening<'g> {
    /// Finds the shortlists that `encoding` asks for. Only free cells that `matter` are offered.
    pub fn new(
        game: &'g Game,
        attacker: Player,
        moves: usize,
        encoding: Encoding,
        matter: impl Fn(Cell) -> bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let rules = game.rules();
        let taken = WideSet::from_iter(rules.start.0.iter().flatten().copied());
        let free = WideSet::first_cells(game.cell_count()) - taken;
        let cells = free.iter().filter(|&cell| matter(cell)).collect();
        let mut new =
            Self { game, attacker, moves, encoding, offers: vec![], cells, shortlists: vec![] };
        let mut mentions = 1;
        rules.conditions().for_each(|condition| condition.visit_cells(&mut |_| mentions += 1));
        let mut pending = VecDeque::from([vec![]]);
        for _ in 0..(MAX_MENTIONS / mentions).clamp(1, MAX_POSITIONS) {
            let Some(after) = pending.pop_front() else { break };
            budget.check()?;
            let first_moves = rules.first_moves.as_ref().filter(|_| after.is_empty());
            let is_legal =
                |cell: &Cell| !after.contains(cell) && first_moves.is_none_or(|m| m.contains(cell));
            let legal = Vec::from_iter(new.cells.iter().copied().filter(is_legal));
            let strong = new.undominated(&after, &legal);
            let cells = new.one_of_each_orbit(&after, &strong, budget)?;
            // After a choice with no symmetry, few positions have any.
            let goes_on = cells.len() < strong.len() || first_moves.is_some();
            let forced = new.offers.iter().filter(|offer| offer.len() == 1).count();
            // An encoding may replace the last two moves, so they have no shortlists.
            if goes_on && after.len() + 3 < moves && after.len() < forced + MAX_CHOICES {
                pending.extend(cells.iter().map(|&cell| [&after[..], &[cell]].concat()));
            }
            if forced == new.offers.len() {
                new.cells.retain(|cell| !after.contains(cell));
                new.offers.push(cells);
            } else if cells.len() < legal.len() {
                new.shortlists.push(Shortlist { after, cells });
            }
        }
        Ok(new)
    }

    /// New inputs for the move that follows `played` others.
    pub fn choice(&self, circuit: &mut Circuit, played: usize) -> Choice {
        let (cells, count) =
            (self.offers.get(played).unwrap_or(&self.cells), self.game.cell_count());
        match (self.mover(played) == self.attacker, self.encoding.has(Switch::Product)) {
            (true, true) => Choice::product(circuit, cells, count),
            (true, false) => Choice::binary(circuit, Quantifier::Exists, cells, count),
            (false, _) => Choice::binary(circuit, Quantifier::Forall, cells, count),
        }
    }

    /// That `choice`, after the `earlier` ones, is not on its shortlist.
    pub fn is_needless(
        &self,
        circuit: &mut Circuit,
        earlier: &[Choice],
        choice: &Choice,
    ) -> Signal {
        let mut cases = vec![];
        for Shortlist { after, cells } in
            self.shortlists.iter().filter(|s| s.after.len() == earlier.len())
        {
            let picks = |listed: bool| {
                let offered =
                    choice.codes.iter().filter(move |(cell, _)| cells.contains(cell) == listed);
                offered.map(|(cell, _)| choice.picks[cell.index()])
            };
            // The attacker keeps its right to name nothing.
            let unlisted = match self.mover(earlier.len()) == self.attacker {
                true => circuit.or(picks(false)),
                false => !circuit.or(picks(true)),
            };
            let path = after.iter().zip(earlier).map(|(cell, choice)| choice.picks[cell.index()]);
            let reached = circuit.and(path);
            circuit.keep(reached);
            cases.push(circuit.and([reached, unlisted]));
        }
        circuit.or(cases)
    }

    fn mover(&self, played: usize) -> Player {
        self.game.rules().turns.mover(self.game.rules().turns.phase_after(played))
    }

    fn held(&self, after: &[Cell]) -> PerPlayer<Vec<Cell>> {
        let mut held = self.game.rules().start.clone();
        for (played, &cell) in after.iter().enumerate() {
            held[self.game.rules().claims.holder(self.mover(played))].push(cell);
        }
        held
    }

    fn one_of_each_orbit(
        &self,
        after: &[Cell],
        cells: &[Cell],
        budget: &Budget,
    ) -> Result<Vec<Cell>, Limit> {
        if !self.encoding.has(Switch::Symmetry) {
            return Ok(cells.to_vec());
        }
        let orbits = Group::within(self.game, &self.held(after).0, budget)?.orbits();
        let listed = WideSet::from(cells);
        let firsts = orbits.into_iter().filter_map(|o| o.into_iter().find(|&c| listed.contains(c)));
        Ok(WideSet::from_iter(firsts).iter().collect())
    }

    fn undominated(&self, after: &[Cell], cells: &[Cell]) -> Vec<Cell> {
        let rules = self.game.rules();
        let lines = rules.wins.0.each_ref().map(|condition| condition.as_lines());
        let ([Some(first), Some(second)], true) = (lines, self.encoding.has(Switch::Dominance))
        else {
            return cells.to_vec();
        };
        let held = PerPlayer(self.held(after).0.map(|cells| WideSet::from(&cells[..])));
        // For each cell, those that are on every live line through it.
        let mut companions = vec![WideSet::from(cells); self.game.cell_count()];
        for (player, lines) in Player::BOTH.into_iter().zip([first, second]) {
            let phase = rules.turns.phase_after(after.len());
            let gains = rules.turns.share(player, phase, self.moves - after.len());
            for line in lines {
                let rest = WideSet::from(line) - held[player];
                if rest.len() <= gains && !rest.meets(&held[player.other()]) {
                    line.iter().for_each(|cell| companions[cell.index()] &= rest);
                }
            }
        }
        let beats =
            |better: Cell, cell: Cell| better < cell || !companions[better.index()].contains(cell);
        let is_strong =
            |cell: &Cell| !companions[cell.index()].iter().any(|other| beats(other, *cell));
        cells.iter().copied().filter(is_strong).collect()
    }
}

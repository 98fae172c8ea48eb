//! Turns an oracle, which only says who is right in a position, into a whole strategy.
//!
//! The oracle is asked about each position that the strategy reaches, up to symmetry.

use rustc_hash::FxHashMap;

use super::SolveError;
use crate::certificate::{
    Aim, Link, NodeId, Part, Plan, Referee, State, StrategyWriter, SymmetryId, Tactic, Then, Word,
};
use crate::game::{Cell, CellSet, Condition, Game, Permutation, Player, Position, Simulator};
use crate::limits::{Budget, Limit};
use crate::maps::LargeMap;
use crate::symmetry::{Group, Letters, Relabeller, SymmetryTable};

/// What an oracle says about a start position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opinion {
    /// Whether the attacker can force a win in time.
    pub wins: bool,
    /// A move to try first.
    pub hint: Option<Cell>,
}

/// Gives its opinion of an undecided game, in which this many moves are played.
pub(crate) type Oracle<'o> = dyn Fn(&Game, usize) -> Result<Opinion, SolveError> + 'o;

/// Why unfolding cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stuck {
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error("its answer for a position does not agree with what follows from it")]
    Misled,
}

/// A part of a strategy, and its zone: the free cells that the prover may take in it.
type Found<T, const W: usize> = Result<Option<(T, CellSet<W>)>, Stuck>;

/// Adds nodes to one strategy, whose plan declares no twins.
pub(crate) struct Unfolder<'u, const W: usize> {
    referee: Referee<'u, W>,
    plan: Plan,
    oracle: &'u Oracle<'u>,
    budget: &'u Budget,
    twins: Vec<Vec<Cell>>,
    relabeller: Relabeller<W>,
    letter_ids: SymmetryTable,
    swap_ids: FxHashMap<[Cell; 2], SymmetryId>,
    nodes: LargeMap<State<W>, Option<(NodeId, CellSet<W>)>>,
    /// If only the prover's cells can win and a full board does not, the strategy works however many
    /// cells outside its zone the opponent holds. Its nodes then concede them all, and by domination
    /// one answer serves for every move out there.
    zoned: bool,
}

impl<'u, const W: usize> Unfolder<'u, W> {
    pub fn new(
        sim: &'u Simulator<W>,
        plan: &Plan,
        oracle: &'u Oracle<'u>,
        budget: &'u Budget,
    ) -> Result<Self, Limit> {
        let (group, rules) = (Group::within(sim.game, &[], budget)?, sim.game.rules());
        Ok(Self {
            referee: Referee::new(sim, plan.clone()).expect("the plan has no twins"),
            plan: plan.clone(),
            oracle,
            budget,
            twins: group.twins(),
            relabeller: Relabeller::within(&group, budget)?,
            letter_ids: SymmetryTable::default(),
            swap_ids: FxHashMap::default(),
            nodes: LargeMap::default(),
            zoned: sim.game.is_monotone_achievement()
                && plan.aim == Aim::Win
                && rules.wins[plan.prover.other()] == Condition::NEVER
                && !plan.accepts(rules.full_board),
        })
    }

    /// A tactic for `state` in which the next move is one of `moves`, and the node's zone.
    pub fn tactic(
        &mut self,
        writer: &mut StrategyWriter,
        state: State<W>,
        moves: CellSet<W>,
        hint: Option<Cell>,
    ) -> Found<Tactic, W> {
        if self.is_provers_turn(&state) {
            let hint = hint.filter(|&cell| moves.contains(cell));
            for cell in hint.into_iter().chain(moves.iter()) {
                if let Some((link, zone)) = self.after(writer, state, cell)? {
                    return Ok(Some((Tactic::Follow(link.after(cell)), zone.with(cell))));
                }
            }
            return Ok(None);
        }
        let (mut listed, mut zone, mut unanswered) = (vec![], CellSet::EMPTY, moves);
        while let Some(cell) = unanswered.first() {
            let Some((link, used)) = self.after(writer, state, cell)? else { return Ok(None) };
            let answered = if self.zoned { unanswered - used } else { CellSet::single(cell) };
            listed.extend(answered.iter().map(|cell| (cell, link.clone())));
            (zone, unanswered) = (zone | used, unanswered - answered);
        }
        listed.sort_by_key(|reply| reply.0);
        Ok(Some((Tactic::Replies { listed, otherwise: None }, zone)))
    }

    /// The link for what the move on `cell` reaches.
    fn after(
        &mut self,
        writer: &mut StrategyWriter,
        mut state: State<W>,
        cell: Cell,
    ) -> Found<Link, W> {
        self.budget.check().map_err(SolveError::Limit)?;
        let blockade = Link::to(Then::Blockade { pairs: vec![] });
        match self.referee.play(&mut state, cell) {
            Err(_) => return Ok(None),
            Ok(false) => return Ok(Some((Link::to(Then::End), CellSet::EMPTY))),
            Ok(true) if self.referee.link(state, &blockade, NodeId(0)).is_ok() => {
                return Ok(Some((blockade, state.free)));
            }
            Ok(true) => {}
        }
        let (form, swaps, letters) = self.representative(&state);
        if !self.nodes.contains_key(&form) {
            let node = self.node(writer, form)?;
            self.nodes.insert(form, node);
        }
        let Some((id, zone)) = self.nodes[&form] else { return Ok(None) };
        let count = self.referee.sim.game.cell_count();
        let swap = |&[a, b]: &[Cell; 2]| Permutation::swap(count, a, b);
        let swap_id = |pair: &[Cell; 2]| {
            *self.swap_ids.entry(*pair).or_insert_with(|| writer.symmetry(&swap(pair)))
        };
        let mut word = Word::from_iter(swaps.iter().map(swap_id));
        word.extend(self.letter_ids.word(&letters, &self.relabeller, writer));
        let letters = letters.iter().map(|&letter| self.relabeller.permutation(letter).clone());
        let back = swaps.iter().map(swap).chain(letters).rev();
        let zone = back.fold(zone, |zone, step| step.inverse().apply(zone));
        Ok(Some((Link::to(Then::Node { id, word }), zone)))
    }

    fn node(&mut self, writer: &mut StrategyWriter, mut state: State<W>) -> Found<NodeId, W> {
        let (sim, mut position) = (self.referee.sim, Position { held: state.held });
        let ends_well = |&cell: &Cell| self.referee.play(&mut { state }, cell) == Ok(false);
        let last_move = state.free.iter().filter(|_| self.is_provers_turn(&state)).find(ends_well);
        // A shared line that counts for one player only can make a position that starts no game.
        // There the moves are simply tried.
        let rest =
            last_move.is_none().then(|| Part::at(&position, state.phase).game(sim.game)).flatten();
        let opinion = rest.map(|rest| (self.oracle)(&rest, state.moves_left.into())).transpose()?;
        if opinion.is_some_and(|opinion| opinion.wins != (self.plan.aim == Aim::Win)) {
            return Ok(None);
        }
        let hint = last_move.or(opinion.and_then(|opinion| opinion.hint));
        let Some((mut tactic, zone)) = self.tactic(writer, state, state.free, hint)? else {
            return if opinion.is_some() { Err(Stuck::Misled) } else { Ok(None) };
        };
        if self.zoned {
            position.held[self.plan.prover.other()] |= state.free - zone;
            state = State::of(sim, &position, state.phase, state.moves_left.into());
            if let Tactic::Replies { listed, .. } = &mut tactic {
                listed.retain(|reply| zone.contains(reply.0));
            }
        }
        Ok(Some((writer.node(&state, &tactic), zone)))
    }

    /// The form in which `state` is stored, with the swaps of twins and then the letters that reach it.
    fn representative(&self, state: &State<W>) -> (State<W>, Vec<[Cell; 2]>, Letters) {
        let (sim, mut swaps) = (self.referee.sim, vec![]);
        let mut position = Position { held: state.held };
        for class in &self.twins {
            for (place, &cell) in class.iter().enumerate() {
                let rank = |&cell: &Cell| Player::BOTH.map(|p| !position.held[p].contains(cell));
                let least = class[place..].iter().copied().min_by_key(rank).unwrap_or(cell);
                if least != cell {
                    let swap = Permutation::swap(sim.game.cell_count(), cell, least);
                    position = position.map(|held| swap.apply(held));
                    swaps.push([cell, least]);
                }
            }
        }
        let (position, letters) = self.relabeller.relabel_with_letters(&position);
        (State::of(sim, &position, state.phase, state.moves_left.into()), swaps, letters)
    }

    fn is_provers_turn(&self, state: &State<W>) -> bool {
        self.referee.sim.game.rules().turns.mover(state.phase) == self.plan.prover
    }
}

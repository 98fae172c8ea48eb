//! Checks one step of a strategy: plays its moves, and asks the rules about what they reach.

use smallvec::SmallVec;

use super::rules::{
    Overlaps, Residual, SpareMoves, Twins, blockade, covers_live_lines, dominates, mirror, paired,
};
use super::{
    Aim, CheckError, Flaw, Link, NodeId, Place, Plan, State, SymmetryId, Tactic, Then, View, Word,
};
use crate::game::{Cell, CellSet, Permutation, Player, Simulator};

/// A flaw, and the opposing move after which it shows.
type Finding = (Flaw, Option<Cell>);

/// Holds the verified symmetries and the nodes of one strategy, and checks tactics against them.
#[derive(Debug)]
pub struct Referee<'s, const W: usize> {
    /// The game's simulator.
    pub sim: &'s Simulator<'s, W>,
    plan: Plan,
    twins: Twins<W>,
    spare_moves: Option<SpareMoves<W>>,
    monotone: bool,
    /// Each symmetry, with the first node that comes after it.
    symmetries: Vec<(Permutation, NodeId)>,
    nodes: Vec<State<W>>,
    /// The residual of each node, in games with spare moves.
    residuals: Vec<Option<Residual<W>>>,
}

impl<'s, const W: usize> Referee<'s, W> {
    /// A referee for a strategy with no symmetries and no nodes yet. `sim` plays the plan's
    /// [`viewed`](Plan::viewed) game.
    pub fn new(sim: &'s Simulator<'s, W>, plan: Plan) -> Result<Self, CheckError> {
        let twins = Twins::verified(sim.game, &plan.twins)
            .ok_or(CheckError::in_plan(plan.prover, Flaw::NotTwins))?;
        Ok(Self {
            sim,
            plan,
            spare_moves: SpareMoves::new(sim, &twins),
            twins,
            monotone: sim.game.is_monotone_achievement(),
            symmetries: vec![],
            nodes: vec![],
            residuals: vec![],
        })
    }

    /// Verifies the next symmetry.
    pub fn add_symmetry(&mut self, permutation: Permutation) -> Result<(), CheckError> {
        if !self.sim.game.is_symmetry(&permutation) {
            return Err(self.error(None, (Flaw::NotASymmetry, None)));
        }
        self.symmetries.push((permutation, self.next_node()));
        Ok(())
    }

    /// Notes the next node, which still has to pass [`check_node`](Self::check_node).
    pub fn add_node(&mut self, state: State<W>) -> NodeId {
        let id = self.next_node();
        self.residuals.extend(self.spare_moves.as_ref().map(|rule| rule.residual(&state)));
        self.nodes.push(state);
        id
    }

    /// The number that the next node gets: all nodes so far come before it.
    pub fn next_node(&self) -> NodeId {
        NodeId(u32::try_from(self.nodes.len()).expect("memory holds fewer than 2^32 nodes"))
    }

    /// Checks that `tactic` meets the aim from node `id`, given that all earlier nodes do.
    pub fn check_node(&self, id: NodeId, tactic: &Tactic) -> Result<(), CheckError> {
        let state = &self.nodes[id.0 as usize];
        // A node says nothing about decided positions, so a decided one must not cover others.
        if state.exact
            && self.monotone
            && Player::BOTH.iter().any(|&p| self.sim.wins[p].holds(state.held[p]))
        {
            return Err(self.error(Some(id), (Flaw::DecidedNode, None)));
        }
        let moves = match self.residuals.get(id.0 as usize) {
            Some(Some(residual)) => self.twins.lowest_of(residual.moves_to_answer()),
            _ if state.exact && self.plan.view != View::Whole => {
                Overlaps::of(self.sim, state).strongest()
            }
            _ if state.exact => self.twins.lowest_of(state.free),
            _ => state.free,
        };
        self.tactic(state, moves, tactic, id).map_err(|finding| self.error(Some(id), finding))
    }

    /// Checks that `tactic` meets the aim from the start position, given that all nodes do.
    pub fn check_root(&self, tactic: &Tactic) -> Result<(), CheckError> {
        self.root(tactic).map_err(|finding| self.error(None, finding))
    }

    fn root(&self, tactic: &Tactic) -> Result<(), Finding> {
        let (game, state) = (self.sim.game, State::start(self.sim, self.plan.depth));
        if let Some(outcome) = game.start_outcome() {
            return self.plan.accepts(outcome).then_some(()).ok_or((Flaw::BadEnding, None));
        }
        if !self.has_moves_left(&state).map_err(|flaw| (flaw, None))? {
            return Ok(());
        }
        let allowed = self.sim.first_moves();
        // Nodes and leaves know of no restriction, so a restricted prover must name its move.
        if let (Some(_), Tactic::Follow(link)) = (&game.rules().first_moves, tactic)
            && self.mover(&state) == self.plan.prover
            && !link.moves.first().is_some_and(|&cell| allowed.contains(cell))
        {
            return Err((Flaw::ForbiddenFirstMove, None));
        }
        self.tactic(&state, allowed, tactic, self.next_node())
    }

    /// `moves` are the opposing moves that need an answer. Links may lead to nodes `before` only.
    fn tactic(
        &self,
        state: &State<W>,
        moves: CellSet<W>,
        tactic: &Tactic,
        before: NodeId,
    ) -> Result<(), Finding> {
        let (listed, otherwise) = match tactic {
            Tactic::Follow(link) => return self.link(*state, link, before).map_err(|f| (f, None)),
            Tactic::Replies { listed, otherwise } => (listed, otherwise),
        };
        if self.mover(state) == self.plan.prover {
            return Err((Flaw::WrongTurn, None));
        }
        let answer = |cell| {
            let mut next = *state;
            if !self.play(&mut next, cell)? {
                return Ok(());
            }
            let link = match listed.binary_search_by_key(&cell, |(opposing, _)| *opposing) {
                Ok(place) => &listed[place].1,
                Err(_) => otherwise.as_ref().ok_or(Flaw::MissingReply)?,
            };
            self.link(next, link, before)
        };
        moves.iter().try_for_each(|cell| answer(cell).map_err(|flaw| (flaw, Some(cell))))
    }

    /// Checks that `link` meets the aim from `state`, given that all nodes `before` do.
    pub fn link(&self, mut state: State<W>, link: &Link, before: NodeId) -> Result<(), Flaw> {
        for &cell in &link.moves {
            if self.mover(&state) != self.plan.prover {
                return Err(Flaw::WrongTurn);
            }
            if !state.surely_free().contains(cell) {
                return Err(Flaw::TakenCell);
            }
            if !self.play(&mut state, cell)? {
                return Ok(());
            }
        }
        match &link.then {
            Then::End => Err(Flaw::Unfinished),
            Then::Node { id, word } => self.covered(state, *id, word, &[], before),
            Then::NodeWithPairs { id, word, pairs } => {
                self.covered(state, *id, word, pairs, before)
            }
            Then::Blockade { pairs } => blockade(self.sim, &self.plan, &state, pairs),
            Then::Mirror { symmetry } => {
                mirror(self.sim, &self.plan, &state, self.symmetry(*symmetry, before)?)
            }
            Then::Paired { steps } => paired(self.sim, &self.plan, &state, steps),
        }
    }

    fn symmetry(&self, id: SymmetryId, before: NodeId) -> Result<&Permutation, Flaw> {
        let earlier = self.symmetries.get(id.0 as usize).filter(|(_, first)| *first <= before);
        earlier.map(|(permutation, _)| permutation).ok_or(Flaw::ForwardReference)
    }

    /// Makes the move on `cell` in a state with moves left. Fails unless every ending that it may
    /// cause meets the aim, and says whether some play goes on.
    #[inline]
    pub fn play(&self, state: &mut State<W>, cell: Cell) -> Result<bool, Flaw> {
        let mover = self.mover(state);
        let holder = self.sim.holder(mover);
        state.take(holder, cell, self.sim.game.rules().turns.next(state.phase));
        let (holding, full, mut good) = (state.holding(holder), state.free_count == 0, true);
        let goes_on =
            self.sim.judge_move(mover, cell, &holding, full, |o| good &= self.plan.accepts(o));
        if !good {
            return Err(Flaw::BadEnding);
        }
        Ok(goes_on && self.has_moves_left(state)?)
    }

    fn has_moves_left(&self, state: &State<W>) -> Result<bool, Flaw> {
        match (state.moves_left, self.plan.aim) {
            (0, Aim::Win) => Err(Flaw::OutOfMoves),
            (left, _) => Ok(left > 0),
        }
    }

    fn covered(
        &self,
        mut state: State<W>,
        id: NodeId,
        word: &Word,
        pairs: &[[Cell; 2]],
        before: NodeId,
    ) -> Result<(), Flaw> {
        if id >= before {
            return Err(Flaw::ForwardReference);
        }
        if !word.is_empty() {
            let mut letters = SmallVec::<[&[Cell]; 32]>::new();
            for &symmetry in word {
                letters.push(self.symmetry(symmetry, before)?.images());
            }
            // Taking each cell through the whole word unpacks the sets only once.
            let letters = &letters[..];
            state.rename(|cell| letters.iter().fold(cell, |cell, images| images[cell.index()]));
        }
        self.twins.sort(&mut state);
        let node = &self.nodes[id.0 as usize];
        if node.phase != state.phase {
            return Err(Flaw::WrongPhase);
        }
        let deep_enough = match self.plan.aim {
            Aim::Win => state.is_unbounded() || node.moves_left <= state.moves_left,
            Aim::Hold => node.is_unbounded() || node.moves_left >= state.moves_left,
        };
        if !deep_enough {
            return Err(Flaw::WrongDepth);
        }
        let same_residual = |rule: &SpareMoves<W>| {
            let both = rule.residual(&state).zip(self.residuals[id.0 as usize]);
            both.is_some_and(|(ours, theirs)| ours.plays_like(&theirs))
        };
        let as_it_is = || {
            state.is_within(node)
                || self.monotone && dominates(self.sim.game, &self.plan, &state, node)
                || self.spare_moves.as_ref().is_some_and(same_residual)
        };
        let covered = pairs.is_empty() && as_it_is()
            || self.plan.view != View::Whole
                && covers_live_lines(self.sim, &self.plan, &state, node, pairs)?;
        covered.then_some(()).ok_or(Flaw::NotCovered)
    }

    #[inline]
    fn mover(&self, state: &State<W>) -> Player {
        self.sim.game.rules().turns.mover(state.phase)
    }

    fn error(&self, node: Option<NodeId>, (flaw, cell): Finding) -> CheckError {
        let reply_to = cell.map(|cell| self.sim.game.name(cell).to_owned());
        CheckError::Flawed {
            place: Place { prover: self.plan.prover, part: None, node, reply_to },
            flaw,
        }
    }
}

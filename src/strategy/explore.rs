//! Follows a script through every play, and writes the nodes of its certificate.

use std::rc::Rc;

use super::memory::Memory;
use super::script::{Decision, Interpreter};
use super::sight::View;
use super::vocabulary::Act;
use super::{Failure, Move, Refutation, Script, blame};
use crate::SolveError;
use crate::certificate::{
    Link, NodeId, Plan, Referee, State, Strategy, StrategyWriter, Tactic, Then, Word,
};
use crate::engine::unfold::{Oracle, Stuck, Unfolder};
use crate::game::{Cell, CellSet, Game, Position, Simulator};
use crate::limits::{Budget, Limit};
use crate::maps::LargeMap;

/// Why there is no proof from some position.
#[derive(Debug)]
pub enum Stop {
    /// No failure lies within the horizon, but some play goes beyond it.
    Horizon,
    /// The play that fails, last move first.
    Fails(Box<Refutation>),
    Solve(SolveError),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Solve(limit.into())
    }
}

pub type Found<T> = Result<T, Stop>;

pub fn fails<T>(failure: Failure) -> Found<T> {
    Err(Stop::Fails(Refutation::new(failure).into()))
}

/// Explores what follows the move `made`, with a horizon that is one move nearer.
pub fn after<T>(
    made: impl FnOnce() -> Move,
    horizon: usize,
    rest: impl FnOnce(usize) -> Found<T>,
) -> Found<T> {
    let mut found = rest(horizon.checked_sub(1).ok_or(Stop::Horizon)?);
    if let Err(Stop::Fails(refutation)) = &mut found {
        refutation.play.push(made());
    }
    found
}

/// The proofs of all `items`. A failure counts for more than the horizon.
pub fn every<I, T>(
    items: impl IntoIterator<Item = I>,
    mut prove: impl FnMut(I) -> Found<T>,
) -> Found<Vec<T>> {
    let (mut proofs, mut is_whole) = (vec![], true);
    for item in items {
        match prove(item) {
            Err(Stop::Horizon) => is_whole = false,
            found => proofs.push(found?),
        }
    }
    if is_whole { Ok(proofs) } else { Err(Stop::Horizon) }
}

/// The first proof among `acts`. If all fail, the one that holds out longest stands for them.
fn one_of<T>(acts: &[Act], mut prove: impl FnMut(Act) -> Found<T>) -> Found<T> {
    let (mut failures, mut is_whole) = (vec![], true);
    for &act in acts {
        match prove(act) {
            Err(Stop::Horizon) => is_whole = false,
            Err(Stop::Fails(refutation)) => failures.push(refutation),
            found => return found,
        }
    }
    let is_doubt = |refutation: &Refutation| matches!(refutation.failure, Failure::Unproved(_));
    let best = failures.into_iter().max_by_key(|failed| (is_doubt(failed), failed.play.len()));
    let mut best = best.filter(|_| is_whole).ok_or(Stop::Horizon)?;
    best.is_one_of_several |= acts.len() > 1;
    Err(Stop::Fails(best))
}

/// What is known about a position, with the opponent to move, and a memory.
#[derive(Clone, Debug)]
pub enum Known<T> {
    Proof(T),
    Fails(Box<Refutation>),
    /// Nothing fails within this horizon.
    Clear(usize),
}

impl<T: Copy> Known<T> {
    /// The result for `horizon`, if this settles it.
    pub fn recall(&self, horizon: usize) -> Option<Found<T>> {
        match self {
            Self::Proof(proof) => Some(Ok(*proof)),
            Self::Fails(found) => {
                (found.play.len() <= horizon).then(|| Err(Stop::Fails(found.clone())))
            }
            Self::Clear(clear) => (*clear >= horizon).then_some(Err(Stop::Horizon)),
        }
    }

    pub fn of(found: &Found<T>, horizon: usize) -> Self {
        match found {
            Ok(proof) => Self::Proof(*proof),
            Err(Stop::Fails(refutation)) => Self::Fails(refutation.clone()),
            Err(_) => Self::Clear(horizon),
        }
    }
}

/// The strategy and the rules that it never uses, or else a shortest play that breaks it.
pub fn explore<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    script: &Script,
    budget: &Budget,
) -> Result<Result<(Strategy, Vec<String>), Refutation>, SolveError> {
    let oracle = |rest: &Game, _| blame::opinion(rest, plan.attacker(), budget);
    let mut explorer = Explorer {
        sim,
        plan,
        budget,
        referee: Referee::new(sim, plan.clone()).expect("the plan has no twins"),
        interpreter: Interpreter::new(script, sim.game, plan.prover, budget),
        writer: StrategyWriter::new(sim.game),
        nodes: LargeMap::default(),
        oracle: &oracle,
        unfolder: None,
    };
    let (mut shortest, mut clear) = (None::<Box<Refutation>>, 0);
    // No failure has fewer than `clear` moves. Once one is known, the horizon doubles from nothing,
    // so that a much shorter one is found cheaply, and then closes in from above.
    while shortest.as_ref().is_none_or(|found| clear < found.play.len()) {
        let horizon =
            shortest.as_ref().map_or(usize::MAX, |found| (2 * clear).min(found.play.len() - 1));
        match explorer.root(horizon) {
            Ok(root) => {
                let unused = explorer.interpreter.unused_rules.into_iter().collect();
                return Ok(Ok((explorer.writer.finish(plan.clone(), &root), unused)));
            }
            Err(Stop::Solve(error)) => return Err(error),
            Err(Stop::Horizon) => clear = horizon + 1,
            Err(Stop::Fails(found)) => shortest = Some(found),
        }
    }
    let mut shortest = *shortest.expect("the loop ends with a failure");
    shortest.play.reverse();
    Ok(Err(shortest))
}

pub struct Explorer<'e, const W: usize> {
    pub sim: &'e Simulator<'e, W>,
    pub plan: &'e Plan,
    budget: &'e Budget,
    referee: Referee<'e, W>,
    interpreter: Interpreter,
    writer: StrategyWriter,
    /// A script need not respect symmetries, so positions are not relabelled.
    nodes: LargeMap<(State<W>, Rc<str>), Known<NodeId>>,
    oracle: &'e Oracle<'e>,
    unfolder: Option<Unfolder<'e, W>>,
}

impl<const W: usize> Explorer<'_, W> {
    fn root(&mut self, horizon: usize) -> Found<Tactic> {
        let (start, memory) = (State::start(self.sim, None), Memory::default());
        match self.sim.game.start_outcome() {
            Some(outcome) if self.plan.accepts(outcome) => Ok(Tactic::Follow(Link::to(Then::End))),
            Some(outcome) => fails(Failure::ending_in(outcome)),
            None if self.is_provers_turn(&start) => {
                self.own_move(start, &memory, None, horizon).map(Tactic::Follow)
            }
            None => self.replies(start, &memory, horizon),
        }
    }

    fn is_provers_turn(&self, state: &State<W>) -> bool {
        self.sim.game.rules().turns.mover(state.phase) == self.plan.prover
    }

    fn legal_moves(&self, state: &State<W>) -> CellSet<W> {
        let is_start = usize::from(state.free_count) == self.sim.game.free_count();
        if is_start { self.sim.first_moves() } else { state.free }
    }

    /// Asks the script, and proves each of its decisions by `prove`. The first goes into the strategy.
    pub fn follow_script<T>(
        &mut self,
        view: &View,
        memory: &Memory,
        mut prove: impl FnMut(&mut Self, &Decision, Act) -> Found<T>,
    ) -> Found<T> {
        let decisions = self.interpreter.decide(view, memory);
        // This comes first, because a script that the budget ends has not failed.
        self.interpreter.check()?;
        self.budget.advance(1);
        let prove = |decision: Decision| one_of(&decision.acts, |act| prove(self, &decision, act));
        Ok(every(decisions.or_else(fails)?, prove)?.swap_remove(0))
    }

    /// The prover's move on `cell`, as a refutation shows it.
    pub fn shown(&self, decision: &Decision, cell: Option<Cell>) -> Move {
        let (rule, pairs) = (Some(decision.rule.to_string()), decision.pairs.clone());
        Move { player: self.plan.prover, cell, rule, pairs }
    }

    /// Fails unless `cell` is among `legal`, and in none of the new pairs.
    pub fn allow(&self, decision: &Decision, cell: Cell, legal: CellSet<W>) -> Found<()> {
        if legal.contains(cell) && !decision.pairs.as_flattened().contains(&cell) {
            return Ok(());
        }
        let name = self.sim.game.name(cell);
        illegal(decision, format!("{name} is taken, or paired, or not allowed as the first move"))
    }

    fn own_move(
        &mut self,
        state: State<W>,
        memory: &Memory,
        last: Option<Cell>,
        horizon: usize,
    ) -> Found<Link> {
        let view = View::new(state.held, state.free, CellSet::EMPTY, last);
        let legal = self.legal_moves(&state);
        self.follow_script(&view, memory, |this, decision, act| match act {
            Act::Take(cell) => {
                this.allow(decision, cell, legal)?;
                let made = this.shown(decision, Some(cell));
                let rest = |horizon| match this.play(state, cell)? {
                    None => Ok(Link::to(Then::End)),
                    Some(next) if decision.pairs.is_empty() => {
                        this.link(next, &decision.memory, last, horizon)
                    }
                    Some(next) => this.leaf_after_move(&next, decision, horizon),
                };
                Ok(after(|| made, horizon, rest)?.after(cell))
            }
            Act::OpenPair if legal != state.free => {
                illegal(decision, "a restricted first move must be named".into())
            }
            Act::OpenPair => this.leaf_from_opening(&state, decision, horizon),
            Act::HandOver => this.hand_over(state, decision, legal),
        })
    }

    /// The state after a move, unless that ends the play as it should.
    fn play(&self, state: State<W>, cell: Cell) -> Found<Option<State<W>>> {
        let mut next = state;
        let Ok(goes_on) = self.referee.play(&mut next, cell) else {
            let mover = self.sim.game.rules().turns.mover(state.phase);
            let ending = self.sim.play(&mut Position { held: state.held }, mover, cell);
            return fails(Failure::ending_in(ending.expect("only an ending can be bad")));
        };
        Ok(goes_on.then_some(next))
    }

    fn link(
        &mut self,
        state: State<W>,
        memory: &Memory,
        last: Option<Cell>,
        horizon: usize,
    ) -> Found<Link> {
        if self.is_provers_turn(&state) {
            return self.own_move(state, memory, last, horizon);
        }
        let key = (state, memory.key.clone());
        let found =
            self.nodes.get(&key).and_then(|known| known.recall(horizon)).unwrap_or_else(|| {
                let found = self.replies(state, memory, horizon);
                let found = found.map(|tactic| self.writer.node(&state, &tactic));
                self.nodes.insert(key, Known::of(&found, horizon));
                found
            });
        Ok(Link::to(Then::Node { id: found?, word: Word::new() }))
    }

    fn replies(&mut self, state: State<W>, memory: &Memory, horizon: usize) -> Found<Tactic> {
        self.budget.check()?;
        let opponent = self.plan.prover.other();
        let listed = every(self.legal_moves(&state).iter(), |cell| {
            after(
                || Move::plain(opponent, cell, None),
                horizon,
                |horizon| {
                    let next = self.play(state, cell)?;
                    next.map(|next| Ok((cell, self.link(next, memory, Some(cell), horizon)?)))
                        .transpose()
                },
            )
        })?;
        Ok(Tactic::Replies { listed: listed.into_iter().flatten().collect(), otherwise: None })
    }

    fn hand_over(
        &mut self,
        state: State<W>,
        decision: &Decision,
        legal: CellSet<W>,
    ) -> Found<Link> {
        if !decision.pairs.is_empty() {
            return illegal(decision, NO_HAND_OVER.into());
        }
        let unfolder = match &mut self.unfolder {
            Some(unfolder) => unfolder,
            none => none.insert(Unfolder::new(self.sim, self.plan, self.oracle, self.budget)?),
        };
        match unfolder.tactic(&mut self.writer, state, legal, None) {
            Ok(Some((Tactic::Follow(link), _))) => Ok(link),
            Ok(_) => fails(Failure::Hopeless(decision.rule.to_string())),
            Err(Stuck::Solve(error)) => Err(Stop::Solve(error)),
            Err(Stuck::Misled) => unreachable!("the oracle's answers are certified"),
        }
    }
}

pub const NO_HAND_OVER: &str = "the solver cannot take over a game with pairs";

pub fn illegal<T>(decision: &Decision, cause: String) -> Found<T> {
    fails(Failure::Illegal { rule: decision.rule.to_string(), cause })
}

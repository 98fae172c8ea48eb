//! A quantified circuit under construction: the one description from which every format is written.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use rustsat::types::Lit;

use super::Signal;
use crate::limits::{Budget, Limit};
use crate::watched::poll;

/// The most inputs that the gates of one formula may have together.
pub const MAX_WIRES: usize = 50_000_000;

/// Who sets a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// The player whose win is in question.
    Exists,
    /// The other player.
    Forall,
}

/// A variable of a circuit.
#[derive(Debug)]
pub(super) struct Node {
    /// Its place in the prefix: even if existential, odd if universal.
    pub level: u32,
    /// The earlier literals of which it is the disjunction; none for an input.
    pub inputs: Rc<[Lit]>,
    /// Whether it stays a variable of the clauses even if only one gate reads it.
    pub kept: bool,
}

/// The one allocator of variables, which also quantifies them. Equal gates are built once.
#[derive(Debug)]
pub(crate) struct Circuit<'b> {
    pub(super) nodes: Vec<Node>,
    pub(super) required: Vec<Signal>,
    pub(super) budget: &'b Budget,
    pub(super) known: FxHashMap<Rc<[Lit]>, Lit>,
    level: u32,
    wires: usize,
    stopped: Option<Limit>,
}

impl<'b> Circuit<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self {
            nodes: vec![],
            required: vec![],
            budget,
            known: FxHashMap::default(),
            level: 0,
            wires: 0,
            stopped: None,
        }
    }

    /// A variable that is chosen after all inputs so far.
    pub fn input(&mut self, quantifier: Quantifier) -> Lit {
        self.level += u32::from((self.level % 2 == 1) != (quantifier == Quantifier::Forall));
        self.push(self.level, Rc::default())
    }

    /// Requires that one of `signals` is true.
    pub fn require(&mut self, signals: impl IntoIterator<Item = Signal>) {
        let some = self.or(signals);
        self.required.push(some);
    }

    /// Keeps `signal` as a variable of the clauses, for solvers to learn about.
    pub fn keep(&mut self, signal: Signal) {
        if let Some(lit) = signal.lit() {
            self.nodes[lit.vidx()].kept = true;
        }
    }

    /// The inputs of all gates so far.
    pub fn wires(&self) -> usize {
        self.wires
    }

    /// Stops now if `more` inputs, which are sure to come, would pass the limit.
    pub fn foresee(&mut self, more: usize) {
        if self.wires.saturating_add(more) > MAX_WIRES {
            self.stopped.get_or_insert_with(|| {
                Limit::Size(format!(
                    "the formula's gates would have more than {MAX_WIRES} inputs, their limit; \
                     a smaller depth may fit"
                ))
            });
        }
    }

    /// Fails if a limit was reached while the circuit was built.
    pub fn check(&self) -> Result<(), Limit> {
        self.stopped.clone().map_or(Ok(()), Err)
    }

    fn push(&mut self, level: u32, inputs: Rc<[Lit]>) -> Lit {
        self.wires += inputs.len();
        self.foresee(0);
        if self.stopped.is_none() {
            self.stopped = poll(self.budget, self.nodes.len()).err();
        }
        self.nodes.push(Node { level, inputs, kept: false });
        Lit::positive(self.nodes.len() as u32 - 1)
    }

    /// Names the disjunction of two or more literals, of different variables and in order.
    pub(super) fn disjunction(&mut self, inputs: Vec<Lit>) -> Lit {
        if self.has_stopped() {
            return inputs[0];
        }
        if let Some(&gate) = self.known.get(&inputs[..]) {
            return gate;
        }
        // A gate is quantified as early as its inputs allow, so that solvers can learn about it there.
        let level = inputs.iter().map(|lit| self.nodes[lit.vidx()].level).fold(0, u32::max);
        let inputs = Rc::<[Lit]>::from(inputs);
        let gate = self.push(level.next_multiple_of(2), inputs.clone());
        self.known.insert(inputs, gate);
        gate
    }

    /// Whether a limit has been reached, so that results mean nothing and long loops should end.
    pub(super) fn has_stopped(&self) -> bool {
        self.stopped.is_some()
    }
}

//! A propositional formula under construction, with its one variable allocator.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use rustsat::encodings::am1::{Encode, Ladder, Pairwise};
use rustsat::encodings::card::{BoundBoth, BoundLower, Totalizer};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::types::{Assignment, Lit, TernaryVal};

use super::Signal;
use crate::backend::Varisat;
use crate::limits::{Budget, Limit};
use crate::watched::POLL;

/// Up to this many literals, one clause for each two of them is the smallest "at most one".
const PAIRWISE: usize = 8;
/// rustsat reports a failed allocation, where the rest of the program would abort.
const MEMORY: &str = "there is memory for the clauses";

/// Clauses within a budget. Once that runs out it takes no more, so [`check`](Self::check) comes last.
#[derive(Debug)]
pub(crate) struct SatFormula {
    cnf: Cnf,
    vars: BasicVarManager,
    /// The results of [`implying`](Self::implying), so that each is defined once.
    named: FxHashMap<(usize, Vec<Lit>), Signal>,
    budget: Budget,
    /// The number of clauses when the budget was last polled.
    polled: usize,
    stopped: Option<Limit>,
}

impl SatFormula {
    pub fn new(budget: &Budget) -> Self {
        let (cnf, vars, named) = Default::default();
        Self { cnf, vars, named, budget: budget.clone(), polled: 0, stopped: None }
    }

    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// Fails if clauses were left out because a limit was reached.
    pub fn check(&self) -> Result<(), Limit> {
        self.stopped.clone().map_or(Ok(()), Err)
    }

    /// A new variable.
    pub fn lit(&mut self) -> Lit {
        self.vars.new_lit()
    }

    /// Requires that one of `signals` is true.
    pub fn require(&mut self, signals: impl IntoIterator<Item = impl Into<Signal>>) {
        if self.goes_on()
            && let Some(clause) = Signal::clause(signals.into_iter().map(Into::into))
        {
            self.cnf.add_nary(&clause);
        }
    }

    pub fn require_at_most_one(&mut self, lits: Vec<Lit>) {
        let encoded = match lits.len() {
            _ if !self.goes_on() => return,
            ..=PAIRWISE => Pairwise::from(lits).encode(&mut self.cnf, &mut self.vars),
            _ => Ladder::from(lits).encode(&mut self.cnf, &mut self.vars),
        };
        encoded.expect(MEMORY);
    }

    /// A signal that can be true only if at least `count` of `inputs` are. That one direction takes far
    /// fewer clauses than a gate, and is all that a requirement needs.
    pub fn implying(&mut self, count: usize, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        let (mut count, mut lits) = (count, vec![]);
        for input in inputs {
            count = count.saturating_sub(usize::from(input == Signal::TRUE));
            lits.extend(input.lit());
        }
        match (count, &lits[..]) {
            (0, _) => return Signal::TRUE,
            (1, &[only]) => return only.into(),
            _ if count > lits.len() || !self.goes_on() => return Signal::FALSE,
            _ => {}
        }
        let key = (count, lits);
        if let Some(&known) = self.named.get(&key) {
            return known;
        }
        let output = if count == 1
            || count == key.1.len()
            || count == 2 && key.1.len() <= 2 * PAIRWISE
        {
            // Whichever `count - 1` inputs are left out, one of the rest is true.
            let output = self.lit();
            for rest in key.1.iter().copied().combinations(key.1.len() + 1 - count) {
                self.cnf.add_lit_impl_clause(output, &rest);
            }
            output.into()
        } else {
            let mut totalizer = Totalizer::from(key.1.clone());
            // "At most count - 1" and "at least count" share an output, which is thus defined both ways.
            totalizer.encode_both(count - 1..=count, &mut self.cnf, &mut self.vars).expect(MEMORY);
            totalizer.enforce_lb(count).expect("this bound was just encoded")[0].into()
        };
        self.named.insert(key, output);
        output
    }

    /// A signal that can be true only if some input is.
    pub fn implying_any(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        self.implying(1, inputs)
    }

    /// A signal that can be true only if every input is.
    pub fn implying_all(&mut self, inputs: Vec<Signal>) -> Signal {
        self.implying(inputs.len(), inputs)
    }

    /// A model, if there is one. See [`Varisat::with_effort`] for `effort`.
    pub fn solve(&self, effort: usize) -> Result<Option<Assignment>, Limit> {
        self.check()?;
        self.budget.advance(1);
        if self.cnf.iter().any(|clause| clause.is_empty()) {
            return Ok(None);
        }
        let mut solver = Varisat::with_effort(&self.budget, effort);
        solver.add_all(&self.cnf)?;
        let satisfiable = solver.solve_under(&[])?;
        let values = (0..self.vars.n_used()).map(|var| solver.value(Lit::positive(var)));
        Ok(satisfiable.then(|| values.collect()))
    }

    fn goes_on(&mut self) -> bool {
        if self.stopped.is_none() && self.cnf.len() >= self.polled + POLL {
            (self.polled, self.stopped) = (self.cnf.len(), self.budget.check().err());
        }
        self.stopped.is_none()
    }
}

/// Whether `model` makes `signal` true. A literal that it leaves open is not.
pub(crate) fn is_true(model: &Assignment, signal: impl Into<Signal>) -> bool {
    match signal.into() {
        Signal::Known(value) => value,
        Signal::Lit(lit) => model.lit_value(lit) == TernaryVal::True,
    }
}

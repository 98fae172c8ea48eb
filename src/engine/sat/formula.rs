//! Clauses under construction, with their one variable allocator.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use rustsat::encodings::am1::{Encode, Ladder, Pairwise};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::types::{Assignment, Lit, TernaryVal};

use crate::backend::Varisat;
use crate::encode::{Gates, Signal, Tseitin};
use crate::limits::{Budget, Limit};

/// Up to this many literals, one clause for each two of them is the smallest "at most one".
const PAIRWISE: usize = 8;

/// A propositional instance.
#[derive(Debug, Default)]
pub struct Formula {
    cnf: Cnf,
    vars: BasicVarManager,
    /// The results of [`implying`](Self::implying), so that each is defined once.
    named: FxHashMap<(usize, Vec<Lit>), Signal>,
}

impl Formula {
    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// A new variable.
    pub fn lit(&mut self) -> Lit {
        self.vars.new_lit()
    }

    /// Requires that one of `signals` is true.
    pub fn require(&mut self, signals: impl IntoIterator<Item = impl Into<Signal>>) {
        self.tseitin().require(signals.into_iter().map(Into::into));
    }

    pub fn require_at_most_one(&mut self, lits: Vec<Lit>) {
        let encoded = match lits.len() {
            ..=PAIRWISE => Pairwise::from(lits).encode(&mut self.cnf, &mut self.vars),
            _ => Ladder::from(lits).encode(&mut self.cnf, &mut self.vars),
        };
        encoded.expect("there is memory for the clauses");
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
            _ if count > lits.len() => return Signal::FALSE,
            _ => {}
        }
        let key = (count, lits);
        if let Some(&known) = self.named.get(&key) {
            return known;
        }
        let output =
            if count == 1 || count == key.1.len() || count == 2 && key.1.len() <= 2 * PAIRWISE {
                // Whichever `count - 1` inputs are left out, one of the rest is true.
                let output = self.lit();
                for rest in key.1.iter().copied().combinations(key.1.len() + 1 - count) {
                    self.cnf.add_lit_impl_clause(output, &rest);
                }
                output.into()
            } else {
                self.tseitin().threshold(count, key.1.clone())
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
    pub fn solve(&self, budget: &Budget, effort: usize) -> Result<Option<Assignment>, Limit> {
        budget.advance(1);
        if self.cnf.iter().any(|clause| clause.is_empty()) {
            return Ok(None);
        }
        let mut solver = Varisat::with_effort(budget, effort);
        solver.extend(&self.cnf);
        let satisfiable = solver.solve_under(&[])?;
        let values = (0..self.vars.n_used()).map(|var| solver.value(Lit::positive(var)));
        Ok(satisfiable.then(|| values.collect()))
    }

    fn tseitin(&mut self) -> Tseitin<'_, Cnf> {
        Tseitin::new(&mut self.cnf, &mut self.vars)
    }
}

/// Whether `model` makes `signal` true. A literal that it leaves open is not.
pub fn is_true(model: &Assignment, signal: impl Into<Signal>) -> bool {
    match signal.into() {
        Signal::Known(value) => value,
        Signal::Lit(lit) => model.lit_value(lit) == TernaryVal::True,
    }
}

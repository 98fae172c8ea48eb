//! Clauses under construction, with their one variable allocator.

use rustc_hash::FxHashMap;
use rustsat::encodings::am1::{Encode, Ladder, Pairwise};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::types::{Assignment, Lit, TernaryVal};

use crate::backend::Varisat;
use crate::encode::{Gates, Signal, Tseitin};
use crate::limits::{Budget, Limit};

/// Up to this many literals, one clause for each two of them is the smallest "at most one".
const PAIRWISE: usize = 8;

/// A propositional instance. As [`Gates`], it names equal gates once.
#[derive(Debug, Default)]
pub struct Formula {
    cnf: Cnf,
    vars: BasicVarManager,
    disjunctions: FxHashMap<Vec<Lit>, Lit>,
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

    /// A solver that holds the clauses so far.
    pub fn solver(&self, budget: &Budget) -> Varisat {
        let mut solver = Varisat::new(budget);
        solver.extend(&self.cnf);
        solver
    }

    /// A model, if there is one.
    pub fn solve(&self, budget: &Budget) -> Result<Option<Assignment>, Limit> {
        let mut solver = self.solver(budget);
        budget.advance(1);
        Ok(solver.solve_under(&[])?.then(|| self.model(&solver)))
    }

    /// The values that the last call of `solver` gave to the variables.
    pub fn model(&self, solver: &Varisat) -> Assignment {
        (0..self.vars.n_used()).map(|var| solver.value(Lit::positive(var))).collect()
    }

    fn tseitin(&mut self) -> Tseitin<'_, Cnf> {
        Tseitin::new(&mut self.cnf, &mut self.vars)
    }
}

impl Gates for Formula {
    fn disjunction(&mut self, inputs: Vec<Lit>) -> Lit {
        let Self { cnf, vars, disjunctions } = self;
        let define = |inputs: &Vec<Lit>| Tseitin::new(cnf, vars).disjunction(inputs.clone());
        *disjunctions.entry(inputs).or_insert_with_key(define)
    }

    fn threshold(&mut self, count: usize, inputs: Vec<Lit>) -> Signal {
        self.tseitin().threshold(count, inputs)
    }
}

/// Whether `model` makes `signal` true. A literal that it leaves open is not.
pub fn is_true(model: &Assignment, signal: impl Into<Signal>) -> bool {
    match signal.into() {
        Signal::Known(value) => value,
        Signal::Lit(lit) => model.lit_value(lit) == TernaryVal::True,
    }
}

//! Gates that become clauses at once, by Tseitin's encoding.

use rustsat::encodings::CollectClauses;
use rustsat::encodings::card::{BoundBoth, BoundLower, Totalizer};
use rustsat::instances::ManageVars;
use rustsat::types::Lit;

use super::{Gates, Signal};

/// rustsat reports a failed allocation, where the rest of the program would abort.
const MEMORY: &str = "there is memory for the clauses";

/// Sends clauses to a sink, such as a `Cnf` or a solver, with variables from its one allocator.
pub struct Tseitin<'a, S> {
    sink: &'a mut S,
    vars: &'a mut dyn ManageVars,
}

impl<'a, S: CollectClauses> Tseitin<'a, S> {
    /// Gates that go to `sink`.
    pub fn new(sink: &'a mut S, vars: &'a mut dyn ManageVars) -> Self {
        Self { sink, vars }
    }

    /// Requires that one of `signals` is true.
    pub fn require(&mut self, signals: impl IntoIterator<Item = Signal>) {
        Signal::clause(signals).into_iter().for_each(|clause| self.add(clause));
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.sink.add_clause(clause.into_iter().collect()).expect(MEMORY);
    }
}

impl<S: CollectClauses> Gates for Tseitin<'_, S> {
    fn disjunction(&mut self, inputs: Vec<Lit>) -> Lit {
        let output = self.vars.new_lit();
        inputs.iter().for_each(|&input| self.add([!input, output]));
        self.add(inputs.into_iter().chain([!output]));
        output
    }

    fn threshold(&mut self, count: usize, inputs: Vec<Lit>) -> Signal {
        let mut totalizer = Totalizer::from(inputs);
        // "At most count - 1" and "at least count" share an output, which is thus defined both ways.
        totalizer.encode_both(count - 1..=count, self.sink, self.vars).expect(MEMORY);
        totalizer.enforce_lb(count).expect("this bound was just encoded")[0].into()
    }
}

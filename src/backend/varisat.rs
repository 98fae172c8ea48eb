//! The SAT solver varisat behind rustsat's types, made to stay within a budget.

use std::io::{self, Write};

use rustsat::instances::Cnf;
use rustsat::types::{Assignment, Lit};
use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat};

use crate::limits::{Budget, Limit};
use crate::watched::{Watched, poll};

/// An incremental SAT solver that stays within a budget. It cannot be sent to another thread.
///
/// It gives no cores, because varisat's can be too small once an assumption has failed on its own.
pub struct Varisat {
    solver: varisat::Solver<'static>,
    budget: Budget,
    /// varisat cannot be used again once it has been stopped.
    stopped: Option<Limit>,
    buffer: Vec<varisat::Lit>,
    model: Vec<bool>,
}

impl Varisat {
    /// An empty solver that stops in the middle of a call when `budget` runs out, and with
    /// [`Limit::Size`] once its reasoning would fill `effort` bytes. Unlike a time limit, that happens
    /// at the same point on every machine.
    pub fn with_effort(budget: &Budget, effort: usize) -> Self {
        let mut new = Self::for_short_calls(budget);
        // Only a proof writer that fails can stop varisat, and only its own format allows assumptions
        // and later clauses.
        new.solver.write_proof(Watched(Effort(effort), budget.clone()), ProofFormat::Varisat);
        new
    }

    /// An empty solver that looks at `budget` only between calls, which makes each a little cheaper.
    pub fn for_short_calls(budget: &Budget) -> Self {
        let (solver, budget) = (varisat::Solver::new(), budget.clone());
        Self { solver, budget, stopped: None, buffer: vec![], model: vec![] }
    }

    /// Adds a clause.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause(converted(&mut self.buffer, clause));
    }

    /// Adds the clauses of `cnf`.
    pub fn add_all(&mut self, cnf: &Cnf) -> Result<(), Limit> {
        let loaded = load(&mut self.solver, cnf, &self.budget);
        loaded.map_err(|limit| self.stopped.insert(limit).clone())
    }

    /// Whether the clauses are satisfiable together with `assumptions`.
    pub fn solve_under(&mut self, assumptions: &[Lit]) -> Result<bool, Limit> {
        self.stopped.clone().map_or_else(|| self.budget.check(), Err)?;
        self.solver.assume(converted(&mut self.buffer, assumptions.iter().copied()));
        let satisfiable = self.solver.solve().map_err(|error| {
            let limit = io_cause(error).downcast().expect("only a limit fails a write of effort");
            self.stopped.insert(limit).clone()
        })?;
        let model = self.solver.model().unwrap_or_default();
        self.model.clear();
        self.model.resize(model.iter().map(|lit| lit.index() + 1).fold(0, usize::max), false);
        model.iter().for_each(|lit| self.model[lit.index()] = lit.is_positive());
        Ok(satisfiable)
    }

    /// Whether `lit` is true in the model of the last call. A variable never mentioned is false.
    #[inline]
    pub fn value(&self, lit: Lit) -> bool {
        self.model.get(lit.vidx()).is_some_and(|&value| value) == lit.is_pos()
    }
}

/// Why [`solve_with_proof`] has no answer.
#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    /// The budget ran out.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The proof could not be written.
    #[error("cannot write the proof: {0}")]
    Write(#[source] io::Error),
}

/// Finds a model of `cnf`, or else writes a DRAT proof in text that there is none. With a model,
/// what was written means nothing.
///
/// varisat's DRAT output allows only one call with no assumptions, so this keeps no solver.
pub fn solve_with_proof(
    cnf: &Cnf,
    proof: &mut dyn Write,
    budget: &Budget,
) -> Result<Option<Assignment>, ProofError> {
    let failure =
        |error: io::Error| error.downcast().map_or_else(ProofError::Write, ProofError::Limit);
    let mut solver = varisat::Solver::new();
    solver.write_proof(Watched(&mut *proof, budget.clone()), ProofFormat::Drat);
    load(&mut solver, cnf, budget)?;
    solver.solve().and_then(|_| solver.close_proof()).map_err(|error| failure(io_cause(error)))?;
    let model = solver.model().map(|model| model.into_iter().map(from_varisat).collect());
    drop(solver);
    if model.is_none() {
        // varisat leaves the empty clause out when it meets the contradiction while loading.
        proof.write_all(b"0\n").map_err(failure)?;
    }
    Ok(model)
}

/// A sink that takes only so many more bytes.
struct Effort(usize);

impl Write for Effort {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let spent = || io::Error::other(Limit::Size("the SAT solver used up its effort".into()));
        self.0 = self.0.checked_sub(bytes.len()).ok_or_else(spent)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn load(solver: &mut varisat::Solver, cnf: &Cnf, budget: &Budget) -> Result<(), Limit> {
    let mut buffer = vec![];
    for (done, clause) in cnf.iter().enumerate() {
        poll(budget, done)?;
        solver.add_clause(converted(&mut buffer, clause.iter().copied()));
    }
    Ok(())
}

fn io_cause(error: SolverError) -> io::Error {
    match error {
        SolverError::ProofIoError { cause } => cause,
        other => unreachable!("only the proof writer stops varisat, but: {other}"),
    }
}

fn converted(
    buffer: &mut Vec<varisat::Lit>,
    lits: impl IntoIterator<Item = Lit>,
) -> &[varisat::Lit] {
    buffer.clear();
    buffer.extend(lits.into_iter().map(|lit| varisat::Lit::from_index(lit.vidx(), lit.is_pos())));
    buffer
}

fn from_varisat(lit: varisat::Lit) -> Lit {
    Lit::new(lit.index() as u32, lit.is_negative())
}

//! The SAT solver varisat behind rustsat's types and traits, with its traps handled.

use std::io::{self, Write};

use rustsat::instances::Cnf;
use rustsat::solvers::{Solve, SolveIncremental, SolveStats, SolverResult, SolverStats};
use rustsat::types::{Assignment, Cl, Lit, TernaryVal};
use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat};

use crate::limits::{Budget, Limit};

/// An incremental SAT solver that stays within a budget. It cannot be sent to another thread.
pub struct Varisat {
    solver: varisat::Solver<'static>,
    budget: Budget,
    /// varisat cannot be used again once it has been stopped.
    stopped: Option<Limit>,
    /// The negations of assumptions that failed on their own.
    ///
    /// Such a failure leaves a mark on the variable's slot. varisat hands the slot of a fixed
    /// variable on to another unless it is assumed, and the mark then cuts later cores short. These
    /// literals follow from the clauses, so assuming them for ever changes nothing else.
    pinned: Vec<varisat::Lit>,
    buffer: Vec<varisat::Lit>,
    model: Vec<bool>,
    stats: SolverStats,
}

impl Varisat {
    /// An empty solver that also stops in the middle of a call when `budget` runs out.
    pub fn new(budget: &Budget) -> Self {
        Self::with_effort(budget, usize::MAX)
    }

    /// As [`new`](Self::new), and gives up with [`Limit::Size`] once its reasoning would fill `effort`
    /// bytes. Unlike a time limit, that happens at the same point on every machine.
    pub fn with_effort(budget: &Budget, effort: usize) -> Self {
        let mut new = Self::for_short_calls(budget);
        let watch = Watch { effort, ..Watch::new(io::sink(), budget) };
        // Only its own proof format allows assumptions and later clauses.
        new.solver.write_proof(watch, ProofFormat::Varisat);
        new
    }

    /// An empty solver that looks at `budget` only between calls, which makes each a little cheaper.
    pub fn for_short_calls(budget: &Budget) -> Self {
        Self {
            solver: varisat::Solver::new(),
            budget: budget.clone(),
            stopped: None,
            pinned: vec![],
            buffer: vec![],
            model: vec![],
            stats: SolverStats::default(),
        }
    }

    /// Adds a clause.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.load(clause);
        self.solver.add_clause(&self.buffer);
        self.stats.n_clauses += 1;
    }

    /// Whether the clauses are satisfiable together with `assumptions`.
    pub fn solve_under(&mut self, assumptions: &[Lit]) -> Result<bool, Limit> {
        self.stopped.clone().map_or_else(|| self.budget.check(), Err)?;
        self.load(assumptions.iter().copied());
        self.buffer.extend(&self.pinned);
        self.solver.assume(&self.buffer);
        let satisfiable = self.solver.solve().map_err(|error| {
            let limit = io_cause(error).downcast().expect("only a limit fails a write to the sink");
            self.stopped.insert(limit).clone()
        })?;
        self.model.clear();
        if let Some(model) = self.solver.model() {
            self.model.resize(self.stats.max_var.map_or(0, |var| var.idx() + 1), false);
            model.iter().for_each(|lit| self.model[lit.index()] = lit.is_positive());
        }
        if let Some(&[alone]) = self.solver.failed_core()
            && !self.pinned.contains(&!alone)
        {
            self.pinned.push(!alone);
        }
        *if satisfiable { &mut self.stats.n_sat } else { &mut self.stats.n_unsat } += 1;
        Ok(satisfiable)
    }

    /// Whether `lit` is true in the model of the last call. A variable never mentioned is false.
    #[inline]
    pub fn value(&self, lit: Lit) -> bool {
        self.model.get(lit.vidx()).is_some_and(|&value| value) == lit.is_pos()
    }

    /// After an unsatisfiable call, some of its assumptions that are unsatisfiable already.
    pub fn failed_assumptions(&self) -> impl Iterator<Item = Lit> + '_ {
        self.solver.failed_core().into_iter().flatten().map(|&lit| from_varisat(lit))
    }

    fn load(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        for lit in lits {
            self.stats.max_var = self.stats.max_var.max(Some(lit.var()));
            self.buffer.push(to_varisat(lit));
        }
    }
}

impl Solve for Varisat {
    fn signature(&self) -> &'static str {
        "varisat"
    }

    fn solve(&mut self) -> anyhow::Result<SolverResult> {
        self.solve_assumps(&[])
    }

    fn lit_val(&self, lit: Lit) -> anyhow::Result<TernaryVal> {
        Ok(self.value(lit).into())
    }

    fn add_clause_ref<C: AsRef<Cl> + ?Sized>(&mut self, clause: &C) -> anyhow::Result<()> {
        self.add(clause.as_ref().iter().copied());
        Ok(())
    }
}

impl SolveIncremental for Varisat {
    fn solve_assumps(&mut self, assumptions: &[Lit]) -> anyhow::Result<SolverResult> {
        Ok(match self.solve_under(assumptions) {
            Ok(true) => SolverResult::Sat,
            Ok(false) => SolverResult::Unsat,
            Err(_) => SolverResult::Interrupted,
        })
    }

    /// As with rustsat's other solvers, the core is a clause: the failed assumptions, negated.
    fn core(&mut self) -> anyhow::Result<Vec<Lit>> {
        Ok(self.failed_assumptions().map(|lit| !lit).collect())
    }
}

impl SolveStats for Varisat {
    fn stats(&self) -> SolverStats {
        self.stats.clone()
    }
}

impl<C: AsRef<Cl>> Extend<C> for Varisat {
    fn extend<I: IntoIterator<Item = C>>(&mut self, clauses: I) {
        clauses.into_iter().for_each(|clause| self.add(clause.as_ref().iter().copied()));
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
    solver.write_proof(Watch::new(&mut *proof, budget), ProofFormat::Drat);
    for clause in cnf {
        solver.add_clause(&Vec::from_iter(clause.iter().map(|&lit| to_varisat(lit))));
    }
    solver.solve().and_then(|_| solver.close_proof()).map_err(|error| failure(io_cause(error)))?;
    let model = solver.model().map(|model| model.into_iter().map(from_varisat).collect());
    drop(solver);
    if model.is_none() {
        // varisat leaves the empty clause out when it meets the contradiction while loading.
        proof.write_all(b"0\n").map_err(failure)?;
    }
    Ok(model)
}

/// A proof writer that fails once the budget runs out, which is the only way to stop varisat.
struct Watch<W> {
    target: W,
    budget: Budget,
    /// The bytes that may still be written.
    effort: usize,
}

impl<W> Watch<W> {
    fn new(target: W, budget: &Budget) -> Self {
        Self { target, budget: budget.clone(), effort: usize::MAX }
    }
}

impl<W: Write> Write for Watch<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        let spent = || io::Error::other(Limit::Size("the SAT solver used up its effort".into()));
        self.effort = self.effort.checked_sub(bytes.len()).ok_or_else(spent)?;
        self.target.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target.flush()
    }
}

fn io_cause(error: SolverError) -> io::Error {
    match error {
        SolverError::ProofIoError { cause } => cause,
        other => unreachable!("only the proof writer stops varisat, but: {other}"),
    }
}

fn to_varisat(lit: Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.vidx(), lit.is_pos())
}

fn from_varisat(lit: varisat::Lit) -> Lit {
    Lit::new(lit.index() as u32, lit.is_negative())
}

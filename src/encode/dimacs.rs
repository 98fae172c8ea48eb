//! Strict DIMACS, and the parts of it that QDIMACS shares.

use std::io::{self, Write};

use itertools::{Either, Itertools};
use rustsat::instances::Cnf;
use rustsat::types::Lit;

use super::Signal;

/// Writes `cnf` after its `comments`, and keeps the numbers of its variables.
///
/// Repeated literals and tautologies are left out. The format has no empty clause or matrix, so
/// those become formulas of one variable.
pub fn write_dimacs(
    out: &mut dyn Write,
    comments: impl IntoIterator<Item = String>,
    cnf: &Cnf,
) -> io::Result<()> {
    let [variables, count] = dimacs_size(cnf);
    write_comments(out, "c", comments)?;
    writeln!(out, "p cnf {variables} {count}")?;
    clauses(cnf).try_for_each(|clause| write_row(out, clause))
}

/// The numbers of variables and of clauses in the file that [`write_dimacs`] writes.
pub fn dimacs_size(cnf: &Cnf) -> [usize; 2] {
    let highest = |clause: Vec<Lit>| clause.last().map_or(0, |lit| lit.vidx() + 1);
    clauses(cnf)
        .fold([0, 0], |[variables, count], clause| [variables.max(highest(clause)), count + 1])
}

fn clauses(cnf: &Cnf) -> impl Iterator<Item = Vec<Lit>> {
    let tidy = || cnf.iter().filter_map(|clause| Signal::clause(clause.iter().map(|&l| l.into())));
    let only = Lit::positive(0);
    if cnf.iter().any(|clause| clause.is_empty()) {
        Either::Left(vec![vec![only], vec![!only]].into_iter())
    } else {
        Either::Right(tidy().pad_using(1, move |_| vec![only]))
    }
}

/// Writes each comment as one line after `mark`, so that no text in it can become part of a formula.
pub(super) fn write_comments(
    out: &mut dyn Write,
    mark: &str,
    comments: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    let mut lines = comments.into_iter().map(|comment| comment.replace(char::is_control, " "));
    lines.try_for_each(|line| writeln!(out, "{mark} {line}"))
}

/// Writes literals and the 0 that ends them.
pub(super) fn write_row(
    out: &mut dyn Write,
    lits: impl IntoIterator<Item = Lit>,
) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    for lit in lits {
        out.write_all(digits.format(lit.to_ipasir()).as_bytes())?;
        out.write_all(b" ")?;
    }
    out.write_all(b"0\n")
}

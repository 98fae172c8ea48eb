//! Strict DIMACS, and the parts of it that QDIMACS shares.

use std::io::{self, Write};

use rustsat::instances::Cnf;
use rustsat::types::Lit;

use super::Signal;

/// Writes `cnf` after its `comments`, and keeps the numbers of its variables.
///
/// Repeated literals and tautologies are left out. The format has no empty clause or matrix, so
/// those become formulas of one variable.
pub fn write_dimacs(out: &mut dyn Write, comments: &[String], cnf: &Cnf) -> io::Result<()> {
    let clauses =
        || cnf.iter().filter_map(|clause| Signal::clause(clause.iter().map(|&l| l.into())));
    let (mut count, mut variables, mut contradictory) = (0, 0, false);
    for clause in clauses() {
        count += 1;
        contradictory |= clause.is_empty();
        variables = variables.max(clause.last().map_or(0, |lit| lit.vidx() + 1));
    }
    write_comments(out, "c", comments)?;
    match (contradictory, count) {
        (true, _) => out.write_all(b"p cnf 1 2\n1 0\n-1 0\n"),
        (_, 0) => out.write_all(b"p cnf 1 1\n1 0\n"),
        _ => {
            writeln!(out, "p cnf {variables} {count}")?;
            clauses().try_for_each(|clause| write_row(out, clause))
        }
    }
}

/// Writes each comment as one line after `mark`, so that no text in it can become part of a formula.
pub(super) fn write_comments(
    out: &mut dyn Write,
    mark: &str,
    comments: &[String],
) -> io::Result<()> {
    let mut lines = comments.iter().map(|comment| comment.replace(char::is_control, " "));
    lines.try_for_each(|line| writeln!(out, "{mark} {line}"))
}

/// Writes literals and the 0 that ends them.
pub(super) fn write_row(
    out: &mut dyn Write,
    lits: impl IntoIterator<Item = Lit>,
) -> io::Result<()> {
    lits.into_iter().try_for_each(|lit| write!(out, "{} ", lit.to_ipasir()))?;
    out.write_all(b"0\n")
}

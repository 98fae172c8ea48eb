//! Reads what SAT and QBF solvers print.

use std::io::{self, BufRead};

use rustsat::instances::Cnf;
use rustsat::types::{Assignment, Lit};

/// A solver's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Whether the formula is said to be true, or satisfiable.
    pub truth: bool,
    /// The literals that came with it, as in DIMACS. They may be partial or wrong.
    pub literals: Vec<i32>,
}

impl Answer {
    /// The values given to the variables of `cnf`. Solvers may invent further ones.
    pub fn assignment(&self, cnf: &Cnf) -> Assignment {
        let variables = cnf.iter().flatten().map(|lit| lit.vidx() + 1).max().unwrap_or(0);
        let known = self.literals.iter().filter(|lit| lit.unsigned_abs() as usize <= variables);
        known.filter_map(|&lit| Lit::from_ipasir(lit).ok()).collect()
    }
}

/// The lines of a solver's output that mean something.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Printed {
    /// Each different verdict: true, false or unknown. More than one is a contradiction.
    pub verdicts: Vec<Option<bool>>,
    /// The literals of the `v` lines, as in DIMACS.
    pub literals: Vec<i32>,
}

impl Printed {
    /// Reads verdicts, `v` lines, and MiniSat's row of literals after `SAT`. Skips all other lines.
    pub fn read(output: impl BufRead) -> io::Result<Self> {
        let (mut printed, mut after_bare_sat) = (Self::default(), false);
        for (index, line) in output.split(b'\n').enumerate() {
            let line = String::from_utf8_lossy(&line?).to_ascii_lowercase();
            let words = Vec::from_iter(line.split_whitespace());
            match words[..] {
                ["s", "satisfiable"] | ["s", "cnf", "1", ..] | ["sat"] => printed.note(Some(true)),
                ["s", "unsatisfiable"] | ["s", "cnf", "0", ..] | ["unsat"] => {
                    printed.note(Some(false));
                }
                ["s", "unknown"] | ["s", "cnf", "-1", ..] | ["indet" | "undef" | "unknown"] => {
                    printed.note(None);
                }
                ["v", ref literals @ ..] => printed.add(literals, index + 1)?,
                [.., "0"] if after_bare_sat && words[0] != "c" => printed.add(&words, index + 1)?,
                _ => {}
            }
            after_bare_sat = words == ["sat"];
        }
        Ok(printed)
    }

    fn note(&mut self, verdict: Option<bool>) {
        if !self.verdicts.contains(&verdict) {
            self.verdicts.push(verdict);
        }
    }

    fn add(&mut self, words: &[&str], line: usize) -> io::Result<()> {
        for word in words.iter().filter(|&&word| word != "0") {
            self.literals.push(word.parse().map_err(|_| {
                let cause = format!("line {line} of the output has {word:.20?} for a literal");
                io::Error::new(io::ErrorKind::InvalidData, cause)
            })?);
        }
        Ok(())
    }
}

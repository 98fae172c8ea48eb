//! Reads what SAT and QBF solvers print.

use std::io::{self, Read};

use rustsat::instances::Cnf;
use rustsat::types::{Assignment, Lit};

/// The most bytes that a solver may print. The largest model of a strategy instance takes a quarter.
pub const MAX_OUTPUT: u64 = 128 << 20;

/// The first words of each line that gives a verdict; an empty one stands for the end of the line.
const VERDICTS: [(&[&str], Option<bool>); 11] = [
    (&["s", "satisfiable", ""], Some(true)),
    (&["s", "unsatisfiable", ""], Some(false)),
    (&["s", "unknown", ""], None),
    (&["s", "cnf", "1"], Some(true)),
    (&["s", "cnf", "0"], Some(false)),
    (&["s", "cnf", "-1"], None),
    (&["sat", ""], Some(true)),
    (&["unsat", ""], Some(false)),
    (&["indet", ""], None),
    (&["undef", ""], None),
    (&["unknown", ""], None),
];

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
    /// Reads verdicts, `v` lines, and the row of literals that MiniSat and Qute put after a bare verdict.
    /// Skips all other lines. Fails past [`MAX_OUTPUT`].
    pub fn read(output: impl Read) -> io::Result<Self> {
        let mut bytes = vec![];
        if output.take(MAX_OUTPUT + 1).read_to_end(&mut bytes)? as u64 > MAX_OUTPUT {
            return Err(io::Error::new(io::ErrorKind::InvalidData, too_long()));
        }
        let (mut printed, mut after_bare_verdict) = (Self::default(), false);
        // Some shells save what a program prints as UTF-16, with a mark that says so.
        for (line, number) in encoding_rs::UTF_8.decode(&bytes).0.lines().zip(1..) {
            let mut words = line.split_ascii_whitespace();
            let mut rest = words.clone();
            let head = [(); 3].map(|()| rest.next().unwrap_or_default());
            let is =
                |pattern: &[&str]| pattern.iter().zip(head).all(|(a, b)| a.eq_ignore_ascii_case(b));
            let verdict = VERDICTS.iter().find(|(pattern, _)| is(pattern));
            if let Some(&(_, verdict)) = verdict {
                printed.note(verdict);
            } else if is(&["v"]) {
                printed.add(words.skip(1), number)?;
            } else if after_bare_verdict && !is(&["c"]) && words.next_back() == Some("0") {
                printed.add(words, number)?;
            }
            after_bare_verdict = verdict.is_some() && !is(&["s"]);
        }
        Ok(printed)
    }

    fn note(&mut self, verdict: Option<bool>) {
        if !self.verdicts.contains(&verdict) {
            self.verdicts.push(verdict);
        }
    }

    fn add<'w>(&mut self, words: impl Iterator<Item = &'w str>, line: usize) -> io::Result<()> {
        for word in words.filter(|&word| word != "0") {
            self.literals.push(word.parse().map_err(|_| {
                let word = format!("{word:.20}");
                let cause = format!("line {line} of the output has {word:?} for a literal");
                io::Error::new(io::ErrorKind::InvalidData, cause)
            })?);
        }
        Ok(())
    }
}

pub(super) fn too_long() -> String {
    format!("the output is longer than {} MiB, its limit", MAX_OUTPUT >> 20)
}

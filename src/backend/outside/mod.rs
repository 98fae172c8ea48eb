//! Solvers that are other programs: how they are named, and what is believed of their answers.

mod answer;
mod memory;
mod process;

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

pub use answer::{Answer, MAX_OUTPUT, Printed};

use crate::limits::{Budget, Limit};

/// What a solver reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    /// DIMACS.
    Sat,
    /// QDIMACS.
    Qbf,
}

/// Each known program, with the options that make it print an assignment. There is no `-q`, which a
/// competition build of Kissat refuses.
const PRESETS: [(&str, Logic, &[&str]); 5] = [
    ("depqbf", Logic::Qbf, &["--qdo"]),
    ("caqe", Logic::Qbf, &["--qdo"]),
    ("qute", Logic::Qbf, &["--partial-certificate"]),
    ("cadical", Logic::Sat, &[]),
    ("kissat", Logic::Sat, &[]),
];

/// A program that is given a formula's file as its last argument, and exits with 10 for true or 20 for
/// false. Parse one from a preset's name or from a command, which is split as a shell would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutsideSolver {
    program: String,
    arguments: Vec<String>,
    logic: Option<Logic>,
}

/// Why an outside solver gave no answer that can be used.
#[derive(Debug, thiserror::Error)]
pub enum OutsideError {
    /// The budget ran out and the solver was ended, or it gave up by itself.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The solver does not fit the engine.
    #[error("{0}")]
    Usage(String),
    /// The program could not be started.
    #[error("cannot run the solver {0}: {1}")]
    Start(String, #[source] io::Error),
    /// The files that carry the formula and the output could not be used.
    #[error("cannot exchange temporary files with the solver: {0}")]
    Files(#[source] io::Error),
    /// The program crashed, or printed something that cannot be read.
    #[error("the solver {0} failed: {1}")]
    Failed(String, String),
    /// What the program said cannot all be true.
    #[error("the solver {0} contradicts itself or the rules: {1}")]
    Contradiction(String, String),
}

impl From<io::Error> for OutsideError {
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(Self::Files, Self::Limit)
    }
}

impl FromStr for OutsideSolver {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(command).ok_or("a quotation mark is not closed")?.into_iter();
        let program = words.next().ok_or("the command is empty")?;
        let mut solver = Self { program, arguments: words.collect(), logic: None };
        let preset = PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(&solver.program));
        if let Some(&(name, logic, options)) = preset {
            (solver.program, solver.logic) = (name.into(), Some(logic));
            if solver.arguments.is_empty() {
                solver.arguments.extend(options.iter().map(|&option| option.into()));
            }
        }
        Ok(solver)
    }
}

impl fmt::Display for OutsideSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.program)
    }
}

impl OutsideSolver {
    /// What the program reads, if it is a known one.
    pub fn logic(&self) -> Option<Logic> {
        self.logic
    }

    /// This solver with the options that its version needs. DepQBF 6 aborts on `--qdo` unless it is
    /// given a further option, which DepQBF 5 refuses.
    pub(crate) fn fitted(mut self, budget: &Budget) -> Result<Self, OutsideError> {
        const OPTION: &str = "--no-dynamic-nenofex";
        if self.program == "depqbf" && self.arguments == ["--qdo"] {
            let asking = Self { arguments: vec!["-h".into()], ..self.clone() };
            let help = io::read_to_string(process::run(&asking, |_| Ok(()), budget)?.output)?;
            self.arguments.extend(help.contains(OPTION).then(|| OPTION.into()));
        }
        Ok(self)
    }

    /// Runs the program on the formula that `write` writes. The answer is the program's word only.
    pub fn solve(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        budget: &Budget,
    ) -> Result<Answer, OutsideError> {
        let ended = process::run(self, write, budget)?;
        budget.advance(1);
        let failed = |cause| OutsideError::Failed(self.to_string(), cause);
        let by_code = match ended.status.code() {
            Some(10) => Some(true),
            Some(20) => Some(false),
            Some(0 | 30) => None,
            // This voids whatever it printed first.
            _ => return Err(failed(format!("{}{}", ended.status, ended.last_words()?))),
        };
        let printed = Printed::read(ended.output).map_err(|error| failed(error.to_string()))?;
        if let Some(said) = printed.verdicts.iter().find(|&&said| said != by_code) {
            let said = said.map_or("unknown".into(), |truth| truth.to_string());
            return Err(self.contradiction(format!("it printed {said}, with {}", ended.status)));
        }
        let truth = by_code
            .ok_or_else(|| Limit::GaveUp(format!("the solver {self} gave up without an answer")))?;
        Ok(Answer { truth, literals: printed.literals })
    }

    pub(crate) fn contradiction(&self, how: impl ToString) -> OutsideError {
        OutsideError::Contradiction(self.to_string(), how.to_string())
    }
}

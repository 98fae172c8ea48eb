//! Solves a SAT instance so that a no leaves a proof that other programs can check.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use gamecert::backend::{ProofError, solve_with_proof};
use gamecert::files::write_atomically;
use gamecert::limits::Budget;
use rustsat::instances::Cnf;
use rustsat::types::Assignment;
use serde_json::Value;

use super::output::{self, Report};

/// Where a refutation goes: the DRAT proof, and beside it the formula that it refutes.
#[derive(Debug)]
pub struct ProofFiles {
    proof: PathBuf,
    formula: PathBuf,
}

impl ProofFiles {
    /// The files for `proof`, if both can be written and neither is one of `others`.
    pub fn new(proof: &Path, others: &[&Path]) -> anyhow::Result<Self> {
        let files = Self { proof: proof.into(), formula: proof.with_extension("cnf") };
        anyhow::ensure!(
            files.proof != files.formula,
            "the formula goes to {}, so the proof needs another name, such as one ending in .drat",
            files.formula.display()
        );
        for path in [&files.proof, &files.formula] {
            anyhow::ensure!(
                !others.contains(&&**path),
                "{} is named for two files",
                path.display()
            );
            others.iter().try_for_each(|other| output::ensure_writable(path, other))?;
        }
        Ok(files)
    }

    /// Says where the files are.
    pub fn add_to(&self, report: &mut Report, json: &mut Value) {
        let (proof, formula) = (self.proof.display(), self.formula.display());
        report.add_rows("Proof", [format!("{proof}, in DRAT, refutes the formula {formula}")]);
        json["proof"] = proof.to_string().into();
        json["formula"] = formula.to_string().into();
    }
}

/// A model of `cnf`. If there is none, `files` get the proof and what `write_formula` writes.
pub fn solve(
    cnf: &Cnf,
    write_formula: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    files: Option<&ProofFiles>,
    budget: &Budget,
) -> anyhow::Result<Option<Assignment>> {
    let Some(files) = files else {
        return solve_with_proof(cnf, &mut io::sink(), budget).map_err(unwrapped);
    };
    let model = solve_into(cnf, &files.proof, budget)?;
    if model.is_none() {
        write_atomically(&files.formula, write_formula)
            .with_context(|| output::cannot_write(&files.formula))?;
    }
    Ok(model)
}

/// A model of `cnf`. If there is none, the file `proof` gets the proof of that.
pub fn solve_into(cnf: &Cnf, proof: &Path, budget: &Budget) -> anyhow::Result<Option<Assignment>> {
    // Only a whole refutation may replace the file, so anything else abandons the write.
    let mut abandoned = None;
    let written = write_atomically(proof, |out| match solve_with_proof(cnf, out, budget) {
        Ok(None) => Ok(()),
        Err(ProofError::Write(error)) => Err(error),
        other => {
            abandoned = Some(other);
            Err(io::ErrorKind::Other.into())
        }
    });
    match abandoned {
        Some(result) => result.map_err(unwrapped),
        None => written.map(|()| None).with_context(|| output::cannot_write(proof)),
    }
}

fn unwrapped(error: ProofError) -> anyhow::Error {
    match error {
        ProofError::Limit(limit) => limit.into(),
        error => error.into(),
    }
}

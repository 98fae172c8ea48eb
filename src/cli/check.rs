//! `gamecert check`: runs the checker alone.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::Context;
use gamecert::certificate::{self, CheckOptions};

use super::args::LimitArgs;
use super::{Exit, answer, output};

/// Check a certificate, without any solver
#[derive(Debug, clap::Args)]
pub struct Check {
    /// The certificate file
    certificate: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (budget, name) = (self.limits.budget(), self.certificate.display().to_string());
        let file = File::open(&self.certificate).context(name.clone())?;
        let should_stop = &|| budget.check().is_err();
        let options = CheckOptions { threads: budget.limits().threads, should_stop };
        let certified = certificate::check(BufReader::new(file), &options).context(name)?;
        output::print(if self.json {
            answer::json(&certified).to_string()
        } else {
            answer::text(&certified)
        })?;
        Ok(Exit::Success)
    }
}

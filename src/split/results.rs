//! Reads the certificates of finished jobs.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::Split;
use crate::certificate::{self, CheckError, CheckOptions, Reader, Record, Strategy};
use crate::game::{Claim, Game, Rules, Simulator};

/// A job that has a certificate. Its strategies stay in their file.
#[derive(Clone, Debug)]
pub struct Finished {
    pub(super) claim: Claim,
    pub(super) strategies: Vec<Strategy>,
}

impl Split {
    /// Checks the file at `path` as the result of job `number`. None if it is valid but not that job's.
    pub fn result(
        &self,
        number: usize,
        path: &Path,
        options: &CheckOptions,
    ) -> Result<Option<Finished>, CheckError> {
        let certified = certificate::check(BufReader::new(File::open(path)?), options)?;
        let (claim, strategies) = (certified.claim(), Strategy::in_file(path, &certified));
        let fits = self.job_of(number, certified.game().rules(), claim).is_some();
        Ok(Finished::whole(claim, strategies).filter(|_| fits))
    }

    /// The result of job `number` as the file at `path` states it, if that is well formed. Nothing in
    /// it is checked, which checking a certificate that is merged from it makes up for.
    pub fn unchecked_result(
        &self,
        number: usize,
        path: &Path,
        options: &CheckOptions,
    ) -> Option<Finished> {
        let (header, mut reader) = Reader::open(BufReader::new(File::open(path).ok()?)).ok()?;
        let game = self.job_of(number, &header.rules, header.claim)?;
        let mut strategies = vec![];
        crate::with_width!(game.cell_count(), W => {
            let sim = Simulator::<W>::new(&game);
            for plan in header.strategies {
                let begins = reader.bytes_read();
                while !matches!(reader.record(&sim).ok()?, Record::Root(_)) {
                    if (options.should_stop)() {
                        return None;
                    }
                }
                strategies.push(Strategy::stored(path, plan, begins..reader.bytes_read()));
            }
        });
        reader.finish().ok()?;
        Finished::whole(header.claim, strategies)
    }

    /// The game of job `number`, if it has these `rules` and `claim` answers its question.
    fn job_of(&self, number: usize, rules: &Rules, claim: Claim) -> Option<Game> {
        let (game, question) = self.job(number)?;
        (game.rules() == rules && question == claim.question()).then_some(game)
    }
}

impl Finished {
    /// A certificate that has parts cannot become a part itself.
    fn whole(claim: Claim, strategies: Vec<Strategy>) -> Option<Self> {
        let has_parts = strategies.iter().any(|strategy| strategy.plan.part.is_some());
        (!has_parts).then_some(Self { claim, strategies })
    }
}

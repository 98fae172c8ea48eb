//! Answers for many games, which go on from the certificates that an earlier run left in a folder.

mod folder;

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

pub use folder::Folder;

use crate::certificate::{Certificate, Certified};
use crate::files::stem;
use crate::game::{Game, Question};
use crate::input::{InputError, Loaded, catalogue};
use crate::limits::Checkpoints;
use crate::{Engine, SolveError, Solver};

/// The games that `sources` stand for, each once and with the question that it asks itself.
///
/// A range may run through values that its family refuses, and those are left out with a warning. A
/// source that gives no game at all is an error. Games are too large to keep, so only names are.
pub fn games(
    sources: &[String],
    load: impl Fn(&str) -> Result<Loaded, InputError>,
) -> Result<Vec<(String, Option<Question>)>, InputError> {
    let (mut games, mut left_out) = (vec![], vec![]);
    for source in sources {
        let loaded = catalogue::expand(source)?.into_iter().map(|name| match load(&name) {
            Ok(loaded) => Ok((name, loaded.question)),
            Err(error) if error.source == name => Err(error),
            Err(error) => Err(InputError { source: format!("{name}: {}", error.source), ..error }),
        });
        let (good, mut refused): (Vec<_>, Vec<_>) = loaded.partition_result();
        if good.is_empty() {
            return Err(refused.swap_remove(0));
        }
        games.extend(good);
        left_out.extend(refused);
    }
    left_out.iter().for_each(|error| log::warn!("left out {error}"));
    Ok(games.into_iter().unique_by(|(name, _)| name.clone()).collect())
}

/// One question about one game.
#[derive(Clone, Debug)]
pub struct Row {
    /// The game's file or catalogue name.
    pub name: String,
    /// The name, with the options that make it this game.
    pub label: String,
    /// The question.
    pub question: Question,
    /// How the names of its files begin. Nothing rests on it: two rows may have the same.
    stem: String,
}

/// A row's answer, which the checker accepted in this run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The answer.
    pub certified: Certified,
    /// Its certificate.
    pub certificate: Certificate,
    /// The engine that found it, unless it was in the folder already.
    pub engine: Option<Engine>,
    /// The certificate's file if there is a folder, or why it could not be written.
    pub file: io::Result<Option<PathBuf>>,
}

impl Row {
    /// The row that asks `question` about the game `name`, as any `options` change it.
    pub fn new(name: String, options: String, question: Question) -> Self {
        let (game, label) = (stem(&name, &options), name.clone() + &options);
        let stem = match question {
            Question::Outcome => game,
            Question::Wins { player, depth: None } => format!("{game}-{player}"),
            Question::Wins { player, depth: Some(depth) } => format!("{game}-{player}-d{depth}"),
        };
        Self { name, label, question, stem }
    }

    /// A solver like `model` for this row alone: its clock starts now, and any checkpoints have a
    /// folder of their own. Cancelling `model` cancels it too.
    pub fn solver(&self, model: &Solver) -> Solver {
        let mut solver = model.clone();
        solver.budget = model.budget.restarted();
        if let Some(kept) = model.budget.checkpoints() {
            let own = Checkpoints { folder: kept.folder.join(&self.stem), every: kept.every };
            solver.budget = solver.budget.with_checkpoints(own);
        }
        solver
    }

    /// Answers the question about `game` from a certificate in `folder`, or else solves it and puts
    /// the certificate there.
    pub fn answer(
        &self,
        solver: &Solver,
        game: &Game,
        folder: Option<&Folder>,
    ) -> Result<Answer, SolveError> {
        solver.budget.check()?;
        if let Some(folder) = folder
            && let Some(answer) = folder.find(self, game, &solver.budget)?
        {
            return Ok(answer);
        }
        let crate::Solution { certified, certificate, engine } =
            solver.solve(game, self.question)?;
        let file = folder.map(|folder| folder.keep(self, &certificate)).transpose();
        solver.budget.checkpoints().filter(|_| file.is_ok()).inspect(|kept| kept.clear());
        Ok(Answer { certified, certificate, engine: Some(engine), file })
    }
}

//! Splits a question into jobs for several machines, and joins their certificates into one.
//!
//! The jobs are the positions after a few moves, up to symmetry. Each is a game of its own, and its
//! certificate becomes a part of the whole.

mod merge;
mod opening;
mod results;

use serde::{Deserialize, Serialize};

pub use self::merge::Merged;
use self::opening::{Opening, Symmetries};
pub use self::results::Finished;
use crate::game::{Game, Labels, Question, Rules, Simulator};
use crate::limits::{Budget, Limit};

/// The most positions in the opening that a split covers, its jobs included.
pub const MAX_POSITIONS: usize = 100_000;

/// A question, as a numbered list of jobs.
#[derive(Debug)]
pub struct Split {
    game: Game,
    question: Question,
    /// The number of moves before the jobs begin.
    moves: usize,
    symmetries: Symmetries,
    opening: Opening,
}

/// All that is needed to make a [`Split`] again.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// Another version may number the jobs in another way.
    version: String,
    question: Question,
    moves: usize,
    labels: Labels,
    rules: Rules,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Why a stored split cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadSplit(String);

impl Split {
    /// The split after the fewest moves that give at least `jobs` jobs, or else into as many as it can.
    /// There are none if the first move decides the question.
    pub fn new(
        game: Game,
        question: Question,
        jobs: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (sim, symmetries) = (Simulator::new(&game), Symmetries::of(&game, budget)?);
        let after = |moves| Opening::new(&sim, &symmetries, question, moves, budget);
        let mut best = (1, after(1)?);
        let mut latest = best.1.jobs.len();
        for moves in 2..game.free_count() {
            // With no jobs, every play has ended.
            if latest == 0 || latest >= jobs {
                break;
            }
            let opening = after(moves)?;
            latest = opening.jobs.len();
            if latest > best.1.jobs.len() {
                best = (moves, opening);
            }
        }
        Ok(Self { game, question, moves: best.0, symmetries, opening: best.1 })
    }

    /// The split as JSON.
    pub fn to_json(&self) -> String {
        let (labels, rules) = (self.game.labels.clone(), self.game.rules().clone());
        let stored = Stored {
            version: VERSION.into(),
            question: self.question,
            moves: self.moves,
            labels,
            rules,
        };
        serde_json::to_string(&stored).expect("a split has no map and no float") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, BadSplit> {
        let bad = |error: &dyn std::error::Error| {
            let cause = error.to_string().replace(char::is_control, " ");
            BadSplit(format!("it is not as `gamecert split` wrote it: {cause}"))
        };
        let Stored { version, question, moves, labels, rules } =
            serde_json::from_str(text).map_err(|e| bad(&e))?;
        if version != VERSION {
            return Err(BadSplit(format!(
                "it needs gamecert {}, which made it",
                version.escape_debug()
            )));
        }
        let mut game = Game::new(rules).map_err(|error| bad(&error))?;
        game.labels = labels;
        let (sim, budget) = (Simulator::new(&game), Budget::unlimited());
        let symmetries = Symmetries::of(&game, &budget).map_err(|error| bad(&error))?;
        let opening = Opening::new(&sim, &symmetries, question, moves, &budget)
            .map_err(|error| bad(&error))?;
        Ok(Self { game, question, moves, symmetries, opening })
    }

    /// The number of jobs. They are numbered from 1.
    pub fn job_count(&self) -> usize {
        self.opening.jobs.len()
    }

    /// The game and the question of job `number`, if there is one.
    pub fn job(&self, number: usize) -> Option<(Game, Question)> {
        let vertex = &self.opening.vertices[*self.opening.jobs.get(number.checked_sub(1)?)?];
        let mut game = vertex.start(&self.game).game(&self.game)?;
        game.labels = Labels {
            title: format!("{}, job {number}", self.game.labels.title),
            ..self.game.labels.clone()
        };
        let question = match self.question {
            Question::Wins { player, depth } => {
                Question::Wins { player, depth: depth.map(|d| d - vertex.moves_made) }
            }
            Question::Outcome => Question::Outcome,
        };
        Some((game, question))
    }
}

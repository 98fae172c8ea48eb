//! The critical depth: the fewest moves within which a player can force a win.

use crate::game::{Claim, Game, Player, Question};
use crate::{Solution, SolveError, Solver};

/// The certified answers on both sides of a player's critical depth.
#[derive(Clone, Debug)]
pub struct Critical {
    /// The deepest "no", with its depth. There is none if the start position is already won.
    pub no: Option<(usize, Solution)>,
    /// The shallowest "yes", one move deeper. There is none if the player cannot win in time.
    pub yes: Option<(usize, Solution)>,
}

impl Critical {
    /// Finds the critical depth of `player`, if it is at most `bound`.
    pub fn find(
        solver: &Solver,
        game: &Game,
        player: Player,
        bound: Option<usize>,
    ) -> Result<Self, SolveError> {
        let ask = |depth| {
            let solution = solver.solve(game, Question::Wins { player, depth: Some(depth) })?;
            let wins = matches!(solution.certified.claim(), Claim::Wins { wins: true, .. });
            log::info!(
                "within {depth} moves, the {player} player {}",
                if wins { "wins" } else { "does not win" }
            );
            Ok::<_, SolveError>((wins, Some((depth, solution))))
        };
        let deepest = bound.unwrap_or(usize::MAX).min(game.free_count());
        let yes = match ask(deepest)? {
            (true, yes) => yes,
            (false, no) => return Ok(Self { no, yes: None }),
        };
        // Shallow questions are the cheap ones, so going up beats bisection.
        let mut no = None;
        for depth in 0..deepest {
            match ask(depth)? {
                (true, yes) => return Ok(Self { no, yes }),
                (false, answer) => no = answer,
            }
        }
        Ok(Self { no, yes })
    }
}

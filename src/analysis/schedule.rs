//! Shares the time among the open questions, so that a hard move does not starve the others.
//!
//! Work goes in rounds of ever longer turns. A question that outlasts its turn begins afresh in the
//! next, so the turns grow fast enough for the lost work to be small beside the last of them.

use std::collections::HashMap;
use std::time::Duration;

use itertools::iproduct;

use super::{Analysis, Detail, Subject};
use crate::game::{Game, Question};
use crate::limits::Limit;
use crate::{SolveError, Solver};

const FIRST_TURN: Duration = Duration::from_millis(100);
const GROWTH: u32 = 8;

/// One figure to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Figure(Detail, Subject);

impl Figure {
    fn next_question(self, analysis: &Analysis) -> Option<Question> {
        match self {
            Self(Detail::Outcomes, subject) => analysis.value_of(subject).outcome_question(),
            Self(Detail::Lengths, subject) => analysis.value_of(subject).length_question(),
        }
    }

    /// Asks until this figure is known.
    fn find(self, analysis: &mut Analysis, solver: &Solver, game: &Game) -> Result<(), SolveError> {
        let game = analysis.game_of(self.1, game);
        while let Some(question) = self.next_question(analysis) {
            solver.budget.check()?;
            analysis.learn(self.1, &solver.solve(&game, question)?.certified);
        }
        Ok(())
    }
}

/// Fills in `analysis`, and gives the limit that left a figure open, if one did.
pub(super) fn work(
    analysis: &mut Analysis,
    solver: &Solver,
    game: &Game,
    detail: Detail,
) -> Result<Option<Limit>, SolveError> {
    let budget = &solver.budget;
    // A lone class has the value of the position.
    let classes = if analysis.moves.len() > 1 { analysis.moves.len() } else { 0 };
    let subjects = [Subject::Position].into_iter().chain((0..classes).map(Subject::Class));
    let details = [Detail::Outcomes, Detail::Lengths].into_iter().filter(|&kind| kind <= detail);
    let figures = Vec::from_iter(iproduct!(details, subjects).map(|(d, s)| Figure(d, s)));
    let (mut too_short, mut abandoned) = (HashMap::new(), HashMap::new());
    let mut longest_turn = FIRST_TURN;
    loop {
        let mut has_worked = false;
        for (place, &figure) in figures.iter().enumerate() {
            let is_open = |figure: &Figure| {
                figure.next_question(analysis).is_some() && !abandoned.contains_key(figure)
            };
            if !is_open(&figure) {
                continue;
            }
            has_worked = true;
            let count = |figures: &[Figure]| {
                [Detail::Outcomes, Detail::Lengths].map(|kind| {
                    figures.iter().filter(|figure| figure.0 == kind && is_open(figure)).count()
                        as u32
                })
            };
            let left = budget.limits().time.map(|time| time.saturating_sub(budget.elapsed()));
            let fair = fair_turn(longest_turn, left, count(&figures), count(&figures[place..]));
            // A turn no longer than one that failed would be wasted.
            let turn = too_short.get(&figure).map_or(fair, |&failed| fair.max(failed * 2));
            let mut hurried = solver.clone();
            hurried.budget = hurried.budget.at_most(turn);
            let limit = match figure.find(analysis, &hurried, game) {
                Ok(()) => continue,
                Err(SolveError::Limit(limit)) => limit,
                Err(error) => return Err(error),
            };
            // Measures afresh, so that the next question is not charged with memory that is free again.
            budget.spare_memory();
            match (budget.check(), limit) {
                (Err(limit), _) => return Ok(Some(limit)),
                (Ok(()), Limit::Time(_)) => drop(too_short.insert(figure, turn)),
                (Ok(()), limit) => drop(abandoned.insert(figure, limit)),
            }
        }
        if !has_worked {
            let mut open = figures.iter().filter(|figure| figure.next_question(analysis).is_some());
            return Ok(open.find_map(|figure| abandoned.remove(figure)));
        }
        longest_turn = longest_turn.saturating_mul(GROWTH);
    }
}

/// The turn of the next figure, given the numbers of outcomes and of lengths that are `open`, and of
/// those that are `waiting` for their turn in this round. Outcomes come first and matter more: while
/// one is open, all lengths together count as one figure.
fn fair_turn(
    longest: Duration,
    left: Option<Duration>,
    open: [u32; 2],
    waiting: [u32; 2],
) -> Duration {
    let (longest, shares) = match (open, waiting) {
        ([1, 0] | [0, 1], _) => return Duration::MAX,
        ([0, _], [_, lengths]) => (longest, lengths),
        ([_, all_lengths], [0, lengths]) => (longest / all_lengths, lengths),
        (_, [outcomes, lengths]) => (longest, outcomes + lengths.min(1)),
    };
    left.map_or(longest, |left| longest.min(left / shares))
}

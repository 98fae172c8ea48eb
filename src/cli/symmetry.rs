//! The part of `gamecert show` that needs a game's symmetries.

use gamecert::census::{Census, Level};
use gamecert::game::Game;
use gamecert::limits::{Budget, Limit};
use gamecert::symmetry::Group;
use serde_json::{Value, json};

use super::output::{Report, count, thousands};
use super::progress;

/// A group's order is written out up to this many digits.
const LONGEST_ORDER: usize = 40;

/// What to count.
#[derive(Debug, clap::Args)]
pub struct SymmetryArgs {
    /// Count the positions at each move up to symmetry: to the end, or for so many moves
    #[arg(long, value_name = "MOVES", requires = "game", conflicts_with = "toml")]
    positions: Option<Option<usize>>,
}

impl SymmetryArgs {
    /// Adds what is known to both forms of the output, even if a limit ends the counting.
    pub fn describe(
        &self,
        game: &Game,
        report: &mut Report,
        facts: &mut Value,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let group =
            progress::watch("finding symmetries", budget, || Group::within(game, &[], budget))?;
        let (order, orbits) = (group.order().to_string(), group.orbits().len());
        let size = match order.len() {
            ..=LONGEST_ORDER => thousands(&order),
            digits => format!("about {}.{} x 10^{}", &order[..1], &order[1..3], digits - 1),
        };
        let transitive = match group.is_transitive() {
            true => "the game is transitive".into(),
            false => {
                format!("the game is not transitive: the cells form {}", count(orbits, "orbit"))
            }
        };
        report.add("Symmetry", format!("The group has order {size}, and {transitive}."));
        // As text, since the order may be too large for a JSON reader's numbers.
        facts["group_order"] = order.into();
        (facts["transitive"], facts["orbits"]) = (group.is_transitive().into(), orbits.into());
        let Some(moves) = self.positions else { return Ok(()) };
        let semigraphs =
            Census::of_semigraphs(game).map(|census| ("Semigraphs", "isomorphism", census));
        for (label, sameness, census) in
            [("Positions", "symmetry", Census::new(game))].into_iter().chain(semigraphs)
        {
            let mut levels = vec![];
            let counted = progress::watch("counting", budget, || {
                census.count(moves.unwrap_or(usize::MAX), budget, &mut |level| levels.push(level))
            });
            let row = |level: &Level| {
                format!(
                    "{:>5} {:>13} {:>13}",
                    level.moves,
                    thousands(level.classes),
                    thousands(level.finished)
                )
            };
            let head = format!("moves       classes      finished   (up to {sameness})");
            report.add_rows(label, [head].into_iter().chain(levels.iter().map(row)));
            facts[label.to_lowercase()] = json!(levels);
            counted?;
        }
        Ok(())
    }
}

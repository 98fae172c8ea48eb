//! Seeded random games and questions, for property tests.

use gamecert::game::{Game, Question, Rules};
use gamecert::random;

/// `count` games of up to `max_cells` cells, each with the rules as they were before normalising
/// and a question. The seed is given so that a failure can name it.
pub fn cases(count: u64, max_cells: usize) -> impl Iterator<Item = (u64, Rules, Game, Question)> {
    (0..count).map(move |seed| {
        let rules = random::rules(seed, max_cells);
        let game = Game::new(rules.clone()).unwrap();
        let question = random::question(seed, &game);
        (seed, rules, game, question)
    })
}

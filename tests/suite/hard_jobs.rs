//! Formulas too large or too hard for their limits: each is refused with the limit that it meets.

use std::time::Duration;

use gamecert::certificate::Plan;
use gamecert::encode::{Encoding, Formula};
use gamecert::engine::sat::{Kind, PairingError, PairingInstance, StrategyInstance};
use gamecert::game::{Cell, Condition, Game, PerPlayer, Player, Rules};
use gamecert::limits::{Budget, Limit};
use gamecert::{input, watched};

use crate::support::command::Folder;

/// An achievement game with random lines of five cells, and so with no symmetry.
fn random_lines(cells: usize, lines: usize) -> Game {
    let mut rng = fastrand::Rng::with_seed(0);
    let line = |_| Condition::line(rng.choose_multiple(0..cells, 5).into_iter().map(Cell::new));
    let wins = PerPlayer::both(Condition::any((0..lines).map(line)));
    Game::new(Rules { wins, ..Rules::new((0..cells).map(|c| c.to_string()).collect()) }).unwrap()
}

fn spent() -> Budget {
    Budget::default().at_most(Duration::ZERO)
}

#[test]
fn a_formula_past_its_size_is_refused_before_it_is_built() {
    let folder = Folder::new();
    folder.write("game.toml", input::to_toml(&random_lines(2048, 4000)));
    for options in ["--encoding plain", "--without product", "--format dimacs"] {
        let line = format!("encode game.toml --player first {options} --memory 200 -o formula");
        folder.run(&line).exits(3).says("a smaller depth");
    }
}

#[test]
fn building_and_writing_end_with_the_budget() {
    let (game, plan) = (random_lines(60, 300), Plan::answering(Player::First, None, false));
    let encode = |budget| Formula::new(&game, Player::First, Some(9), Encoding::PLAIN, &budget);
    assert!(matches!(encode(spent()), Err(Limit::Time(_))));
    assert!(matches!(StrategyInstance::new(&game, plan.clone(), &spent()), Err(Limit::Time(_))));
    for kind in [Kind::Blocking, Kind::Avoidance] {
        let instance = PairingInstance::new(&game, plan.clone(), kind, &spent());
        assert!(matches!(instance, Err(PairingError::Limit(Limit::Time(_)))), "{kind}");
    }
    let (formula, mut bytes) = (encode(Budget::default()).unwrap(), vec![]);
    let error = watched::write(&mut bytes, &spent(), |out| formula.write_qdimacs(out)).unwrap_err();
    assert!(bytes.is_empty() && matches!(error.downcast(), Ok(Limit::Time(_))));
}

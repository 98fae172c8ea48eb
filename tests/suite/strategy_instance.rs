//! The complete strategy instance: what satisfiable means, decoding, and its limit.

use gamecert::backend::solve_with_proof;
use gamecert::certificate::{Certificate, CheckOptions, Plan};
use gamecert::engine::sat::StrategyInstance;
use gamecert::game::{Claim, Game, Player, Question};
use gamecert::input;
use gamecert::limits::{Budget, Limit};
use rustsat::types::Assignment;

use crate::support::{naive, random};

fn instance(game: &Game, depth: Option<usize>) -> Result<StrategyInstance<'_>, Limit> {
    StrategyInstance::new(game, Plan::answering(Player::First, depth, true), &Budget::default())
}

#[test]
fn it_is_satisfiable_for_just_the_side_that_is_right_and_a_partial_model_decodes() {
    let budget = Budget::default();
    for (seed, rules, game, question) in random::cases(1000, 7) {
        let Question::Wins { player, depth } = question else { continue };
        for wins in [true, false] {
            let plan = Plan::answering(player, depth, wins);
            let instance = StrategyInstance::new(&game, plan, &budget).unwrap();
            let model = solve_with_proof(instance.cnf(), &mut std::io::sink(), &budget).unwrap();
            assert_eq!(model.is_some(), wins == naive::wins(&rules, player, depth), "seed {seed}");
            let Some(model) = model else {
                assert!(instance.decode(&Assignment::default()).is_err(), "seed {seed}");
                continue;
            };
            let strategy = instance.decode(&model.iter().filter(|l| l.is_pos()).collect()).unwrap();
            let claim = Claim::Wins { player, depth, wins };
            let checked =
                Certificate::new(&game, claim, [&strategy]).check(&CheckOptions::default());
            checked.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        }
    }
}

#[test]
fn the_file_is_repeatable_and_says_what_it_means() {
    let write = || {
        let (game, mut file) = (input::load("mnk:m=3,n=3,k=3").unwrap().game, vec![]);
        instance(&game, Some(5)).unwrap().write(&mut file).unwrap();
        String::from_utf8(file).unwrap()
    };
    let file = write();
    assert_eq!(file, write());
    assert!(file.contains("c satisfiable: the first player can force a win within 5 moves\n"));
    assert!(file.contains("c reach 1 first [] second []\nc take "));
}

#[test]
fn a_large_game_is_refused() {
    let game = input::load("progression:n=40,k=6").unwrap().game;
    assert!(matches!(instance(&game, None).err(), Some(Limit::Size(_))));
}

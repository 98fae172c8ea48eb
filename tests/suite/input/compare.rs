//! When two games are the same.

use gamecert::game::{Cell, Condition, Game, PerPlayer, Rules};
use gamecert::input::difference;

use super::toml;
use crate::support::{naive, random};

#[test]
fn the_order_of_cells_makes_no_difference() {
    for (seed, rules, game, _) in random::cases(500, 9) {
        let count = rules.cells.len();
        let image = |cell: Cell| Cell::new((cell.index() + 1) % count);
        let cells = |cells: &Vec<Cell>| cells.iter().copied().map(image).collect();
        let moved =
            |both: &PerPlayer<Condition>| PerPlayer::from_fn(|p| both[p].relabelled(&image));
        let mut turned = Rules {
            wins: moved(&rules.wins),
            loses: moved(&rules.loses),
            start: PerPlayer::from_fn(|player| cells(&rules.start[player])),
            first_moves: rules.first_moves.as_ref().map(cells),
            ..rules
        };
        turned.cells.rotate_right(1);
        assert_eq!(difference(&game, &Game::new(turned).unwrap()), None, "seed {seed}");
    }
}

#[test]
fn lists_are_the_same_just_when_the_same_sets_hold_a_line() {
    let (mut rng, mut same) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..3000 {
        let key = ["lines", "meets_all"][rng.usize(..2)];
        let mut sets = |count| {
            Vec::from_iter((0..count).map(|_| {
                let size = rng.usize(1..=4);
                rng.choose_multiple(1..=5, size)
            }))
        };
        let common = sets(3);
        let [one, other] = [sets(1), sets(2)].map(|own| {
            toml(&format!(
                "cells = 5\ngoal = 'achieve'\n{key} = {:?}",
                [own, common.clone()].concat()
            ))
        });
        let holds = |game: &Game, set: u8| {
            naive::holds(&game.rules().wins.0[0], &|cell| set >> cell.index() & 1 == 1)
        };
        let equivalent = (0..32).all(|set| holds(&one, set) == holds(&other, set));
        assert_eq!(
            difference(&one, &other).is_none(),
            equivalent,
            "{:?} {:?}",
            one.rules(),
            other.rules()
        );
        same += usize::from(equivalent);
    }
    assert!(same > 100);
}

#[test]
fn every_rule_makes_a_difference() {
    let game = |text: &str| toml(&format!("loses = [[1, 2]]\n{text}"));
    for (text, expected) in [
        ("cells = 4", "one has 3 cells and the other 4"),
        ("cells = '0..2'", "only one has a cell named \"0\""),
        ("cells = 3\nclaims = 'shared'", "claims"),
        ("cells = 3\nfull_board = 'first'", "full board"),
        ("cells = 3\nmoves = [3]", "start positions"),
        ("cells = 3\nstarts = 'second'", "turn orders"),
        ("cells = 3\nfirst_moves = [3]", "first moves"),
        ("cells = 3\nsecond.loses = [3]", "lines or goals"),
        ("cells = 3\nwins = [1, 2]", "lines or goals"),
    ] {
        let found = difference(&game("cells = 3"), &game(text)).expect(text);
        assert!(found.contains(expected), "{found}");
    }
}

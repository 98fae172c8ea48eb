//! Finding games: the published results, and brute force over all games of a small group.

use gamecert::backend::solve_with_proof;
use gamecert::find::{self, GameInstance, Wanted};
use gamecert::game::{Cell, CellSet, Condition, Game, PerPlayer, Player, Rules};
use gamecert::input;
use gamecert::limits::{Budget, Limit};
use itertools::Itertools;

use crate::support::naive;

fn wanted(cells: usize, group: &str, line_size: Option<usize>) -> Wanted {
    let generators = input::permutations(group, &Wanted::cyclic(cells).names()).unwrap();
    Wanted { cells, generators, line_size }
}

/// The game, once the naive solver has confirmed that it is what was wanted.
fn find(wanted: &Wanted) -> Option<Game> {
    let budget = Budget::default();
    let instance = GameInstance::new(wanted.clone(), &budget).unwrap();
    let model = solve_with_proof(instance.cnf(), &mut std::io::sink(), &budget).unwrap()?;
    let game = instance.decode(&model);
    let lines = game.rules().loses[Player::First].as_lines().unwrap();
    assert!(naive::wins(game.rules(), Player::First, None));
    assert!(wanted.generators.iter().all(|generator| game.is_symmetry(generator)));
    assert!(lines.iter().all(|line| line.len() <= wanted.line_size.unwrap_or(usize::MAX)));
    let sets = lines.into_iter().map(CellSet::<1>::from).collect_vec();
    assert!(
        sets.iter().permutations(2).all(|two| !two[0].is_subset(two[1])),
        "a line is not minimal"
    );
    Some(game)
}

fn exists_by_brute_force(wanted: &Wanted) -> bool {
    let most = wanted.line_size.unwrap_or(wanted.cells);
    let sets =
        (0..wanted.cells).map(Cell::new).powerset().filter(|set| (1..=most).contains(&set.len()));
    let orbit = |set| {
        let mut lines = Condition::line(set);
        for generator in wanted.generators.iter().cycle().take(12) {
            lines = Condition::any([lines.relabelled(&|cell| generator.image(cell)), lines]);
        }
        lines
    };
    sets.map(orbit).unique().powerset().any(|orbits| {
        let loses = PerPlayer::both(Condition::any(orbits));
        naive::wins(&Rules { loses, ..Rules::new(wanted.names()) }, Player::First, None)
    })
}

#[test]
fn the_rotation_allows_a_game_on_9_and_11_cells_and_on_no_fewer() {
    for cells in (1..=9).chain([11]) {
        assert_eq!(find(&Wanted::cyclic(cells)).is_some(), cells >= 9, "{cells} cells");
    }
}

#[test]
fn another_transitive_group_allows_one_on_6_cells() {
    assert!(find(&wanted(6, "(1,3,5)(2,4,6), (1,2)(3,4)", None)).is_some());
}

#[test]
fn it_agrees_with_trying_every_game() {
    let mut answers = vec![];
    for (cells, group) in [
        (2, "()"),
        (3, "(1,2)"),
        (4, "(1,2)(3,4)"),
        (4, "(1,2,3)"),
        (5, "(1,2,3,4,5)"),
        (5, "(1,2,3,4)"),
        (5, "(1,2,3)(4,5)"),
        (6, "(1,3,5)(2,4,6), (1,2)(3,4)"),
    ] {
        for line_size in [Some(1), Some(2), Some(3), None] {
            let wanted = wanted(cells, group, line_size);
            answers.push(find(&wanted).is_some());
            assert_eq!(
                answers.last(),
                Some(&exists_by_brute_force(&wanted)),
                "{}",
                wanted.subject()
            );
        }
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}

#[test]
fn a_larger_group_gives_a_game_for_the_smaller_one() {
    let (wanted, budget) = (Wanted { line_size: Some(3), ..Wanted::cyclic(13) }, Budget::default());
    let game = find::with_more_symmetry(&wanted, &budget).unwrap().unwrap();
    assert!(game.is_symmetry(&wanted.generators[0]));
    assert!(
        game.rules().loses[Player::First].as_lines().unwrap().iter().all(|line| line.len() == 3)
    );
    assert!(naive::wins(game.rules(), Player::First, None));
    assert!(find::with_more_symmetry(&Wanted::cyclic(7), &budget).unwrap().is_none());
}

#[test]
fn too_many_cells_are_refused() {
    assert!(matches!(
        GameInstance::new(Wanted::cyclic(40), &Budget::default()),
        Err(Limit::Size(_))
    ));
}

//! Symmetry detection and relabelling against brute force.

use std::collections::HashSet;

use gamecert::game::{Cell, CellSet, Condition, Game, PerPlayer, Permutation, Position, Rules};
use gamecert::symmetry::{Classes, Group, Relabeller};
use itertools::Itertools;

use crate::support::random;

fn random_position(rng: &mut fastrand::Rng, cells: usize) -> Position<2> {
    let mut position = Position::default();
    for cell in 0..cells {
        position
            .held
            .0
            .get_mut(rng.usize(..3))
            .into_iter()
            .for_each(|held| held.insert(Cell::new(cell)));
    }
    position
}

/// Triangles on `points` points, with `copies` twin cells for each pair, in shuffled order.
fn triangles(points: usize, copies: usize) -> Game {
    let mut cells =
        (0..points).array_combinations::<2>().cartesian_product(0..copies).collect_vec();
    fastrand::Rng::with_seed(7).shuffle(&mut cells);
    let line = |corners: [usize; 3]| {
        let inside =
            cells.iter().positions(|(ends, _)| ends.iter().all(|end| corners.contains(end)));
        Condition::line(inside.map(Cell::new))
    };
    let mut rules = Rules::new(cells.iter().map(|cell| format!("{cell:?}")).collect());
    rules.loses = PerPlayer::both(Condition::any((0..points).array_combinations().map(line)));
    Game::new(rules).unwrap()
}

#[test]
fn the_group_is_every_permutation_that_preserves_the_rules() {
    for (seed, _, game, _) in random::cases(300, 6) {
        let all = (0..game.cell_count()).map(Cell::new).permutations(game.cell_count());
        let expected: HashSet<_> =
            all.filter_map(Permutation::new).filter(|p| game.is_symmetry(p)).collect();
        let group = Group::of(&game);
        assert_eq!(group.order(), expected.len().into(), "seed {seed}");
        assert_eq!(HashSet::from_iter(group.elements(720).unwrap()), expected, "seed {seed}");
    }
}

#[test]
fn classes_are_counted_exactly() {
    for (seed, _, game, _) in random::cases(300, 7) {
        let (group, mut rng) = (Group::of(&game), fastrand::Rng::with_seed(seed));
        let (mut classes, mut seen) = (Classes::new(&game, &group), HashSet::new());
        let elements = group.elements(5040).unwrap();
        for _ in 0..30 {
            let position = random_position(&mut rng, game.cell_count());
            let least = elements.iter().map(|p| position.map(|held| p.apply(held))).min();
            assert_eq!(classes.insert(&position), seen.insert(least), "seed {seed}");
        }
    }
}

#[test]
fn huge_groups_are_found_from_shuffled_rules() {
    let group = Group::of(&triangles(10, 2));
    assert_eq!(group.order(), (3_628_800_u128 << 45).into());
    assert!(group.is_transitive());
}

#[test]
fn letters_map_a_position_to_a_form_that_its_images_nearly_always_share() {
    for (points, copies) in [(4, 2), (5, 1), (6, 1), (7, 2), (9, 2), (13, 1)] {
        let (game, mut rng) = (triangles(points, copies), fastrand::Rng::with_seed(1));
        let relabeller = Relabeller::<2>::new(&Group::of(&game));
        let twins = gamecert::certificate::rules::Twins::verified(&game, &Group::of(&game).twins())
            .unwrap();
        let mut agreed = 0;
        for _ in 0..100 {
            let position = twins.sorted(&random_position(&mut rng, game.cell_count()));
            let (form, letters) = relabeller.relabel_with_letters(&position);
            assert!(letters.iter().all(|&letter| game.is_symmetry(relabeller.permutation(letter))));
            assert_eq!(relabeller.apply(&position, &letters), form);
            assert_eq!(
                form.held.0.map(|held: CellSet<2>| held.len()),
                position.held.0.map(|h| h.len())
            );
            let (_, shuffle) =
                relabeller.relabel_with_letters(&random_position(&mut rng, game.cell_count()));
            if let Some(sketch) = relabeller.sketch(&position) {
                let image = relabeller.apply(&position, &shuffle);
                assert_eq!(sketch.fingerprint(&image), sketch.fingerprint(&position));
                let is_same_form = relabeller.relabel(&image) == form;
                assert_eq!(
                    sketch.digest(&image, None) == relabeller.digest(&position, None),
                    is_same_form
                );
                assert_ne!(sketch.fingerprint(&Position::default()), sketch.fingerprint(&position));
            }
            agreed +=
                usize::from(relabeller.relabel(&relabeller.apply(&position, &shuffle)) == form);
        }
        assert!(agreed >= 98, "{agreed} of 100 on {points} points");
    }
}

#[test]
fn so_they_do_in_the_small_groups_of_boards() {
    for name in ["progression:n=9,k=3", "mnk:m=9,n=9,k=4", "circle:n=23", "cube:side=4,dim=3"] {
        let (game, mut rng) =
            (gamecert::input::load(name).unwrap().game, fastrand::Rng::with_seed(1));
        let group = Group::of(&game);
        let (relabeller, symmetries) = (Relabeller::<2>::new(&group), group.elements(200).unwrap());
        let mut agreed = 0;
        for symmetry in symmetries.iter().cycle().take(200) {
            let position = random_position(&mut rng, game.cell_count());
            let (form, letters) = relabeller.relabel_with_letters(&position);
            assert_eq!(relabeller.apply(&position, &letters), form);
            agreed +=
                usize::from(relabeller.relabel(&position.map(|held| symmetry.apply(held))) == form);
        }
        assert!(agreed >= 196, "{agreed} of 200 in {name}");
    }
}

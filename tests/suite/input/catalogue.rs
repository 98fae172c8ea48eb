//! The catalogue's games against counts that are known, and against their definitions.

use gamecert::game::{Cell, Condition, Game, Phase, Player};
use gamecert::input::{self, catalogue};
use itertools::Itertools;

use super::{named, refused};
use crate::support::naive;

/// The one condition that the first player has.
fn condition(game: &Game) -> &Condition {
    game.rules()
        .conditions()
        .find(|condition| **condition != Condition::NEVER)
        .unwrap_or(&game.rules().wins.0[0])
}

#[test]
fn cells_and_lines_are_as_many_as_they_should_be() {
    for (name, cells, lines) in [
        ("semigraph:n=6,cycle=3", 30, 20),
        ("semigraph:n=6,cycle=4", 30, 45),
        ("semigraph:n=5,cycle=5", 20, 12),
        ("semigraph:n=3,cycle=4", 6, 0),
        ("sim", 15, 20),
        ("hajnal:n=12", 66, 220),
        ("graph:n=18,target=K4", 153, 3060),
        ("graph:n=16,target=K14", 120, 120),
        ("graph:n=7,target=C5", 21, 252),
        ("graph:n=5,target=P2", 10, 10),
        ("graph:n=5,target=P4", 10, 60),
        ("graph:n=6,target=S3", 15, 60),
        ("graph:n=6,target=K3,3,goal=achieve", 15, 10),
        ("graph:n=5,target=1-2+3-4", 10, 15),
        ("mnk:m=3,n=3,k=3", 9, 8),
        ("mnk:m=4,n=3,k=3", 12, 14),
        ("mnk:m=3,n=4,k=4", 12, 3),
        ("mnk:m=7,n=6,k=4", 42, 69),
        ("mnk:m=5,n=1,k=1", 5, 5),
        ("mnk:m=15,n=15,k=5", 225, 572),
        ("mnk:m=19,n=19,k=6,turns=2,opening=1", 361, 924),
        ("mnk:m=3,n=3,k=3,board=torus", 9, 12),
        ("mnk:m=5,n=2,k=3,board=torus", 10, 20),
        ("mnk:m=40,n=1,k=2", 40, 39),
        ("cube:side=3,dim=3", 27, 49),
        ("cube:side=4,dim=3", 64, 76),
        ("cube:side=4,dim=4", 256, 520),
        ("cube:side=5,dim=1", 5, 1),
        ("polyomino:shape=L4,m=4,n=4", 16, 48),
        ("polyomino:shape=Fatty,m=5,n=3", 15, 8),
        ("polyomino:shape=Skinny,m=3,n=3,board=torus", 9, 0),
        ("polyomino:shape=T4,m=4,n=4,board=torus", 16, 64),
        ("polyomino:shape=Snaky,m=9,n=9", 81, 320),
        ("progression:n=13,k=4", 13, 22),
        ("torus:q=3,dim=2", 9, 12),
        ("torus:q=3,dim=4", 81, 1080),
        ("torus:q=4,dim=1", 4, 3),
        ("buckets:p=3,q=3", 9, 126 - 27),
        ("buckets:p=3,q=5", 15, 5005 - 270),
    ] {
        let game = named(name);
        assert_eq!(
            (game.cell_count(), condition(&game).as_lines().unwrap().len()),
            (cells, lines),
            "{name}"
        );
    }
}

#[test]
fn the_twelve_pentominoes_have_63_orientations() {
    let placed = |letter| named(&format!("polyomino:shape={letter}5,m=6,n=6,board=torus"));
    let games = "FILNPTUVWXYZ".chars().map(placed).collect_vec();
    let lines = games.iter().flat_map(|game| condition(game).as_lines().unwrap());
    assert_eq!(lines.unique().count(), 63 * 36);
}

#[test]
fn one_game_has_several_spellings() {
    for spellings in [
        &["sim", "graph:n=6,target=K3,goal=avoid,claims=owned", "Graph: N = 6, Target = c3,"][..],
        &["graph:n=5,target=S3", "graph:target=K1,3,n=5", "graph:n=5,target=(0,7),(0,2),(9,0)"],
        &[
            "polyomino:shape=El,m=3,n=4",
            "polyomino:shape=b2+b3+c3,m=3,n=4",
            "polyomino:shape=(0,0),(0,1),(1,1),m=3,n=4",
        ],
        &["progression:n=9,k=3", "progression:n=9,k=3,goal=Maker_Breaker"],
    ] {
        assert!(
            spellings.iter().map(|name| named(name).rules().clone()).all_equal(),
            "{spellings:?}"
        );
    }
}

#[test]
fn a_board_that_is_not_square_has_m_columns() {
    let game = named("mnk:m=3,n=2,k=3");
    let rows = condition(&game).as_lines().unwrap().into_iter();
    let rows = rows.map(|line| line.iter().map(|&cell| game.name(cell)).join(" ")).collect_vec();
    assert_eq!(rows, ["a1 b1 c1", "a2 b2 c2"]);
}

/// How many sets of `game`'s cells meet its condition.
fn satisfying(game: &Game) -> usize {
    let holds = |set: &u32| naive::holds(condition(game), &|cell| set >> cell.index() & 1 == 1);
    (0..1 << game.cell_count()).filter(holds).count()
}

#[test]
fn half_of_all_hex_boards_are_joined() {
    // Exactly one player joins their sides, and the board looks the same to both.
    for size in 1..=4 {
        assert_eq!(satisfying(&named(&format!("hex:size={size}"))), 1 << (size * size - 1));
    }
}

#[test]
fn the_circle_is_safe_without_a_full_block_and_with_an_empty_one() {
    let has_block = |set: u32| (0..11).any(|turn| (set | set << 11) >> turn & 15 == 15);
    let losing = (0..1 << 11).filter(|&set| has_block(set) || !has_block(set ^ 0x7ff)).count();
    assert_eq!(satisfying(&named("circle:n=11")), losing);
}

#[test]
fn the_rule_for_large_buckets_holds_on_the_supersets_of_lines() {
    let (game, mut rng) = (named("buckets:p=5,q=5"), fastrand::Rng::with_seed(1));
    assert!(condition(&game).as_lines().is_none());
    let mut seen = [0; 2];
    for _ in 0..2000 {
        // Cells from three or four buckets, so that the exceptions come up.
        let (reach, size) = (rng.usize(15..=16), rng.usize(8..=10));
        let set = rng.choose_multiple(0..reach, size);
        let is_line =
            |cells: Vec<&usize>| cells.iter().counts_by(|&cell| cell / 5).values().any(|&n| n != 3);
        let holds = naive::holds(condition(&game), &|cell: Cell| set.contains(&cell.index()));
        assert_eq!(holds, set.iter().combinations(9).any(is_line), "{set:?}");
        seen[usize::from(holds)] += usize::from(size == 9);
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn turns_follow_the_common_parameters() {
    for (parameters, movers) in [
        ("turns=2,opening=1", "fssffssf"),
        ("turns=2:1", "ffsffsff"),
        ("turns=1:3,starts=second", "sssfsssf"),
    ] {
        let game = named(&format!("mnk:m=3,n=3,k=3,{parameters}"));
        let initial = |player| if player == Player::First { 'f' } else { 's' };
        assert_eq!(
            game.rules().turns.movers(Phase(0)).take(8).map(initial).collect::<String>(),
            movers
        );
    }
}

#[test]
fn every_family_loads_its_example() {
    for family in catalogue::FAMILIES {
        assert_eq!(named(&family.example_name()).labels.title, family.example_name());
    }
}

#[test]
fn ranges_may_have_steps_and_lists() {
    let values = |name: &str| {
        let names = catalogue::expand(name).unwrap();
        Vec::from_iter(names.iter().map(|name| name.rsplit('=').next().unwrap())).join(" ")
    };
    assert_eq!(values("circle:n=5,7,...,12"), "5 7 9 11");
    assert_eq!(values("circle:n=4, 10, 20, \u{2026}, 40, 7..8, 4"), "4 10 20 30 40 7 8");
    assert_eq!(values("circle:n=5,...,7"), "5 6 7");
    assert_eq!(values("sim:goal=avoid,achieve"), "avoid achieve");
    assert_eq!(values("sim:turns=1:1,2:1"), "1:1 2:1");
    assert_eq!(values("sim:target=K2,3,C4, K3"), "K2,3 C4 K3");
    assert_eq!(values("sim:target=1-2,2-3"), "1-2,2-3");
    assert_eq!(values("polyomino:m=4,n=4,shape=L4,Tippy"), "L4 Tippy");
    assert_eq!(values("polyomino:m=4,n=4,shape=a1,a2,b2"), "a1,a2,b2");
    for slip in ["5..21..2", "5..21:2", "5..21/2", "5...21", "5..21 step 2"] {
        refused(catalogue::expand(&format!("circle:n={slip}")), "with steps as 5,7,...,21");
    }
    refused(catalogue::expand("circle:n=5,5,...,9"), "from 6 to 2048");
    refused(catalogue::expand("circle:n=5,7,..."), "range");
}

#[test]
fn ranges_include_both_ends() {
    let names = catalogue::expand("mnk:m=3..4,k=3,n=2..3").unwrap();
    assert_eq!(names, ["mnk:m=3,k=3,n=2", "mnk:m=3,k=3,n=3", "mnk:m=4,k=3,n=2", "mnk:m=4,k=3,n=3"]);
    assert_eq!(catalogue::expand("../game.toml").unwrap(), ["../game.toml"]);
    refused(catalogue::expand("circle:n=9..5"), "from 9 to 2048");
    refused(catalogue::expand("mnk:m=1..99,n=1..99,k=1..99"), "at most 10000 games");
}

#[test]
fn bad_names_are_explained() {
    for (name, expected) in [
        ("cirlce:n=5", "cirlce:n=5: no such file or catalogue name; did you mean \"circle\"?"),
        ("chess", "the catalogue has semigraph, circle"),
        ("missing.toml", "missing.toml: no such file"),
        ("circle", "the parameter n is missing, as in circle:n=17"),
        ("circle:17", "\"17\" is not of the form key=value"),
        ("circle:n=5,n=6", "the parameter n is given twice"),
        ("circle:n=3", "n must be a whole number from 4 to 2048, not \"3\""),
        ("circle:n=99999999999999999999999", "from 4 to 2048"),
        ("semigraph:n=5,cylce=3", "unknown parameter \"cylce\"; did you mean \"cycle\"?"),
        ("semigraph:n=5,cycle=2", "cycle must be a whole number from 3"),
        ("sim:goal=acheive", "did you mean \"achieve\"?"),
        ("hajnal:n=5,goal=maker-breaker", "shared claims cannot go with maker-breaker"),
        ("graph:n=5,target=Q3", "unknown target \"Q3\""),
        ("graph:n=5,target=1-1", "is a loop"),
        ("polyomino:shape=Snakey,m=9,n=9", "did you mean \"Snaky\"?"),
        ("polyomino:shape=a1+a1,m=9,n=9", "lists a cell twice"),
        ("buckets:p=4,q=3", "p must be odd, such as 3 or 5"),
        ("mnk:m=3,n=3,k=3,turns=0:1", "from 1 to 1024"),
        ("mnk:m=2000,n=2000,k=5", "at most 2048 cells, and this one would have 4000000"),
        ("cube:side=2000,dim=2000", "would have far more"),
        ("cube:side=2,dim=11", "more than 1000000 lines"),
        ("graph:n=60,target=K8", "more than 1000000 lines"),
        ("progression:n=2048,k=3", "more than 1000000 lines"),
    ] {
        refused(input::load(name), expected);
    }
}

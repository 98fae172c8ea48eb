//! Outcomes and counts that others have published or computed.

use gamecert::census::{Census, Level};
use gamecert::game::{
    Cell, Claim, Game, Outcome, Permutation, Player, Position, Question, Simulator,
};
use gamecert::input::{self, Goal, ListOptions, catalogue};
use gamecert::limits::{Budget, Limits};
use gamecert::symmetry::Group;
use gamecert::{Engine, Solver};
use itertools::Itertools;

use crate::support::{naive, random};

fn solve(game: &Game, question: Question) -> Claim {
    let budget = Budget::start(Limits { threads: 1, ..Limits::default() });
    Solver::new(Engine::Auto, budget).solve(game, question).unwrap().certified.claim()
}

fn assert_outcome(outcome: Outcome, names: &[&str]) {
    for name in names.iter().flat_map(|name| catalogue::expand(name).unwrap()) {
        let game = input::load(&name).unwrap().game;
        assert_eq!(solve(&game, Question::Outcome), Claim::Outcome(outcome), "{name}");
    }
}

#[test]
fn first_player_wins() {
    assert_outcome(
        Outcome::First,
        &[
            "semigraph:n=3,cycle=3",
            "semigraph:n=7,cycle=3",
            "semigraph:n=5,cycle=5",
            "circle:n=13",
            "circle:n=15",
            "circle:n=17",
            "graph:n=5,target=K3,goal=achieve",
            "hajnal:n=6",
            "hajnal:n=10",
            "mnk:m=4,n=3,k=3",
            "mnk:m=3,n=3,k=3,goal=maker-breaker",
            "mnk:m=3,n=3,k=3,goal=avoid,claims=shared",
            "hex:size=3..4",
            "progression:n=5,k=3,goal=achieve",
            "progression:n=13,k=4,goal=maker-breaker",
            "progression:n=15,k=4,goal=achieve",
            "torus:q=3,dim=2",
            "buckets:p=3,q=3",
            "buckets:p=3,q=5",
        ],
    );
}

#[test]
fn a_quick_win_is_found_on_a_board_too_large_to_search() {
    assert_outcome(Outcome::First, &["progression:n=200,k=4,goal=achieve"]);
}

#[test]
fn second_player_wins() {
    assert_outcome(
        Outcome::Second,
        &[
            "semigraph:n=4..6,cycle=3..4",
            "semigraph:n=4..5,cycle=3,goal=achieve",
            "semigraph:n=5,cycle=4,goal=achieve",
            "circle:n=5..12",
            "circle:n=14",
            "circle:n=16",
            "sim",
            "hajnal:n=3..5",
            "hajnal:n=7..9",
            "mnk:m=3,n=3,k=3,goal=avoider-enforcer",
            "mnk:m=4,n=4,k=4,goal=avoid,claims=shared",
            "progression:n=12,k=4,goal=maker-breaker",
        ],
    );
}

#[test]
fn draws() {
    assert_outcome(
        Outcome::Draw,
        &[
            "graph:n=5,target=K3,goal=avoid",
            "graph:n=4,target=K3,goal=achieve",
            "mnk:m=3,n=3,k=3",
            "mnk:m=4,n=4,k=4",
            "mnk:m=3,n=3,k=3,goal=avoid",
            "progression:n=4,k=3,goal=achieve",
            "progression:n=14,k=4,goal=achieve",
        ],
    );
}

#[test]
fn the_first_player_wins_every_example_as_its_comment_says() {
    let mut solved = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/encodings")).unwrap() {
        let path = file.unwrap().path();
        let Some(extension) = path.extension() else { continue };
        let goal = (extension == "txt").then_some(Goal::Achieve);
        let loaded =
            input::load_with(path.to_str().unwrap(), &ListOptions { goal, ..Default::default() })
                .unwrap();
        let question = loaded.question.unwrap_or(Question::Outcome);
        let claim = solve(&loaded.game, question);
        assert!(
            matches!(claim, Claim::Outcome(Outcome::First) | Claim::Wins { wins: true, .. }),
            "{path:?}"
        );
        if loaded.game.cell_count() <= 11 {
            assert_eq!(claim, naive::answer(loaded.game.rules(), question), "{path:?}");
        }
        solved += 1;
    }
    assert!(solved >= 10);
}

fn levels(census: &Census) -> Vec<Level> {
    let mut levels = vec![];
    census.count(usize::MAX, &Budget::default(), &mut |level| levels.push(level)).unwrap();
    levels
}

#[test]
fn tic_tac_toe_has_765_positions_of_which_138_are_finished() {
    let levels = levels(&Census::new(&input::load("mnk:m=3,n=3,k=3").unwrap().game));
    let classes = Vec::from_iter(levels.iter().map(|level| level.classes));
    assert_eq!(classes, [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]);
    assert_eq!(levels.iter().map(|level| level.finished).sum::<usize>(), 138);
}

#[test]
fn tic_tac_toe_has_255168_plays() {
    fn count(sim: &Simulator<1>, position: Position<1>, mover: Player, plays: &mut [u32; 3]) {
        for cell in sim.free(&position).iter() {
            let mut next = position;
            match sim.play(&mut next, mover, cell) {
                Some(outcome) => plays[outcome as usize] += 1,
                None => count(sim, next, mover.other(), plays),
            }
        }
    }
    let (game, mut plays) = (input::load("mnk:m=3,n=3,k=3").unwrap().game, [0; 3]);
    count(&Simulator::new(&game), Position::default(), Player::First, &mut plays);
    assert_eq!(plays, [131_184, 77_904, 46_080]);
}

#[test]
fn semigraphs_on_four_vertices_are_as_many_as_digraphs() {
    let game = input::load("semigraph:n=4,cycle=4").unwrap().game;
    let classes =
        levels(&Census::of_semigraphs(&game).unwrap()).into_iter().map(|level| level.classes);
    // Barefoot, Borchers and Harary count the 13 with nine semilines, and the 5 with ten.
    assert_eq!(Vec::from_iter(classes), [1, 1, 5, 13, 27, 38, 48, 38, 27, 13, 5, 1]);
}

#[test]
fn sparse_positions_on_many_vertices_are_as_many_as_graphs() {
    let game = input::load("hajnal:n=11").unwrap().game;
    let mut classes = vec![];
    Census::new(&game)
        .count(4, &Budget::default(), &mut |level| classes.push(level.classes))
        .unwrap();
    // The graphs with up to four edges. Each can be reached: its last edge may close the one triangle.
    assert_eq!(classes, [1, 1, 2, 5, 11]);
}

#[test]
fn positions_are_counted_as_by_brute_force() {
    for (seed, rules, game, _) in random::cases(200, 6) {
        let symmetries = Group::of(&game).elements(720).unwrap();
        let class = |board: &naive::Board| {
            let image = |p: &Permutation| {
                p.images()
                    .iter()
                    .map(|cell| board[cell.index()].map(|owner| rules.claims.holder(owner)))
                    .collect_vec()
            };
            symmetries.iter().map(image).min()
        };
        let mut open = Vec::from_iter(game.start_outcome().is_none().then(|| naive::start(&rules)));
        let mut expected = vec![1];
        while !open.is_empty() {
            let ply = expected.len() - 1;
            let mover = naive::mover(&rules, ply);
            let children = |board: &naive::Board| {
                let take = |cell: Cell| {
                    [&board[..cell.index()], &[Some(mover)], &board[cell.index() + 1..]].concat()
                };
                naive::moves(&rules, board, ply).into_iter().map(take).collect_vec()
            };
            open = open.iter().flat_map(children).unique().collect();
            expected.push(open.iter().map(class).unique().count());
            open.retain(|board| naive::ending(&rules, board, mover).is_none());
        }
        let counted = levels(&Census::new(&game)).iter().map(|level| level.classes).collect_vec();
        assert_eq!(counted, expected, "seed {seed}");
    }
}

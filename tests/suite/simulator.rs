//! The simulator and the evaluator against the naive implementation of the rules.

use gamecert::game::{Cell, CellSet, Holding, Player, Simulator, Truth};
use itertools::Itertools;

use crate::support::{naive, random};

#[test]
fn random_plays_end_as_the_naive_rules_say() {
    for (seed, rules, game, _) in random::cases(3000, 9) {
        assert_eq!(game.start_outcome(), naive::start_outcome(&rules), "seed {seed}");
        let (sim, mut rng) = (Simulator::<1>::new(&game), fastrand::Rng::with_seed(seed));
        let (mut position, mut board, mut ending) =
            (sim.start(), naive::start(&rules), game.start_outcome());
        for ply in 0.. {
            if ending.is_some() {
                break;
            }
            let turns = &game.rules().turns;
            let (mover, moves) = (naive::mover(&rules, ply), naive::moves(&rules, &board, ply));
            assert_eq!(turns.mover(turns.phase_after(ply)), mover, "seed {seed}");
            let free = if ply == 0 { sim.first_moves() } else { sim.free(&position) };
            assert_eq!(free.iter().collect_vec(), moves, "seed {seed}");
            let cell = rng.choice(moves).unwrap();
            board[cell.index()] = Some(mover);
            ending = sim.play(&mut position, mover, cell);
            assert_eq!(ending, naive::ending(&rules, &board, mover), "seed {seed}");
        }
    }
}

#[test]
fn three_valued_truth_and_need_are_safe_bounds() {
    for (seed, rules, game, _) in random::cases(3000, 7) {
        let (sim, mut rng) = (Simulator::<1>::new(&game), fastrand::Rng::with_seed(seed));
        let possibly = sim.board & CellSet([rng.u64(..) | rng.u64(..)]);
        let surely = possibly & CellSet([rng.u64(..)]);
        let conditions = [(&rules.wins, &sim.wins), (&rules.loses, &sim.loses)];
        for ((condition, evaluator), player) in
            conditions.into_iter().cartesian_product(Player::BOTH)
        {
            let truth = evaluator[player].truth(&Holding { surely, possibly }, None);
            let need = evaluator[player].need(surely, possibly - surely);
            for more in (possibly - surely).iter().powerset() {
                let held = |cell: Cell| surely.contains(cell) || more.contains(&cell);
                let holds = naive::holds(&condition[player], &held);
                assert_ne!(truth, if holds { Truth::No } else { Truth::Yes }, "seed {seed}");
                assert!(!holds || need <= more.len(), "seed {seed}");
            }
        }
    }
}

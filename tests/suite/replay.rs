//! A replayed strategy meets its aim against every opposing play on the naive simulator.

use gamecert::certificate::{Aim, Certificate, CheckOptions, Plan};
use gamecert::game::{Cell, Claim, Player, Question, Rules};
use gamecert::replay::{IllegalMove, Playbook, Replay};
use itertools::Itertools;

use crate::support::forger::{self, Uses, forge};
use crate::support::naive::{self, Board};

/// Plays each strategy of `certificate` against everything.
pub fn play_out(rules: &Rules, certificate: &Certificate, seed: u64) {
    let certified = certificate.check(&CheckOptions::default()).unwrap();
    for book in Playbook::open(certificate, &certified).unwrap() {
        let (replay, board) = (book.start(), naive::start(rules));
        assert_eq!(replay.outcome(), naive::start_outcome(rules));
        assert!(meets_aim(rules, book.plan(), replay, &board, 0), "seed {seed}");
    }
}

fn meets_aim(rules: &Rules, plan: &Plan, mut replay: Replay, board: &Board, ply: usize) -> bool {
    if replay.outcome().is_some() || plan.depth == Some(ply) {
        assert_eq!((replay.mover(), replay.prover_move()), (None, None));
        return replay.outcome().map_or(plan.aim == Aim::Hold, |outcome| plan.accepts(outcome));
    }
    let (mover, legal) = (naive::mover(rules, ply), naive::moves(rules, board, ply));
    assert_eq!(replay.legal_moves().iter().collect_vec(), legal);
    let goes_well = |replay: Replay, cell: Cell| {
        let mut next = board.clone();
        next[cell.index()] = Some(mover);
        assert_eq!(replay.outcome(), naive::ending(rules, &next, mover));
        meets_aim(rules, plan, replay, &next, ply + 1)
    };
    if mover == plan.prover {
        assert_eq!(replay.opposing_move(legal[0]), Err(IllegalMove));
        let cell = replay.prover_move().unwrap();
        return legal.contains(&cell) && goes_well(replay, cell);
    }
    legal.iter().all(|&cell| {
        let mut next = replay.clone();
        next.opposing_move(cell).unwrap();
        goes_well(next, cell)
    })
}

#[test]
fn forged_strategies_of_every_kind_meet_their_aim() {
    let mut uses = Uses::new();
    for (seed, rules, game, question) in forger::cases(4000, 7) {
        let (player, depth) = match question {
            Question::Wins { player, depth } if seed % 2 == 0 => (player, depth),
            _ => (Player::BOTH[seed as usize / 2 % 2], None),
        };
        let wins = naive::wins(&rules, player, depth);
        let strategy = forge(&game, Plan::answering(player, depth, wins), seed, 4, &mut uses);
        let claim = Claim::Wins { player, depth, wins };
        play_out(&rules, &Certificate::new(&game, claim, &strategy), seed);
    }
    forger::assert_all_used(&uses);
}

#[cfg(feature = "solve")]
#[test]
fn the_default_engines_strategies_meet_their_aim() {
    for (seed, rules, game, question) in forger::cases(300, 9) {
        let solution = gamecert::Solver::default().solve(&game, question).unwrap();
        play_out(&rules, &solution.certificate, seed);
    }
}

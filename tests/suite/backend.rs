//! The varisat adapter, and each of the traps that it handles.

use std::time::Duration;

use gamecert::backend::{ProofError, Varisat, solve_with_proof};
use gamecert::limits::{Budget, Limit};
use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::types::Lit;

/// Unsatisfiable, and far out of reach with 20 holes.
fn pigeons(holes: u32) -> Cnf {
    let sits = |pigeon, hole| Lit::positive(pigeon * holes + hole);
    let mut cnf = Cnf::new();
    for pigeon in 0..=holes {
        cnf.add_clause((0..holes).map(|hole| sits(pigeon, hole)).collect());
        for (other, hole) in (0..pigeon).cartesian_product(0..holes) {
            cnf.add_binary(!sits(pigeon, hole), !sits(other, hole));
        }
    }
    cnf
}

#[test]
fn random_incremental_runs_agree_with_truth_tables() {
    let budget = Budget::default();
    for seed in 0..20_000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut solver, mut models) = (Varisat::for_short_calls(&budget), Vec::from_iter(0..128));
        let holds = |row: u32, lit: &Lit| (row >> lit.vidx() & 1 == 1) == lit.is_pos();
        for _ in 0..24 {
            let some =
                (0..rng.usize(1..=4)).map(|_| Lit::new(rng.u32(..7), rng.bool())).collect_vec();
            if rng.bool() {
                models.retain(|&row| some.iter().any(|lit| holds(row, lit)));
                solver.add(some);
                continue;
            }
            let allows = |all: &[Lit]| models.iter().any(|&row| all.iter().all(|l| holds(row, l)));
            assert_eq!(solver.solve_under(&some), Ok(allows(&some)), "seed {seed}");
            if allows(&some) {
                let row =
                    (0..7).map(|var| u32::from(solver.value(Lit::positive(var))) << var).sum();
                assert!(models.contains(&row) && some.iter().all(|l| holds(row, l)), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_long_call_ends_with_its_budget() {
    let short = || Budget::default().at_most(Duration::from_millis(50));
    let mut solver = Varisat::with_effort(&short(), usize::MAX);
    let first = solver.add_all(&pigeons(20)).and_then(|()| solver.solve_under(&[]));
    assert!(matches!(first, Err(Limit::Time(_))));
    assert_eq!(solver.solve_under(&[]), first);
    let proved = solve_with_proof(&pigeons(20), &mut std::io::sink(), &short());
    assert!(matches!(proved, Err(ProofError::Limit(Limit::Time(_)))));
}

#[test]
fn a_proof_ends_in_the_empty_clause_or_reports_its_writer() {
    let (budget, mut proof) = (Budget::default(), vec![]);
    assert!(solve_with_proof(&pigeons(4), &mut proof, &budget).unwrap().is_none());
    assert!(proof.len() > 100 && proof.ends_with(b"\n0\n"));
    let full = solve_with_proof(&pigeons(4), &mut &mut [0; 8][..], &budget);
    assert!(matches!(full, Err(ProofError::Write(_))));
}

//! Conditions as clauses, against their truth tables.

use gamecert::backend::Varisat;
use gamecert::encode::{Gates, Signal, Tseitin, write_dimacs};
use gamecert::limits::Budget;
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::{clause, lit};

use crate::support::{naive, random};

#[test]
fn a_condition_is_defined_both_ways() {
    let budget = Budget::default();
    for (seed, rules, ..) in random::cases(600, 7) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut solver, mut vars) =
            (Varisat::for_short_calls(&budget), BasicVarManager::default());
        let mut signal =
            || if rng.u8(..5) == 0 { rng.bool().into() } else { vars.new_lit().into() };
        let held: Vec<Signal> = rules.cells.iter().map(|_| signal()).collect();
        for condition in rules.conditions() {
            let output = Tseitin::new(&mut solver, &mut vars).condition(condition, &held);
            for row in 0..1 << held.iter().filter_map(|signal| signal.lit()).count() {
                let value = |signal: Signal| match signal {
                    Signal::Known(value) => value,
                    Signal::Lit(lit) => row >> lit.vidx() & 1 == 1,
                };
                let truth = naive::holds(condition, &|cell| value(held[cell.index()]));
                let as_in_row = held.iter().map(|&cell| if value(cell) { cell } else { !cell });
                for (output, possible) in [(output, truth), (!output, !truth)] {
                    let lits =
                        Vec::from_iter(as_in_row.clone().chain([output]).filter_map(Signal::lit));
                    let found = output != Signal::FALSE && solver.solve_under(&lits).unwrap();
                    assert_eq!(found, possible, "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn dimacs_is_strict() {
    let text = |clauses: Vec<_>| {
        let mut out = vec![];
        write_dimacs(
            &mut out,
            &["a\n1 0".to_owned()],
            &Cnf::from_iter::<Vec<rustsat::types::Clause>>(clauses),
        )
        .unwrap();
        String::from_utf8(out).unwrap()
    };
    let untidy = vec![clause![lit![1], !lit![0], lit![1]], clause![lit![2], !lit![2]]];
    assert_eq!(text(untidy), "c a 1 0\np cnf 2 1\n-1 2 0\n");
    assert_eq!(text(vec![]), "c a 1 0\np cnf 1 1\n1 0\n");
    assert_eq!(text(vec![clause![lit![4]], Default::default()]), "c a 1 0\np cnf 1 2\n1 0\n-1 0\n");
}

//! Every engine against the naive solver, on seeded random games of every rule set.

use gamecert::limits::Budget;
use gamecert::{Engine, Solver};

use crate::support::{naive, random};

/// Solves `count` games of up to `max_cells` cells, whole and depth-bounded.
pub fn agrees_with_the_naive_solver(engine: Engine, count: u64, max_cells: usize) {
    let solver = Solver::new(engine, Budget::default());
    for (seed, rules, game, question) in random::cases(count, max_cells) {
        let solution = solver.solve(&game, question).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        assert_eq!(solution.certified.claim(), naive::answer(&rules, question), "seed {seed}");
    }
}

#[test]
fn search() {
    agrees_with_the_naive_solver(Engine::Search, 6000, 10);
}

#[test]
fn sat() {
    agrees_with_the_naive_solver(Engine::Sat, 2000, 8);
}

#[test]
fn auto() {
    agrees_with_the_naive_solver(Engine::Auto, 500, 10);
}

#[test]
fn qbf() {
    agrees_with_the_naive_solver(Engine::Qbf, 4000, 9);
}

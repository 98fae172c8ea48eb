//! The SAT instance of each kind against brute force, and the engine on games far beyond search.

use gamecert::backend::solve_with_proof;
use gamecert::certificate::rules::{Paired, PairedState, mirror};
use gamecert::certificate::{Plan, Referee, State};
use gamecert::engine::sat::{Kind, PairingInstance};
use gamecert::game::{Claim, Condition, Game, Outcome, Question, Simulator};
use gamecert::limits::Budget;
use gamecert::{Engine, Solver, input};
use itertools::Itertools;

use super::soundness::swapping;
use super::{cases, check, claim, pairings};
use crate::support::naive;

/// Tries every strategy of a kind, with the opponent to move.
struct BruteForce<'b> {
    sim: &'b Simulator<'b, 1>,
    plan: &'b Plan,
}

impl BruteForce<'_> {
    fn finds(&self, kind: Kind, state: &State<1>) -> bool {
        let (game, opponent) = (self.sim.game, self.plan.prover.other());
        let paired = |test: &dyn Fn(&Paired<1>, PairedState<1>) -> bool| {
            let rule = Paired::new(self.sim, self.plan, state).unwrap();
            declarations(&PairedState::new(self.sim, state)).any(|state| test(&rule, state))
        };
        match kind {
            Kind::Blocking => pairings(&state.free.iter().collect_vec()).iter().any(|pairs| {
                let reach =
                    game.rules().turns.share(opponent, state.phase, state.moves_left.into());
                self.sim.wins[opponent].lines().iter().all(|line| {
                    line.meets(&state.held[self.plan.prover])
                        || (*line & state.free).len() > reach
                        || pairs.iter().any(|pair| pair.iter().all(|&cell| line.contains(cell)))
                })
            }),
            Kind::Mirror => pairings(&self.sim.board.iter().collect_vec()).iter().any(|swaps| {
                let symmetry = swapping(game.cell_count(), swaps);
                mirror(self.sim, self.plan, state, &symmetry).is_ok() && game.is_symmetry(&symmetry)
            }),
            Kind::Completing => paired(&|rule, state| state.core.is_empty() && waits(rule, &state)),
            Kind::Avoidance => paired(&|rule, state| state.core.len() <= 2 && waits(rule, &state)),
            Kind::Core => paired(&|rule, state| {
                let has_reply = |state: PairedState<1>| {
                    state.core.iter().any(|reply| {
                        let mut next = state.clone();
                        rule.take(&mut next, reply) == Ok(true)
                            && declarations(&next).any(|s| s.core.len() <= 2 && waits(rule, &s))
                    })
                };
                !state.core.is_empty() && every_move(rule, &state, has_reply)
            }),
        }
    }
}

fn declarations(state: &PairedState<1>) -> impl Iterator<Item = PairedState<1>> {
    pairings(&state.core.iter().collect_vec()).into_iter().map(|pairs| {
        let mut next = state.clone();
        next.declare(&pairs).unwrap();
        next
    })
}

fn every_move(
    rule: &Paired<1>,
    state: &PairedState<1>,
    good: impl Fn(PairedState<1>) -> bool,
) -> bool {
    rule.wait(state).is_ok()
        && state.core.iter().all(|cell| {
            let mut next = state.clone();
            rule.take(&mut next, cell).is_ok_and(|goes_on| !goes_on || good(next))
        })
}

/// Whether the prover can leave the whole core to the opponent.
fn waits(rule: &Paired<1>, state: &PairedState<1>) -> bool {
    every_move(rule, state, |mut next| {
        rule.open(&mut next).is_ok_and(|goes_on| !goes_on || waits(rule, &next))
    })
}

/// The states in which the opponent first comes to move, or with the prover still to move in a long turn.
fn after_first_move(sim: &Simulator<1>, plan: &Plan) -> Vec<State<1>> {
    let (referee, start) =
        (Referee::new(sim, plan.clone()).unwrap(), State::start(sim, plan.depth));
    if naive::mover(sim.game.rules(), 0) != plan.prover {
        return vec![start];
    }
    let after = |cell| {
        let mut state = start;
        (referee.play(&mut state, cell) == Ok(true)).then_some(state)
    };
    sim.first_moves().iter().filter_map(after).collect()
}

#[test]
fn each_kind_is_found_when_brute_force_finds_it_and_is_then_right() {
    let (budget, mut answers) = (Budget::default(), vec![]);
    for ((seed, game, plan), kind) in cases(2000, 7).cartesian_product(Kind::ALL) {
        let Ok(instance) = PairingInstance::new(&game, plan.clone(), kind, &Budget::default())
        else {
            continue;
        };
        let model = solve_with_proof(instance.cnf(), &mut std::io::sink(), &budget).unwrap();
        if let Some(model) = &model {
            check(&game, &instance.decode(model))
                .unwrap_or_else(|e| panic!("seed {seed}, {kind}: {e}"));
            let question = Question::Wins { player: plan.attacker(), depth: plan.depth };
            assert_eq!(naive::answer(game.rules(), question), claim(&plan), "seed {seed}, {kind}");
        } else {
            // The checker also credits the prover's own winning lines, and these two kinds do not.
            let may_win = game.rules().wins[plan.prover] != Condition::NEVER;
            if may_win && matches!(kind, Kind::Avoidance | Kind::Core) {
                continue;
            }
            let sim = Simulator::new(&game);
            let brute_force = BruteForce { sim: &sim, plan: &plan };
            let missed =
                after_first_move(&sim, &plan).iter().any(|state| brute_force.finds(kind, state));
            assert!(!missed, "seed {seed}, {kind}: {plan:?} {:?}", game.rules());
        }
        answers.push((kind.to_string(), model.is_some()));
    }
    let answers = answers.into_iter().counts();
    assert!(answers.len() == 10 && answers.values().all(|&count| count > 40), "{answers:?}");
}

/// The outcome and the number of nodes, with the cells in their own order and then shuffled.
fn solved(name: &str) -> [(Claim, u64); 2] {
    let game = input::load(name).unwrap().game;
    [game.clone(), gamecert::random::shuffled(&game, 1)].map(|game: Game| {
        let solution = Solver::new(Engine::Sat, Budget::default()).solve(&game, Question::Outcome);
        let certified = solution.unwrap().certified;
        (certified.claim(), certified.size().nodes)
    })
}

#[test]
fn one_pairing_or_mirror_settles_a_large_game() {
    for (name, outcome, strategies) in [
        ("circle:n=100", Outcome::Second, 1),
        ("semigraph:n=12,cycle=4,goal=achieve", Outcome::Second, 1),
        ("mnk:m=12,n=12,k=12", Outcome::Draw, 2),
        ("mnk:m=12,n=12,k=9,goal=maker-breaker", Outcome::Second, 1),
    ] {
        assert_eq!(solved(name), [(Claim::Outcome(outcome), strategies); 2], "{name}");
    }
}

#[test]
fn cores_below_an_opening_settle_the_odd_circles_in_few_nodes() {
    for cells in [13, 15, 29] {
        for (claim, nodes) in solved(&format!("circle:n={cells}")) {
            assert_eq!(claim, Claim::Outcome(Outcome::First));
            assert!(nodes <= cells * cells, "{nodes} nodes on {cells} cells");
        }
    }
}

#[test]
fn the_papers_small_games_are_settled_where_no_pairing_does() {
    for name in ["circle:n=9", "circle:n=11", "semigraph:n=4,cycle=3", "semigraph:n=4,cycle=4"] {
        assert_eq!(
            solved(name).map(|(claim, _)| claim),
            [Claim::Outcome(Outcome::Second); 2],
            "{name}"
        );
    }
}

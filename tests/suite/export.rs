//! Exported strategies and proofs, tested by varisat, by an outside solver and by a proof checker.

use std::hash::BuildHasher;
use std::process::Command;

use gamecert::backend::solve_with_proof;
use gamecert::certificate::{Aim, Certificate, CheckOptions, Plan};
use gamecert::export::{Functions, MoveTable, WidePosition};
use gamecert::game::{Cell, Claim, Game, Player, Question, Rules};
use gamecert::limits::Budget;
use gamecert::replay::Playbook;
use itertools::Itertools;

use crate::support::command::Folder;
use crate::support::forger::{self, Uses};
use crate::support::naive::{self, Board};
use crate::support::outside::available;

fn plan_for(question: Question, wins: impl Fn(Player, Option<usize>) -> bool) -> Plan {
    let (player, depth) = match question {
        Question::Wins { player, depth } => (player, depth),
        Question::Outcome => (Player::First, None),
    };
    Plan::answering(player, depth, wins(player, depth))
}

fn is_satisfiable(functions: &Functions, budget: &Budget) -> bool {
    solve_with_proof(&functions.test(), &mut std::io::sink(), budget).unwrap().is_some()
}

/// Calls `test` with the functions of a valid strategy for each random game.
fn for_valid_strategies(count: u64, mut test: impl FnMut(u64, &Functions, &Budget)) {
    let budget = Budget::default();
    for (seed, rules, game, question) in forger::cases(count, 6) {
        let plan = plan_for(question, |player, depth| naive::wins(&rules, player, depth));
        let (player, depth, wins) = (plan.attacker(), plan.depth, plan.aim == Aim::Win);
        let strategy = forger::forge(&game, plan.clone(), seed, 0, &mut Uses::new());
        let certificate = Certificate::new(&game, Claim::Wins { player, depth, wins }, &strategy);
        let certified = certificate.check(&CheckOptions::default()).unwrap();
        let books = Playbook::open(&certificate, &certified).unwrap();
        let table = MoveTable::new(&books[0], &budget).unwrap();
        test(seed, &Functions::new(&game, &plan, |at| table.get(at), &budget).unwrap(), &budget);
    }
}

#[test]
fn a_certificates_strategy_passes_its_test() {
    for_valid_strategies(600, |seed, functions, budget| {
        assert!(!is_satisfiable(functions, budget), "seed {seed}");
    });
}

/// A legal move that depends on nothing but the seed and the taken cells.
fn arbitrary_move(rules: &Rules, taken: &[Cell], seed: u64) -> Cell {
    let ply = taken.len() - rules.start.0.iter().flatten().unique().count();
    let held = |cell| taken.contains(&Cell::new(cell)).then_some(Player::First);
    let moves = naive::moves(rules, &(0..rules.cells.len()).map(held).collect(), ply);
    moves[rustc_hash::FxBuildHasher.hash_one((seed, taken)) as usize % moves.len()]
}

fn meets_aim(rules: &Rules, plan: &Plan, board: &Board, ply: usize, seed: u64) -> bool {
    if plan.depth == Some(ply) {
        return plan.aim == Aim::Hold;
    }
    let taken = board.iter().positions(Option::is_some).map(Cell::new).collect_vec();
    let (mover, own) = (naive::mover(rules, ply), arbitrary_move(rules, &taken, seed));
    let moves = if mover == plan.prover { vec![own] } else { naive::moves(rules, board, ply) };
    moves.into_iter().all(|cell| {
        let mut next = board.clone();
        next[cell.index()] = Some(mover);
        let ending = naive::ending(rules, &next, mover);
        ending.map_or_else(|| meets_aim(rules, plan, &next, ply + 1, seed), |end| plan.accepts(end))
    })
}

#[test]
fn the_test_is_satisfiable_exactly_for_a_wrong_strategy() {
    let (budget, mut seen) = (Budget::default(), vec![]);
    let undecided = |case: &(u64, Rules, Game, Question)| case.2.start_outcome().is_none();
    for (seed, rules, game, question) in forger::cases(1200, 6).filter(undecided) {
        let plan = plan_for(question, |player, depth| naive::wins(&rules, player, depth));
        let strategy = |at: &WidePosition| {
            Some(arbitrary_move(&rules, &at.taken().iter().collect_vec(), seed))
        };
        let functions = Functions::new(&game, &plan, strategy, &budget).unwrap();
        let is_right = meets_aim(&rules, &plan, &naive::start(&rules), 0, seed);
        assert_eq!(is_satisfiable(&functions, &budget), !is_right, "seed {seed}");
        seen.push((plan.aim == Aim::Win, is_right));
    }
    let counts = seen.into_iter().counts();
    assert!(counts.len() == 4 && counts.values().all(|&count| count >= 20), "{counts:?}");
}

/// What an AIGER file holds. Inputs and outputs have the variables that their symbols name.
#[derive(Debug, PartialEq)]
struct Aiger {
    inputs: Vec<usize>,
    outputs: Vec<(usize, usize)>,
    gates: Vec<[usize; 2]>,
    comment: String,
}

fn parsed(functions: &Functions, binary: bool) -> Aiger {
    let mut file = vec![];
    functions.write_aiger(&mut file, binary).unwrap();
    let bytes = &mut file.into_iter();
    let line = |bytes: &mut dyn Iterator<Item = u8>| {
        String::from_iter(bytes.take_while(|&byte| byte != b'\n').map(char::from))
    };
    let numbers = |bytes: &mut dyn Iterator<Item = u8>| {
        line(bytes).split(' ').filter_map(|word| word.parse::<usize>().ok()).collect_vec()
    };
    let [last, inputs, 0, outputs, gates] = numbers(bytes)[..] else { panic!("a bad header") };
    assert_eq!(last, inputs + gates);
    (1..=inputs).filter(|_| !binary).for_each(|input| assert_eq!(numbers(bytes), [2 * input]));
    let codes = (0..outputs).map(|_| numbers(bytes)[0]).collect_vec();
    let gate = |node: usize| {
        if !binary {
            let [own, high, low] = numbers(bytes)[..] else { panic!("a bad gate") };
            assert_eq!(own, 2 * node);
            return [high, low];
        }
        let [first, second] = [(); 2].map(|()| {
            let groups = bytes.take_while_inclusive(|&byte| byte >= 0x80).enumerate();
            groups.map(|(place, byte)| usize::from(byte & 0x7f) << (7 * place)).sum::<usize>()
        });
        [2 * node - first, 2 * node - first - second]
    };
    Aiger {
        gates: (inputs + 1..=last).map(gate).collect(),
        inputs: (0..inputs).map(|_| numbers(bytes)[0]).collect(),
        outputs: codes.into_iter().map(|code| (numbers(bytes)[0], code)).collect(),
        comment: bytes.map(char::from).collect(),
    }
}

#[test]
fn the_aiger_file_respects_the_prefix_and_settles_the_matrix() {
    for_valid_strategies(300, |seed, functions, _| {
        let (aig, formula) = (parsed(functions, false), functions.formula());
        assert_eq!(aig, parsed(functions, true), "seed {seed}");
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut values = vec![None; formula.statistics().variables + 1];
        // The value of each node under random inputs, and the last variable that it depends on.
        let mut nodes = vec![(false, 0)];
        nodes.extend(aig.inputs.iter().map(|&var| (*values[var].insert(rng.bool()), var)));
        let read = |nodes: &[(bool, usize)], code: usize| {
            (nodes[code / 2].0 != (code % 2 == 1), nodes[code / 2].1)
        };
        for gate in aig.gates {
            let [a, b] = gate.map(|code| read(&nodes, code));
            nodes.push((a.0 && b.0, a.1.max(b.1)));
        }
        for (var, code) in aig.outputs {
            let (value, last_input) = read(&nodes, code);
            assert!(last_input < var, "seed {seed}");
            values[var] = Some(value);
        }
        let is_skolem = aig.comment.contains("Skolem");
        let is_true = |values: &[Option<bool>], lit: &rustsat::types::Lit| {
            values.get(lit.vidx() + 1).unwrap().unwrap_or_default() == lit.is_pos()
        };
        values.resize(values.len() + formula.gates().len(), None);
        for gate in formula.gates().iter().filter(|_| !is_skolem) {
            values[gate.output.idx() + 1] = Some(gate.inputs.iter().any(|l| is_true(&values, l)));
        }
        let holds = formula.cnf().iter().all(|clause| clause.iter().any(|l| is_true(&values, l)));
        assert_eq!(holds, is_skolem, "seed {seed}");
    });
}

fn exit_code(folder: &Folder, program: &str, files: &[&str]) -> Option<i32> {
    let files = files.iter().map(|file| folder.path(file));
    Command::new(program).args(files).output().unwrap().status.code()
}

/// Questions of several rule sets, each with the options that pick a strategy.
const QUESTIONS: [(&str, &str); 6] = [
    ("mnk:m=3,n=3,k=3", "--player second"),
    ("hex:size=3", ""),
    ("circle:n=7", ""),
    ("semigraph:n=3", ""),
    ("mnk:m=4,n=3,k=3 --player first --depth 5", ""),
    ("mnk:m=3,n=3,k=3 --player first --depth 0", ""),
];

#[test]
fn cadical_confirms_exported_strategies() {
    if !available("cadical") {
        return;
    }
    let folder = Folder::new();
    for (question, options) in QUESTIONS {
        folder.run(&format!("solve {question} --certificate cert")).exits(0);
        folder.run(&format!("export cert {options} --format dimacs -o test")).exits(0);
        assert_eq!(exit_code(&folder, "cadical", &["test"]), Some(20), "{question}");
    }
    for_valid_strategies(60, |seed, functions, _| {
        functions.write_dimacs(&mut std::fs::File::create(folder.path("test")).unwrap()).unwrap();
        assert_eq!(exit_code(&folder, "cadical", &["test"]), Some(20), "seed {seed}");
    });
}

#[test]
fn rate_accepts_the_proofs_and_not_an_empty_one() {
    if !available("rate") {
        return;
    }
    let folder = Folder::new();
    for ((question, options), format) in QUESTIONS.iter().cartesian_product(["dimacs", "instance"])
    {
        folder.run(&format!("solve {question} --certificate cert")).exits(0);
        folder.run(&format!("export cert {options} --format {format} -o f --proof p")).exits(0);
        assert_eq!(exit_code(&folder, "rate", &["f", "p"]), Some(0), "{question} as {format}");
    }
    folder.run("solve hex:size=3 --certificate cert").exits(0);
    folder.run("export cert --format dimacs -o f").exits(0);
    folder.write("p", "0\n");
    assert_eq!(exit_code(&folder, "rate", &["f", "p"]), Some(1));
}

#[test]
fn the_command_refuses_what_it_cannot_do() {
    let folder = Folder::new();
    folder.run("solve mnk:m=3,n=3,k=3 --certificate draw").exits(0);
    folder.run("export draw --format aiger -o out").exits(2).says("choose one with --player");
    folder.run("export draw --format aiger -o out --proof p").exits(2).says("--proof belongs");
    folder.run("export draw --format dimacs -o out --proof out").exits(2).says("of its own");
    folder.run("export draw --format aiger -o draw").exits(2).says("will not write over");
    let bytes = std::fs::read(folder.path("draw")).unwrap();
    folder.write("cut", &bytes[..bytes.len() - 1]);
    folder.run("export cut --format aiger -o out").exits(2).says("truncated");
    assert!(!folder.path("out").exists());

    folder.run("export draw --player second --format qdimacs -o exported").exits(0);
    folder.run("encode mnk:m=3,n=3,k=3 --player first --encoding plain -o encoded").exits(0);
    let [exported, encoded] =
        ["exported", "encoded"].map(|f| std::fs::read(folder.path(f)).unwrap());
    assert_eq!(exported, encoded);
}

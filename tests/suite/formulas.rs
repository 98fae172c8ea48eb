//! The quantified formula against the naive solver, and the files that hold it.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::process::{Command, Stdio};

use clap::ValueEnum;
use gamecert::encode::{Encoding, Formula, Switch, write_dimacs};
use gamecert::game::{Game, Player, Question, Rules};
use gamecert::limits::Budget;
use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::{clause, lit};

use crate::support::{naive, outside, random};

/// The full encoding, the plain one, or a random mix.
fn encoding(seed: u64) -> Encoding {
    let mut rng = fastrand::Rng::with_seed(seed);
    let some = Switch::value_variants().iter().copied().filter(|_| rng.bool());
    [Encoding::default(), Encoding::PLAIN, some.fold(Encoding::PLAIN, Encoding::with)]
        [seed as usize % 3]
}

/// Calls `test` with formulas of random games and their truth.
fn for_formulas(count: u64, max_cells: usize, mut test: impl FnMut(u64, &Formula, bool)) {
    let budget = Budget::default();
    let mut ask = |seed, rules: &Rules, game: &Game, player, depth| {
        let formula = Formula::new(game, player, depth, encoding(seed), &budget).unwrap();
        test(seed, &formula, naive::wins(rules, player, depth));
    };
    for (seed, rules, game, question) in random::cases(count, max_cells) {
        match question {
            Question::Wins { player, depth } => ask(seed, &rules, &game, player, depth),
            Question::Outcome => {
                Player::BOTH.into_iter().for_each(|p| ask(seed, &rules, &game, p, None))
            }
        }
    }
}

fn text(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> String {
    let mut bytes = vec![];
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A QCIR file of the safe subset, read strictly.
struct Qcir {
    /// Each input, and whether it is existential.
    inputs: Vec<(i32, bool)>,
    /// Each gate, and whether it is an `and`.
    gates: Vec<(i32, bool, Vec<i32>)>,
}

impl Qcir {
    fn read(text: &str) -> Self {
        assert!(text.starts_with("#QCIR-G14\n") && text.ends_with('\n'));
        let (mut new, mut output) = (Self { inputs: vec![], gates: vec![] }, None);
        let mut defined = HashSet::new();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (head, list) = line.strip_suffix(')').unwrap().split_once('(').unwrap();
            let list: Vec<i32> = list.split(", ").map(|word| word.parse().unwrap()).collect();
            assert!(list.iter().map(|lit| lit.abs()).all_unique(), "{line}");
            match (head, output) {
                ("exists" | "forall", None) => {
                    assert!(list.iter().all(|&var| var > 0 && defined.insert(var)));
                    new.inputs.extend(list.iter().map(|&var| (var, head == "exists")));
                }
                ("output", None) => output = Some(list[0]),
                _ => {
                    let (name, kind) = head.split_once(" = ").unwrap();
                    assert!(list.iter().all(|lit| defined.contains(&lit.abs())), "{line}");
                    assert!(["and", "or"].contains(&kind) && defined.insert(name.parse().unwrap()));
                    new.gates.push((name.parse().unwrap(), kind == "and", list));
                }
            }
        }
        assert_eq!(output, new.gates.last().map(|gate| gate.0));
        new
    }

    /// Expands the quantifiers, and stops wherever three-valued logic knows the output.
    fn is_true(&self, chosen: &mut Vec<bool>) -> bool {
        let mut values = vec![None; self.gates.last().unwrap().0 as usize + 1];
        self.inputs.iter().zip(&*chosen).for_each(|(input, &v)| values[input.0 as usize] = Some(v));
        for (name, and, inputs) in &self.gates {
            let value = |lit: &i32| values[lit.unsigned_abs() as usize].map(|v| v == (*lit > 0));
            let decides = inputs.iter().any(|lit| value(lit) == Some(!and));
            let known = inputs.iter().all(|lit| value(lit).is_some());
            values[*name as usize] = if decides { Some(!and) } else { known.then_some(*and) };
        }
        values.last().unwrap().unwrap_or_else(|| {
            let exists = self.inputs[chosen.len()].1;
            let mut decides = |value| {
                chosen.push(value);
                let result = self.is_true(chosen);
                chosen.pop();
                result == exists
            };
            (decides(false) || decides(true)) == exists
        })
    }
}

#[test]
fn the_circuit_is_true_exactly_when_the_player_wins() {
    for_formulas(3000, 5, |seed, formula, wins| {
        let qcir = Qcir::read(&text(|out| formula.write_qcir(out)));
        assert_eq!(qcir.is_true(&mut vec![]), wins, "seed {seed}");
    });
}

fn depqbf(formula: &Formula) -> bool {
    let mut run =
        Command::new("depqbf").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let file = text(|out| formula.write_qdimacs(out));
    run.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
    let code = run.wait().unwrap().code().unwrap();
    assert!([10, 20].contains(&code), "{file}");
    code == 10
}

#[test]
fn depqbf_agrees_with_the_naive_solver() {
    if outside::available("depqbf") {
        for_formulas(1000, 7, |seed, formula, wins| {
            assert_eq!(depqbf(formula), wins, "seed {seed}")
        });
    }
}

/// Most switches act only where a cell never harms its holder, and only in a game of some length.
#[test]
fn depqbf_finds_the_critical_depth_of_achievement_games() {
    if !outside::available("depqbf") {
        return;
    }
    let budget = Budget::default();
    let cases = random::cases(4000, 9).filter(|(_, _, game, _)| game.is_monotone_achievement());
    for ((seed, rules, game, _), player) in
        cases.flat_map(|case| Player::BOTH.map(|p| (case.clone(), p)))
    {
        let whole = game.free_count();
        let critical = (0..=whole).find(|&depth| naive::wins(&rules, player, Some(depth)));
        let least = critical.unwrap_or(whole + 1);
        if least < 4 || critical.is_none() && seed % 8 != 0 {
            continue;
        }
        for depth in
            [least - 2, least - 1, least, whole].into_iter().filter(|&d| d <= whole).unique()
        {
            let encoding = encoding(seed).with(Switch::Relax);
            let formula = Formula::new(&game, player, Some(depth), encoding, &budget).unwrap();
            assert_eq!(depqbf(&formula), depth >= least, "seed {seed}, {player}, depth {depth}");
        }
    }
}

#[test]
fn qdimacs_is_strict() {
    for_formulas(1500, 8, |seed, formula, _| {
        let file = text(|out| formula.write_qdimacs(out));
        assert!(file.ends_with(" 0\n"));
        let mut lines = file.lines().skip_while(|line| line.starts_with("c ")).peekable();
        let row = |line: &str| -> Vec<i32> {
            line.strip_suffix(" 0").unwrap().split(' ').map(|word| word.parse().unwrap()).collect()
        };
        let header = lines.next().unwrap();
        let blocks = lines.peeking_take_while(|line| line.starts_with(['a', 'e'])).collect_vec();
        let mut from_inside = blocks.iter().rev().zip(["e ", "a "].into_iter().cycle());
        assert!(from_inside.all(|(block, mark)| block.starts_with(mark)), "seed {seed}");
        let variables = blocks.iter().flat_map(|block| row(&block[2..])).collect_vec();
        let clauses = lines.map(row).collect_vec();
        assert_eq!(header, format!("p cnf {} {}", variables.len(), clauses.len()));
        assert!(variables.iter().copied().eq(1..=variables.len() as i32), "seed {seed}");
        let used = clauses.iter().flatten().map(|lit| lit.abs()).sorted().dedup();
        assert_eq!(used.collect_vec(), variables, "seed {seed}");
        assert!(clauses.iter().all(|clause| clause.iter().map(|lit| lit.abs()).all_unique()));
    });
}

/// In the plain encoding, a play sets every variable, and satisfies the clauses if it is won.
#[test]
fn a_play_satisfies_the_plain_clauses_exactly_when_it_is_won() {
    let budget = Budget::default();
    for (seed, rules, game, _) in random::cases(1500, 8) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (attacker, depth) = (Player::BOTH[rng.usize(..2)], rng.usize(..=8));
        let formula = Formula::new(&game, attacker, Some(depth), Encoding::PLAIN, &budget).unwrap();
        let (mut board, mut outcome) = (naive::start(&rules), naive::start_outcome(&rules));
        let mut values = HashMap::new();
        for (played, one) in formula.moves().iter().enumerate() {
            let cell = rng.choice(naive::moves(&rules, &board, played)).unwrap();
            let (_, code) = one.codes.iter().find(|(offered, _)| *offered == cell).unwrap();
            values.extend(code.iter().map(|lit| (lit.var(), lit.is_pos())));
            board[cell.index()] = Some(one.player);
            outcome = outcome.or(naive::ending(&rules, &board, one.player));
        }
        for gate in formula.gates() {
            let value = gate.inputs.iter().any(|lit| values[&lit.var()] == lit.is_pos());
            values.insert(gate.output, value);
        }
        let mut clauses = formula.cnf().iter();
        let holds =
            clauses.all(|clause| clause.iter().any(|lit| values[&lit.var()] == lit.is_pos()));
        assert_eq!(holds, outcome.and_then(|end| end.winner()) == Some(attacker), "seed {seed}");
    }
}

#[test]
fn dimacs_is_strict() {
    let text = |clauses: Vec<_>| {
        let mut out = vec![];
        write_dimacs(
            &mut out,
            ["a\n1 0".to_owned()],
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

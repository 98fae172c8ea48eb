//! `--solver` and `decode`: real solvers agree with us, and mocks fail in each way that one can.

use gamecert::backend::outside::{Answer, OutsideSolver, Printed};
use gamecert::backend::solve_with_proof;
use gamecert::certificate::Plan;
use gamecert::engine::sat::StrategyInstance;
use gamecert::game::Question;
use gamecert::limits::Budget;
use gamecert::{Engine, Solver};

use crate::support::command::Folder;
use crate::support::outside::available;
use crate::support::{forger, naive};

const QUESTION: &str = "mnk:m=3,n=3,k=3 --player first";

fn agrees_on_random_games(preset: &str, engine: Engine, count: u64) {
    let solver = Solver::default().with_outside(preset.parse().unwrap()).unwrap();
    assert_eq!(solver.engine, engine);
    for (seed, rules, game, question) in forger::cases(count, 6) {
        let solution = solver.solve(&game, question).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        assert_eq!(solution.certified.claim(), naive::answer(&rules, question), "seed {seed}");
    }
}

#[test]
fn depqbf_agrees_on_random_games() {
    if available("depqbf") {
        agrees_on_random_games("depqbf", Engine::Qbf, 100);
    }
}

#[test]
fn cadical_agrees_on_random_games() {
    if available("cadical") {
        agrees_on_random_games("cadical", Engine::Sat, 100);
    }
}

#[test]
#[ignore = "needs caqe, qute and kissat, which CI does not install"]
fn the_other_presets_agree_on_random_games() {
    for (preset, engine) in [("caqe", Engine::Qbf), ("qute", Engine::Qbf), ("kissat", Engine::Sat)]
    {
        agrees_on_random_games(preset, engine, 100);
    }
}

#[test]
fn every_solvers_output_is_read() {
    let cases: [(_, &[_], &[_]); 8] = [
        ("c x\r\ns SATISFIABLE\r\nv 1 -2\r\nv 3 0\r\n", &[Some(true)], &[1, -2, 3]),
        ("s cnf 0 5 9\nV -1 0\nV 2 0\n", &[Some(false)], &[-1, 2]),
        ("SAT\n-1 2 0\n", &[Some(true)], &[-1, 2]),
        ("UNSAT\n-1 2 0\n", &[Some(false)], &[-1, 2]),
        ("\u{feff}s SATISFIABLE\nv 1 0", &[Some(true)], &[1]),
        ("UNSAT\ns UNSATISFIABLE", &[Some(false)], &[]),
        ("s UNKNOWN\ns cnf 1 1 1\n", &[None, Some(true)], &[]),
        ("c s SATISFIABLE\n\n", &[], &[]),
    ];
    for (text, verdicts, literals) in cases {
        let expected = Printed { verdicts: verdicts.into(), literals: literals.into() };
        assert_eq!(Printed::read(text.as_bytes()).unwrap(), expected, "{text}");
    }
    assert!(Printed::read(&b"v 1 99999999999 0"[..]).is_err());
    let utf16 = "\u{feff}s SATISFIABLE\r\nv -1 0\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(Printed::read(&Vec::from_iter(utf16)[..]).unwrap().literals, [-1]);
    assert!(Printed::read(std::io::repeat(0)).unwrap_err().to_string().contains("its limit"));
}

#[test]
fn mangled_output_gives_the_right_answer_or_none() {
    let (budget, mut decoded) = (Budget::default(), 0);
    let pieces =
        ["0", "-0", "-2147483648", "2147483648", "\n", "\nv", "\nSAT\n", "\0", "\u{fffd}", "7"];
    for (seed, rules, game, question) in forger::cases(300, 6) {
        let Question::Wins { player, depth } = question else { continue };
        let plan = Plan::answering(player, depth, naive::wins(&rules, player, depth));
        let instance = StrategyInstance::new(&game, plan, &budget).unwrap();
        let model = solve_with_proof(instance.cnf(), &mut std::io::sink(), &budget).unwrap();
        let literals = model.unwrap().into_iter().map(|lit| lit.to_ipasir().to_string());
        let words = Vec::from_iter(["s SATISFIABLE\nv".to_owned()].into_iter().chain(literals));
        let mut rng = fastrand::Rng::with_seed(seed);
        for changes in 0..8 {
            let mut words = words.clone();
            for _ in 0..changes {
                let place = rng.usize(..words.len());
                words[place] = match rng.bool() {
                    true => pieces[rng.usize(..pieces.len())].into(),
                    false => format!("-{}", words[place]).replace("--", ""),
                };
            }
            let Ok(printed) = Printed::read(words.join(" ").as_bytes()) else { continue };
            let answer = Answer { truth: true, literals: printed.literals };
            let solution = Solver::default().decode(&game, player, depth, &answer).unwrap();
            assert!(changes > 0 || solution.is_some(), "seed {seed}");
            let Some(solution) = solution else { continue };
            assert_eq!(solution.certified.claim(), naive::answer(&rules, question), "seed {seed}");
            decoded += 1;
        }
    }
    assert!(decoded > 300);
}

#[test]
fn a_solver_must_exist_and_fit_the_engine() {
    let solve = |options| Folder::new().run(&format!("solve {QUESTION} {options}")).exits(2);
    solve("--engine qbf --solver ./no-such-solver").says("cannot run the solver ./no-such-solver");
    solve("--engine qbf --solver cadical").says("needs --engine sat");
    solve("--engine search --solver depqbf").says("needs --engine qbf");
    solve("--solver ./mine").says("needs --engine qbf or --engine sat");
    assert!(["", "'open"].iter().all(|command| command.parse::<OutsideSolver>().is_err()));
}

#[test]
fn output_from_elsewhere_is_decoded_and_checked() {
    let folder = Folder::new();
    let decode = || folder.run(&format!("decode {QUESTION} --solution out --certificate cert"));
    let cases = [
        ("s SATISFIABLE\nv 1 2147483647 -2147483648 0\n", 1, "no model"),
        ("s SATISFIABLE\ns UNSATISFIABLE\n", 1, "contradict"),
        ("s SATISFIABLE\nv 1 x 0\n", 2, "line 2"),
        ("", 2, "no answer line"),
        ("s UNKNOWN\n", 3, "gave up"),
        ("s UNSATISFIABLE\n", 3, "--opposing"),
    ];
    for (text, code, words) in cases {
        folder.write("out", text);
        decode().exits(code).says(words);
        assert!(!folder.path("cert").exists());
    }
    if available("cadical") {
        folder.run(&format!("encode {QUESTION} --format dimacs --opposing -o f.cnf")).exits(0);
        let solved = std::process::Command::new("cadical").arg(folder.path("f.cnf")).output();
        folder.write("out", solved.unwrap().stdout);
        decode().exits(0).says("cannot force a win");
        folder.run("check cert --player first").exits(0);
    }
}

#[cfg(unix)]
mod mocks {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::{Folder, QUESTION, available};
    use crate::support::command::Run;

    /// Never answers. It and a child of its own hold the writing end of the named pipe `alive`.
    const SLEEPER: &str = "exec 3>alive; sleep 60 & echo \"$1\" >&3; wait";

    fn solve_with(folder: &Folder, engine: &str, script: &str, options: &str) -> Run {
        folder.write("mock", script);
        let words = format!("solve {options} --engine {engine} --solver");
        folder.run_args(words.split_whitespace().chain(["sh mock"]))
    }

    #[test]
    fn each_failure_has_its_message_and_exit_code() {
        let cases = [
            ("echo 's SATISFIABLE'; echo oops >&2; kill -s TERM $$", 2, "it said: oops"),
            ("echo 's UNSATISFIABLE'; exit 1", 2, "exit status: 1"),
            ("echo 'v one 0'; exit 10", 2, "for a literal"),
            ("echo 's SATISFIABLE'; exit 20", 1, "it printed true, with exit status: 20"),
            ("echo 's cnf 1 1 1'; exit 0", 1, "it printed true"),
            ("echo SAT; echo UNSAT; exit 10", 1, "it printed false"),
            ("exit 10", 1, "contradicts itself"),
            ("echo 's UNKNOWN'", 3, "gave up"),
            ("exit 30", 3, "gave up"),
            ("exec <&- >&- 2>&-; exit 30", 3, "gave up"),
        ];
        for (script, code, words) in cases {
            for engine in ["qbf", "sat"] {
                solve_with(&Folder::new(), engine, script, QUESTION).exits(code).says(words);
            }
        }
    }

    #[test]
    fn a_flood_of_output_is_cut_off() {
        for script in ["yes 'v 1 2 3'", "cat /dev/zero >&2"] {
            solve_with(&Folder::new(), "sat", script, QUESTION).exits(2).says("128 MiB, its limit");
        }
    }

    #[test]
    fn the_memory_of_a_child_counts() {
        // `tail` keeps its one line, and the writer holds the pipe open.
        let script = "(head -c 150000000 /dev/zero; sleep 30) | tail -n 1 >/dev/null";
        let options = format!("{QUESTION} --memory 80");
        solve_with(&Folder::new(), "sat", script, &options).exits(3).says("memory limit");
    }

    #[test]
    fn a_solver_that_always_says_false_is_caught() {
        for engine in ["qbf", "sat"] {
            let run =
                solve_with(&Folder::new(), engine, "exit 20", "mnk:m=3,n=3,k=2 --player first");
            run.exits(1).says("contradicts itself");
        }
    }

    #[test]
    fn a_wrong_assignment_is_only_a_bad_hint() {
        if available("depqbf") {
            let script = "echo 'V 1 2 3 4 5 6 7 8 9 0'; exec depqbf \"$1\"";
            let game = "hex:size=3 --player first --depth 5";
            solve_with(&Folder::new(), "qbf", script, game).exits(0).says("can force a win");
        }
    }

    /// Runs the sleeper, ends gamecert by `signal` if there is one, and waits until the pipe closes.
    fn leaves_nothing_behind(solver: &str, options: &str, signal: Option<&str>) -> Option<i32> {
        use std::io::{BufRead, BufReader, Read};
        let folder = Folder::new();
        folder.write("mock", SLEEPER);
        assert!(Command::new("mkfifo").arg(folder.path("alive")).status().unwrap().success());
        let words = format!("solve {QUESTION} --engine qbf {options} --solver");
        let mut command = folder.command();
        command.args(words.split_whitespace()).arg(solver);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let ((sender, receiver), pipe) = (std::sync::mpsc::channel(), folder.path("alive"));
        std::thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(std::fs::File::open(pipe)?), String::new());
            pipe.read_line(&mut line)?;
            sender.send(line.trim().to_owned()).unwrap();
            pipe.read_to_string(&mut line).map(|_| sender.send(line).unwrap())
        });
        let next = || receiver.recv_timeout(Duration::from_secs(40));
        let formula = next().expect("the solver starts");
        if let Some(signal) = signal {
            let kill = format!("kill -s {signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        next().expect("the solver and its child are ended");
        assert!(!std::path::Path::new(&formula).exists());
        child.wait().unwrap().code()
    }

    #[test]
    fn no_process_or_file_outlives_a_time_limit_or_a_signal() {
        assert_eq!(leaves_nothing_behind("sh mock", "--time 2", None), Some(3));
        assert_eq!(leaves_nothing_behind("sh mock", "", Some("TERM")), None);
        assert_eq!(leaves_nothing_behind("sh mock", "", Some("KILL")), None);
    }

    #[test]
    fn nor_does_one_that_a_wrapper_put_in_another_group() {
        if available("timeout") {
            assert_eq!(leaves_nothing_behind("timeout 60 sh mock", "", Some("KILL")), None);
        }
    }
}

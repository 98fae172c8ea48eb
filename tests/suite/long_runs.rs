//! Checkpoints, certificates that do not stay in memory, and splitting a question into jobs.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use gamecert::certificate::{
    Certificate, CheckOptions, Link, Plan, State, StrategyWriter, Tactic, Then,
};
use gamecert::game::{Claim, Player, Question, Rules, Simulator};
use gamecert::limits::{Budget, Limits};
use gamecert::split::{Merged, Split};
use gamecert::{Engine, Solver};

use crate::support::command::Folder;
use crate::support::{naive, outside, random};

/// Far too hard to finish in a test.
const ENDLESS: &str = "semigraph:n=10,cycle=4";

/// Starts `gamecert`, and returns once it has saved something in the folder `checkpoints`.
fn until_saved(folder: &Folder, line: &str, checkpoints: &str) -> Child {
    let mut command = folder.command();
    command.args(line.split_whitespace()).args(["--checkpoint-every", "0.05", "--threads", "1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_table =
        |file: fs::DirEntry| file.path().extension().is_some_and(|end| end == "gamecert-table");
    while !fs::read_dir(folder.path(checkpoints)).is_ok_and(|files| files.flatten().any(is_table)) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

#[test]
fn a_killed_run_goes_on_from_its_checkpoint_unless_that_is_damaged() {
    let (folder, line) = (Folder::new(), format!("solve {ENDLESS} --certificate a.cert"));
    let mut child = until_saved(&folder, &line, "a.cert.checkpoint");
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run(&format!("{line} --time 0.2 -v")).exits(3).says("going on from the checkpoint");
    for file in fs::read_dir(folder.path("a.cert.checkpoint")).unwrap().flatten() {
        let mut bytes = fs::read(file.path()).unwrap();
        // The kill may also have left an empty draft.
        bytes.get_mut(100).into_iter().for_each(|byte| *byte ^= 1);
        fs::write(file.path(), bytes).unwrap();
    }
    folder.run(&format!("{line} --time 0.2")).exits(3).says("it is damaged");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_says_so_and_keeps_its_progress() {
    let folder = Folder::new();
    let child = until_saved(&folder, &format!("solve {ENDLESS} --checkpoint kept"), "kept");
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stderr).unwrap().contains("goes on from kept"));
}

#[test]
fn a_resumed_run_searches_nothing_again_and_then_clears_up() {
    let folder = Folder::new();
    let line = "solve semigraph:n=7,cycle=3 --engine search --threads 1 --checkpoint-every 0 -v --checkpoint kept";
    // A certificate that cannot be saved leaves the checkpoint of the finished search.
    if cfg!(target_os = "linux") {
        folder
            .run(&format!("{line} --certificate /dev/full"))
            .exits(2)
            .says("The first player wins.");
        folder.run(line).exits(0).says("searched 0 positions").says("The first player wins.");
    }
    assert!(!folder.path("kept").exists());
}

#[test]
fn a_full_table_does_not_end_a_run() {
    let run = Folder::new().run("solve semigraph:n=7,cycle=4 --memory 18 --engine search --json");
    assert_eq!(run.exits(0).json()["outcome"], "second");
}

#[test]
fn a_certificate_that_goes_through_a_temporary_file_arrives_whole() {
    let game = gamecert::input::load("progression:n=400,k=400").unwrap().game;
    let (sim, plan) = (Simulator::<7>::new(&game), Plan::answering(Player::First, Some(1), false));
    let (mut writer, tactic) =
        (StrategyWriter::new(&game), Tactic::Follow(Link::to(Then::Blockade { pairs: vec![] })));
    for _ in 0..170_000 {
        writer.node(&State::start(&sim, plan.depth), &tactic);
    }
    let claim = Claim::Wins { player: Player::First, depth: plan.depth, wins: false };
    let (certificate, folder) =
        (Certificate::new(&game, claim, [&writer.finish(plan, &tactic)]), Folder::new());
    certificate.save(folder.path("large.cert")).unwrap();
    let size = certificate.check(&CheckOptions::default()).unwrap().size();
    assert_eq!(
        (size.nodes, size.bytes),
        (170_001, fs::metadata(folder.path("large.cert")).unwrap().len())
    );
    assert!(size.bytes > 17 << 20);
}

/// For random games, the merged certificate and the number of jobs that it did not need.
pub fn merged(count: u64) -> impl Iterator<Item = (u64, Rules, Question, Certificate, usize)> {
    let solver =
        Solver::new(Engine::Search, Budget::start(Limits { threads: 1, ..Limits::default() }));
    let (folder, options) = (Folder::new(), CheckOptions::default());
    random::cases(count, 7).map(move |(seed, rules, game, question)| {
        let split = Split::new(game, question, 1 + seed as usize % 12, &solver.budget).unwrap();
        let split = Split::from_json(&split.to_json()).unwrap();
        let mut results = vec![None; split.job_count()];
        let certificate = loop {
            let number = match split.merge(&results) {
                Merged::Done(certificate) => break certificate,
                Merged::Needs(jobs) => jobs[seed as usize % jobs.len()],
            };
            let ((game, question), path) =
                (split.job(number).unwrap(), folder.path(number.to_string()));
            fs::write(
                &path,
                solver.solve(&game, question).unwrap().certificate.to_bytes().unwrap(),
            )
            .unwrap();
            let result = match seed % 2 {
                0 => split.result(number, &path, &options).unwrap(),
                _ => split.unchecked_result(number, &path, &options),
            };
            results[number - 1] = Some(result.unwrap());
        };
        let spared = results.iter().filter(|result| result.is_none()).count();
        (seed, rules, question, certificate, spared)
    })
}

#[test]
fn merged_jobs_prove_what_the_naive_solver_finds() {
    let (options, mut spared) = (CheckOptions::default(), 0);
    for (seed, rules, question, certificate, unused) in merged(300) {
        let certified = certificate.check(&options).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        assert_eq!(certified.claim(), naive::answer(&rules, question), "seed {seed}");
        crate::replay::play_out(&rules, &certificate, seed);
        spared += unused;
    }
    assert!(spared > 100, "{spared}");
}

#[test]
fn a_result_that_is_well_formed_but_wrong_is_named_and_needed_again() {
    let folder = Folder::new();
    folder.run("split sim --jobs 1 -o jobs").exits(0);
    folder.run("job jobs 1").exits(0).says("The second player wins.");
    // The job's own strategy, passed off as a win for the other player.
    let bytes = fs::read(folder.path("jobs/1.cert")).unwrap();
    let rows = Vec::from_iter(bytes.splitn(3, |&byte| byte == b'\n'));
    let mut header: serde_json::Value = serde_json::from_slice(rows[1]).unwrap();
    header["claim"]["outcome"] = "first".into();
    header["strategies"][0]["prover"] = "first".into();
    folder.write("jobs/1.cert", [rows[0], header.to_string().as_bytes(), rows[2]].join(&b'\n'));
    let split = Split::from_json(&fs::read_to_string(folder.path("jobs/split.json")).unwrap());
    let options = CheckOptions::default();
    assert!(split.unwrap().unchecked_result(1, &folder.path("jobs/1.cert"), &options).is_some());
    let run = folder.run("merge jobs --certificate all.cert").exits(3).says("1.cert is damaged");
    assert_eq!((run.stdout.as_str(), folder.path("all.cert").exists()), ("1\n", false));
    assert_eq!(folder.run("merge jobs --list").exits(0).stdout, "1\n");
}

#[test]
fn a_scheduler_finishes_a_split_despite_a_killed_job_and_bad_results() {
    if !outside::available("parallel") {
        return;
    }
    let folder = Folder::new();
    let jobs =
        folder.run("split semigraph:n=7,cycle=4 --jobs 4 -o jobs --json").exits(0).json()["jobs"]
            .clone();
    let needed = || folder.run("merge jobs --json").exits(3).json()["needed"].clone();
    let schedule = || {
        let script = r#""$0" merge jobs --list | parallel -q "$0" job jobs {} --threads 1"#;
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_gamecert")]).current_dir(folder.path(""));
        assert!(shell.output().unwrap().status.success());
    };
    let mut child = until_saved(&folder, "job jobs 1", "jobs/1.cert.checkpoint");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(needed().as_array().unwrap().len(), jobs);
    schedule();
    folder.run("merge jobs").exits(0);
    assert_eq!(folder.run("merge jobs --list").exits(0).stdout, "");
    schedule();

    let whole = |number| fs::read(folder.path(format!("jobs/{number}.cert"))).unwrap();
    for number in 2..=jobs.as_u64().unwrap() {
        folder.write(&format!("jobs/{number}.cert"), whole(1));
    }
    folder.write("jobs/1.cert", &whole(1)[..whole(1).len() - 1]);
    folder.run("merge jobs").exits(3).says("1.cert is damaged").says("is not the result of job 2");
    schedule();
    folder.run("merge jobs --certificate all.cert").exits(0);
    folder
        .run("check all.cert --game semigraph:n=7,cycle=4")
        .exits(0)
        .says("The second player wins.");
    folder.run("split sim --jobs 2 -o jobs").exits(2).says("holds another split");
    folder.run("job jobs 0").exits(2).says("has no job 0");
}

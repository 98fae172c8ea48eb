//! `verify`: the papers' strategies, faulty ones, each kind of failure, and the limits on scripts.

use gamecert::game::{Cell, Condition, Game, Player, Rules};
use gamecert::input;
use gamecert::limits::Budget;
use gamecert::strategy::{Blame, Failure, Refutation, Script, Verdict, verify};
use itertools::Itertools;

use crate::support::command::Folder;
use crate::support::{forger, naive};

const CIRCLE: &str = include_str!("../../encodings/strategies/circle.rhai");
const THEOREMS: [&str; 4] = [
    include_str!("../../encodings/strategies/semigraph-1.rhai"),
    include_str!("../../encodings/strategies/semigraph-2.rhai"),
    include_str!("../../encodings/strategies/semigraph-3.rhai"),
    include_str!("../../encodings/strategies/semigraph-4.rhai"),
];
const NOUGHTS: &str = "mnk:m=3,n=3,k=3";

fn verdict(game: &str, player: Player, text: &str) -> Verdict {
    let (game, script) = (input::load(game).unwrap().game, Script::parse(text).unwrap());
    verify(&game, player, &script, &Budget::default()).unwrap()
}

#[track_caller]
fn unused_rules(game: &str, player: Player, text: &str) -> Vec<String> {
    match verdict(game, player, text) {
        Verdict::Valid { unused_rules, .. } => unused_rules,
        Verdict::Refuted(refutation) => panic!("{game}: {refutation:?}"),
    }
}

#[track_caller]
fn refuted(game: &str, player: Player, text: &str) -> Refutation {
    let Verdict::Refuted(refutation) = verdict(game, player, text) else { panic!("it is valid") };
    refutation
}

/// How `fn play() { BODY }` fails at noughts and crosses.
#[track_caller]
fn failure_of(body: &str) -> String {
    refuted(NOUGHTS, Player::First, &format!("fn play() {{\n{body}\n}}")).failure.to_string()
}

#[test]
fn the_semigraph_theorems_hold() {
    // Theorem 4 takes longest, and is run with the commands of `docs/papers.md`.
    let games = ["n=7,cycle=4,goal=achieve", "n=4", "n=4,cycle=4"];
    for (game, text) in games.iter().zip(THEOREMS) {
        assert_eq!(unused_rules(&format!("semigraph:{game}"), Player::Second, text), [""; 0]);
    }
}

#[test]
fn theorem_1_is_a_draw_where_no_cycle_fits() {
    let refutation = refuted("semigraph:n=3,cycle=4,goal=achieve", Player::Second, THEOREMS[0]);
    assert_eq!((refutation.failure, refutation.play.len()), (Failure::Drawn, 6));
    assert_eq!(refutation.blame, Some(Blame::Start));
}

#[test]
fn the_circle_strategy_wins_on_odd_boards() {
    for (n, unused) in [(13, 0), (15, 0), (17, 1), (29, 1)] {
        assert_eq!(unused_rules(&format!("circle:n={n}"), Player::First, CIRCLE).len(), unused);
    }
}

#[test]
fn the_circle_strategy_fails_on_11_and_18_and_without_the_remark() {
    let main_opening = CIRCLE.replace("cells().len() in [13, 15]", "false");
    for (n, text) in [(11, CIRCLE), (18, CIRCLE), (13, &main_opening)] {
        let refutation = refuted(&format!("circle:n={n}"), Player::First, text);
        assert_eq!((refutation.failure, refutation.play.len()), (Failure::NoRule(None), 4), "{n}");
    }
}

#[test]
fn lemma_1_and_then_any_safe_move_is_too_weak() {
    // As worded, the lemma is done after round five, and is content with an acyclic graph.
    let (before, after) = THEOREMS[3].split_once("assert(round <= 5").unwrap();
    let after = after.split_once(';').unwrap().1.replace("some_of(", "any_of(");
    let after = after.replace("free(half)", "safe(half)");
    let text =
        format!("{before} if round > 5 {{ return any_of(\"safe\", safe_cells()); }} {after}");
    let refutation = refuted("semigraph:n=5", Player::Second, &text);
    assert!(refutation.failure.to_string().contains("no 5-cycle forms"), "{refutation:?}");
    assert!(refutation.play.len() > 10, "Lemma 1 itself holds");
    assert!(matches!(refutation.blame, Some(Blame::Move(_))));
}

#[test]
fn each_kind_of_failure_is_told_apart() {
    let cases = [
        ("()", "no rule applies"),
        ("any_of(\"none\", [])", "no rule applies: \"none\" offers no cell"),
        ("take(\"again\", \"b2\")", "\"again\" makes an illegal move: b2 is taken"),
        ("try { assert(false, \"lemma\") } catch {}", "assertion fails: line 2: lemma"),
        ("try { [1].map(|x| assert(false, \"in\")) } catch {}", "assertion fails: line 2: in"),
        ("try { [1].map(|x| choose([])) } catch {} hand_over(\"x\")", "no rule applies"),
        ("take(\"first\", free_cells()[0])", "the play is lost"),
        ("\n\n[1].map(|x| x / 0)", "the script fails: line 4: Division by zero"),
        ("take(\"far\", \"z9\")", "line 2: \"z9\" is not a cell"),
        ("pair(\"a1\", \"a2\"); mine(\"a1\")", "line 2: the cell a1 is paired"),
        ("pair(\"a1\", \"a2\"); pair(\"a2\", \"a3\")", "a2 is taken, or paired already"),
        ("this.f = || 1; take(\"x\", \"a1\")", "`this` may hold only"),
        ("\"a1\"", "not a move"),
        ("parameter(\"q\")", "no parameter"),
        ("hand_over(\"rest\")", "cannot be saved"),
        ("vertices()", "not the edges or semilines"),
    ];
    for (body, words) in cases {
        let failure = failure_of(body);
        assert!(failure.contains(words), "{body}: {failure}");
    }
}

#[test]
fn a_script_cannot_run_away_or_reach_out() {
    let cases = [
        ("loop { try { loop {} } catch {} }", "endless loop"),
        ("let a = [0]; loop { a += a; }", "past its limit"),
        ("let s = \"x\"; loop { s += s; }", "past its limit"),
        ("let a = []; a.pad(1 << 40, 0)", "past its limit"),
        ("let s = \"\"; s.pad(99000, 'a'); s.replace(\"a\", `${s}`)", "past its limit"),
        ("let s = \"\"; s.pad(99000, 'a'); s.replace('a', `${s}`)", "past its limit"),
        ("let s = \"aba\"; s.replace('a', \"cd\"); s.replace(\"db\", \"\"); throw s", ": ccd"),
        ("let f = || 0; for i in 0..50000 { let g = f; f = || g; } f", "not a move"),
        ("play()", "calls nest"),
        ("sleep(1000)", "may not sleep"),
        ("for i in 0..40 { choose([1, 2]); } take(\"x\", \"a1\")", "ways to `choose`"),
    ];
    for (body, words) in cases {
        let failure = failure_of(body);
        assert!(failure.contains(words), "{body}: {failure}");
    }
    let refused = [
        "fn play() { import \"x\" as y; }",
        "fn play() { eval(\"1\") }",
        "fn play() { let f = Fn(\"play\"); loop { f = f.curry(f, f); } }",
        "fn play() { let f = Fn(\"play\"); loop { f = curry(f, f, f); } }",
        "fn play() {} fn claim() { let f = || 0; loop { let g = f; f = || g; } }",
        "let x = 1;",
        "",
    ];
    for text in refused {
        assert!(Script::parse(text).is_err(), "{text}");
    }
}

#[test]
fn the_memory_is_part_of_the_position() {
    // Two orders of the same moves meet in one position, and only one of them remembers c3.
    let text = r#"
        fn claim() { "never loses" }
        fn play() {
            this.first = this.first ?? last();
            assert(moves_made() < 5 || this.first != "c3" || !theirs("c2"), "forgotten");
            if moves_made() == 5 { hand_over("rest") } else { take("low", free_cells()[0]) }
        }"#;
    let refutation = refuted("mnk:m=4,n=3,k=5", Player::Second, text);
    assert!(matches!(refutation.failure, Failure::Assertion(_)), "{refutation:?}");
}

#[test]
fn wrong_pairs_are_refuted_by_a_whole_play() {
    let text = r#"
        fn play() {
            let rest = free_cells();
            for place in range(1, rest.len() - 1, 2) { pair(rest[place], rest[place + 1]); }
            take("the odd one", rest[0])
        }"#;
    let refutation = refuted("mnk:m=4,n=3,k=3,goal=maker-breaker", Player::Second, text);
    assert_eq!(refutation.failure, Failure::Lost);
    assert!(
        refutation.play.iter().any(|made| made.rule.as_deref() == Some("answer within the pair"))
    );
}

#[test]
fn a_failure_after_the_play_has_ended_in_the_pairs_refutes_nothing() {
    let mut rules = Rules::new((1..=6).map(|cell| cell.to_string()).collect());
    rules.wins[Player::First] = Condition::at_least(2, (0..3).map(Cell::new).map(Condition::cell));
    let failure = |rules: &Rules, pairs: &str| {
        let text = format!("fn play() {{ if !paired(1) {{ {pairs}; open_pair(\"x\") }} }}");
        let (game, script) = (Game::new(rules.clone()).unwrap(), Script::parse(&text).unwrap());
        match verify(&game, Player::First, &script, &Budget::default()).unwrap() {
            Verdict::Refuted(refutation) => refutation.failure,
            Verdict::Valid { .. } => panic!("the rule for pairs cannot see that"),
        }
    };
    rules.start[Player::First].push(Cell::new(2));
    assert!(matches!(failure(&rules, "pair(1, 2)"), Failure::Unproved(_)), "the first move wins");
    // With one cell needed of each of two pairs, the script is really asked again.
    let either = |cells: [usize; 2]| Condition::any(cells.map(Cell::new).map(Condition::cell));
    rules.wins[Player::First] = Condition::all([either([0, 1]), either([3, 4])]);
    rules.start[Player::First].clear();
    assert_eq!(failure(&rules, "pair(1, 2); pair(4, 5)"), Failure::NoRule(None));
}

#[test]
fn a_script_that_the_memory_limit_ends_is_not_refuted() {
    let folder = Folder::new();
    let text = "fn row() { let a = []; a.pad(90000, 0); a } fn play() { row().map(|x| row()) }";
    folder.write("large.rhai", text);
    let line = format!("verify {NOUGHTS} --player first --strategy large.rhai --memory 60");
    folder.run(&line).exits(3).says("memory limit");
}

#[test]
fn mangled_scripts_get_a_verdict_or_a_message() {
    let words = "( ) { } [ ] ; , . || ` ${ \" this last() cells() choose( pair( step( gaps( edge( \
        ends( take( open_pair( hand_over( any_of( some_of( safe( -1 9223372036854775807 loop try";
    let words = words.split_whitespace().collect_vec();
    let games = ["circle:n=7", "semigraph:n=3"].map(|name| input::load(name).unwrap().game);
    let mut verdicts = 0;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = if seed % 2 == 0 { CIRCLE } else { THEOREMS[rng.usize(..4)] };
        let mut pieces = text.split_inclusive([' ', '(', ',', ';']).collect_vec();
        for _ in 0..rng.usize(1..=2) {
            let others = if rng.bool() { &words } else { &pieces };
            let (place, piece) = (rng.usize(..pieces.len()), others[rng.usize(..others.len())]);
            pieces[place] = piece;
        }
        let Ok(script) = Script::parse(&pieces.concat()) else { continue };
        let (game, player) = (&games[seed as usize % 2], Player::BOTH[seed as usize % 2]);
        verify(game, player, &script, &Budget::default()).unwrap();
        verdicts += 1;
    }
    assert!(verdicts > 30);
}

/// The length of a shortest play in which `prover`, who always takes the lowest cell, does not win.
fn shortest_loss(rules: &Rules, prover: Player, board: &naive::Board, ply: usize) -> Option<usize> {
    let mover = naive::mover(rules, ply);
    let moves = naive::moves(rules, board, ply).into_iter();
    let after = |cell: Cell| {
        let mut next = board.clone();
        next[cell.index()] = Some(mover);
        match naive::ending(rules, &next, mover) {
            Some(outcome) => (outcome.winner() != Some(prover)).then_some(ply + 1),
            None => shortest_loss(rules, prover, &next, ply + 1),
        }
    };
    moves.take(if mover == prover { 1 } else { usize::MAX }).filter_map(after).min()
}

#[test]
fn scripts_on_random_games_agree_with_the_naive_solver() {
    let script = |body| Script::parse(&format!("fn play() {{ {body} }}")).unwrap();
    let solving = [script("some_of(\"any\", free_cells())"), script("hand_over(\"all\")")];
    let (lowest, budget) = (script("take(\"lowest\", free_cells()[0])"), Budget::default());
    for (seed, rules, game, _) in forger::cases(150, 6) {
        let prover = Player::BOTH[seed as usize / 4 % 2];
        let run = |script| verify(&game, prover, script, &budget).unwrap();
        for script in &solving {
            let is_valid = matches!(run(script), Verdict::Valid { .. });
            assert_eq!(is_valid, naive::wins(&rules, prover, None), "seed {seed}");
        }
        if game.start_outcome().is_none() && rules.first_moves.is_none() {
            let length = match run(&lowest) {
                Verdict::Refuted(refutation) => Some(refutation.play.len()),
                Verdict::Valid { .. } => None,
            };
            assert_eq!(
                length,
                shortest_loss(&rules, prover, &naive::start(&rules), 0),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_command_writes_a_certificate_or_shows_the_play() {
    let folder = Folder::new();
    folder.write("circle.rhai", CIRCLE);
    let run = |game| folder.run(&format!("verify {game} --strategy circle.rhai --player first"));
    assert_eq!(run("circle:n=13 --certificate c.cert --json").exits(0).json()["valid"], true);
    folder.run("check c.cert --game circle:n=13").exits(0).says("The first player wins.");
    run("circle:n=11").exits(1).says("no rule applies").says("I: the second point").says("[X]");
    let answer = run("circle:n=11 --json").exits(1).json();
    assert_eq!((&answer["valid"], &answer["failure"]), (&false.into(), &"no rule".into()));
    let players = answer["play"].as_array().unwrap().iter().map(|made| &made["player"]);
    assert_eq!(players.collect_vec(), ["first", "second", "first", "second"]);
    assert!(run("circle:n=101 --time 0.05 --json").exits(3).json()["valid"].is_null());
    run("circle:n=13 --certificate circle.rhai").exits(2).says("will not write over");
    folder.write("circle.rhai", "fn play() {\n  take(\n}");
    run("circle:n=13").exits(2).says("circle.rhai: line 3");
    folder.write("circle.rhai", "fn play() { assert(parameter(\"block\") != 3, \"three\") }");
    run("circle:n=13,block=3").exits(1).says("three");
}

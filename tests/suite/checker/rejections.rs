//! One tiny certificate for each reason to reject, made from a valid one by one change.

use gamecert::certificate::{
    Action, Aim, Certificate, CheckError, CheckOptions, Flaw, State, Step, StepId, StrategyWriter,
    SymmetryId, Tactic, Then,
};
use gamecert::game::Player::{First, Second};
use gamecert::game::{Claim, Claims, Condition, Outcome, PerPlayer, Permutation, Phase};

use super::sketch::{
    Sketch, avoid, cells, follow, fork, lines, maker_breaker, node, pairs, play, replies, set,
};

/// The fork, with a node that stands for its mirror image.
fn mirrored_fork() -> Sketch {
    let root = follow("0", node(0, &[0]));
    let mut sketch = Sketch::new(maker_breaker(6, "01 02 34 35"), First, Aim::Win, root).with_node(
        ["3", ""],
        1,
        replies("04 14 24 45 54"),
    );
    sketch.symmetries.push("345012");
    sketch
}

/// The fork, with a node that concedes cell 3.
fn dominated_fork() -> Sketch {
    Sketch { nodes: vec![], ..fork() }.with_node(["0", "3"], 1, replies("12 21"))
}

/// The fork, with a node in which cells 3 and 4 may be free or the opponent's.
fn cube_fork() -> Sketch {
    let mut sketch = Sketch { rules: maker_breaker(5, "01 02"), nodes: vec![], ..fork() }
        .with_node(["0", ""], 1, replies("12 21 31 41"));
    let state = &mut sketch.nodes[0].0;
    (state.exact, state.held[Second]) = (false, set("34"));
    sketch
}

/// The second player answers within two pairs, whose lines are too many for the potential.
fn paired_blockade() -> Sketch {
    let root = follow("", Then::Blockade { pairs: pairs("01 23") });
    Sketch::new(maker_breaker(4, "01 23"), Second, Aim::Win, root)
}

/// Cells 0 and 1 make the only line. Cells 2 and 3 are spare, and the node has them taken.
fn spare_moves() -> Sketch {
    let mut rules = avoid(4, "01");
    rules.claims = Claims::Shared;
    Sketch::new(rules, First, Aim::Win, follow("0", node(0, &[]))).with_node(
        ["023", ""],
        1,
        replies(""),
    )
}

#[test]
fn a_claim_that_the_plans_do_not_support() {
    let mut bounded = fork();
    (bounded.plan.depth, bounded.nodes[0].0.moves_left) = (Some(3), 2);
    let check = |sketch: &Sketch, claim| sketch.claiming(claim).check(&CheckOptions::default());
    let within = |depth| Claim::Wins { player: First, depth: Some(depth), wins: true };
    assert_eq!(check(&bounded, within(3)).unwrap().first_move(), Some(cells("0")[0]));
    for claim in [within(2), Claim::Outcome(Outcome::Second), Claim::Outcome(Outcome::Draw)] {
        assert!(matches!(check(&bounded, claim), Err(CheckError::Unsupported)), "{claim:?}");
    }
    let mut holding = paired_blockade();
    (holding.plan.aim, holding.plan.depth) = (Aim::Hold, Some(2));
    let not_within = |depth| Claim::Wins { player: First, depth: Some(depth), wins: false };
    assert!(check(&holding, not_within(2)).is_ok());
    for claim in [not_within(3), Claim::Outcome(Outcome::Second)] {
        assert!(matches!(check(&holding, claim), Err(CheckError::Unsupported)), "{claim:?}");
    }
}

#[test]
fn a_check_that_is_stopped_says_nothing() {
    let options = CheckOptions { threads: 1, should_stop: &|| true };
    assert!(matches!(fork().certificate().check(&options), Err(CheckError::Stopped)));
}

#[test]
fn a_flaw_is_found_on_any_thread_and_in_any_batch() {
    let (mut sketch, options) = (fork(), CheckOptions { threads: 2, ..CheckOptions::default() });
    sketch.nodes = vec![sketch.nodes[0].clone(); 4500];
    assert_eq!(sketch.certificate().check(&options).unwrap().size().nodes, 4501);
    for flawed in [1, 4094, 4095, 4096, 4499] {
        let mut sketch = sketch.clone();
        sketch.nodes[flawed].1 = replies("12 21");
        let message = sketch.certificate().check(&options).unwrap_err().to_string();
        let place = format!("node {flawed}, after the opposing move 3: an opposing move has no");
        assert!(message.contains(&place), "{message}");
    }
}

#[test]
fn a_permutation_that_is_no_symmetry() {
    mirrored_fork().breaks(Flaw::NotASymmetry, |s| s.symmetries[0] = "435012");
}

#[test]
fn a_symmetry_of_one_players_lines_only() {
    mirrored_fork().breaks(Flaw::NotASymmetry, |s| s.rules.wins[Second] = lines("123"));
}

#[test]
fn twins_that_differ_or_overlap() {
    let mut twinned = fork();
    (twinned.plan.twins, twinned.nodes[0].1) = (vec![cells("12")], replies("12 31"));
    twinned.clone().breaks(Flaw::NotTwins, |s| s.plan.twins = vec![cells("123")]);
    twinned.clone().breaks(Flaw::NotTwins, |s| s.plan.twins.push(cells("21")));
    twinned.clone().breaks(Flaw::NotTwins, |s| s.plan.twins = vec![cells("19")]);
    twinned.breaks(Flaw::MissingReply, |s| s.plan.twins.clear());
}

#[test]
fn a_cube_gets_no_help_from_twins() {
    let mut twinned = cube_fork();
    twinned.plan.twins = vec![cells("12")];
    twinned.breaks(Flaw::MissingReply, |s| s.nodes[0].1 = replies("12 31 41"));
}

#[test]
fn a_node_that_the_opponent_has_already_won() {
    dominated_fork().breaks(Flaw::DecidedNode, |s| s.rules.wins[Second] = lines("3"));
}

#[test]
fn two_moves_in_one_turn() {
    fork().breaks(Flaw::WrongTurn, |s| s.root = follow("01", Then::End));
}

#[test]
fn replies_when_the_prover_is_to_move() {
    fork().breaks(Flaw::WrongTurn, |s| s.root = replies(""));
}

#[test]
fn a_move_on_a_taken_cell() {
    fork().breaks(Flaw::TakenCell, |s| s.nodes[0].1 = replies("11 21 31"));
}

#[test]
fn a_move_on_a_cell_that_a_cube_may_give_the_opponent() {
    cube_fork().breaks(Flaw::TakenCell, |s| s.nodes[0].0.held[Second] = set("234"));
}

#[test]
fn a_first_move_that_is_not_allowed() {
    let mut restricted = fork();
    restricted.rules.first_moves = Some(cells("03"));
    restricted.breaks(Flaw::ForbiddenFirstMove, |s| s.rules.first_moves = Some(cells("13")));
}

#[test]
fn a_restricted_first_move_hidden_in_a_node() {
    let mut hidden = fork().with_node(["", ""], 0, follow("0", node(0, &[])));
    hidden.root = follow("", node(1, &[]));
    hidden.breaks(Flaw::ForbiddenFirstMove, |s| s.rules.first_moves = Some(cells("13")));
}

#[test]
fn a_missing_reply() {
    fork().breaks(Flaw::MissingReply, |s| s.nodes[0].1 = replies("12 21"));
}

#[test]
fn a_missing_reply_to_a_cell_that_a_cube_may_leave_free() {
    cube_fork().breaks(Flaw::MissingReply, |s| s.nodes[0].1 = replies("12 21 31"));
}

#[test]
fn one_answer_that_does_not_fit_all_other_moves() {
    let answers = |listed| Tactic::Replies { listed, otherwise: Some(play("1", Then::End)) };
    let mut sketch = fork();
    sketch.nodes[0].1 = answers(vec![(cells("1")[0], play("2", Then::End))]);
    sketch.breaks(Flaw::TakenCell, |s| s.nodes[0].1 = answers(vec![]));
}

#[test]
fn a_strategy_that_stops_early() {
    fork().breaks(Flaw::Unfinished, |s| s.nodes[0].1 = replies("13 21 31"));
}

#[test]
fn a_play_that_the_opponent_wins() {
    fork().breaks(Flaw::BadEnding, |s| s.rules.wins[Second] = lines("3"));
}

#[test]
fn a_line_that_a_cube_may_give_the_opponent() {
    let mut sketch = cube_fork();
    sketch.rules.wins[Second] = lines("034");
    sketch.breaks(Flaw::BadEnding, |s| s.rules.wins[Second] = lines("34"));
}

#[test]
fn a_draw_passed_off_as_a_win() {
    Sketch::new(avoid(2, "01"), Second, Aim::Hold, replies("01 10"))
        .breaks(Flaw::BadEnding, |s| s.plan.aim = Aim::Win);
}

#[test]
fn a_start_that_is_already_lost() {
    let mut won = Sketch { nodes: vec![], root: follow("", Then::End), ..fork() };
    won.rules.start[First] = cells("01");
    won.breaks(Flaw::BadEnding, |s| s.plan.prover = Second);
}

#[test]
fn a_shared_line_that_counts_one_move_later() {
    let mut rules = avoid(3, "");
    (rules.claims, rules.wins[Second]) = (Claims::Shared, lines("0"));
    let mut sketch = Sketch::new(rules, Second, Aim::Win, replies("01 10 20"));
    sketch.plan.depth = Some(2);
    sketch.breaks(Flaw::BadEnding, |s| {
        (s.plan.prover, s.plan.aim, s.root) = (First, Aim::Hold, follow("0", node(0, &[])));
        *s = s.clone().with_node(["0", ""], 1, replies("12 21"));
    });
}

#[test]
fn a_depth_that_is_one_too_small() {
    let mut bounded = fork();
    (bounded.plan.depth, bounded.nodes[0].0.moves_left) = (Some(3), 2);
    bounded.clone().breaks(Flaw::WrongDepth, |s| s.plan.depth = Some(2));
    bounded.clone().breaks(Flaw::OutOfMoves, |s| s.nodes[0].0.moves_left = 1);
    bounded.breaks(Flaw::OutOfMoves, |s| s.plan.depth = Some(0));
}

#[test]
fn a_defence_that_covers_one_move_too_few() {
    let mut defence = Sketch::new(fork().rules, Second, Aim::Hold, follow("", node(0, &[])))
        .with_node(["", ""], 0, replies("01 10 20 30"));
    (defence.plan.depth, defence.nodes[0].0.moves_left) = (Some(2), 2);
    defence.breaks(Flaw::WrongDepth, |s| s.plan.depth = Some(3));
}

#[test]
fn a_node_that_justifies_itself() {
    fork().breaks(Flaw::ForwardReference, |s| s.nodes[0].1 = follow("", node(0, &[])));
}

#[test]
fn a_symmetry_that_is_missing_or_comes_late() {
    mirrored_fork().breaks(Flaw::ForwardReference, |s| s.symmetries.clear());
    let Sketch { plan, nodes, .. } = fork();
    let check = |is_early: bool| {
        let (game, identity) = (fork().game(), Permutation::identity(4));
        let mut writer = StrategyWriter::new(&game);
        is_early.then(|| writer.symmetry(&identity));
        writer.node(&nodes[0].0, &nodes[0].1);
        writer.node(&nodes[0].0, &follow("", node(0, &[0])));
        writer.symmetry(&identity);
        let strategy = writer.finish(plan.clone(), &follow("0", node(1, &[])));
        Certificate::new(&game, Claim::Outcome(Outcome::First), [&strategy])
            .check(&CheckOptions::default())
    };
    assert!(check(true).is_ok());
    assert!(matches!(check(false), Err(CheckError::Flawed { flaw: Flaw::ForwardReference, .. })));
}

#[test]
fn a_node_with_the_other_player_to_move() {
    fork().breaks(Flaw::WrongPhase, |s| {
        s.nodes[0] = (State { phase: Phase(0), ..s.nodes[0].0 }, follow("1", Then::End));
    });
}

#[test]
fn a_node_for_another_position() {
    mirrored_fork().breaks(Flaw::NotCovered, |s| s.root = follow("0", node(0, &[])));
}

#[test]
fn a_cube_with_another_number_of_free_cells() {
    cube_fork().breaks(Flaw::NotCovered, |s| {
        (s.nodes[0].0.free_count, s.nodes[0].0.moves_left) = (3, 3);
    });
}

#[test]
fn domination_where_a_cell_can_harm() {
    dominated_fork().breaks(Flaw::NotCovered, |s| s.rules.loses[First] = lines("0123"));
    let without_three = Condition::all([lines("01 02"), !lines("3")]);
    dominated_fork().breaks(Flaw::NotCovered, |s| s.rules.wins[First] = without_three);
}

#[test]
fn domination_that_fills_the_board_sooner() {
    let sketch = Sketch::new(maker_breaker(4, "012"), Second, Aim::Win, follow("", node(0, &[])));
    sketch
        .with_node(["3", ""], 0, follow("", Then::Blockade { pairs: vec![] }))
        .breaks(Flaw::NotCovered, |s| s.plan.depth = Some(3));
}

#[test]
fn an_odd_number_of_spare_moves() {
    spare_moves().breaks(Flaw::NotCovered, |s| {
        s.rules = gamecert::game::Rules { claims: Claims::Shared, ..avoid(5, "01") };
        s.nodes.clear();
        *s = s.clone().with_node(["0234", ""], 1, replies(""));
    });
}

#[test]
fn spare_moves_under_a_depth_or_in_longer_turns() {
    spare_moves().breaks(Flaw::NotCovered, |s| s.plan.depth = Some(2));
    spare_moves().breaks(Flaw::NotCovered, |s| s.rules.turns.cycle.push(Second));
}

#[test]
fn pairs_against_two_moves_in_a_turn() {
    paired_blockade().breaks(Flaw::RuleDoesNotApply, |s| s.rules.turns.cycle.push(First));
}

#[test]
fn a_blockade_with_shared_claims() {
    paired_blockade().breaks(Flaw::RuleDoesNotApply, |s| s.rules.claims = Claims::Shared);
}

#[test]
fn a_blockade_whose_answers_may_lose() {
    paired_blockade().breaks(Flaw::RuleDoesNotApply, |s| s.rules.loses[Second] = lines("13"));
}

#[test]
fn a_blockade_passed_off_as_a_win() {
    paired_blockade().breaks(Flaw::RuleDoesNotApply, |s| s.plan.depth = Some(3));
    paired_blockade().breaks(Flaw::RuleDoesNotApply, |s| s.rules.full_board = Outcome::Draw);
}

#[test]
fn pairs_that_overlap_or_are_half_taken() {
    let overlapping = follow("", Then::Blockade { pairs: pairs("01 12") });
    paired_blockade().breaks(Flaw::BadPairs, |s| s.root = overlapping);
    paired_blockade().breaks(Flaw::BadPairs, |s| s.rules.start[First] = cells("0"));
}

#[test]
fn a_line_that_no_pair_blocks() {
    paired_blockade().breaks(Flaw::Unblocked, |s| s.rules.wins[First] = lines("01 23 02"));
}

#[test]
fn a_potential_that_just_reaches_its_bound() {
    let root = follow("", Then::Blockade { pairs: vec![] });
    Sketch::new(maker_breaker(4, "01 023"), Second, Aim::Win, root)
        .breaks(Flaw::Unblocked, |s| s.rules.wins[First] = lines("01 02"));
}

/// The second player answers 0 and 2, and 1 and 3, with each other.
fn mirror() -> Sketch {
    let root = follow("", Then::Mirror { symmetry: SymmetryId(0) });
    Sketch { symmetries: vec!["2301"], ..Sketch::new(avoid(4, "01 23"), Second, Aim::Hold, root) }
}

#[test]
fn a_mirror_that_fixes_a_free_cell() {
    mirror().breaks(Flaw::NotAMirror, |s| s.symmetries[0] = "1023");
}

#[test]
fn a_mirror_where_more_cells_can_save_the_opponent() {
    let mut sketch = Sketch { rules: avoid(4, "01"), symmetries: vec!["1032"], ..mirror() };
    sketch.rules.start[First] = cells("23");
    let without = |held, lacking| Condition::all([lines(held), !lines(lacking)]);
    let loses = PerPlayer::both(Condition::any([without("0", "2"), without("1", "3")]));
    sketch.breaks(Flaw::RuleDoesNotApply, |s| s.rules.loses = loses);
}

#[test]
fn a_mirror_with_shared_claims() {
    mirror().breaks(Flaw::RuleDoesNotApply, |s| s.rules.claims = Claims::Shared);
}

#[test]
fn a_mirror_passed_off_as_a_win() {
    mirror().breaks(Flaw::BadEnding, |s| s.plan.aim = Aim::Win);
}

#[test]
fn a_pair_to_open_when_none_is_free() {
    let step = |words, action| Step { pairs: pairs(words), action };
    // Once the pair is closed, the opponent must take 2. A fourth cell lets it go on.
    let root = |replies: &str| {
        let wait =
            Action::Await(cells(replies).into_iter().map(|cell| (cell, StepId(0))).collect());
        follow(
            "",
            Then::Paired { steps: vec![step("", Action::Open(StepId(0))), step("01", wait)] },
        )
    };
    Sketch::new(avoid(3, "2"), Second, Aim::Win, root(""))
        .breaks(Flaw::NoFreePair, |s| (s.rules, s.root) = (avoid(4, "2"), root("3")));
}

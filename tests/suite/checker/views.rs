//! The reasons to reject a strategy in a view, each beside a valid certificate.

use gamecert::certificate::{Aim, Flaw, NodeId, Tactic, Then, View};
use gamecert::game::{Condition, Outcome, Player, Rules};

use super::sketch::*;

fn in_view(view: View, mut sketch: Sketch) -> Sketch {
    sketch.plan.view = view;
    sketch
}

fn blockade() -> Then {
    Then::Blockade { pairs: vec![] }
}

/// The node has a defender's cell 2 that the real position lacks, but the pair 2, 3 stands in for it.
fn paired() -> Sketch {
    let root =
        follow("", Then::NodeWithPairs { id: NodeId(0), word: [][..].into(), pairs: pairs("23") });
    let answers =
        Tactic::Replies { listed: vec![(cells("0")[0], play("1", blockade()))], otherwise: None };
    let sketch = Sketch::new(maker_breaker(5, "01 023"), Player::Second, Aim::Hold, root);
    in_view(View::Lines, sketch.with_node(["", "234"], 0, answers))
}

#[test]
fn a_view_of_a_game_in_which_a_cell_can_harm() {
    in_view(View::Lines, fork()).breaks(Flaw::BadView, |s| s.rules.loses.0[1] = lines("123"));
}

#[test]
fn a_win_by_a_line_that_the_view_takes_away() {
    in_view(View::Lines, fork()).breaks(Flaw::Unfinished, |s| s.plan.view = View::Blocking);
}

#[test]
fn a_line_that_comes_within_reach() {
    let rules = Rules { full_board: Outcome::Draw, ..maker_breaker(6, "01 02 03") };
    let mut sketch =
        in_view(View::Lines, Sketch::new(rules, Player::Second, Aim::Hold, follow("", blockade())));
    sketch.plan.depth = Some(2);
    sketch.breaks(Flaw::Unblocked, |s| s.plan.depth = Some(3));
}

#[test]
fn a_node_that_is_better_on_a_live_line() {
    paired().breaks(Flaw::NotCovered, |s| s.root = follow("", node(0, &[])));
}

#[test]
fn a_line_with_half_a_pair() {
    paired().breaks(Flaw::NotCovered, |s| s.rules.wins.0[0] = lines("01 023 024"));
}

#[test]
fn pairs_at_a_node_against_two_moves_in_a_turn() {
    let two_moves = [Player::First, Player::Second, Player::First];
    paired().breaks(Flaw::RuleDoesNotApply, |s| s.rules.turns.cycle = two_moves.into());
}

#[test]
fn pairs_at_a_node_for_a_prover_with_lines() {
    paired().breaks(Flaw::RuleDoesNotApply, |s| s.rules.wins.0[1] = Condition::line(cells("04")));
}

#[test]
fn a_move_that_is_left_out_though_none_is_stronger() {
    paired().breaks(Flaw::MissingReply, |s| {
        s.nodes[0].1 = Tactic::Replies {
            listed: vec![(cells("1")[0], play("0", blockade()))],
            otherwise: None,
        };
    });
}

#[test]
fn weaker_moves_need_answers_outside_a_view() {
    paired().breaks(Flaw::MissingReply, |s| s.plan.view = View::Whole);
}

//! The reasons to reject a certificate that is put together from parts.

use gamecert::certificate::{
    Aim, Certificate, CheckError, CheckOptions, Flaw, Part, Plan, StrategyWriter, View,
};
use gamecert::game::{Claim, Game, Outcome, PerPlayer, Player};

use super::sketch::*;

/// Checks "the first player takes 0, and then wins by a part", with the two plans changed.
fn check(change: impl FnOnce(&mut Vec<Plan>)) -> Result<(), CheckError> {
    let game = Game::new(maker_breaker(4, "01 02")).unwrap();
    let whole = Plan::answering(Player::First, None, true);
    let part = Part { start: PerPlayer([cells("0"), vec![]]), phase: 1 };
    let mut plans = vec![Plan { part: Some(part), ..whole.clone() }, whole];
    change(&mut plans);
    let strategy = |plan: Plan| {
        let root =
            if plan.part.is_some() { replies("12 21 31") } else { follow("0", node(0, &[])) };
        StrategyWriter::new(&game).finish(plan, &root)
    };
    let strategies = Vec::from_iter(plans.into_iter().map(strategy));
    Certificate::new(&game, Claim::Outcome(Outcome::First), &strategies)
        .check(&CheckOptions::default())
        .map(drop)
}

#[track_caller]
fn breaks(expected: Flaw, change: impl FnOnce(&mut Vec<Plan>)) {
    check(|_| ()).unwrap();
    assert!(matches!(check(change), Err(CheckError::Flawed { flaw, .. }) if flaw == expected));
}

fn part(plans: &mut [Plan]) -> &mut Part {
    plans[0].part.as_mut().unwrap()
}

#[test]
fn a_part_alone_supports_no_claim() {
    assert!(matches!(check(|plans| plans.truncate(1)), Err(CheckError::Unsupported)));
}

#[test]
fn a_part_that_only_holds_is_no_node_of_a_win() {
    breaks(Flaw::RuleDoesNotApply, |plans| plans[0].aim = Aim::Hold);
}

#[test]
fn a_part_that_comes_late() {
    breaks(Flaw::ForwardReference, |plans| plans.reverse());
}

#[test]
fn a_part_for_a_better_position() {
    breaks(Flaw::NotCovered, |plans| part(plans).start.0[0] = cells("03"));
}

#[test]
fn a_part_that_is_decided_or_no_position_of_the_game() {
    breaks(Flaw::BadPart, |plans| part(plans).start.0[0] = cells("01"));
    breaks(Flaw::BadPart, |plans| part(plans).start.0[1] = cells("0"));
    breaks(Flaw::BadPart, |plans| part(plans).start.0[1] = cells("9"));
    breaks(Flaw::BadPart, |plans| part(plans).phase = 2);
}

#[test]
fn a_part_that_takes_longer_than_the_whole() {
    breaks(Flaw::WrongDepth, |plans| plans[1].depth = Some(3));
}

#[test]
fn a_part_under_a_strategy_in_a_view() {
    breaks(Flaw::RuleDoesNotApply, |plans| plans[1].view = View::Lines);
}

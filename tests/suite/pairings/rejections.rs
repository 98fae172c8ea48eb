//! One wrong mirror or pairing for each way in which they go wrong, beside one that is right.

use gamecert::certificate::rules::{mirror, paired};
use gamecert::certificate::{Action, Aim, Flaw, Plan, State, Step, StepId};
use gamecert::game::{Cell, Game, Player, Simulator};
use gamecert::input::{self, Format};

use super::soundness::swapping;

/// The second player's strategy from the start of a game, for a rule to judge.
struct Case {
    game: Game,
    plan: Plan,
    exact: bool,
}

impl Case {
    fn new(file: &str, aim: Aim) -> Self {
        let game = input::parse(file, Format::Toml, &Default::default()).unwrap().game;
        Self {
            game,
            plan: Plan { aim, ..Plan::answering(Player::Second, None, true) },
            exact: true,
        }
    }

    fn within(mut self, depth: usize) -> Self {
        self.plan.depth = Some(depth);
        self
    }

    fn as_cube(&self) -> Self {
        Self { game: self.game.clone(), plan: self.plan.clone(), exact: false }
    }

    fn state(&self, sim: &Simulator<1>) -> State<1> {
        State { exact: self.exact, ..State::start(sim, self.plan.depth) }
    }

    fn steps(&self, steps: &[Step]) -> Result<(), Flaw> {
        let sim = Simulator::<1>::new(&self.game);
        paired(&sim, &self.plan, &self.state(&sim), steps)
    }

    /// Answers within `pairs`, and has no reply to any other move.
    fn pairs(&self, pairs: &[[usize; 2]]) -> Result<(), Flaw> {
        self.steps(&[wait(pairs, &[])])
    }

    fn mirror(&self, swaps: &[[usize; 2]]) -> Result<(), Flaw> {
        let (sim, symmetry) =
            (Simulator::<1>::new(&self.game), swapping(self.game.cell_count(), &cells(swaps)));
        assert!(self.game.is_symmetry(&symmetry));
        mirror(&sim, &self.plan, &self.state(&sim), &symmetry)
    }
}

fn cells(pairs: &[[usize; 2]]) -> Vec<[Cell; 2]> {
    pairs.iter().map(|pair| pair.map(|name| Cell::new(name - 1))).collect()
}

fn wait(pairs: &[[usize; 2]], replies: &[(usize, u32)]) -> Step {
    let replies = replies.iter().map(|&(name, next)| (Cell::new(name - 1), StepId(next)));
    Step { pairs: cells(pairs), action: Action::Await(replies.collect()) }
}

fn open(next: u32) -> Step {
    Step { pairs: vec![], action: Action::Open(StepId(next)) }
}

fn take(name: usize, next: u32) -> Step {
    Step { pairs: vec![], action: Action::Take(Cell::new(name - 1), StepId(next)) }
}

const HALVES: [[usize; 2]; 2] = [[1, 2], [3, 4]];
const AVOID: &str = "cells = 4\ngoal = 'avoid'\nlines = [[1, 2], [3, 4]]\n";
const SHARED: &str = "cells = 4\ngoal = 'achieve'\nclaims = 'shared'\nlines = [[1, 2], [3, 4]]\n";
const TWO_MOVES: &str = "turns = { opening = [], cycle = ['first', 'first', 'second'] }";

#[test]
fn pairs_must_be_disjoint_free_and_break_every_line() {
    let case = Case::new(AVOID, Aim::Hold);
    assert_eq!(case.pairs(&HALVES), Ok(()));
    assert_eq!(case.pairs(&[[1, 3], [2, 4]]), Err(Flaw::BadEnding));
    assert_eq!(case.pairs(&[[1, 2], [2, 3]]), Err(Flaw::BadPairs));
    assert_eq!(case.pairs(&[[1, 1], [3, 4]]), Err(Flaw::BadPairs));
    assert_eq!(case.pairs(&[[1, 2]]), Err(Flaw::MissingReply));
    let half_taken = format!(
        "{AVOID}start = {{ first = [1], second = [] }}\nturns = {{ opening = [], cycle = ['first', 'second'] }}"
    );
    assert_eq!(Case::new(&half_taken, Aim::Hold).pairs(&HALVES), Err(Flaw::BadPairs));
}

#[test]
fn neither_rule_allows_two_moves_in_a_turn_or_a_cube() {
    let cube = Case::new(AVOID, Aim::Hold).as_cube();
    for case in [Case::new(&format!("{AVOID}{TWO_MOVES}"), Aim::Hold), cube] {
        assert_eq!(case.pairs(&HALVES), Err(Flaw::RuleDoesNotApply));
        assert_eq!(case.mirror(&HALVES), Err(Flaw::RuleDoesNotApply));
    }
}

#[test]
fn a_draw_is_no_win_and_a_win_needs_the_whole_game() {
    let drawn = Case::new(AVOID, Aim::Win);
    assert_eq!(drawn.pairs(&HALVES), Err(Flaw::BadEnding));
    assert_eq!(drawn.mirror(&HALVES), Err(Flaw::BadEnding));
    // The first player meets both sets with its second move, and the second would with its next.
    let won = || Case::new(&format!("{AVOID}meets_all = [[1, 2], [3, 4]]"), Aim::Win);
    assert_eq!(won().mirror(&HALVES), Ok(()));
    assert_eq!(won().within(2).mirror(&HALVES), Err(Flaw::RuleDoesNotApply));
    assert_eq!(Case::new(SHARED, Aim::Win).within(3).pairs(&HALVES), Err(Flaw::RuleDoesNotApply));
}

#[test]
fn shared_lines_must_be_unions_of_pairs_and_have_no_mirror() {
    let case = Case::new(SHARED, Aim::Win);
    assert_eq!(case.pairs(&HALVES), Ok(()));
    assert_eq!(case.pairs(&[[1, 3], [2, 4]]), Err(Flaw::BadEnding));
    let avoid = Case::new(&SHARED.replace("achieve", "avoid"), Aim::Hold);
    assert_eq!(avoid.pairs(&HALVES), Err(Flaw::BadEnding));
    assert_eq!(avoid.mirror(&HALVES), Err(Flaw::RuleDoesNotApply));
    // The opponent would take the other half of the opened pair, and win.
    let odd = Case::new(&SHARED.replace("cells = 4", "cells = 5"), Aim::Win);
    let steps = [wait(&[], &[]), open(0), wait(&HALVES, &[(5, 1)])];
    assert_eq!(odd.steps(&steps), Err(Flaw::RuleDoesNotApply));
}

#[test]
fn a_mirror_needs_an_avoidance_game_and_no_fixed_or_unmatched_cell() {
    assert_eq!(Case::new(AVOID, Aim::Hold).mirror(&[[1, 3], [2, 4]]), Ok(()));
    assert_eq!(Case::new(AVOID, Aim::Hold).mirror(&[[1, 2]]), Err(Flaw::NotAMirror));
    let achieve = Case::new(&AVOID.replace("avoid", "achieve"), Aim::Hold);
    assert_eq!(achieve.mirror(&[[1, 3], [2, 4]]), Err(Flaw::RuleDoesNotApply));
    let centre = |lines| {
        let turns = "turns = { opening = [], cycle = ['first', 'second'] }";
        let start = "start = { first = [], second = [5] }";
        Case::new(
            &format!("cells = 5\ngoal = 'avoid'\nlines = {lines}\n{turns}\n{start}"),
            Aim::Hold,
        )
    };
    assert_eq!(centre("[[1, 2, 5], [3, 4, 5]]").mirror(&HALVES), Ok(()));
    assert_eq!(centre("[[1, 3, 5], [2, 4, 5]]").mirror(&HALVES), Err(Flaw::NotAMirror));
}

#[test]
fn the_opponent_must_have_lost_when_no_pair_is_left_to_open() {
    let denying = [
        wait(&[], &[]),
        open(0),
        wait(&[], &[(4, 1)]),
        open(2),
        wait(&[], &[(3, 1)]),
        open(4),
        wait(&[[1, 2]], &[(3, 3), (4, 5)]),
    ];
    // Cells 3 and 4 are a line, but the first player need not take both before the second must take one.
    assert_eq!(Case::new(AVOID, Aim::Hold).steps(&denying), Err(Flaw::NoFreePair));
    let won = Case::new(&format!("{AVOID}meets_all = [[1, 2], [3, 4]]"), Aim::Win);
    assert_eq!(won.steps(&denying), Ok(()));
    // Both players would meet both sets in the end, and pairs alone cannot tell who does so first.
    assert_eq!(won.pairs(&HALVES), Err(Flaw::BadEnding));
}

#[test]
fn steps_must_lead_backwards_in_turn_and_to_one_state_each() {
    let case = Case::new(AVOID, Aim::Hold);
    let core = |three: Step, four: Step| {
        case.steps(&[
            wait(&[], &[]),
            wait(&[], &[]),
            three,
            four,
            wait(&[[1, 2]], &[(3, 2), (4, 3)]),
        ])
    };
    assert_eq!(core(take(4, 0), take(3, 1)), Ok(()));
    assert_eq!(core(take(4, 0), take(3, 0)), Err(Flaw::NotCovered));
    assert_eq!(core(take(4, 2), take(3, 1)), Err(Flaw::ForwardReference));
    assert_eq!(core(take(1, 0), take(3, 1)), Err(Flaw::TakenCell));
    assert_eq!(core(wait(&[], &[]), take(3, 1)), Err(Flaw::WrongTurn));
    assert_eq!(case.steps(&[take(1, 0)]), Err(Flaw::WrongTurn));
    assert_eq!(case.steps(&[open(0)]), Err(Flaw::WrongTurn));
    assert_eq!(case.steps(&[]), Err(Flaw::Unfinished));
}

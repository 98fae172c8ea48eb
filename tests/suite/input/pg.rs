//! `.pg` files.

use gamecert::game::{Outcome, Phase, Player, Question};
use gamecert::input::{self, Format, InputError, ListOptions, Loaded};

use super::{named, refused};

const BOARD: &str = "#positions\na1 b1 a2 b2\n#blackwins\na1 b1\na1 a2\n";
const TIMES: &str = "#times\nt1 t2 t3\n#blackturns\nt1 t3\n";

fn pg(text: &str) -> Result<Loaded, InputError> {
    input::parse(text, Format::Pg, &ListOptions::default())
}

#[test]
fn the_question_is_blacks_within_the_times() {
    let Loaded { game, question } = pg(&format!("{BOARD}{TIMES}")).unwrap();
    assert_eq!(question, Some(Question::Wins { player: Player::First, depth: Some(3) }));
    assert_eq!(game.rules().full_board, Outcome::Second);
    let strong = pg(&format!("{BOARD}{TIMES}#whitewins\nb2 b1\n#firstmoves\nb1")).unwrap().game;
    assert_eq!(strong.rules().full_board, Outcome::Draw);
    assert_eq!(strong.rules().first_moves.as_ref().map(Vec::len), Some(1));
}

#[test]
fn sections_may_come_in_any_order_and_case_and_may_repeat() {
    let clean = pg(&format!("{BOARD}{TIMES}")).unwrap();
    let untidy = pg("% A game\r\n#version\r\n1.0\r\n#BlackTurns t1\r\n#BLACKWINS\r\n[a1, b1] % a row\r\n\r\n\
         #times\r\nt1 t2\r\n#whitewins\r\n#firstmoves\r\n#blackwins\r\na2 a1\r\na2 a1\r\n#times\r\nt3\r\n\
         #blackturns\r\nt3\r\n # positions\r\na1 b1\r\na2 b2").unwrap();
    assert_eq!((untidy.game.rules(), untidy.question), (clean.game.rules(), clean.question));
}

#[test]
fn sets_in_brackets_may_share_a_row() {
    let clean = pg(&format!("{BOARD}{TIMES}")).unwrap().game;
    for sets in ["{a1,b1}, {a1,a2}", "[[a1, b1],\n [a1, a2]]"] {
        let text = format!("#positions\na1 b1 a2 b2\n#blackwins\n{sets}\n{TIMES}");
        assert_eq!(pg(&text).unwrap().game.rules(), clean.rules());
    }
}

#[test]
fn the_turn_order_is_the_shortest_that_fits() {
    for (times, start, black, phases) in [
        ("bwbwb", "", Player::First, 2),
        ("b", "", Player::First, 2),
        ("wbwb", "", Player::Second, 2),
        ("wbwb", "#blackinitials\n1", Player::First, 2),
        ("bwwbbwwbb", "", Player::First, 4),
        ("bbbwbwbwbw", "", Player::First, 4),
        ("bbb", "", Player::First, 4),
    ] {
        let labels = |of: &str| {
            let listed =
                times.match_indices(|c| of.contains(c)).map(|(time, _)| format!("t{time} "));
            listed.collect::<String>()
        };
        let (all, blacks) = (labels("bw"), labels("b"));
        let text = format!(
            "#positions\n1 2 3 4 5 6 7 8 9 10\n#blackwins\n1 2\n#times\n{all}\n#blackturns\n{blacks}\n{start}"
        );
        let Loaded { game, question } = pg(&text).unwrap();
        assert_eq!(question, Some(Question::Wins { player: black, depth: Some(times.len()) }));
        assert_eq!(game.labels.players.as_ref().unwrap()[black], "Black");
        let movers = game.rules().turns.movers(Phase(0)).take(times.len());
        assert_eq!(
            movers.map(|mover| if mover == black { 'b' } else { 'w' }).collect::<String>(),
            times
        );
        assert_eq!(game.rules().turns.phases(), phases, "{times}");
    }
}

#[test]
fn the_hex_dialect_is_a_connection_game() {
    let text = format!(
        "#positions\na1 b1 a2 b2\n{TIMES}#blackwins\n#neighbours\na1 b1 a2\nb1 a1 a2 b2\na2 a1 b1 b2\n\
         b2 b1 a2\n#startboarder\na1 b1\n#endboarder\na2 b2"
    );
    let (game, hex) = (pg(&text).unwrap().game, named("hex:size=2"));
    assert_eq!((game.rules(), &game.labels.layout), (hex.rules(), &hex.labels.layout));
}

#[test]
fn a_complete_set_has_already_won() {
    let game = pg(&format!("{BOARD}{TIMES}#blackinitials\na1 b1")).unwrap().game;
    assert_eq!(game.start_outcome(), Some(Outcome::First));
}

#[test]
fn moves_use_up_times() {
    let loaded = pg(&format!("{BOARD}{TIMES}#firstmoves\na1 b1")).unwrap();
    let after = loaded.clone().after("b1 b2").unwrap();
    assert_eq!(after.question, Some(Question::Wins { player: Player::First, depth: Some(1) }));
    assert_eq!(after.game.rules().first_moves, None);
    refused(loaded.clone().after("b2"), "is not one of the allowed first moves");
    refused(loaded.after("b1 a1 a2 b2"), "lists only 3 times");
}

#[test]
fn mistakes_get_their_place_and_cause() {
    for (text, expected) in [
        ("#whitewin\na1", ":10:1: unknown section \"#whitewin\"; did you mean \"#whitewins\"?"),
        ("#whitewins\na1 B2", ":11:4: unknown cell \"B2\"; did you mean \"b2\"?"),
        ("#blackturns\nt4", ":11:1: unknown time \"t4\""),
        ("#times\nt1", "the time \"t1\" is listed twice"),
        ("#positions\nb2", "two cells are named \"b2\""),
        ("#whitewins\na1 b1, a2 b2", "separates its cells in two ways"),
        ("#times\nt4 # one more", "a comment begins with %"),
        ("#positions\nc1 // one more", "a comment begins with %"),
        ("#times\nt4 (one more)", "stands outside the brackets"),
        ("#times\nt4 ... t9", "the end of a range"),
        ("#neighbours\na1 b1", "must come together"),
        ("#blackinitials\na1\n#whiteinitials\na1", "both players hold cell a1"),
    ] {
        refused(pg(&format!("{BOARD}{TIMES}{text}")), expected);
    }
    refused(pg(BOARD), "there is no #times section");
    refused(pg(&format!("A title\n{BOARD}{TIMES}")), ":1:1: this comes before any #section");
}

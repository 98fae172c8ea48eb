//! Game files: each short form against the long one, and each refusal.

use gamecert::game::{Game, Layout, Outcome, Phase, Player};
use gamecert::input::{self, to_toml};

use super::{named, refused, toml, try_toml};

use crate::support::random;

const HEAD: &str = "cells = 4\ngoal = \"avoid\"\n";

/// Asserts that each of `forms`, after [`HEAD`], gives the same rules as the first.
#[track_caller]
fn same(forms: &[impl AsRef<str>]) {
    let first = toml(&format!("{HEAD}{}", forms[0].as_ref()));
    for form in forms.iter().map(AsRef::as_ref) {
        assert_eq!(toml(&format!("{HEAD}{form}")).rules(), first.rules(), "{form}");
    }
}

#[test]
fn lines_may_be_written_in_many_ways() {
    same(&[
        "lines = [[1, 2], [2, 3], [3, 4], [1, 4]]",
        "LINES = [['4', 1], [2, 1], [1, 2], [3, 2], [4, 3, 3]]",
        "lines = [ # ] \r\n[1, 2,], [2\n, '3'], [3, 4], [1, 4],\n]",
        "lines = [[1, 2], [2, 3], [3, 4], [1, \"\\u0034\"]]",
        "lines = ['1 2', '2,3', '{3; 4}', '(1, 4)']",
        "lines = '''\n1 2\n\n2 3 # a comment\n[3,4] [4,1]'''",
        "lines = [[1, 2]]\ngroup = '(1,2,3,4)'",
        "lines = [[1, 2]]\ngroup = 'Group([ (1,3), ( 1, 2)( 3, 4), () ]);'",
        "lines = [[1, 2]]\ngroup = ['(1 3)', '(2 4)']",
        "lines = { size = 2, except = [[1, 3], [2, 4]] }",
        "rule = { any = [[1, 2], '2 3', { all = [3, 4] }, { at_least = 2, of = [1, 4] }] }",
        "rule = { not = { not = [1, 2] } }\ngroup = '(1,2,3,4)'",
        "loses = [[1, 2], [2, 3], [3, 4], [1, 4]]",
        "lines = [[1, 2], [2, 3]]\nfirst.lines = [[3, 4], [1, 4]]\n[second]\nloses = [[3, 4], [1, 4]]",
    ]);
    same(&[
        "lines = []\nmeets_all = [[1, 2], [3, 4]]",
        "Meets-All = [[1, 2]]\ngroup = '(1,3)(2,4)'",
        "rule = { all = [{ any = [1, 2] }, { any = '3 4' }] }",
    ]);
    same(&["rule = { at_least = 3, of = [1, 2, 3, 4] }", "rule.at_least = 3"]);
}

#[test]
fn the_examples_are_the_games_that_they_say() {
    let example = |name| named(&format!("{}/encodings/{name}", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(example("circle.toml").rules(), named("circle:n=13").rules());
    assert_eq!(example("hex.toml").rules().wins, named("hex:size=3").rules().wins);
    assert_eq!(example("hex.toml").labels.layout, named("hex:size=3").labels.layout);
    assert_eq!(example("tic-tac-toe.toml").rules().wins, named("mnk:m=3,n=3,k=3").rules().wins);
    let lines = example("eleven-cells.toml").rules().loses[Player::First].alternatives().len();
    assert_eq!(lines, 462 - 110);
}

#[test]
fn play_goes_on_from_a_start_position() {
    let lines = "lines = [[1, 2, 3]]\n";
    let forms =
        |forms: &[&str]| same(&Vec::from_iter(forms.iter().map(|form| format!("{lines}{form}"))));
    forms(&["moves = [2]", "start.first = [2]", "start = { first = '2' }\nstarts = 'second'"]);
    forms(&["turns = [2, 1]\nmoves = '4, 1'", "turns = '2:1'\nstart.first = [1, 4]"]);
    forms(&["claims = 'shared'\nmoves = [1, 2, 4]", "claims = 'Shared'\nstart = [1, 2, 4]"]);
    forms(&[
        "turns = 2\nopening = 1\nmoves = [1, 2]",
        "start = { first = [1], second = [2] }\nturns.cycle = ['second', 'first', 'first', 'second']",
    ]);
    let game = toml(&format!("{HEAD}{lines}moves = [2]\nfirst_moves = [1, 2]"));
    assert_eq!(game.rules().turns.mover(Phase(0)), Player::Second);
    assert_eq!(game.rules().first_moves.as_ref().map(Vec::len), Some(1));
    let lost = toml(&format!("{HEAD}{lines}start.first = [1, 2, 3]\nstarts = 'first'"));
    assert_eq!(lost.start_outcome(), Some(Outcome::Second));
}

#[test]
fn layouts_and_titles_become_labels() {
    let labels = |text| toml(&format!("{HEAD}lines = []\n{text}")).labels;
    assert_eq!(labels("title = 'A game'").title, "A game");
    let Some(Layout::Grid(rows)) = labels("layout = ['1 . 2', [3, 4]]").layout else { panic!() };
    assert_eq!((rows[0][1], rows[1].len()), (None, 2));
    let edges = Layout::Edges(vec![[0, 1], [1, 2], [2, 3], [3, 0]]);
    assert_eq!(labels("layout.edges = ['1 2', '2 3', '3 4', '4 1']").layout, Some(edges));
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let text = "cells = [\"é\", \"ü\"]\n\ngoal = \"AVOID\"\nlines = '''\né ü\n'''\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        input::load(path.to_str().unwrap())
    };
    for (name, bytes) in [
        ("windows.TOML", windows.clone().into_bytes()),
        ("little.toml", utf16(u16::to_le_bytes)),
        ("big.toml", utf16(u16::to_be_bytes)),
        ("no-extension", text.into()),
    ] {
        assert_eq!(load(name, &bytes).unwrap().game.rules(), toml(text).rules(), "{name}");
    }
    refused(load("bare.toml", &utf16(u16::to_le_bytes)[2..]), "this is not text in UTF-8");
    refused(
        load("latin.toml", b"cells = ['\xe9', 'b']"),
        "latin.toml:1:11: this cell name is not valid UTF-8",
    );
}

#[test]
fn written_games_read_back_exactly() {
    let odd_names = ["a b", "\"", "007", "x,y", "1.5", "[é]", "-3", "#", "'''"];
    for (seed, mut rules, ..) in random::cases(2000, 9) {
        if seed % 2 == 1 {
            rules.cells = odd_names[..rules.cells.len()].iter().map(|&name| name.into()).collect();
        }
        let game = Game::new(rules).unwrap();
        assert_eq!(toml(&to_toml(&game)).rules(), game.rules(), "seed {seed}");
    }
    for family in input::catalogue::FAMILIES {
        let game = named(&family.example_name());
        assert_eq!(toml(&to_toml(&game)).rules(), game.rules(), "{}", family.name);
    }
    let plain = format!("{HEAD}lines = [[1, 2], [2, 3, 4]]\n");
    assert_eq!(to_toml(&toml(&plain)), plain);
}

#[test]
fn mistakes_get_their_place_and_cause() {
    let deep = format!("rule = {}1{}", "{ not = ".repeat(40), " }".repeat(40));
    let deeper = format!("rule = {}1{}", "[".repeat(5000), "]".repeat(5000));
    for (text, expected) in [
        ("", "the key \"lines\" is missing"),
        ("linse = []", ":3:1: unknown key \"linse\"; did you mean \"lines\"?"),
        ("lines = []\nLines = []", ":4:1: the key \"lines\" is given twice"),
        ("lines = [[1, 2]", ":3:16: not valid TOML"),
        ("claims = \u{201c}shared\u{201d}", "retype the curly quotes"),
        ("lines = [[1, 5]]", ":3:14: unknown cell \"5\": the cells are numbered 1 to 4"),
        ("lines = [[0, 1]]", "for 0-based numbering, give the cells as \"0..3\""),
        ("lines = '''\n1 2\n3 x'''", ":5:3: unknown cell \"x\""),
        ("lines = [[1], []]", ":3:15: a line cannot be empty"),
        ("lines = '1,2,3; 1,4'", ":3:17: this line separates its cells in two ways"),
        ("lines = []\n```", "remove the Markdown fences"),
        ("lines = [1, 2]", ":3:10: each line needs brackets of its own"),
        ("lines = [[true]]", "expected a number or a word in quotes, but found \"true\""),
        ("lines = { size = 2, except = [[1]] }", "must have 2 cells"),
        ("meets_all = []", ":3:13: meets_all cannot be empty"),
        ("meets_all = [[]]", "cannot be empty"),
        (
            "lines = []\nclaims = 'sharde'",
            ":4:11: unknown kind of claims \"sharde\"; did you mean \"shared\"?",
        ),
        ("lines = []\ngroup = '(1,2)(2,3)'", ":4:16: cell \"2\" comes twice in one permutation"),
        ("lines = []\ngroup = '(1,2'", "expected a cycle such as (1,2,3)"),
        ("lines = []\ngroup = '''(1,2)\n(3,4)'''", "put a comma between two generators"),
        ("rule = { anny = [1] }", "did you mean \"any\"?"),
        ("rule = { any = [1], all = [2] }", "a condition has one of these keys"),
        ("rule = { at_least = 3, of = [1, 2] }", "at_least must be a whole number from 1 to 2"),
        ("rule = [1, [2, 3]]", "use any or all to mix them"),
        (&deep, "conditions nest more than 32 deep"),
        (&deeper, "not valid TOML"),
        (
            "[first]\nlines = []\nturns = 2",
            ":5:1: the key \"turns\" must come before the table [first]",
        ),
        ("lines = []\nstart = [1]", "say whose the cells are"),
        ("lines = []\nstart.second = [1]", "say who moves next"),
        ("lines = []\nstart = { first = [1], second = [1] }", ":4:9: both players hold cell 1"),
        ("lines = [[1], [2]]\nstart = { first = [1], second = [2] }", "decided both ways"),
        ("lines = []\nmoves = [1, 1]", ":4:13: move 2, \"1\", takes a cell that is not free"),
        ("lines = [[1]]\nmoves = [1, 2]", "comes after the end of the game"),
        (
            "lines = [[1]]\nclaims = 'shared'\nmoves = [1]",
            "ends the game, which the second player wins",
        ),
        ("lines = []\nturns.cycle = []", "cannot be empty"),
        ("lines = []\nturns.cycle = ['first']\nstarts = 'first'", "already gives every mover"),
        ("lines = []\nlayout = '1 2 3'", "the layout lacks cell \"4\""),
    ] {
        refused(try_toml(&format!("{HEAD}{text}")), expected);
    }
    for (text, expected) in [
        ("", "the key \"cells\" is missing"),
        ("cells = 3\nlines = []", "the key \"goal\" is missing"),
        ("cells = 0", ":1:9: the number of cells must be a whole number from 1 to 2048"),
        ("cells = 4000000000", "from 1 to 2048"),
        ("cells = ['a', 'a']", ":1:16: two cells are named \"a\""),
        (
            "cells = 'left right'\nwins = ['rigth']",
            "unknown cell \"rigth\"; did you mean \"right\"?",
        ),
        ("cells = 3\ngoal = 'lose'", "choose from achieve, avoid, maker-breaker, avoider-enforcer"),
        (
            "cells = 3\ngoal = 'maker-breaker'\nclaims = 'shared'\nlines = []",
            ":3:10: shared claims cannot go with",
        ),
        (
            "cells = 3\ngoal = 'maker-breaker'\nsecond.lines = [[1]]",
            "only the first player has lines",
        ),
        (
            "cells = 99\ngoal = 'avoid'\nlines.size = 40",
            ":3:1: the game has more than 1000000 lines",
        ),
    ] {
        refused(try_toml(text), expected);
    }
}

#[test]
fn several_sets_are_never_run_together() {
    for key in [
        "lines = ['{1,2} {3,4}']",
        "rule = '{1,2} {3,4}'",
        "wins = '''1 2\n3 4'''",
        "rule = { any = '{1,2} {3,4}' }",
        "rule = { connects = [[1], [4]], neighbours = '(1,2) (3,4)' }",
    ] {
        refused(
            try_toml(&format!("cells = 4\ngoal = 'achieve'\n{key}")),
            "a second set begins here",
        );
    }
    refused(try_toml("cells = 4\ngoal = 'achieve'\nlines = ['1 2, 3 4']"), "in two ways");
}

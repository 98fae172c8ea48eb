//! Plain lists of lines.

use gamecert::game::{Claims, Game};
use gamecert::input::{self, Format, Goal, InputError, ListOptions};

use super::{refused, toml};

fn avoid() -> ListOptions {
    ListOptions { goal: Some(Goal::Avoid), ..ListOptions::default() }
}

fn plain(text: &str, options: &ListOptions) -> Result<Game, InputError> {
    input::parse(text, Format::Lines, options).map(|loaded| loaded.game)
}

#[test]
fn rows_read_as_people_and_programs_print_them() {
    let clean = toml("cells = 5\ngoal = 'avoid'\nlines = [[1, 2, 3], [1, 3, 5], [2, 4, 5]]");
    for text in [
        "1 2 3\n1 3 5\n2 4 5",
        "# title\r\n5,4,2,\r\n\r\n1;2;3 % comment\r\n1\t3\t5\r\n3 2 1\r\n",
        "1 2 3\r1 3 5\r2 4 5\r",
        "[1, 2, 3]\n{1, 3, 5}\n(2, 4, 5)",
        "[[1, 2, 3], [1, 3, 5], [2, 4, 5]]",
        "[ [ 1 .. 3 ], [ 1, 3 .. 5 ], [ 2,\n  4, 5 ] ];",
        "{frozenset({1, 2, 3}), frozenset({1, 3, 5}), frozenset({2, 4, 5})}",
        "\"1\",\"2\",\"3\"\n['1', '3', '5']\n2 4 5",
    ] {
        assert_eq!(plain(text, &avoid()).unwrap().rules(), clean.rules(), "{text}");
    }
}

#[test]
fn cells_are_those_in_lines_unless_an_option_says() {
    assert_eq!(plain("10 9\n0 9", &avoid()).unwrap().rules().cells, ["0", "9", "10"]);
    assert_eq!(plain("b a'\na b", &avoid()).unwrap().rules().cells, ["b", "a'", "a"]);
    let options =
        ListOptions { cells: Some("0..4".into()), claims: Some(Claims::Shared), ..avoid() };
    let game = plain("0 1", &options).unwrap();
    assert_eq!((game.cell_count(), game.rules().claims), (5, Claims::Shared));
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, expected) in [
        ("# nothing", "holds no lines"),
        ("Fano plane\n1 2 4", ":1:1: \"Fano\" is not a number"),
        ("123\n145", "put spaces or commas between cells"),
        ("1 0 1 1\n0 1 1 0", "is not a row of an incidence matrix"),
        ("1 2\n01 3", "spell one number in two ways"),
        ("blocks := [[1, 2]]", ":1:1: \"blocks\" stands outside the brackets"),
        ("[1, 2] 3", ":1:8: \"3\" stands outside the brackets"),
        ("[(0, 1), (1, 2)]\n[(0, 2), (1, 2)]", ":2:1: this is a second list of lists"),
        ("[[1, 2], [3, 4]", ":1:1: this bracket is never closed"),
        ("[1, 2)", "does not match"),
        ("1 2]", "closes nothing"),
        ("1,2,3\n4,#N/A,5", ":2:3: a spreadsheet's error"),
        ("[[1, 2], []]", "a line cannot be empty"),
        ("[ 4 .. 1 ]", "a range is written"),
        ("'a b' c", "cannot hold spaces"),
    ] {
        refused(plain(text, &avoid()), expected);
    }
    refused(plain("1 2", &ListOptions::default()), "needs --goal");
    refused(input::load_with("sim", &avoid()), "are for plain lists of lines");
}

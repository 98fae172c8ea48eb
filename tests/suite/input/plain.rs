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
        r"$\{1,2,3\}$, $\{1,3,5\}, \{2,4,5\}$",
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
fn a_row_that_may_be_no_line_is_refused_until_it_is_marked() {
    let (words, numbers) = ("a b c\na d e\nb d f\nc e f\n", "1 2 3\n1 4 5\n2 4 6\n3 5 6\n");
    for (row, lines) in [
        ("first,second,third", words),
        ("Lines of a game", words),
        ("X Y Z", words),
        ("```csv", words),
        ("Lines", "[a, b]\n[b, c]\n"),
        ("Pairs", "a b\nc d\n"),
        ("6 4", numbers),
        ("4", numbers),
        ("0,1,2", numbers),
    ] {
        refused(plain(&format!("{row}\n{lines}"), &avoid()), ":1:1: this row");
        let count =
            |text: String| plain(&text, &avoid()).unwrap().rules().loses.0[0].alternatives().len();
        assert_eq!(count(format!("[{row}]\n{lines}")), count(format!("# {row}\n{lines}")) + 1);
    }
    refused(plain(&format!("{words}Total four"), &avoid()), ":5:1: this row is unlike the others");
    for lines in [
        "a b\nc d\ne f",
        "a b c\na d e\na f g",
        "0 1\n1 2\n2 3",
        "1 2\n1 3 4\n2 3 4",
        "a A\nA b\nb a",
    ] {
        assert!(plain(lines, &avoid()).is_ok(), "{lines}");
    }
}

#[test]
fn cells_that_are_in_doubt_must_be_declared() {
    for (text, expected, cells) in [
        ("1 2 3\n1 5 6", "no line holds 4; if it is a cell even so, add --cells 1..6", "1..6"),
        ("2 3\n3 4", "no line holds 1", "2 3 4"),
        (
            "ant bee\nbee cat\nAnt cat",
            ":3:1: \"ant\" and \"Ant\" may be one cell",
            "ant Ant bee cat",
        ),
        ("a b\nb a.", "may be one cell", "a b a."),
        ("\u{e9} b\nb e\u{301}", "may be one cell", "\u{e9} b e\u{301}"),
        ("L1,a,b\nL2,b,c", "begin with a label", "L1 L2 a b c"),
        ("a & b\na & c", "looks like punctuation", "a b c &"),
        ("a b\n\u{200b}a c", "holds a mark", "a b c \u{200b}a"),
        ("a b\n\u{201c}a\u{201d} c", "holds a mark", "a b c \u{201c}a\u{201d}"),
        ("a,b,c\na,d,NA", "missing value", "a b c d NA"),
        ("124, 235, 346", "may be a line", "124 235 346"),
        ("abc ade\nbdf cef", "may be a line", "abc ade bdf cef"),
        ("1 2 0\n2 3 0", "every row ends with 0", "0..3"),
        ("row: a b\nrow: b c", "looks like a label", "row: a b c"),
    ] {
        refused(plain(text, &avoid()), expected);
        assert!(
            plain(text, &ListOptions { cells: Some(cells.into()), ..avoid() }).is_ok(),
            "{text}"
        );
    }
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
        ("(1,2) (1,3) (2,3)\n(1,2) (1,4) (2,4)", ":2:2: this pair comes twice"),
        (",0,1\n0,1,2\n1,2,3", "the first column numbers the rows"),
        ("#\"\",\"V1\",\"V2\"\n\"1\",2,3\n\"2\",3,4", "the first column numbers the rows"),
        ("A C# E\nD F# A", ":1:4: a cell name cannot hold #"),
        ("[1, 2)", "does not match"),
        ("1 2]", "closes nothing"),
        ("1,2,3\n4,#N/A,5", ":2:3: a spreadsheet's error"),
        ("[[1, 2], []]", "a line cannot be empty"),
        ("[ 4 .. 1 ]", "a range is written"),
        ("[ 1 2 .. ]", "a range is written"),
        ("1 2 3, 4 5 6", ":1:8: this line separates its cells in two ways"),
        ("top left,top right", "write names without spaces"),
        ("'a b' c", "cannot hold spaces"),
    ] {
        refused(plain(text, &avoid()), expected);
    }
    refused(plain("1 2", &ListOptions::default()), "needs --goal");
    refused(input::load_with("sim", &avoid()), "are for plain lists of lines");
}

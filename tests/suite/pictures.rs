//! Pictures of positions, as SVG and as text.

use std::fs;
use std::path::Path;

use gamecert::game::{Cell, Layout};
use gamecert::input;
use gamecert::picture::{self, Picture};
use gamecert::play::Play;

use crate::support::command::Folder;

fn draw(folder: &Folder, arguments: &str) -> String {
    folder.run(&format!("draw {arguments} -o a.svg")).exits(0);
    fs::read_to_string(folder.path("a.svg")).unwrap()
}

#[test]
fn the_picture_in_the_readme_is_what_its_command_draws() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let [readme, manual, picture] = ["README.md", "docs/pictures.md", "docs/semigraph.svg"]
        .map(|file| fs::read_to_string(root.join(file)).unwrap());
    assert!(readme.contains("(docs/semigraph.svg)"));
    let command = manual.lines().find_map(|row| row.strip_suffix(" -o semigraph.svg")).unwrap();
    assert_eq!(draw(&Folder::new(), command.trim_start_matches("gamecert draw")), picture);
}

#[test]
fn each_layout_shows_its_cells_its_moves_and_its_line() {
    let (black, white) = (r##"r="14" fill="#000""##, r##"r="14" fill="#fff""##);
    let (stroke, dashed, shade) = (r#"stroke-width="3.2""#, "dasharray", "#bbb");
    let cases: [(&str, &[(&str, usize)]); 8] = [
        (
            "mnk:m=3,n=3,k=3 --moves a1,b1,a2,b2,a3",
            &[("<polygon", 12), (black, 3), (white, 2), (shade, 3)],
        ),
        // The path leaves out c1, and two borders have two sides of each of their cells.
        ("hex:size=3 --moves a1,b1,c1,b2,a2,b3,a3", &[(shade, 3), (r#"stroke-width="5""#, 12)]),
        ("cube:side=3,dim=3 --moves 2.2.2", &[("<polygon", 27), (">1.2.3<", 1), (">2.2.2<", 0)]),
        ("circle:n=13 --moves 1,5 --shade 2,3", &[(black, 1), (white, 1), (shade, 2), (">2<", 2)]),
        ("circle:n=13 --moves 1,5 --no-numbers", &[(">2<", 1)]),
        ("sim --moves 1-2,4-5,2-3,4-6,1-3", &[("#999", 15), (stroke, 5), (dashed, 2), (shade, 3)]),
        // Each half of a whole edge is drawn again, up to the middle.
        ("semigraph:n=4 --moves 1-2,2-1,3-4", &[("#999", 12), (stroke, 5), (dashed, 0)]),
        ("progression:n=30,k=4 --moves 30", &[(r#"r="3""#, 30), (black, 1), (">30<", 1)]),
    ];
    for (arguments, counts) in cases {
        let svg = draw(&Folder::new(), arguments);
        for &(part, count) in counts {
            assert_eq!(svg.matches(part).count(), count, "{part} in {arguments}");
        }
    }
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let game = r#"title = "<a>\u001b"
        cells = ["<b>&", "\uffff", "東京", "x"]
        goal = "achieve"
        lines = [["x"]]
        layout = [["東京", "<b>&"], ["x", "\uffff"]]"#;
    folder.write("odd.toml", game);
    let svg = draw(&folder, "odd.toml");
    assert!(svg.contains("<title>&lt;a&gt;\u{fffd}</title>") && svg.contains(">&lt;b&gt;&amp;<"));
    assert!(!svg.contains(['\u{1b}', '\u{ffff}']));
    let text = folder.run("show odd.toml").exits(0).stdout;
    assert!(!text.contains('\u{1b}'));
    // The wide characters take two columns each.
    assert!(
        text.contains("東京       \"<b>&\"\n") && text.contains("x          \"\\u{ffff}\"\n"),
        "{text}"
    );
}

#[test]
fn a_layout_that_does_not_fit_is_replaced() {
    let mut game = input::load("progression:n=3,k=2").unwrap().game;
    let plain = Picture::of(&Play::new(&game)).to_svg();
    let row = |cells: &[usize]| cells.iter().map(|&cell| Some(Cell::new(cell))).collect();
    for layout in [
        Layout::Grid(vec![]),
        Layout::Grid(vec![row(&[0, 1, 7])]),
        Layout::Hex(vec![row(&[0, 1]), row(&[1, 2])]),
        Layout::Grid(vec![row(&[0, 1, 2]), vec![None; 100_000]]),
        Layout::Edges(vec![[0, 1], [1, 0], [1, 2]]),
        Layout::Semilines(vec![[0, 1], [1, 1], [1, 2]]),
        Layout::Semilines(vec![[0, 1]]),
    ] {
        game.labels.layout = Some(layout);
        assert_eq!(picture::layout(&game), None);
        assert_eq!(Picture::of(&Play::new(&game)).to_svg(), plain);
    }
    game.labels.layout = Some(Layout::Semilines(vec![[0, u16::MAX], [u16::MAX, 0], [0, 1]]));
    assert!(Picture::of(&Play::new(&game)).to_svg().contains(">65536<"));
}

#[test]
fn illegal_moves_are_refused() {
    let folder = Folder::new();
    let draw = |moves| folder.run(&format!("draw hex:size=2 --moves {moves} -o a.svg")).exits(2);
    draw("a1,a1").says("--moves: move 2, a1, is not free");
    draw("a1,b1,a2,b2").says("move 4, b2, comes after the end");
    draw("A1").says("did you mean \"a1\"");
    assert!(!folder.path("a.svg").exists());
}

#[test]
fn the_text_board_follows_the_layout() {
    let show = |game: &str| Folder::new().run(&format!("show {game}")).exits(0);
    show("circle:n=6 --moves 2").says("Board 1 6 2[X] 5 3 4 [X] is");
    show("graph:n=3 --moves 1-3").says("Board 2: 3: 1: 1-2 [X] 2: 2-3");
    show("semigraph:n=3 --moves 3-1").says("1: 1-2 1-3 2: 2-1 2-3 3: [#] 3-2");
    show("progression:n=4,k=3 --moves 2,4").says("Board 1 2[X] 3 4[O]");
}

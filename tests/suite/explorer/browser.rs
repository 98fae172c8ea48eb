//! Plays on the pages in headless Chromium, and compares each screen with the naive simulator.

use std::fs;
use std::process::Command;

use gamecert::certificate::{Aim, Certificate, CheckOptions, Plan};
use gamecert::game::{Cell, Outcome, PerPlayer, Player, Rules};
use itertools::Itertools;
use serde::Deserialize;

use super::Referee;
use crate::support::command::Folder;
use crate::support::{naive, outside};

#[derive(Debug, Deserialize)]
struct Log {
    strategies: Vec<Vec<Played>>,
    title: String,
    /// The elements that only a name read as HTML would have made.
    foreign: usize,
}

#[derive(Debug, Deserialize)]
struct Played {
    aimed: Vec<Cell>,
    screens: Vec<Screen>,
    undone: Screen,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Screen {
    moves: Vec<String>,
    marks: PerPlayer<Vec<Cell>>,
    legal: Vec<Cell>,
    line: Vec<Cell>,
    pairs: usize,
    status: String,
    notice: String,
}

impl Log {
    fn screens(&self) -> impl Iterator<Item = &Screen> {
        self.strategies.iter().flatten().flat_map(|played| &played.screens)
    }
}

/// Writes the page for the certificate that `solve` makes, plays on it, and checks what it showed.
fn visit(folder: &Folder, solve: &str, options: &str) -> Log {
    folder.run(&format!("{solve} --certificate a.cert")).exits(0);
    folder.run(&format!("explore a.cert -o a.html {options}")).exits(0);
    let page = fs::read_to_string(folder.path("a.html")).unwrap();
    folder.write("read.html", format!("{page}<script>{}</script>", include_str!("reader.js")));
    // The sandbox cannot start under root. No name resolves, so the page has to work offline.
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1300,1000"])
        .args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(["--no-proxy-server", "--disable-dev-shm-usage", "--enable-logging=stderr"])
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg("--dump-dom")
        .arg(folder.path("read.html"))
        .output()
        .unwrap();
    let [dom, messages] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    let json = dom.trim().trim_end_matches("</html>").rsplit('>').next().unwrap();
    let log: Log = serde_json::from_str(json).unwrap_or_else(|_| panic!("{solve}: {messages}"));

    let certificate = Certificate::from(fs::read(folder.path("a.cert")).unwrap());
    let certified = certificate.check(&CheckOptions::default()).unwrap();
    for (checked, plays) in certified.strategies().iter().zip_eq(&log.strategies) {
        assert!(plays.iter().map(|played| &played.screens[0]).all_equal(), "restart goes back");
        plays.iter().for_each(|played| compare(certified.game().rules(), &checked.plan, played));
    }
    log
}

fn compare(rules: &Rules, plan: &Plan, played: &Played) {
    let cell = |name| Cell::new(rules.cells.iter().position(|other| other == name).unwrap());
    let (mut referee, mut aimed) = (Referee::new(rules), played.aimed.iter());
    for screen in &played.screens {
        for cell in screen.moves[referee.ply..].iter().map(cell) {
            let mover = naive::mover(rules, referee.ply);
            assert!(mover == plan.prover || aimed.next() == Some(&cell), "{played:#?}");
            referee.take(mover, cell);
        }
        let holds = |player| referee.board.iter().positions(move |&holder| holder == Some(player));
        assert_eq!(screen.marks, PerPlayer::from_fn(|p| holds(p).map(Cell::new).collect()));
        if screen.status.ends_with("Your move.") {
            assert_eq!((&screen.legal, &screen.line), (&referee.legal(), &vec![]));
        }
    }
    assert_eq!(aimed.next(), None);
    let [.., before, last] = &played.screens[..] else { panic!("no move was made") };
    assert_eq!((before, &last.legal), (&played.undone, &vec![]));
    let Some(outcome) = referee.outcome else {
        let is_over = plan.aim == Aim::Hold && plan.depth == Some(referee.ply);
        assert!(last.status.contains(if is_over { "you have not won" } else { "page stops here" }));
        return assert!(is_over || last.notice.contains("only its opening"));
    };
    assert!(plan.accepts(outcome));
    let verdict = match outcome {
        Outcome::Draw => "The game is a draw.",
        Outcome::First => "The first player wins.",
        Outcome::Second => "The second player wins.",
    };
    assert!(last.status.ends_with(verdict), "{last:?}");
    if last.line.is_empty() {
        assert!(referee.board.iter().all(Option::is_some) && last.status.contains("board is full"));
    } else {
        let mover: Player = naive::mover(rules, referee.ply - 1);
        referee.confirm(mover, &last.line);
    }
}

#[test]
fn each_kind_of_board_is_played_to_the_end() {
    if !outside::available("chromium") {
        return;
    }
    for game in [
        "mnk:m=3,n=3,k=3",
        "sim",
        "semigraph:n=5,cycle=3",
        "circle:n=13",
        "hex:size=4 --moves c2,b3",
    ] {
        let log = visit(&Folder::new(), &format!("solve {game}"), "");
        assert!(log.screens().all(|screen| screen.notice.is_empty()), "{game}");
    }
}

#[test]
fn pairs_are_shown_and_a_large_strategy_says_where_it_stops() {
    if !outside::available("chromium") {
        return;
    }
    let log = visit(&Folder::new(), "solve circle:n=17 --engine sat", "--size 0.02");
    assert!(log.screens().any(|screen| screen.pairs > 1));
    assert!(log.screens().any(|screen| screen.status.contains("its partner")));
    assert!(log.screens().any(|screen| screen.status.contains("page stops here")));
}

#[test]
fn names_stay_text() {
    if !outside::available("chromium") {
        return;
    }
    let (folder, title) = (Folder::new(), "</title><b>{board}</b> &amp; <!--");
    let names = r#"["</div><img>", "</script>", "&lt;", "\"'", "<b>", "π 😀"]"#;
    let rules = format!("cells = {names}\nlines = [{names}]\ngoal = 'achieve'\nturns = '2:1'");
    folder.write("odd.toml", format!("title = '{title}'\n{rules}"));
    let log = visit(&folder, "solve odd.toml --player first --depth 4", "");
    assert_eq!((log.title.as_str(), log.foreign), (title, 0));
    assert_eq!(log.screens().flat_map(|screen| &screen.moves).unique().count(), 6);
}

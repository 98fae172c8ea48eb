//! `play` through a pseudo-terminal, and its advice against the naive solver.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gamecert::advice::{Advisor, Grounds};
use gamecert::game::{Outcome, Player};
use gamecert::limits::Limits;
use gamecert::play::Play;
use itertools::Itertools;

use crate::support::command::Folder;
use crate::support::{naive, outside, random};

/// Only a program that hangs is silent for this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// `gamecert play` on a terminal that util-linux's `script` provides.
struct Terminal {
    child: Child,
    output: Receiver<Vec<u8>>,
    /// What came in answer to the last keys, with single spaces between its words.
    screen: String,
}

impl Terminal {
    fn open(folder: &Folder, arguments: &str) -> Option<Self> {
        if !(cfg!(target_os = "linux") && outside::available("script")) {
            return None;
        }
        let command = format!("test -t 0 && test -t 1 && exec \"$GAMECERT\" play {arguments}");
        let mut child = Command::new("script")
            .args(["--quiet", "--return", "--command", &command, "/dev/null"])
            .envs([("GAMECERT", env!("CARGO_BIN_EXE_gamecert")), ("SHELL", "/bin/sh")])
            .current_dir(folder.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipe, (sender, output)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = pipe.read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        let mut terminal = Self { child, output, screen: String::new() };
        terminal.press(b"");
        Some(terminal)
    }

    /// Types `keys`, and waits for the next prompt or the program's end.
    fn press(&mut self, keys: &[u8]) -> &mut Self {
        self.child.stdin.as_mut().unwrap().write_all(keys).unwrap();
        let mut bytes = vec![];
        while !bytes.ends_with(b"> ")
            && let Ok(more) = self.output.recv_timeout(PATIENCE)
        {
            bytes.extend(more);
        }
        self.screen = String::from_utf8_lossy(&bytes).split_whitespace().join(" ");
        self
    }

    fn enter(&mut self, row: &str) -> &mut Self {
        self.press(format!("{row}\n").as_bytes())
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen.contains(text), "{text:?} is not in {:?}", self.screen);
        self
    }

    fn word_after(&mut self, label: &str) -> String {
        let rest = self.shows(label).screen.split_once(label).unwrap().1;
        rest.split_whitespace().next().unwrap().into()
    }

    /// Takes each hint until the game is over.
    fn follow_hints(&mut self, grounds: &str) -> &mut Self {
        while self.screen.ends_with("Your move>") {
            let cell = self.enter("hint").shows(grounds).word_after("Hint ");
            self.enter(&cell);
        }
        self
    }

    fn ends_well(&mut self) {
        assert!(self.child.wait().unwrap().success());
    }
}

#[test]
fn mistyped_moves_change_nothing_and_the_input_may_end() {
    let Some(mut terminal) = Terminal::open(&Folder::new(), "mnk:m=3,n=3,k=3 --time 60") else {
        return;
    };
    terminal.shows("You are the first player").shows("Board a1 b1 c1 a2 b2 c2 a3 b3 c3");
    terminal.enter("undo").shows("no move to take back");
    terminal.enter("A1").shows("unknown cell \"A1\"; did you mean \"a1\"?");
    terminal.enter("a1 b1").shows("one cell at a time");
    terminal.enter("").shows("Type a cell's name");
    terminal.press(b"\xff\n").shows("unknown cell");
    // Only the centre holds the draw against a corner.
    terminal.enter(" a1 ").shows("Its move b2 (certified: draw)").shows("[X] b1 c1 a2 (O) c2");
    terminal.enter("b2").shows("b2 is not free");
    terminal.enter("b1").shows("Its move c1");
    terminal.enter("c3").shows("has completed {c1, b2, a3}").shows("You have lost").shows("*O*");
    terminal.enter("a2").shows("a2 comes after the end");
    terminal.enter("undo").shows("[X] [X] (O) a2 [O] c2 a3 b3 c3");
    terminal.enter("hint").shows("Hint a3 (certified: draw)").shows("second wins in 2 moves");
    terminal.press(b"\x04").shows("The input has ended. Moves a1,b2,b1,c1").ends_well();
}

#[test]
fn a_certificate_is_played_from_either_side() {
    let folder = Folder::new();
    folder.run("solve semigraph:n=4 --certificate a.cert").exits(0);
    let Some(mut against) = Terminal::open(&folder, "a.cert") else { return };
    against.shows("Certified The second player wins.").shows("You are the first player");
    against.enter("1-2").shows("(the certificate's move: second wins)");
    against.follow_hints("second wins").shows("You have lost");
    against.enter("restart").shows("1: 1-2 1-3 1-4").enter("quit").shows("Moves none").ends_well();

    // The solver has the lost side, and says so.
    let mut with = Terminal::open(&folder, "a.cert --as second --time 60").unwrap();
    with.shows("(certified: second wins in");
    with.follow_hints("the certificate's move").shows("You have won").enter("quit").ends_well();

    let mut astray = Terminal::open(&folder, "a.cert --moves 1-2,1-3,2-1,2-3,3-1").unwrap();
    astray.shows("Its move").enter("undo").shows("no move to take back").enter("q").ends_well();
}

#[test]
fn pairs_are_shown_and_kept() {
    let folder = Folder::new();
    folder.write("a.toml", "cells = ['undo', 'a b', 'c', 'd']\ngoal = 'maker-breaker'\nlines = [['undo', 'a b'], ['c', 'd']]");
    folder.run("pairing a.toml --player second --kind blocking --certificate a.cert").exits(0);
    let Some(mut terminal) = Terminal::open(&folder, "a.cert") else { return };
    terminal.shows("answers within {undo,\"a␣b\"} {c,d}.");
    terminal.enter("undo").shows("Its move \"a␣b\"").shows("answers within {c,d}.");
    terminal.enter("/undo").enter("\"a b\"").shows("Its move undo");
    terminal.enter("c").shows("The board is full, so the second player wins.");
    terminal.press(b"\x04").ends_well();
}

#[test]
fn without_time_the_solver_admits_to_guessing_but_blocks_and_wins() {
    let folder = Folder::new();
    let open = |arguments: &str| Terminal::open(&folder, &format!("{arguments} --time 0"));
    let Some(mut terminal) = open("mnk:m=7,n=7,k=4 --moves a1,d4,b1,d5") else { return };
    terminal.enter("c1").shows("Its move d1 (a guess: its value is unknown; the time limit");
    terminal.enter("hint").shows("(a guess").shows("and 33 more moves").enter("quit").ends_well();
    let mut terminal = open("mnk:m=7,n=7,k=4 --moves d4,a1,d5,b1,g7,c1").unwrap();
    terminal.enter("d3").shows("Its move d1").shows("You have lost").enter("quit").ends_well();
    open("sim").unwrap().enter("2-1").shows("1: [X]").enter("quit").ends_well();
}

#[test]
fn advice_keeps_the_value_of_random_games() {
    let limits = Limits { time: Some(PATIENCE), threads: 1, ..Limits::default() };
    let (advisor, mut certified) = (Advisor { books: &[], limits }, 0);
    for (seed, rules, game, _) in random::cases(60, 6) {
        let (mut play, mut board) = (Play::new(&game), naive::start(&rules));
        for ply in 0.. {
            let Some(advice) = advisor.advise(&play).unwrap() else { break };
            let wins =
                |&player: &Player| naive::wins_from(&rules, player, &board, ply, board.len());
            let value = Player::BOTH.into_iter().find(wins).map_or(Outcome::Draw, Outcome::win_for);
            let mover = naive::mover(&rules, ply);
            board[advice.cell.index()] = Some(mover);
            play.take(advice.cell).unwrap();
            assert_eq!(play.outcome(), naive::ending(&rules, &board, mover), "seed {seed}");
            if let Grounds::Analysis(claimed, _) = advice.grounds {
                assert_eq!(claimed.outcome(), Some(value), "seed {seed}");
                assert!(play.outcome().is_none_or(|outcome| outcome == value), "seed {seed}");
                certified += 1;
            }
        }
    }
    assert!(certified > 60, "{certified}");
}

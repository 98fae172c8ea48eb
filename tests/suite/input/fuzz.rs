//! Seeded damage to every kind of input. `GAMECERT_FUZZ_ROUNDS` asks for a longer run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fastrand::Rng;
use gamecert::game::Game;
use gamecert::input::{self, Format, Goal, ListOptions, catalogue};
use gamecert::limits::{Budget, Limits};
use itertools::Itertools;

use super::{named, toml};

#[rustfmt::skip]
const PIECES: [&str; 44] = [
    "[", "]", "{", "}", "(", ")", ",", ";", ":", "=", "\"", "'", "'''", "\\", ".", "..", "...", "+", "-",
    "#", "%", " ", "\n", "\r", "\t", "\0", "\u{1b}", "\u{feff}", "é", "İ", "😀", "0", "1", "2", "3", "9",
    "2048", "2049", "65536", "4294967296", "9223372036854775807", "18446744073709551615", "-1", "1e9",
];

/// `text` with a few pieces removed, repeated, replaced, or brought in from `others`.
fn damaged(text: &str, others: &[String], rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    let span = |text: &str, rng: &mut Rng| {
        let from = text.floor_char_boundary(rng.usize(..=text.len()));
        let longest = [1, 2, 4, 40][rng.usize(..4)];
        from..text.floor_char_boundary(from + rng.usize(..=longest))
    };
    for _ in 0..rng.usize(1..=3) {
        let (place, other) = (span(&text, rng), &others[rng.usize(..others.len())]);
        let piece = match rng.u8(..8) {
            0 => String::new(),
            1 => text[place.clone()].repeat([2, 3, 100][rng.usize(..3)]),
            2 => other[span(other, rng)].into(),
            3 | 4 => rng.u8(..10).to_string(),
            _ => PIECES[rng.usize(..PIECES.len())].into(),
        };
        text.replace_range(place, &piece);
    }
    text
}

/// Gives `read` damaged `samples`. It must never panic, and must say of some that it accepts them.
fn fuzz(samples: &[impl ToString], read: impl Fn(&str) -> bool) {
    let rounds =
        std::env::var("GAMECERT_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let samples = samples.iter().map(ToString::to_string).collect_vec();
    samples.iter().for_each(|sample| assert!(read(sample), "{sample}"));
    let (mut rng, mut accepted) = (Rng::with_seed(7), 0);
    for sample in samples.iter().cycle().take(rounds) {
        let text = damaged(sample, &samples, &mut rng);
        let result = catch_unwind(AssertUnwindSafe(|| read(&text)));
        accepted += usize::from(result.unwrap_or_else(|_| panic!("on {text:?}")));
    }
    assert!((rounds / 200..rounds).contains(&accepted), "{accepted} of {rounds} were accepted");
}

/// The example games with this extension, without their rows of comment.
fn examples(extension: &str) -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/encodings")).unwrap();
    let paths = folder.map(|file| file.unwrap().path()).sorted();
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == extension));
    let texts = paths.map(|path| std::fs::read_to_string(path).unwrap());
    texts.map(|text| text.lines().filter(|row| !row.starts_with("# ")).join("\n")).collect()
}

/// Whether `text` is a game. A small one must then be written and read back as itself.
fn is_game(text: &str, format: Format, options: &ListOptions) -> bool {
    let loaded = input::parse(text, format, options).map_err(|error| error.to_string());
    loaded.inspect(|loaded| reads_back(&loaded.game)).is_ok()
}

fn reads_back(game: &Game) {
    if game.cell_count() <= 10 {
        assert_eq!(toml(&input::to_toml(game)).rules(), game.rules());
    }
}

#[test]
fn game_files() {
    let mut samples = examples("toml");
    samples.extend([
        "cells = '0..4'\ngoal = 'avoid'\nlines = [ # all\n[0, 1,], '2 3', [\"4\", 1]\n]\nturns = [2, 1]\nmoves = [0]\nfirst_moves = [1, 2]",
        "cells = 4\nwins = { any = [[1, 2], { all = [1, { not = 3 }] }, { at_least = 2, of = [1, 4, '2'] }] }\ngroup = 'Group([ (1,2)(3,4), (1,3) ])'\nlayout.edges = ['1 2', '2 3', '3 4', '4 1']",
        "cells = ['a', 'b', 'c']\ngoal = 'achieve'\nclaims = 'shared'\nstart = ['a']\nmeets_all = '''\na b\n{b, c}'''\nturns = { opening = ['first'], cycle = ['second', 'first'] }",
    ].map(String::from));
    fuzz(&samples, |text| {
        // Plain lists are read beside the TOML parser, which must have no other opinion of them.
        let (ours, theirs) = (super::try_toml(text), ::toml::de::DeTable::parse(text));
        let calls_it_toml =
            !ours.as_ref().is_err_and(|error| error.cause.starts_with("not valid TOML"));
        assert_eq!(calls_it_toml, theirs.is_ok());
        ours.inspect(reads_back).is_ok()
    });
}

#[test]
fn plain_lists() {
    let mut samples = examples("txt");
    samples.extend(
        [
            "[ [ 1 .. 3 ], [ 1, 3 .. 5 ], [ 2,\n  4, 5 ] ];",
            "{frozenset({1, 2, 3}), frozenset({1, 3, 4})} % sets",
            "\"ant\",\"bee\"\r\nbee,cat\r\ncat,ant\r\n",
        ]
        .map(String::from),
    );
    let listed = ListOptions { goal: Some(Goal::Avoid), ..ListOptions::default() };
    fuzz(&samples, |text| is_game(text, Format::Lines, &listed));
    fuzz(&["3", "0..4", "1,2,3,x"], |cells| {
        is_game(
            "1 2\n2 3",
            Format::Lines,
            &ListOptions { cells: Some(cells.into()), ..listed.clone() },
        )
    });
}

#[test]
fn pg_files() {
    let mut samples = examples("pg");
    samples.push(
        "#positions\na1 b1 a2 b2\n#times\nt1 t2 t3\n#blackturns\nt2\n#whiteinitials\na1\n#firstmoves b1\n\
         #neighbours\na1 b1 a2\nb1 a2 b2\n#startboarder\na1 b1\n#endboarder\na2 b2"
            .into(),
    );
    fuzz(&samples, |text| is_game(text, Format::Pg, &ListOptions::default()));
}

#[test]
fn catalogue_names_with_ranges() {
    let samples = [
        "semigraph:n=4..5,cycle=3",
        "circle:n=5,7,...,9,block=3,turns=2:1,opening=1",
        "graph:n=5,target=K3,C4,K2,3,goal=avoid,achieve",
        "hajnal:n=5,target=1-2+2-3+2-4",
        "mnk:m=3,n=2,k=2,board=torus,starts=second",
        "cube:side=2,dim=2",
        "polyomino:shape=(0,0),(0,1),(1,1),m=3,n=3",
        "polyomino:m=3,n=3,shape=a1+b2",
        "hex:size=2",
        "progression:n=7,k=3",
        "torus:q=3,dim=1",
        "buckets:p=3,q=3",
    ];
    fuzz(&samples, |text| {
        // A slip in a number may name a game that is large, but valid.
        let limits = Limits { time: Some(Duration::ZERO), memory: u64::MAX, threads: 1 };
        let load = |name: &String| {
            catalogue::parameters(name);
            input::load_within(name, &ListOptions::default(), &Budget::start(limits)).is_ok()
        };
        catalogue::family(text).is_some()
            && catalogue::expand(text).is_ok_and(|names| names.iter().take(2).all(load))
    });
}

#[test]
fn permutations_and_moves() {
    let cells = named("circle:n=6").rules().cells.clone();
    fuzz(&["(1,2,3)(4,5), (1,2)", "Group([ (1 6), () ]);"], |text| {
        input::permutations(text, &cells).is_ok()
    });
    for name in ["circle:n=6", "circle:n=6,claims=shared,turns=2:1"] {
        let loaded = input::load(name).unwrap();
        fuzz(&["1,2", "[4 3]"], |moves| loaded.clone().after(moves).is_ok());
    }
}

#[cfg(feature = "solve")]
#[test]
fn splits() {
    use gamecert::split::Split;
    let stored = |(_, _, game, question)| {
        Split::new(game, question, 3, &Budget::unlimited()).unwrap().to_json()
    };
    fuzz(&crate::support::random::cases(12, 5).map(stored).collect_vec(), |text| {
        let used = |split: Split| {
            assert!((1..=split.job_count()).all(|number| split.job(number).is_some()));
            split.merge(&vec![None; split.job_count()]);
        };
        Split::from_json(text).map(used).is_ok()
    });
}

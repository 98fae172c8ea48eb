//! Input past a stated limit, and large input under a budget.

use std::time::Duration;

use gamecert::input::{self, Format, Goal, ListOptions, catalogue};
use gamecert::limits::{Budget, Limit, Limits};
use itertools::Itertools;

use super::{named, refused, try_toml};
use crate::support::command::Folder;

fn no_time() -> Budget {
    Budget::start(Limits { time: Some(Duration::ZERO), ..Limits::default() })
}

#[test]
fn too_many_copies_are_refused_before_any_is_made() {
    let cycle = (1..=12).map(|vertex| format!("{vertex}-{}", vertex % 12 + 1)).join("+");
    for target in ["C12", "P12", &cycle] {
        let name = format!("graph:n=12,target={target}");
        refused(
            input::load_within(&name, &ListOptions::default(), &no_time()),
            "more than 1000000 lines",
        );
    }
    // Colour refinement cannot tell these two cycles apart, and an edge may be listed twice.
    for (target, copies) in [("1-2+2-3+3-1+4-5+5-6+6-7+7-4", 105), ("1-2+2-1+2-3", 105)] {
        let game = named(&format!("graph:n=7,target={target}"));
        assert_eq!(game.rules().loses.0[0].alternatives().len(), copies);
    }
}

#[test]
fn what_would_fill_the_memory_is_refused() {
    let many = |piece: &str, count| piece.repeat(count);
    let rotation = format!("'({})',", (1..=2048).join(","));
    for (text, expected) in [
        (format!("cells = ['{}']", many("a", 257)), "over 256 characters"),
        (format!("cells = 2\ngroup = [{}]", many("'()',", 4097)), "at most 4096 generators"),
        (format!("cells = 2\nwins = 1\nmoves = '{}'", many("1 ", 9000)), "at most 8192 names"),
        (
            format!("cells = 1\nwins = 1\nlayout.hex = [[1], {}]", many("[],", 20_000)),
            "at most 16384 places",
        ),
        (
            "cells = 3\ngoal = 'avoid'\nlines = { size = 1, except.size = 1 }".into(),
            "except takes a list",
        ),
        (
            format!(
                "cells = 2048\ngoal = 'avoid'\ngroup = [{rotation}{}]\nlines = [{}]",
                many("'()',", 4000),
                (1..50).map(|first| format!("[{}]", (first..2000).join(","))).join(",")
            ),
            "give fewer generators",
        ),
    ] {
        refused(try_toml(&text), expected);
    }
    let listed = ListOptions { goal: Some(Goal::Avoid), ..ListOptions::default() };
    refused(
        input::parse(&many("[", 99), Format::Lines, &listed),
        ":1:33: brackets nest more than 32",
    );
    refused(input::parse(&many("1 ", 9999), Format::Lines, &listed), "at most 2048 cells");
    let times = format!("#positions a\n#blackturns\n#times {}", (0..70_000).join("\n"));
    refused(input::parse(&times, Format::Pg, &ListOptions::default()), "at most 65536 times");
    refused(
        catalogue::expand(&format!("circle:n={}", many("0..2048,", 9999))),
        "at most 10000 games",
    );
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len(33 << 20).unwrap();
    folder.run("show huge.toml").exits(2).says("more than 32 MiB");
}

#[test]
fn only_a_large_game_is_given_up_when_the_budget_runs_out() {
    let load = |name| input::load_within(name, &ListOptions::default(), &no_time());
    assert!(load("sim").is_ok());
    assert_eq!(load("graph:n=40,target=K5").unwrap_err().limit, Some(Limit::Time(Duration::ZERO)));
    let folder = Folder::new();
    let rows = (1..=60).array_combinations().map(|[a, b, c]| format!("{a} {b} {c}\n")).join("");
    folder.write("list", &rows);
    folder.write("game.toml", format!("cells = 60\ngoal = 'avoid'\nlines = '''{rows}'''"));
    let cells = (1..=60).join(" ");
    folder.write("game.pg", format!("#positions {cells}\n#times\n#blackturns\n#blackwins\n{rows}"));
    for game in ["list --goal avoid", "game.toml", "game.pg", "circle:n=2048,block=2000"] {
        folder.run(&format!("show {game} --toml --time 0")).exits(3).says("time limit");
        folder.run(&format!("show {game} --toml --memory 1")).exits(3).says("memory limit");
    }
    #[cfg(feature = "solve")]
    assert_eq!(folder.run("solve game.toml --time 0 --json").exits(3).json()["outcome"], "unknown");
}

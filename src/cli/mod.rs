//! The command line: one file for each subcommand, and what they share.

#[cfg(feature = "solve")]
mod analyse;
mod answer;
mod args;
mod board;
mod check;
mod completions;
#[cfg(feature = "solve")]
mod cross_check;
#[cfg(feature = "solve")]
mod decode;
mod draw;
#[cfg(feature = "solve")]
mod encode;
mod exit;
#[cfg(feature = "solve")]
mod explore;
#[cfg(feature = "solve")]
mod export;
#[cfg(feature = "solve")]
mod find;
#[cfg(feature = "solve")]
mod latex;
#[cfg(feature = "solve")]
mod manifest;
#[cfg(feature = "solve")]
mod merge;
mod output;
#[cfg(feature = "solve")]
mod pairing;
#[cfg(feature = "solve")]
mod pairs;
#[cfg(feature = "solve")]
mod play;
mod progress;
#[cfg(feature = "solve")]
mod refute;
#[cfg(feature = "solve")]
mod save;
#[cfg(feature = "solve")]
mod sheet;
mod show;
mod signals;
#[cfg(feature = "solve")]
mod solve;
#[cfg(feature = "solve")]
mod split;
#[cfg(feature = "solve")]
mod suite;
#[cfg(feature = "solve")]
mod symmetry;
#[cfg(feature = "solve")]
mod table;
#[cfg(feature = "solve")]
mod verify;
mod words;

use std::io::Write;
use std::process::ExitCode;

use clap::{ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use log::LevelFilter;

use exit::Exit;

/// Says who wins a two-player positional game, and proves it with a certificate
#[derive(Debug, Parser)]
#[command(name = "gamecert", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log to standard error; repeat for more detail
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 900)]
    verbose: u8,
}

/// Declares the subcommands. Each is a `clap::Args` whose doc comment is its help, with a method
/// `run(self) -> anyhow::Result<Exit>`.
macro_rules! commands {
    ($($(#[$gate:meta])* $name:ident($args:ty),)*) => {
        #[derive(Debug, Subcommand)]
        enum Command {
            $($(#[$gate])* $name($args),)*
        }

        impl Command {
            fn run(self) -> anyhow::Result<Exit> {
                match self {
                    $($(#[$gate])* Self::$name(command) => command.run(),)*
                }
            }
        }
    };
}

commands! {
    #[cfg(feature = "solve")] Solve(solve::Solve),
    Check(check::Check),
    Show(show::Show),
    #[cfg(feature = "solve")] Table(table::Table),
    #[cfg(feature = "solve")] Analyse(analyse::Analyse),
    #[cfg(feature = "solve")] Play(play::Play),
    #[cfg(feature = "solve")] Explore(explore::Explore),
    Draw(draw::Draw),
    #[cfg(feature = "solve")] CrossCheck(cross_check::CrossCheck),
    #[cfg(feature = "solve")] Suite(suite::Suite),
    #[cfg(feature = "solve")] Encode(encode::Encode),
    #[cfg(feature = "solve")] Pairing(pairing::Pairing),
    #[cfg(feature = "solve")] Find(find::Find),
    #[cfg(feature = "solve")] Decode(decode::Decode),
    #[cfg(feature = "solve")] Export(export::Export),
    #[cfg(feature = "solve")] Verify(verify::Verify),
    #[cfg(feature = "solve")] Split(split::Split),
    #[cfg(feature = "solve")] Job(split::Job),
    #[cfg(feature = "solve")] Merge(merge::Merge),
    Completions(completions::Completions),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let matches = Cli::command().try_get_matches().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
            exit::report_in_json(error.to_string().lines().next().unwrap_or_default());
        }
        error.exit()
    });
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let wants_json = |(_, args): (_, &ArgMatches)| {
        let formats = args.try_get_raw("format").ok().flatten();
        matches!(args.try_get_one("json"), Ok(Some(true)))
            || formats.is_some_and(|mut formats| formats.any(|f| f.eq_ignore_ascii_case("json")))
    };
    let json = matches.subcommand().is_some_and(wants_json);
    let levels = [LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug, LevelFilter::Trace];
    // Only this package logs: the SAT library's messages would drown ours.
    env_logger::Builder::new()
        .filter_module("gamecert", levels[usize::from(cli.verbose.min(3))])
        .format(|out, record| match record.level() {
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            _ => writeln!(out, "{}", record.args()),
        })
        .init();
    if let Err(error) = signals::listen() {
        log::warn!("Ctrl-C will end this run without clearing up: {error}");
    }
    cli.command.run().unwrap_or_else(|error| exit::report(&error, json)).into()
}

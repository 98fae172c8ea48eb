//! The groups of arguments that several subcommands take.

use std::num::NonZero;
use std::time::Duration;

use clap::Args;
use gamecert::game::{Player, Question};
use gamecert::input::{self, InputError, ListOptions, Loaded};
use gamecert::limits::{Budget, Limits};

/// Which game.
#[cfg(feature = "solve")]
#[derive(Clone, Debug, Args)]
pub struct GameArgs {
    /// A game file, or a catalogue name such as circle:n=13
    pub game: String,
    #[command(flatten)]
    pub options: GameOptions,
}

#[cfg(feature = "solve")]
impl GameArgs {
    /// The game as it was given, with its options.
    pub fn typed(&self) -> String {
        self.game.clone() + &self.options.typed()
    }

    pub fn load(&self, budget: &Budget) -> Result<Loaded, InputError> {
        self.options.load_within(&self.game, budget)
    }
}

/// What the command line adds to a game's file or name.
#[derive(Clone, Debug, Args)]
#[group(args = ["moves", "goal", "claims", "cells"])]
pub struct GameOptions {
    /// Start after these moves: cell names between commas or spaces
    #[arg(long, value_name = "CELLS")]
    pub moves: Option<String>,
    #[command(flatten)]
    list: ListOptions,
}

impl GameOptions {
    #[cfg(feature = "solve")]
    pub fn load(&self, source: &str) -> Result<Loaded, InputError> {
        self.load_within(source, &Budget::unlimited())
    }

    /// The options as they could be typed again, each after a space. With them a name says which game it is.
    #[cfg(feature = "solve")]
    pub fn typed(&self) -> String {
        let ListOptions { goal, claims, cells } = &self.list;
        let goal = goal.and_then(|goal| clap::ValueEnum::to_possible_value(&goal));
        let options = [
            ("goal", goal.map(|goal| goal.get_name().to_owned())),
            ("claims", claims.map(|claims| format!("{claims:?}").to_lowercase())),
            ("cells", cells.clone()),
            ("moves", self.moves.clone()),
        ];
        let typed = |(key, value): (_, Option<String>)| Some(format!(" --{key} {}", value?));
        options.into_iter().filter_map(typed).collect()
    }

    pub fn load_within(&self, source: &str, budget: &Budget) -> Result<Loaded, InputError> {
        let loaded = input::load_within(source, &self.list, budget)?;
        log::info!("read {source}: {} cells", loaded.game.cell_count());
        loaded.after(self.moves.as_deref().unwrap_or_default())
    }
}

/// Which question.
#[derive(Clone, Copy, Debug, Args)]
pub struct QuestionArgs {
    /// Ask whether this player can force a win, instead of who wins
    #[arg(long, value_name = "first|second", value_parser = player)]
    pub player: Option<Player>,
    /// The win must come within this many moves, counting both players'
    #[arg(long, value_name = "MOVES")]
    pub depth: Option<usize>,
}

impl QuestionArgs {
    /// The question on the command line, or else the file's own, or else "who wins?".
    #[cfg(feature = "solve")]
    pub fn question(&self, loaded: &Loaded) -> anyhow::Result<Question> {
        self.or(loaded.question)
    }

    /// The question on the command line, with what it leaves out taken from `own`.
    pub fn or(&self, own: Option<Question>) -> anyhow::Result<Question> {
        let (own_player, own_depth) = match own {
            Some(Question::Wins { player, depth }) => (Some(player), depth),
            _ => (None, None),
        };
        match (self.player.or(own_player), self.depth.or(own_depth)) {
            (Some(player), depth) => Ok(Question::Wins { player, depth }),
            (None, None) => Ok(Question::Outcome),
            (None, Some(_)) => anyhow::bail!("--depth needs --player first or --player second"),
        }
    }
}

/// Reads `first` or `second`.
pub fn player(word: &str) -> Result<Player, &'static str> {
    let named =
        Player::BOTH.into_iter().find(|player| word.eq_ignore_ascii_case(&player.to_string()));
    named.ok_or("the players are first and second")
}

/// What a run may use.
#[derive(Clone, Copy, Debug, Args)]
pub struct LimitArgs {
    /// Give up after this many seconds [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Use at most this much memory [default: half of the machine's]
    #[arg(long, value_name = "MIB")]
    pub memory: Option<NonZero<u64>>,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<u8>>,
}

impl LimitArgs {
    /// Starts the clock.
    pub fn budget(&self) -> Budget {
        let default = Limits::default();
        Budget::start(Limits {
            time: self.time,
            memory: self.memory.map_or(default.memory, |mib| mib.get().saturating_mul(1 << 20)),
            threads: self.threads.map_or(default.threads, |threads| threads.get().into()),
        })
    }
}

/// Reads a time.
pub fn seconds(word: &str) -> Result<Duration, &'static str> {
    let time = word.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("a time is a number of seconds, such as 60 or 0.5")
}

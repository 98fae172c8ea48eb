//! `gamecert play`: a game in the terminal, against a certificate or the solver.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use gamecert::advice::{Advice, Advisor, Grounds};
use gamecert::analysis::Detail;
use gamecert::certificate::{Aim, Certified};
use gamecert::game::{Cell, Game, Layout, Outcome, Player};
use gamecert::input::{self, ListOptions};
use gamecert::limits::Budget;
use gamecert::play::Play as Record;
use gamecert::replay::Playbook;
use itertools::Itertools;

use super::args::{self, LimitArgs};
use super::output::{self, Report, count};
use super::{Exit, analyse, answer, board, check, draw, progress, words};

/// A hint lists this many classes of moves, so that the board stays in sight.
const HINT_ROWS: usize = 10;

const HELP: &str = "Type a cell's name, or hint, undo, restart, help or quit. If a cell has such a \
                    name, put a slash before the command.";

/// Play in the terminal, against a certificate or the solver
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  gamecert play mnk:m=3,n=3,k=3
  gamecert play hex:size=4 --as second --time 1
  gamecert solve circle:n=13 --certificate circle.cert
  gamecert play circle.cert")]
#[command(mut_arg("time", |arg| arg.help("The solver's time for each move or hint [default: 3]")))]
pub struct Play {
    /// A certificate, a game file, or a catalogue name such as circle:n=13
    #[arg(value_name = "GAME_OR_CERTIFICATE")]
    source: String,
    /// Your side [default: the one against a certificate's only strategy, or else the one to move]
    #[arg(long = "as", value_name = "first|second", value_parser = args::player)]
    side: Option<Player>,
    /// Begin after these moves of both players: cell names between commas or spaces
    #[arg(long, value_name = "CELLS")]
    moves: Option<String>,
    #[command(flatten)]
    list: ListOptions,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Play {
    pub fn run(self) -> anyhow::Result<Exit> {
        let path = Path::new(&self.source);
        if !input::is_certificate(path) {
            return self.play(&input::load_with(&self.source, &self.list)?.game, None, &[]);
        }
        ensure!(
            self.list == ListOptions::default(),
            "--goal, --claims and --cells are for plain lists of lines; a certificate has its rules"
        );
        let (certificate, certified) =
            check::open(path, &LimitArgs { time: None, ..self.limits }.budget())?;
        self.play(certified.game(), Some(&certified), &Playbook::open(&certificate, &certified)?)
    }

    fn play(
        &self,
        game: &Game,
        certified: Option<&Certified>,
        books: &[Playbook],
    ) -> anyhow::Result<Exit> {
        let record = draw::play_of(game, self.moves.as_deref())?;
        let against = books.iter().map(|book| book.plan().prover.other()).dedup().exactly_one();
        let side = self.side.or(against.ok()).or(record.mover()).unwrap_or(Player::First);
        let mut report = answer::about(game);
        if let Some(certified) = certified {
            let result = answer::result(certified.claim());
            report.add(
                "Certified",
                format!("{result} That is about these rules; the title is only a name."),
            );
        }
        output::print(report.add("You", format!("are the {side} player. {HELP}")))?;
        let advisor = Advisor { books, limits: self.limits.budget().limits() };
        Table { opening: record.moves().count(), record, side, advisor }.sit()?;
        Ok(Exit::Success)
    }
}

/// A person and the program, and their play so far.
struct Table<'g> {
    record: Record<'g>,
    /// The moves that were given, which cannot be undone.
    opening: usize,
    side: Player,
    advisor: Advisor<'g>,
}

/// What the person asks for.
enum Wish {
    Take(Cell),
    Hint,
    Undo,
    Restart,
    Help,
    Quit,
}

impl Table<'_> {
    fn sit(&mut self) -> anyhow::Result<()> {
        self.go_on()?;
        while let Some(row) = self.ask()? {
            let moves = self.record.moves().enumerate().skip(self.opening);
            let own = moves.filter(|(_, (mover, _))| *mover == self.side).map(|(place, _)| place);
            let own = own.collect_vec();
            match wish(self.record.game(), row.trim()) {
                Ok(Wish::Take(cell)) => match self.record.take(cell) {
                    Ok(()) => self.go_on()?,
                    Err(refusal) => output::print(format!("{} {refusal}.", self.name(cell)))?,
                },
                Ok(Wish::Hint) => self.hint()?,
                Ok(Wish::Undo) => self.go_back(own.last())?,
                Ok(Wish::Restart) => self.go_back(own.first())?,
                Ok(Wish::Help) => output::print(Report::default().add("Help", HELP))?,
                Ok(Wish::Quit) => break,
                Err(complaint) => output::print(complaint)?,
            }
        }
        let moves = self.record.moves().map(|(_, cell)| self.name(cell)).join(",");
        let moves = if moves.is_empty() { "none".into() } else { moves };
        output::print(Report::default().add("Moves", moves))
    }

    /// The next row of input, unless the input or the reader of the output has ended.
    fn ask(&self) -> anyhow::Result<Option<String>> {
        let prompt =
            if self.record.mover().is_some() { "Your move" } else { "undo, restart or quit" };
        let mut out = io::stdout();
        if write!(out, "{prompt}> ").and_then(|()| out.flush()).is_err() {
            return Ok(None);
        }
        let mut row = vec![];
        if io::stdin().lock().read_until(b'\n', &mut row).context("cannot read the input")? == 0 {
            return output::print("\nThe input has ended.").map(|()| None);
        }
        Ok(Some(String::from_utf8_lossy(&row).into()))
    }

    /// Makes the program's moves, and shows the position.
    fn go_on(&mut self) -> anyhow::Result<()> {
        let mut report = Report::default();
        while self.record.mover() == Some(self.side.other())
            && let Some(advice) = self.advice()?
        {
            report.add("Its move", self.in_words(&advice));
            self.record.take(advice.cell).expect("advice is legal");
        }
        report.add_rows("Board", board::of_play(&self.record));
        let pairs = self.advisor.pairs(&self.record, self.side.other());
        if !pairs.is_empty() {
            let pairs = super::pairs::listed(self.record.game(), &pairs);
            report.add("Pairs", format!("The strategy answers within {pairs}."));
        }
        if let Some(outcome) = self.record.outcome() {
            report.add("Result", self.ending(outcome));
        }
        output::print(format!("\n{report}"))
    }

    fn go_back(&mut self, to: Option<&usize>) -> anyhow::Result<()> {
        let Some(&moves) = to else { return output::print("You have no move to take back.") };
        self.record.truncate(moves);
        self.go_on()
    }

    fn hint(&self) -> anyhow::Result<()> {
        let Some(advice) = self.advice()? else { return output::print("The game is over.") };
        let mut report = Report::default();
        report.add("Hint", self.in_words(&advice));
        if let Grounds::Analysis(_, mut analysis) = advice.grounds {
            let rest = analysis.moves.split_off(analysis.moves.len().min(HINT_ROWS));
            analyse::add_moves(&mut report, self.record.game(), &analysis, Detail::Lengths);
            if !rest.is_empty() {
                let more: usize = rest.iter().map(|class| class.cells.len()).sum();
                report.add("", format!("and {}", count(more, "more move")));
            }
        }
        output::print(report)
    }

    fn advice(&self) -> anyhow::Result<Option<Advice>> {
        let clock = Budget::start(self.advisor.limits);
        Ok(progress::watch("thinking", &clock, || self.advisor.advise(&self.record))?)
    }

    fn in_words(&self, advice: &Advice) -> String {
        let grounds = match &advice.grounds {
            Grounds::Strategy(plan) => {
                let aim = if plan.aim == Aim::Win { "wins" } else { "does not lose" };
                let depth =
                    plan.depth.map(|depth| format!(" within the first {}", count(depth, "move")));
                format!(
                    "the certificate's move: {} {aim}{}",
                    plan.prover,
                    depth.unwrap_or_default()
                )
            }
            Grounds::Analysis(value, _) if value.outcome().is_some() => {
                format!("certified: {}", analyse::in_words(value, Detail::Lengths))
            }
            Grounds::Analysis(value, analysis) => {
                let limit = analysis.limit.as_ref().map(|limit| format!("; {limit}"));
                let known = analyse::in_words(value, Detail::Lengths);
                format!("a guess: its value is {known}{}", limit.unwrap_or_default())
            }
            Grounds::Unsolvable => "a guess: the solver cannot start beside a complete line".into(),
        };
        format!("{} ({grounds})", self.name(advice.cell))
    }

    fn ending(&self, outcome: Outcome) -> String {
        let cause = self.record.line().map_or("The board is full".into(), |line| {
            let cells = line.cells.iter().map(|&cell| self.name(cell)).join(", ");
            format!("The {} player has completed {{{cells}}}", line.player)
        });
        let yours = match outcome.winner() {
            Some(winner) if winner == self.side => " You have won.",
            Some(_) => " You have lost.",
            None => "",
        };
        format!("{cause}, so {}.{yours}", words::outcome(outcome))
    }

    fn name(&self, cell: Cell) -> String {
        words::name(self.record.game(), cell)
    }
}

/// Reads a row of input, or says what is wrong with it.
fn wish(game: &Game, row: &str) -> Result<Wish, String> {
    let cells = |text: &str| input::cells(text, game, "");
    // A name that the board shows in quotes may be typed so.
    let is_typed = |&cell: &Cell| words::name(game, cell) == words::marked(row);
    let shown = (0..game.cell_count()).map(Cell::new).find(is_typed);
    // An edge has no direction.
    let is_graph = matches!(game.labels.layout, Some(Layout::Edges(_)));
    let turned = row.split_once('-').filter(|_| is_graph).map(|(u, v)| format!("{v}-{u}"));
    let read = cells(row).or_else(|error| turned.and_then(|edge| cells(&edge).ok()).ok_or(error));
    if let Some(cell) = shown.or(read.iter().flatten().copied().exactly_one().ok()) {
        return Ok(Wish::Take(cell));
    }
    match (row.trim_start_matches('/').to_lowercase().as_str(), read) {
        ("hint", _) => Ok(Wish::Hint),
        ("undo", _) => Ok(Wish::Undo),
        ("restart", _) => Ok(Wish::Restart),
        ("help" | "?" | "", _) => Ok(Wish::Help),
        ("quit" | "exit" | "q", _) => Ok(Wish::Quit),
        (_, Ok(_)) => Err("Type one cell at a time.".into()),
        (_, Err(error)) => Err(format!("No move: {} (type help for the commands)", error.cause)),
    }
}

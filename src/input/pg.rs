//! The `.pg` files of the QBF benchmarks, with the dialect for Hex.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::Loaded;
use super::error::{Fault, Result, quote};
use super::lines::{Lines, line};
use super::meter::Meter;
use super::names::Names;
use super::plain;
use super::words::Word;
use crate::game::{
    Cell, Condition, Layout, Network, Outcome, PerPlayer, Player, Question, Rules, TurnOrder,
};

/// The most times in a file. No play is longer than the board is large, so most would be idle.
const MOST_TIMES: usize = 65_536;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Section {
    Version,
    Positions,
    Times,
    BlackTurns,
    BlackWins,
    WhiteWins,
    BlackInitials,
    WhiteInitials,
    FirstMoves,
    Neighbours,
    StartBorder,
    EndBorder,
}

const SECTIONS: [(&str, Section); 15] = [
    ("#version", Section::Version),
    ("#positions", Section::Positions),
    ("#times", Section::Times),
    ("#blackturns", Section::BlackTurns),
    ("#blackwins", Section::BlackWins),
    ("#whitewins", Section::WhiteWins),
    ("#blackinitials", Section::BlackInitials),
    ("#whiteinitials", Section::WhiteInitials),
    ("#firstmoves", Section::FirstMoves),
    ("#neighbours", Section::Neighbours),
    ("#startboarder", Section::StartBorder),
    ("#endboarder", Section::EndBorder),
    ("#neighbors", Section::Neighbours),
    ("#startborder", Section::StartBorder),
    ("#endborder", Section::EndBorder),
];

/// For each section that the file has, the text under each of its headings.
struct Sections<'t>(HashMap<Section, Vec<Word<'t>>>);

impl<'t> Sections<'t> {
    fn read(text: &'t str) -> Result<Self> {
        let (file, mut sections, mut open) = (Word::new(text), HashMap::<_, Vec<_>>::new(), None);
        let mut close = |open: Option<(Section, usize)>, end| {
            if let Some((section, start)) = open {
                sections.entry(section).or_default().push(file.part(&text[start..end]));
            }
        };
        for row in file.rows(&['%']) {
            if let Some(rest) = row.text.trim_start().strip_prefix('#') {
                let rest = rest.trim_start().trim_start_matches(char::is_alphabetic);
                let keyword = row.part(row.text[..row.text.len() - rest.len()].trim_start());
                let section = keyword.keyword("section", &SECTIONS)?;
                let start = row.part(rest.trim_start_matches(':')).offset;
                close(open.replace((section, start)), row.offset);
            } else if open.is_none()
                && let Some(word) = row.names().next()
            {
                return Err(word.fault("this comes before any #section; a comment begins with %"));
            }
        }
        close(open, text.len());
        for (name, section) in &SECTIONS[1..=3] {
            if !sections.contains_key(section) {
                return Err(Fault::new(format!("there is no {name} section")));
            }
        }
        Ok(Self(sections))
    }

    /// Calls `visit` with the names in each row, or in each pair of brackets.
    fn for_each_set(
        &self,
        section: Section,
        mut visit: impl FnMut(&[Word<'t>]) -> Result<()>,
    ) -> Result<()> {
        let mut bodies = self.0.get(&section).into_iter().flatten();
        bodies.try_for_each(|&body| plain::for_each_set(body, &['%'], |set, _| visit(set)))
    }

    /// The names in the distinct rows, since some files repeat a whole section.
    fn words(&self, section: Section) -> Result<Vec<Word<'t>>> {
        let (mut words, mut seen) = (vec![], HashSet::new());
        self.for_each_set(section, |row| {
            if seen.insert(row.iter().map(|name| name.text).collect_vec()) {
                words.extend(row);
            }
            match words.get(MOST_TIMES) {
                Some(word) => Err(Word::fault(
                    *word,
                    format!("a section may list at most {MOST_TIMES} times or cells"),
                )),
                None => row
                    .iter()
                    .try_for_each(|&name| plain::refuse_mark(name, "a comment begins with %")),
            }
        })?;
        Ok(words)
    }

    /// For each listed time, whether it is Black's.
    fn black_turns(&self) -> Result<Vec<bool>> {
        let (listed, mut times) = (self.words(Section::Times)?, HashMap::new());
        for (index, time) in listed.iter().enumerate() {
            if times.insert(time.text, index).is_some() {
                return Err(time.fault(format!("the time {} is listed twice", quote(time.text))));
            }
        }
        let mut is_black = vec![false; times.len()];
        for time in self.words(Section::BlackTurns)? {
            let listed = listed.iter().map(|time| time.text);
            let unknown = || Fault::unknown("time", time.text, listed).at(time.offset);
            is_black[*times.get(time.text).ok_or_else(unknown)?] = true;
        }
        Ok(is_black)
    }

    fn sets(&self, section: Section, names: &Names, meter: &Meter) -> Result<Condition> {
        let mut sets = Lines::default();
        self.for_each_set(section, |set| {
            sets.push(line(names.cells(set.iter().copied())?), meter)
        })?;
        Ok(sets.any_held())
    }

    /// Black's goal in the dialect for Hex, if the file uses it.
    fn network(&self, names: &Names) -> Result<Option<Network>> {
        let parts = [Section::Neighbours, Section::StartBorder, Section::EndBorder];
        match parts.iter().filter(|part| self.0.contains_key(part)).count() {
            0 => return Ok(None),
            3 => {}
            _ => {
                return Err(Fault::new(
                    "#neighbours, #startboarder and #endboarder must come together",
                ));
            }
        }
        let mut edges = vec![];
        self.for_each_set(Section::Neighbours, |row| {
            let cells = names.cells(row.iter().copied())?;
            edges.extend(cells[1..].iter().map(|&neighbour| [cells[0], neighbour]));
            Ok(())
        })?;
        let border = |section| names.cells(self.words(section)?);
        Ok(Some(Network { edges, borders: [border(parts[1])?, border(parts[2])?] }))
    }
}

/// Reads the game, and Black's question.
pub(super) fn parse(text: &str, meter: &Meter) -> Result<Loaded> {
    let sections = Sections::read(text)?;
    let names = Names::declared(sections.words(Section::Positions)?)?;
    let cells = |section| names.cells(sections.words(section)?);
    let start = [cells(Section::BlackInitials)?, cells(Section::WhiteInitials)?];
    let is_black = sections.black_turns()?;
    let white_opens = start.iter().all(Vec::is_empty) && is_black.first() == Some(&false);
    let black = if white_opens { Player::Second } else { Player::First };
    let white = black.other();

    let mut rules = Rules::new(names.list().to_vec());
    [rules.start[black], rules.start[white]] = start;
    let network = sections.network(&names)?;
    if network.is_none() && !sections.0.contains_key(&Section::BlackWins) {
        return Err(Fault::new("there is no #blackwins section"));
    }
    let layout =
        rows_by_name(&names).map(if network.is_some() { Layout::Hex } else { Layout::Grid });
    let path = network.map(|network| Condition::Connects(Box::new(network)));
    rules.wins[black] = Condition::any(path.into_iter().chain([sections.sets(
        Section::BlackWins,
        &names,
        meter,
    )?]));
    rules.wins[white] = sections.sets(Section::WhiteWins, &names, meter)?;
    if rules.wins[white] == Condition::NEVER {
        rules.full_board = Outcome::win_for(white);
    }
    // Times past a full board are never played.
    let played = is_black.iter().take(names.list().len());
    rules.turns = repeating(&played.map(|&is| if is { black } else { white }).collect_vec());
    rules.first_moves = Some(cells(Section::FirstMoves)?).filter(|moves| !moves.is_empty());

    let mut game = super::game(rules, layout)?;
    game.labels.players =
        Some(PerPlayer::from_fn(|p| if p == black { "Black" } else { "White" }.into()));
    Ok(Loaded {
        game,
        question: Some(Question::Wins { player: black, depth: Some(is_black.len()) }),
    })
}

/// The shortest opening and cycle that begin with `movers` and give both players moves for ever.
fn repeating(movers: &[Player]) -> TurnOrder {
    let with_period = |period: usize| {
        let last_break = movers.iter().zip(&movers[period..]).rposition(|(a, b)| a != b);
        let (opening, rest) = movers.split_at(last_break.map_or(0, |place| place + 1));
        TurnOrder { opening: opening.to_vec(), cycle: rest[..period].to_vec() }
    };
    let orders =
        (2..=movers.len()).map(with_period).filter(|order| !order.cycle.iter().all_equal());
    // Of two orders with equally many phases, the one with the shorter opening is the more regular.
    orders.min_by_key(|order| (order.phases(), order.opening.len())).unwrap_or_else(|| {
        let next = movers.last().map_or(Player::First, |last| last.other());
        TurnOrder { opening: movers.to_vec(), ..TurnOrder::alternating(next) }
    })
}

/// The rows of the board, if every cell is named by a column letter and a row number.
fn rows_by_name(names: &Names) -> Option<Vec<Vec<Option<Cell>>>> {
    let place = |name: &String| super::catalogue::square(name).filter(|&(x, y)| x < 26 && y < 99);
    let places: Vec<_> = names.list().iter().map(place).collect::<Option<_>>()?;
    let (columns, rows): (Vec<_>, Vec<_>) = places.iter().copied().unzip();
    let mut board = vec![vec![None; columns.iter().max()? + 1]; rows.iter().max()? + 1];
    for (index, &(column, row)) in places.iter().enumerate() {
        board[row][column] = Some(Cell::new(index));
    }
    places.iter().all_unique().then_some(board)
}

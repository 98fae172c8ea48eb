//! Lays out the rows of `gamecert table` as text, CSV, JSON or LaTeX.

use std::collections::BTreeMap;

use gamecert::game::{Claim, Question};
use gamecert::input::catalogue;
use gamecert::table::Row;
use itertools::Itertools;
use serde_json::Value;

use super::{latex, output};

/// The columns of CSV that follow the game and its parameters, as places in an answer's JSON.
const CSV_FIELDS: [&str; 13] = [
    "/outcome",
    "/player",
    "/depth",
    "/wins",
    "/certified",
    "/first_move",
    "/size/nodes",
    "/size/replies",
    "/size/bytes",
    "/engine",
    "/seconds",
    "/certificate",
    "/limit",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned text, each row as soon as it is known
    Text,
    /// For a spreadsheet
    Csv,
    /// An array of the answers that solve gives
    Json,
    /// A tabular for a paper to input, which needs no package
    Latex,
    /// A whole document, whose table may run over many pages
    LatexDocument,
}

/// What was found for a row.
pub struct Entry {
    /// The certified claim, unless the answer is unknown.
    pub claim: Option<Claim>,
    pub json: Value,
}

impl Entry {
    fn field(&self, place: &str) -> String {
        match self.json.pointer(place) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        }
    }

    fn result(&self) -> String {
        self.claim.map_or("unknown".into(), result)
    }
}

/// A claim in a few words. A win that cannot be forced is never worded as a loss.
fn result(claim: Claim) -> String {
    match claim {
        Claim::Outcome(outcome) => outcome.winner().map_or("draw".into(), |w| format!("{w} wins")),
        Claim::Wins { player, depth, wins } => {
            let within = depth.map(|depth| format!(" within {depth}")).unwrap_or_default();
            format!("{player} {}{within}", if wins { "wins" } else { "cannot force a win" })
        }
    }
}

/// A table that is being printed.
pub struct Sheet<'r> {
    format: Format,
    title: String,
    rows: &'r [Row],
    entries: Vec<Entry>,
    /// Those of the game and the result in text, which must be known before any answer is.
    widths: [usize; 2],
}

impl<'r> Sheet<'r> {
    pub fn begin(format: Format, title: String, rows: &'r [Row]) -> anyhow::Result<Self> {
        let longest_result = |row: &Row| match row.question {
            Question::Outcome => "second wins".len(),
            Question::Wins { player, depth } => {
                result(Claim::Wins { player, depth, wins: false }).len()
            }
        };
        let names = rows.iter().map(|row| row.label.escape_debug().count()).chain(["Game".len()]);
        let widths =
            [names.max(), rows.iter().map(longest_result).max()].map(Option::unwrap_or_default);
        let sheet = Self { format, title, rows, entries: vec![], widths };
        sheet.print_text(
            ["Game", "Result", "First move", "Nodes", "Seconds", "Certificate"].map(String::from),
        )?;
        Ok(sheet)
    }

    /// Takes the entry of the next row.
    pub fn add(&mut self, entry: Entry) -> anyhow::Result<()> {
        let note = match (entry.claim, entry.json["certificate"].as_str()) {
            (None, _) => format!("none: {}", entry.field("/limit")),
            (Some(_), None) => "checked".into(),
            (Some(_), Some(file)) if entry.json["engine"].is_null() => {
                format!("checked, read from {file}")
            }
            (Some(_), Some(file)) => format!("checked, written to {file}"),
        };
        self.print_text([
            self.rows[self.entries.len()].label.escape_debug().to_string(),
            entry.result(),
            entry.field("/first_move"),
            output::thousands(entry.field("/size/nodes")),
            format!("{:.3}", entry.json["seconds"].as_f64().unwrap_or_default()),
            note,
        ])?;
        self.entries.push(entry);
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        match self.format {
            Format::Text => Ok(()),
            Format::Csv => output::print(self.csv()?.trim_end()),
            Format::Json => {
                output::print(Value::from_iter(self.entries.into_iter().map(|e| e.json)))
            }
            Format::Latex => output::print(self.latex().tabular()),
            Format::LatexDocument => output::print(self.latex().document()),
        }
    }

    fn print_text(
        &self,
        [game, result, first_move, nodes, seconds, note]: [String; 6],
    ) -> anyhow::Result<()> {
        let [games, results] = self.widths;
        if self.format != Format::Text {
            return Ok(());
        }
        output::print(format!(
            "{game:games$}  {result:results$}  {first_move:10}  {nodes:>11}  {seconds:>9}  {note}"
        ))
    }

    /// Each parameter that varies, with its value in every row, if the games are of one family.
    fn parameters(&self) -> Vec<(String, Vec<String>)> {
        let all = self.rows.iter().map(|row| catalogue::parameters(&row.name)).collect_vec();
        let mut families = self.rows.iter().map(|row| catalogue::family(&row.name).map(|f| f.name));
        if !families.all_equal() || all.iter().any(BTreeMap::is_empty) {
            return vec![];
        }
        let column = |key: &String| {
            all.iter().map(|row| row.get(key).cloned().unwrap_or_default()).collect_vec()
        };
        let columns =
            all.iter().flat_map(BTreeMap::keys).unique().map(|key| (key.clone(), column(key)));
        let as_typed = |(key, _): &(String, _)| self.title.find(&format!("{key}="));
        columns.filter(|(_, values)| !values.iter().all_equal()).sorted_by_key(as_typed).collect()
    }

    fn csv(&self) -> anyhow::Result<String> {
        let parameters = self.parameters();
        // Quotes keep a name whole in a spreadsheet that splits at semicolons too.
        let mut csv =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(vec![]);
        let heads = CSV_FIELDS.iter().filter_map(|place| place.rsplit('/').next());
        csv.write_record(
            ["game"].into_iter().chain(parameters.iter().map(|(key, _)| key.as_str())).chain(heads),
        )?;
        for (place, entry) in self.entries.iter().enumerate() {
            let values = parameters.iter().map(|(_, values)| values[place].clone());
            let fields = CSV_FIELDS.map(|place| entry.field(place));
            csv.write_record(
                [entry.field("/game")].into_iter().chain(values).chain(fields).map(no_formula),
            )?;
        }
        Ok(String::from_utf8(csv.into_inner()?)?)
    }

    fn latex(&self) -> latex::Table {
        let column = |head: &str, align, entry: &dyn Fn(&Entry) -> String| latex::Column {
            head: latex::escape(head),
            align,
            entries: self.entries.iter().map(entry).collect(),
        };
        let parameter = |(key, entries): (String, Vec<String>)| latex::Column {
            head: if key.len() == 1 { format!("${key}$") } else { latex::escape(&key) },
            align: if entries.iter().all(|value| value.parse::<usize>().is_ok()) {
                'r'
            } else {
                'l'
            },
            entries,
        };
        let mut columns = self.parameters().into_iter().map(parameter).collect_vec();
        // Without the column of names, only the title says which games these are.
        let title = (!columns.is_empty()).then(|| self.title.clone());
        if columns.is_empty() {
            columns.push(column("Game", 'l', &|entry| entry.field("/game")));
        }
        columns.extend([
            column("Result", 'l', &Entry::result),
            column("First move", 'l', &|entry| entry.field("/first_move")),
            column("Nodes", 'r', &|entry| output::thousands(entry.field("/size/nodes"))),
        ]);
        columns.retain(|column| column.entries.iter().any(|entry| !entry.is_empty()));
        latex::Table { title, columns }
    }
}

/// `text`, after an apostrophe if a spreadsheet would run it as a formula.
fn no_formula(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

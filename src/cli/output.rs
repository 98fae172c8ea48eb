//! Writes to standard output and standard error, without a panic when either is closed.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Context;
use gamecert::files;
use gamecert::input::is_invisible;
use itertools::Itertools;

/// The columns of a report: its labels, and its whole width.
const LABEL_WIDTH: usize = 13;
pub const TEXT_WIDTH: usize = 100 - LABEL_WIDTH;

static PRINTED: AtomicBool = AtomicBool::new(false);
/// Whether a file is written to standard output, which then holds nothing else.
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Prints `text` and a newline. A reader that has left, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    PRINTED.store(true, Relaxed);
    if STDOUT_IS_TAKEN.load(Relaxed) {
        note(text);
        return Ok(());
    }
    match writeln!(io::stdout().lock(), "{}", visible(text)) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Whether [`print`] has been called.
pub fn has_printed() -> bool {
    PRINTED.load(Relaxed)
}

/// Prints a message to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr().lock(), "{}", visible(text));
}

/// `text` with its invisible characters escaped as in JSON, so that no name in it can pose as more output.
fn visible(text: impl Display) -> String {
    let text = text.to_string();
    let escaped = |c: char| match is_invisible(c) {
        true => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).join(""),
        false => c.into(),
    };
    if text.contains(is_invisible) { text.chars().map(escaped).collect() } else { text }
}

/// Finds out before a long run, without changing anything, whether `path` can be written and is
/// not the file `input`. If it is standard output, [`print`] turns to standard error.
pub fn ensure_writable(path: &Path, input: impl AsRef<Path>) -> anyhow::Result<()> {
    anyhow::ensure!(
        path != Path::new("-"),
        "for standard output write /dev/stdout, and for a file ./-"
    );
    STDOUT_IS_TAKEN.fetch_or(files::is_standard_output(path), Relaxed);
    ensure_distinct(path, input)?;
    files::try_writing(path).with_context(|| cannot_write(path))
}

/// Fails if `path` is the file `input`.
pub fn ensure_distinct(path: &Path, input: impl AsRef<Path>) -> anyhow::Result<()> {
    if let (Ok(output), Ok(input)) = (path.canonicalize(), input.as_ref().canonicalize()) {
        let is_distinct = output != input || !output.is_file();
        anyhow::ensure!(is_distinct, "will not write over the input {}", path.display());
    }
    Ok(())
}

/// Writes `text` to `path` atomically.
pub fn save(path: &Path, text: &str) -> anyhow::Result<()> {
    files::write_atomically(path, |file| file.write_all(text.as_bytes()))
        .with_context(|| cannot_write(path))
}

/// The context for a failure to write `path`.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A number with commas between its thousands.
pub fn thousands(number: impl Display) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// A number with its noun, such as "1 cell" or "1,024 cells".
pub fn count(number: impl Display, noun: &str) -> String {
    match (thousands(number), noun.strip_suffix("ly")) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (many, Some(stem)) => format!("{many} {stem}lies"),
        (many, None) => format!("{many} {noun}s"),
    }
}

/// Text in rows, with a label before each topic.
#[derive(Debug, Default)]
pub struct Report(Vec<String>);

impl Report {
    /// Adds `text`, whose long rows are broken between words.
    pub fn add(&mut self, label: &str, text: impl Display) -> &mut Self {
        self.add_rows(label, text.to_string().lines().flat_map(|row| wrap(row.split(' '))))
    }

    /// Adds `rows` as they are.
    pub fn add_rows(&mut self, label: &str, rows: impl IntoIterator<Item = String>) -> &mut Self {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        let rows = labels.zip(rows).map(|(label, row)| format!("{label:LABEL_WIDTH$}{row}"));
        self.0.extend(rows.map(|row| row.trim_end().into()));
        self
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

/// `words` in as few rows as fit a report.
pub fn wrap(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    wrap_within(TEXT_WIDTH, words)
}

/// `words` in as few rows as fit `width`.
pub fn wrap_within(width: usize, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut rows: Vec<String> = vec![];
    for word in words {
        let word = word.as_ref();
        match rows.last_mut() {
            Some(row) if row.len() + word.len() < width => *row += &format!(" {word}"),
            _ => rows.push(word.into()),
        }
    }
    rows
}

//! Takes the cells of a plain list from its lines, unless something there may not be meant as a cell.
//!
//! A heading or a slip would silently make another game, so each doubt is a refusal that says how to
//! settle it either way.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{Listed, refuse_mark};
use crate::game::Cell;
use crate::input::error::{Fault, Result, quote};
use crate::input::words::{QUOTES, Word};

const IF_A_LINE: &str = "put # before it, or brackets around it if it is a line";

/// The lines of a file, of which there is at least one.
pub(super) struct Reading<'r, 't> {
    text: &'t str,
    /// The name of each cell, where it first comes.
    words: &'r [Word<'t>],
    lines: &'r [Listed],
    /// The number of lines that hold each cell.
    degrees: Vec<usize>,
}

fn number(name: &Word) -> Option<i64> {
    name.text.parse().ok()
}

impl<'r, 't> Reading<'r, 't> {
    pub fn new(text: &'t str, words: &'r [Word<'t>], lines: &'r [Listed]) -> Self {
        let mut degrees = vec![0; words.len()];
        lines.iter().flat_map(|line| &line.cells).for_each(|cell| degrees[cell.index()] += 1);
        Self { text, words, lines, degrees }
    }

    /// Refuses a first row that counts the cells or lines, or that numbers the columns of a table.
    pub fn refuse_numbers_as_heading(&self) -> Result<()> {
        let (first, others) = (&self.lines[0], &self.lines[1..]);
        let numbers = first.cells.iter().map(|cell| number(&self.words[cell.index()]));
        let numbers = numbers.collect::<Option<Vec<_>>>();
        let Some(numbers) = numbers.filter(|_| first.is_bare && others.len() > 1) else {
            return Ok(());
        };
        let (cells, lines) =
            ((self.words.len() - self.lone_cells(first)) as i64, others.len() as i64);
        let counts = match numbers[..] {
            [one] => one >= cells || one == lines,
            [a, b] | [a, b, _] => (a >= cells && b == lines) || (a == lines && b >= cells),
            _ => false,
        };
        let heading = if counts && others.iter().all(|line| line.cells.len() != numbers.len()) {
            "counts the cells or the lines"
        } else if numbers.iter().copied().eq(0..numbers.len() as i64)
            && self.text[first.offset..].starts_with("0,1")
            && (self.is_lone(first.cells[0]) || self.text[..first.offset].ends_with(','))
        {
            "numbers the columns"
        } else {
            return Ok(());
        };
        let cause = format!("this row may be a heading that {heading}; {IF_A_LINE}");
        Err(Fault::new(cause).at(first.offset))
    }

    /// Refuses rows such as `(1,2) (1,3) (2,3)` that share a pair, since each row may be a line of edges.
    pub fn refuse_pairs_as_cells(&self) -> Result<()> {
        let are_pairs = self.lines.iter().all(|line| !line.is_bare && line.cells.len() == 2);
        let share_a_row = |(a, b): (&Listed, &Listed)| {
            let between = self.text.get(a.offset..b.offset);
            between.is_some_and(|between| !between.contains(['\n', '\r']))
        };
        let is_doubtful = are_pairs && self.lines.iter().tuple_windows().any(share_a_row);
        let mut repeats = self.lines.iter().filter(|_| is_doubtful).duplicates_by(|l| &l.cells);
        repeats.next().map_or(Ok(()), |line| {
            let cause = "this pair comes twice; if pairs are the cells, write them as 1-2, and \
                         otherwise list each line once";
            Err(Fault::new(cause).at(line.offset))
        })
    }

    /// The cells: numbers in increasing order, or words as they come.
    pub fn cells(&self) -> Result<Vec<Word<'t>>> {
        if self.lines.iter().all(|line| line.cells.len() == 1) {
            let cause = "every line has one cell; put spaces or commas between cells";
            return Err(self.words[0].fault(cause));
        }
        self.refuse_lines_as_words()?;
        if self.words.iter().any(|name| number(name).is_some()) {
            self.refuse_closing_zeros()?;
            return self.numbers();
        }
        self.refuse_punctuation()?;
        self.refuse_heading()?;
        self.refuse_labels()?;
        self.refuse_misspelling()?;
        Ok(self.words.to_vec())
    }

    fn numbers(&self) -> Result<Vec<Word<'t>>> {
        let not_a_number = |word: &Word| {
            word.fault(format!(
                "{} is not a number, as other cells are; a title needs # before it, and cells of \
                 both kinds need --cells",
                quote(word.text)
            ))
        };
        let numbered = |&word| number(&word).map(|n| (n, word)).ok_or_else(|| not_a_number(&word));
        let mut cells: Vec<_> = self.words.iter().map(numbered).try_collect()?;
        cells.sort_by_key(|&(number, _)| number);
        if let Some(((_, low), (_, high))) = cells.iter().tuple_windows().find(|(a, b)| a.0 == b.0)
        {
            let (one, other) = (quote(low.text), quote(high.text));
            return Err(high.fault(format!("{one} and {other} spell one number in two ways")));
        }
        // Numbers that run from 0 or 1 with a few gaps may count a board. Others are only names.
        let (least, most) = (cells[0].0, cells[cells.len() - 1].0);
        if (0..=2).contains(&least) && most <= 2 * cells.len() as i64 {
            let all = least.min(1)..=most;
            if let Some((gap, _)) = all.clone().zip(&cells).find(|(wanted, cell)| *wanted != cell.0)
            {
                return Err(Fault::new(format!(
                    "no line holds {gap}; if it is a cell even so, add --cells {}..{most}, and \
                     otherwise list the cells with --cells",
                    all.start()
                )));
            }
        }
        Ok(cells.into_iter().map(|(_, word)| word).collect())
    }

    /// Papers write `124, 235, 346` for three lines.
    fn refuse_lines_as_words(&self) -> Result<()> {
        let is_of = |kind: fn(char) -> bool| {
            self.words
                .iter()
                .all(|name| name.text.chars().all(kind) && name.text.chars().all_unique())
        };
        if self.lines.iter().all(|line| line.is_bare && self.lone_cells(line) == line.cells.len())
            && self.words.iter().all(|name| name.text.len() > 1)
            && (is_of(char::is_numeric) || is_of(char::is_alphabetic))
        {
            return Err(self.words[0].fault(format!(
                "each name such as {} may be a line; put spaces between its cells and give it a row \
                 of its own, or list the cells with --cells if it is one",
                quote(self.words[0].text)
            )));
        }
        Ok(())
    }

    /// DIMACS and its relatives end each row with 0.
    fn refuse_closing_zeros(&self) -> Result<()> {
        let last = |line: &Listed| self.words[line.cells[line.cells.len() - 1].index()];
        if self.lines.len() > 1 && self.lines.iter().all(|l| l.is_bare && last(l).text == "0") {
            return Err(last(&self.lines[0]).fault(
                "every row ends with 0; remove those, or list the cells with --cells if 0 is one",
            ));
        }
        Ok(())
    }

    fn refuse_punctuation(&self) -> Result<()> {
        for name in self.words {
            refuse_mark(*name, "remove it, or list the cells with --cells if it is one")?;
            if name.text.starts_with(QUOTES) {
                return Err(name.fault("a cell name in a plain list cannot hold spaces or commas"));
            } else if name.text.ends_with(':') || name.text.contains('=') {
                return Err(name.fault(format!(
                    "{} looks like a label; remove it, or list the cells with --cells if it is one",
                    quote(name.text)
                )));
            }
        }
        Ok(())
    }

    /// A title, a heading or a footer is made of words that no line holds.
    fn refuse_heading(&self) -> Result<()> {
        let is_apart = |line: &Listed| self.lone_cells(line) == line.cells.len();
        let some_meet = !self.lines.iter().all(is_apart);
        let stands_out = |place: usize| {
            let line = &self.lines[place];
            let others = || self.lines[..place].iter().chain(&self.lines[place + 1..]);
            self.lines.len() > 2
                && 2 * self.lone_cells(line) > line.cells.len()
                && (others().all(|other| other.cells.len() != line.cells.len() || !other.is_bare)
                    || others().all(|other| self.lone_cells(other) == 0))
        };
        let is_doubtful = |&(place, line): &(usize, &Listed)| {
            let is_at_an_end = place == 0 || place + 1 == self.lines.len();
            line.is_bare && ((some_meet && is_apart(line)) || (is_at_an_end && stands_out(place)))
        };
        self.lines.iter().enumerate().find(is_doubtful).map_or(Ok(()), |(_, line)| {
            let cause = "this row is unlike the others, and may be a heading or a remark";
            Err(Fault::new(format!("{cause}; {IF_A_LINE}")).at(line.offset))
        })
    }

    /// Rows that begin with L1, L2 and so on, which come nowhere else.
    fn refuse_labels(&self) -> Result<()> {
        let label = |line: &Listed| self.words[line.cells[0].index()].text;
        let stem = label(&self.lines[0]).strip_suffix('1');
        let is_labelled = |(number, line): (usize, &Listed)| {
            let rest = stem.and_then(|stem| label(line).strip_prefix(stem));
            line.is_bare && self.is_lone(line.cells[0]) && rest == Some(&number.to_string())
        };
        if self.degrees.iter().any(|&degree| degree > 1) && (1..).zip(self.lines).all(is_labelled) {
            return Err(self.words[0].fault(
                "each row seems to begin with a label; remove those, or list the cells with --cells \
                 if they are cells",
            ));
        }
        Ok(())
    }

    /// A name that comes once, and is another but for its case, its form in Unicode or a full stop.
    fn refuse_misspelling(&self) -> Result<()> {
        let plainest = |name: &Word| name.text.trim_end_matches('.').nfkc().collect::<String>();
        let mut spellings = std::collections::HashMap::new();
        for (name, &degree) in self.words.iter().zip(&self.degrees) {
            if let Some((other, others)) =
                spellings.insert(plainest(name).to_lowercase(), (name, degree))
                && degree.min(others) == 1
            {
                let rarer = if degree == 1 { name } else { other };
                return Err(rarer.fault(format!(
                    "{} and {} may be one cell; spell them alike, or list the cells with --cells",
                    quote(other.text),
                    quote(name.text)
                )));
            }
        }
        Ok(())
    }

    /// Whether only one line holds `cell`.
    fn is_lone(&self, cell: Cell) -> bool {
        self.degrees[cell.index()] == 1
    }

    fn lone_cells(&self, line: &Listed) -> usize {
        line.cells.iter().filter(|&&cell| self.is_lone(cell)).count()
    }
}

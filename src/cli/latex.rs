//! Tables in LaTeX that compile with no package and the default fonts, whatever text is in them.

use itertools::Itertools;

/// The Latin letters beyond ASCII that the default font encoding cannot set.
const MISSING_LETTERS: &str = "Ð×Þð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// The letters from `α` on, as mathematics.
const GREEK: [&str; 25] = [
    r"\alpha",
    r"\beta",
    r"\gamma",
    r"\delta",
    r"\varepsilon",
    r"\zeta",
    r"\eta",
    r"\theta",
    r"\iota",
    r"\kappa",
    r"\lambda",
    r"\mu",
    r"\nu",
    r"\xi",
    "o",
    r"\pi",
    r"\rho",
    r"\varsigma",
    r"\sigma",
    r"\tau",
    r"\upsilon",
    r"\varphi",
    r"\chi",
    r"\psi",
    r"\omega",
];

/// A longer title is broken into rows, or it would push the table off the page.
const LONGEST_TITLE: usize = 50;

pub struct Table {
    /// Plain text for a row above the heads.
    pub title: Option<String>,
    pub columns: Vec<Column>,
}

pub struct Column {
    /// In LaTeX.
    pub head: String,
    /// `l` or `r`.
    pub align: char,
    /// In plain text.
    pub entries: Vec<String>,
}

impl Table {
    pub fn tabular(&self) -> String {
        self.environment("tabular", "")
    }

    pub fn document(&self) -> String {
        let preamble = "\\documentclass{article}\n\\usepackage{longtable}\n\\begin{document}";
        format!("{preamble}\n{}\n\\end{{document}}", self.environment("longtable", "\\endhead\n"))
    }

    fn environment(&self, name: &str, after_heads: &str) -> String {
        let columns = || self.columns.iter();
        let aligns = columns().map(|column| column.align).join("");
        let title = self.title.as_ref().map_or(String::new(), |title| {
            let (align, ragged) = match title.len() {
                ..=LONGEST_TITLE => ("c", ""),
                _ => (r"p{0.9\linewidth}", r"\raggedright "),
            };
            let (span, title) = (aligns.len(), escape(title));
            format!("\\multicolumn{{{span}}}{{{align}}}{{{ragged}{title}}} \\\\\n")
        });
        let heads = columns().map(|column| &column.head).join(" & ");
        let row = |place: usize| {
            columns().map(|c: &Column| escape(&c.entries[place])).join(" & ") + " \\\\\n"
        };
        let body = (0..self.columns[0].entries.len()).map(row).join("");
        format!(
            "\\begin{{{name}}}{{{aligns}}}\n{title}\\hline\n{heads} \\\\\n\\hline\n{after_heads}{body}\\hline\n\\end{{{name}}}"
        )
    }
}

/// LaTeX that prints `text`. A character that the default fonts lack is given by its code point.
pub fn escape(text: &str) -> String {
    let one = |(c, next): (char, char)| match c {
        // These would join into a dash or a low quotation mark.
        '-' | ',' if next == c => format!("{c}{{}}"),
        '&' | '%' | '#' | '_' => format!("\\{c}"),
        _ if c.is_ascii_alphanumeric() || " ()+,-./:;=@!?".contains(c) => c.into(),
        // Only the typewriter font has all of ASCII in its place.
        '!'..='~' => format!("\\texttt{{\\symbol{{{}}}}}", u32::from(c)),
        'À'..='ſ' if !MISSING_LETTERS.contains(c) => c.into(),
        'α'..='ω' => format!("${}$", GREEK[c as usize - 'α' as usize]),
        _ => format!("(U+{:04X})", u32::from(c)),
    };
    text.chars().chain([' ']).tuple_windows().map(one).collect()
}

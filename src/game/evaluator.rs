//! Evaluates a condition on bitsets, exactly or on a holding that is only partly known.

use super::{Cell, CellSet, Condition};

/// More cells than any board has: the [`need`](Evaluator::need) of a condition that cannot be met.
pub const OUT_OF_REACH: usize = u16::MAX as usize;

/// Three-valued truth, ordered from false to true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    /// False of every set in question.
    No,
    /// Not shown to be either.
    Maybe,
    /// True of every set in question.
    Yes,
}

/// Bounds on the set of cells that a player holds.
#[derive(Clone, Copy, Debug)]
pub struct Holding<const W: usize> {
    /// Cells that are surely held.
    pub surely: CellSet<W>,
    /// Cells that may be held, the sure ones included.
    pub possibly: CellSet<W>,
}

/// A condition compiled for sets of `W` words.
#[derive(Clone, Debug)]
pub struct Evaluator<const W: usize> {
    lines: Vec<CellSet<W>>,
    lines_through: Vec<Vec<u32>>,
    /// The alternatives that are not lines.
    rules: Vec<Rule<W>>,
}

#[derive(Clone, Debug)]
enum Rule<const W: usize> {
    AtLeast { count: usize, cells: CellSet<W>, parts: Vec<Rule<W>> },
    Not(Box<Rule<W>>),
    Connects { neighbours: Vec<CellSet<W>>, borders: [CellSet<W>; 2] },
}

impl<const W: usize> Evaluator<W> {
    pub(super) fn new(condition: &Condition, cell_count: usize) -> Self {
        let mut new =
            Self { lines: vec![], lines_through: vec![vec![]; cell_count], rules: vec![] };
        for part in condition.alternatives() {
            let Some(cells) = part.as_line() else {
                new.rules.push(Rule::new(part, cell_count));
                continue;
            };
            for cell in cells {
                new.lines_through[cell.index()].push(new.lines.len() as u32);
            }
            new.lines.push(cells.into());
        }
        new
    }

    /// The alternatives that are plain lines.
    pub fn lines(&self) -> &[CellSet<W>] {
        &self.lines
    }

    /// The lines that contain `cell`.
    #[inline]
    pub fn lines_through(&self, cell: Cell) -> impl Iterator<Item = &CellSet<W>> {
        self.lines_through[cell.index()].iter().map(|&line| &self.lines[line as usize])
    }

    /// Whether [`lines`](Self::lines) is the whole condition.
    pub fn is_only_lines(&self) -> bool {
        self.rules.is_empty()
    }

    /// Whether the condition holds on exactly `held`.
    pub fn holds(&self, held: CellSet<W>) -> bool {
        self.truth(&Holding { surely: held, possibly: held }, None) == Truth::Yes
    }

    /// The truth of the condition on all sets within `holding`. With `just_taken`, only of those on
    /// which it was false before that cell was added, so that lines which miss it need no test.
    #[inline]
    pub fn truth(&self, holding: &Holding<W>, just_taken: Option<Cell>) -> Truth {
        let within = |held: &CellSet<W>| match just_taken {
            Some(cell) => self.lines_through(cell).any(|line| line.is_subset(held)),
            None => self.lines.iter().any(|line| line.is_subset(held)),
        };
        let exact = holding.surely == holding.possibly;
        let possibly =
            within(&holding.possibly) || self.any_rule(&holding.possibly, &holding.surely);
        if !possibly {
            Truth::No
        } else if exact
            || within(&holding.surely)
            || self.any_rule(&holding.surely, &holding.possibly)
        {
            Truth::Yes
        } else {
            Truth::Maybe
        }
    }

    #[inline]
    fn any_rule(&self, held: &CellSet<W>, negated: &CellSet<W>) -> bool {
        self.rules.iter().any(|rule| rule.holds(held, negated))
    }

    /// Bounds the truth of the alternatives that are not lines, from above if `upper` and else from
    /// below, on all sets of which `count(cells, upper)` so bounds how many of `cells` they hold.
    pub fn bound_of_rules(&self, upper: bool, count: &dyn Fn(CellSet<W>, bool) -> usize) -> bool {
        self.rules.iter().any(|rule| rule.bound(upper, count))
    }

    /// A lower bound on the number of `free` cells that any subset of `held` must gain to meet the
    /// condition.
    pub fn need(&self, held: CellSet<W>, free: CellSet<W>) -> usize {
        let open = self.lines.iter().map(|&line| line - held).filter(|rest| rest.is_subset(&free));
        open.map(|rest| rest.len()).fold(self.need_of_rules(held, free), usize::min)
    }

    /// As [`need`](Self::need), for the alternatives that are not lines.
    pub fn need_of_rules(&self, held: CellSet<W>, free: CellSet<W>) -> usize {
        self.rules.iter().map(|rule| rule.need(held, free - held)).fold(OUT_OF_REACH, usize::min)
    }
}

impl<const W: usize> Rule<W> {
    fn new(condition: &Condition, cell_count: usize) -> Self {
        match condition {
            Condition::Line(line) => {
                Self::AtLeast { count: line.len(), cells: line[..].into(), parts: vec![] }
            }
            Condition::AtLeast { count, of } => {
                let (mut cells, mut parts) = (CellSet::EMPTY, vec![]);
                for part in of {
                    match part.as_line() {
                        Some(&[cell]) if !cells.contains(cell) => cells.insert(cell),
                        _ => parts.push(Self::new(part, cell_count)),
                    }
                }
                Self::AtLeast { count: *count, cells, parts }
            }
            Condition::Not(part) => Self::Not(Box::new(Self::new(part, cell_count))),
            Condition::Connects(network) => {
                let neighbours = network.neighbours(cell_count);
                let borders = network.borders.each_ref().map(|border| border[..].into());
                Self::Connects { neighbours, borders }
            }
        }
    }

    /// Reads cells from `held`, and under an odd number of `not`s from `negated`. Given the two
    /// bounds of a holding, in one order or the other, that bounds the truth from below or above.
    fn holds(&self, held: &CellSet<W>, negated: &CellSet<W>) -> bool {
        match self {
            Self::AtLeast { count, cells, parts } => {
                let mut missing = count.saturating_sub((*cells & *held).len());
                let mut untested = parts.iter();
                while missing > 0 && missing <= untested.len() {
                    missing -= usize::from(untested.next().is_some_and(|p| p.holds(held, negated)));
                }
                missing == 0
            }
            Self::Not(part) => !part.holds(negated, held),
            Self::Connects { .. } => self.need(*held, CellSet::EMPTY) == 0,
        }
    }

    fn bound(&self, upper: bool, held: &dyn Fn(CellSet<W>, bool) -> usize) -> bool {
        match self {
            Self::AtLeast { count, cells, parts } => {
                let missing = count.saturating_sub(held(*cells, upper));
                parts.iter().filter(|part| part.bound(upper, held)).take(missing).count() == missing
            }
            Self::Not(part) => !part.bound(!upper, held),
            Self::Connects { neighbours, .. } => {
                let board = (0..neighbours.len()).map(Cell::new);
                let cells = board.filter(|&cell| held(CellSet::single(cell), upper) > 0);
                self.need(cells.collect(), CellSet::EMPTY) == 0
            }
        }
    }

    fn need(&self, held: CellSet<W>, free: CellSet<W>) -> usize {
        match self {
            Self::AtLeast { count, cells, parts } => {
                // One new cell may serve several parts, so only their dearest counts. It serves
                // just one of the plain cells, so those add up.
                let mut needs: Vec<usize> = parts.iter().map(|p| p.need(held, free)).collect();
                needs.sort_unstable();
                let missing = count.saturating_sub((*cells & held).len());
                let spare = (*cells & free).len();
                let by_parts = std::iter::once(0).chain(needs).take(missing + 1).enumerate();
                by_parts
                    .filter(|(used, _)| missing - used <= spare)
                    .map(|(used, dearest)| dearest.max(missing - used))
                    .fold(OUT_OF_REACH, usize::min)
            }
            Self::Not(_) => 0,
            Self::Connects { neighbours, borders } => {
                // `reached` holds the ends of the paths that use at most `taken` free cells.
                let (mut reached, mut adjacent, mut taken) = (CellSet::EMPTY, borders[0], 0);
                while !reached.meets(&borders[1]) {
                    let mut step = (adjacent & held) - reached;
                    if step.is_empty() {
                        step = (adjacent & free) - reached;
                        taken += 1;
                    }
                    if step.is_empty() {
                        return OUT_OF_REACH;
                    }
                    reached |= step;
                    step.iter().for_each(|cell| adjacent |= neighbours[cell.index()]);
                }
                taken
            }
        }
    }
}

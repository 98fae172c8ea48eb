//! Lists of lines and conditions, as a game file writes them.

use std::cell::Cell as Tally;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::values::{Table, Value};
use crate::game::{Cell, Condition, MAX_NESTING, Network, Permutation, RulesError};
use crate::input::error::{Result, quote};
use crate::input::lines::{Line, Lines, admit, binomial, count_held, line};
use crate::input::meter::Meter;
use crate::input::names::Names;
use crate::input::words::Word;
use crate::input::{orbits, plain};

const FORMS: [&str; 7] = ["any", "all", "at_least", "of", "not", "connects", "neighbours"];

/// Reads conditions on some cells, and adds their images under the file's group.
pub(super) struct Reader<'n> {
    pub names: &'n Names,
    generators: Vec<Permutation>,
    meter: &'n Meter<'n>,
    /// The cells in conditions that the file implies without listing them.
    implied: Tally<usize>,
    /// One warning about a cell that is listed twice is enough.
    warned: Tally<bool>,
}

impl<'n> Reader<'n> {
    pub fn new(names: &'n Names, generators: Vec<Permutation>, meter: &'n Meter) -> Self {
        Self { names, generators, meter, implied: 0.into(), warned: false.into() }
    }

    /// What counts as a line by the keys `lines`, `meets_all` and `rule` of `table`.
    pub fn lines(&self, table: &Table) -> Result<Condition> {
        let listed = table.read("lines", |lines| self.sets(lines))?.map(Lines::any_held);
        let met = table.read("meets_all", |value| match self.sets(value)? {
            sets if !sets.list().is_empty() => sets.all_met(self.meter),
            _ => Err(value.fault("meets_all cannot be empty: every set would count as a line")),
        })?;
        Ok(Condition::any(listed.into_iter().chain(met).chain([self.orbit(table.get("rule"))?])))
    }

    /// The sets that `value` gives, with their images.
    fn sets(&self, value: Value) -> Result<Lines> {
        if value.is_table() {
            return self.all_sets_except(&value.table(&["size", "except"])?);
        }
        let mut sets = Lines::default();
        if value.is_text() {
            plain::for_each_set(value.word()?, &['#'], |set, _| {
                sets.push(self.line(set, value)?, self.meter)
            })?;
        } else {
            let list = value.list()?;
            admit(list.len(), 0)?;
            for set in list {
                let cells = set.set(self.names)?;
                if !set.is_compound() && cells.len() == 1 {
                    return Err(set.fault(
                        "each line needs brackets of its own, as in [[1, 2, 3], [1, 4, 5]]",
                    ));
                }
                sets.push(self.line(&cells, set)?, self.meter)?;
            }
        }
        sets.closed(&self.generators, 1, self.meter)
    }

    fn all_sets_except(&self, table: &Table) -> Result<Lines> {
        let count = self.names.list().len();
        let size = table.require("size")?.word()?.number("size", 1..=count)?;
        let total = binomial(count, size);
        admit(total, total.saturating_mul(size))?;
        if let Some(nested) = table.get("except").filter(|except| except.is_table()) {
            return Err(nested.fault("except takes a list of sets"));
        }
        let excepted = table.read("except", |value| match self.sets(value)? {
            sets if sets.list().iter().all(|set| set.len() == size) => Ok(sets),
            _ => Err(value.fault(format!("every set under except must have {size} cells"))),
        })?;
        let excepted: FxHashSet<_> = excepted.iter().flat_map(Lines::list).collect();
        let all = (0..count).map(Cell::new).combinations(size);
        Lines::collect(all.filter(|set| !excepted.contains(set)), self.meter)
    }

    /// The set of the cells called `names`, which are the contents of `value`.
    fn line(&self, names: &[Word], value: Value) -> Result<Line> {
        if names.is_empty() {
            return Err(value.fault("a line cannot be empty"));
        }
        let cells = line(self.names.cells(names.iter().copied())?);
        if cells.len() < names.len() && !self.warned.replace(true) {
            let listed = names.iter().map(|name| name.text).join(", ");
            log::warn!("the line {} lists a cell twice, which counts once", quote(&listed));
        }
        Ok(cells)
    }

    /// The condition that `value` or one of its images holds.
    pub fn orbit(&self, value: Option<Value>) -> Result<Condition> {
        let Some(value) = value else { return Ok(Condition::NEVER) };
        let condition = self.condition(value, 0)?;
        if self.generators.is_empty() {
            return Ok(condition);
        }
        let image = |part: &Condition, by: &Permutation| part.relabelled(&|cell| by.image(cell));
        let tally = |part: &Condition| {
            let mut size = 0;
            part.visit_cells(&mut |_| size += 1);
            self.imply(size, value).map(|()| size)
        };
        let seeds = condition.alternatives().to_vec();
        orbits::closure(seeds, &self.generators, image, tally, self.meter).map(Condition::any)
    }

    /// Counts each implied cell as a line, since it may take the room of one.
    fn imply(&self, cells: usize, value: Value) -> Result<()> {
        self.implied.update(|implied| implied + cells);
        admit(self.implied.get(), 0).map_err(|_| {
            value.fault(format!(
                "the conditions unfold to more than {} cells, which is the limit",
                crate::input::MAX_LINES
            ))
        })
    }

    fn condition(&self, value: Value, nesting: usize) -> Result<Condition> {
        self.meter.spend(1)?;
        let is_list_of_conditions =
            value.as_list().is_some_and(|list| list.iter().any(|part| part.is_compound()));
        if !value.is_table() && !is_list_of_conditions {
            return self.line(&value.set(self.names)?, value).map(Condition::Line);
        }
        if nesting > MAX_NESTING {
            return Err(value.fault(RulesError::TooDeep));
        }
        let parts = |list: Value| match list.as_list() {
            Some(list) => list.into_iter().map(|part| self.condition(part, nesting + 1)).collect(),
            None => (self.names.cells(list.set(self.names)?))
                .map(|cells| cells.into_iter().map(Condition::cell).collect_vec()),
        };
        if is_list_of_conditions {
            if let Some(bare) = value.list()?.into_iter().find(|part| !part.is_compound()) {
                return Err(bare.fault("a list holds either cells, or lines and conditions; use any or all to mix them"));
            }
            return parts(value).map(Condition::any);
        }
        let table = value.table(&FORMS)?;
        let at_least = |most| table.require("at_least")?.word()?.number("at_least", 1..=most);
        match table.keys()[..] {
            ["any"] => parts(table.require("any")?).map(Condition::any),
            ["all"] => parts(table.require("all")?).map(Condition::all),
            ["not"] => Ok(!self.condition(table.require("not")?, nesting + 1)?),
            ["at_least", "of"] => {
                let parts = parts(table.require("of")?)?;
                Ok(Condition::at_least(at_least(parts.len())?, parts))
            }
            ["at_least"] => {
                let count = self.names.list().len();
                self.imply(count, value)?;
                Ok(count_held(at_least(count)?, (0..count).map(Cell::new)))
            }
            ["connects", "neighbours"] => self.network(&table),
            _ => Err(value.fault(
                "a condition has one of these keys: any; all; not; at_least, with of; connects, \
                 with neighbours",
            )),
        }
    }

    fn network(&self, table: &Table) -> Result<Condition> {
        let borders = table.require("connects")?;
        let Some(&[from, to]) = borders.as_list().as_deref() else {
            return Err(borders.fault("expected two borders, as in connects = [[1, 2], [8, 9]]"));
        };
        let mut edges = vec![];
        for row in super::layout::rows(table.require("neighbours")?, self.names)? {
            let cells = self.names.cells(row?)?;
            self.meter.spend(cells.len())?;
            edges.extend(cells.iter().skip(1).map(|&neighbour| [cells[0], neighbour]));
        }
        let borders = [from.cells(self.names)?, to.cells(self.names)?];
        // Relabelling by the identity gives the normal form, which orbits need.
        Ok(Condition::Connects(Box::new(Network { edges, borders })).relabelled(&|cell| cell))
    }
}

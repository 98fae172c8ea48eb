//! The functions that a script can call. `docs/strategies.md` lists them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rhai::{
    Array, Dynamic, Engine, EvalAltResult, INT, ImmutableString, NativeCallContext, Position,
};

use super::sight::{Said, Sight};
use super::{Failure, ScriptError};
use crate::game::{Cell, WideSet};

/// The functions whose first argument is the label of a rule.
pub const MOVES: [&str; 5] = ["take", "any_of", "some_of", "open_pair", "hand_over"];

/// A way to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Take(Cell),
    OpenPair,
    HandOver,
}

/// What a script returns.
#[derive(Clone, Debug)]
pub struct Order {
    pub rule: ImmutableString,
    pub acts: Vec<Act>,
    /// Whether every act must succeed, or just one.
    pub every: bool,
}

/// Ends the run with `failure`, unless it has failed already.
fn halt<T>(sight: &mut Sight, failure: Failure) -> Said<T> {
    sight.failure.get_or_insert(failure);
    Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into())
}

/// Registers functions whose bodies see the shared sight as `$sight`.
macro_rules! functions {
    ($engine:ident, $shared:ident, $sight:ident: $($name:ident($($arg:ident: $type:ty),*) $body:block)*) => {$(
        let shared = $shared.clone();
        $engine.register_fn(stringify!($name), move |$($arg: $type),*| -> Said<_> {
            let $sight = &mut *shared.borrow_mut();
            $body
        });
    )*};
}

pub fn register(
    engine: &mut Engine,
    shared: &Rc<RefCell<Sight>>,
    parameters: BTreeMap<String, String>,
) {
    engine.register_fn("parameter", move |key: &str| -> Said<Dynamic> {
        let value = parameters.get(key).ok_or(format!("the game has no parameter {key:?}"))?;
        Ok(value.parse::<INT>().map_or(value.clone().into(), Into::into))
    });
    let sight = shared.clone();
    engine.register_fn("assert", move |call: NativeCallContext, fact: bool, words: &str| {
        let failure = || Failure::Assertion(ScriptError::at(call.call_position(), words));
        if fact { Ok(()) } else { halt(&mut sight.borrow_mut(), failure()) }
    });
    register_moves(engine, shared);
    register_position(engine, shared);
    register_circles(engine, shared);
    register_graphs(engine, shared);
}

fn register_moves(engine: &mut Engine, shared: &Rc<RefCell<Sight>>) {
    fn among(sight: &Sight, rule: ImmutableString, cells: &Array, every: bool) -> Said<Order> {
        let acts = sight.cells(cells)?.into_iter().unique().map(Act::Take).collect();
        Ok(Order { rule, acts, every })
    }
    engine.register_type_with_name::<Order>("move");
    for (name, act) in [("open_pair", Act::OpenPair), ("hand_over", Act::HandOver)] {
        engine.register_fn(name, move |rule| Order { rule, acts: vec![act], every: true });
    }
    functions! { engine, shared, sight:
        take(rule: ImmutableString, cell: Dynamic) { among(sight, rule, &vec![cell], true) }
        any_of(rule: ImmutableString, cells: Array) { among(sight, rule, &cells, true) }
        some_of(rule: ImmutableString, cells: Array) { among(sight, rule, &cells, false) }
        pair(a: Dynamic, b: Dynamic) {
            let pair = [sight.cell(&a)?, sight.cell(&b)?];
            for cell in pair {
                if !sight.view.free.contains(cell) {
                    let name = sight.name(cell);
                    return Err(format!("the cell {name} is taken, or paired already").into());
                }
                sight.view.free.remove(cell);
                sight.view.paired.insert(cell);
            }
            sight.declared.push(pair);
            Ok(())
        }
        choose(options: Array) {
            if options.is_empty() {
                return halt(sight, Failure::NoRule(None));
            }
            if sight.choices_made == sight.choices.len() {
                sight.choices.push((0, options.len()));
            }
            sight.choices_made += 1;
            Ok(options.get(sight.choices[sight.choices_made - 1].0).cloned().unwrap_or_default())
        }
    }
}

fn register_position(engine: &mut Engine, shared: &Rc<RefCell<Sight>>) {
    fn has(sight: &Sight, set: WideSet, cell: &Dynamic) -> Said<bool> {
        Ok(set.contains(sight.readable(sight.cell(cell)?)?))
    }
    fn free_where(sight: &Sight, test: fn(&Sight, Cell) -> Said<bool>) -> Said<Array> {
        let passed = sight.view.free.iter().map(|cell| Ok(test(sight, cell)?.then_some(cell)));
        Ok(sight.names(passed.filter_map(Said::transpose).collect::<Said<Vec<_>>>()?))
    }
    functions! { engine, shared, sight:
        cells() { Ok(sight.names((0..sight.cell_count()).map(Cell::new))) }
        last() { Ok(sight.view.last.map(|cell| sight.name(cell)).unwrap_or_default()) }
        moves_made() {
            let taken = sight.view.held.0.iter().map(WideSet::len).sum::<usize>();
            Ok((taken - sight.start_count) as INT)
        }
        free(cell: Dynamic) { has(sight, sight.view.free, &cell) }
        mine(cell: Dynamic) { has(sight, sight.owned(true)?, &cell) }
        theirs(cell: Dynamic) { has(sight, sight.owned(false)?, &cell) }
        paired(cell: Dynamic) { Ok(sight.view.paired.contains(sight.cell(&cell)?)) }
        safe(cell: Dynamic) { sight.is_safe(sight.cell(&cell)?) }
        free_cells() { Ok(sight.names(sight.view.free.iter())) }
        my_cells() { Ok(sight.names(sight.owned(true)?.iter())) }
        their_cells() { Ok(sight.names(sight.owned(false)?.iter())) }
        safe_cells() { free_where(sight, Sight::is_safe) }
        winning_cells() { free_where(sight, Sight::is_winning) }
    }
}

/// The cells in their order, with the first after the last.
fn register_circles(engine: &mut Engine, shared: &Rc<RefCell<Sight>>) {
    functions! { engine, shared, sight:
        step(cell: Dynamic, steps: INT) {
            let count = sight.cell_count();
            let place = sight.cell(&cell)?.index() + steps.rem_euclid(count as INT) as usize;
            Ok(sight.name(Cell::new(place % count)))
        }
        gaps(posts: Array) {
            let (count, posts) = (sight.cell_count(), WideSet::from(&sight.cells(&posts)?[..]));
            let gap = |post: Cell| {
                let onward = (1..count).map(|steps| Cell::new((post.index() + steps) % count));
                Dynamic::from_array(sight.names(onward.take_while(|&cell| !posts.contains(cell))))
            };
            Ok(Array::from_iter(posts.iter().map(gap)))
        }
    }
}

/// Boards whose cells are edges or semilines. Scripts count vertices from 1.
fn register_graphs(engine: &mut Engine, shared: &Rc<RefCell<Sight>>) {
    fn graph(sight: &Sight) -> Said<impl Iterator<Item = (Cell, [INT; 2])> + Clone> {
        if sight.ends.is_empty() {
            return Err("the cells of this game are not the edges or semilines of a graph".into());
        }
        let numbered = sight.ends.iter().map(|ends| ends.map(|end| INT::from(end) + 1));
        Ok((0..).map(Cell::new).zip(numbered).take(sight.ends.len()))
    }
    fn ends_of(sight: &Sight, cell: Cell) -> Said<[INT; 2]> {
        Ok(graph(sight)?.nth(cell.index()).expect("every cell has ends").1)
    }
    fn between(sight: &Sight, [u, v]: [INT; 2]) -> Said<Vec<Cell>> {
        let joining = graph(sight)?.filter(|(_, ends)| [[u, v], [v, u]].contains(ends));
        Ok(joining.map(|(cell, _)| cell).collect())
    }
    /// Each vertex, with its neighbours by whole edges.
    fn whole_edges(sight: &Sight) -> Said<Vec<(INT, Vec<INT>)>> {
        let mut lists = Vec::from_iter(all_vertices(sight)?.map(|vertex| (vertex, vec![])));
        sight.view.paired.first().map(|cell| sight.readable(cell)).transpose()?;
        let holding = sight.holding();
        for cell in holding.iter().filter(|cell| holding.contains(sight.halves[cell.index()])) {
            let [u, v] = sight.ends[cell.index()];
            if cell <= sight.halves[cell.index()] {
                lists[usize::from(u)].1.push(INT::from(v) + 1);
                lists[usize::from(v)].1.push(INT::from(u) + 1);
            }
        }
        Ok(lists)
    }
    fn all_vertices(sight: &Sight) -> Said<impl Iterator<Item = INT>> {
        Ok(1..=graph(sight)?.flat_map(|(_, ends)| ends).max().unwrap_or(0))
    }
    functions! { engine, shared, sight:
        vertices() { Ok(Array::from_iter(all_vertices(sight)?.map(Into::into))) }
        ends(cell: Dynamic) { Ok(ends_of(sight, sight.cell(&cell)?)?.map(Dynamic::from).to_vec()) }
        edge(u: INT, v: INT) { Ok(sight.names(between(sight, [u, v])?)) }
        joined(u: INT, v: INT) {
            let cells = between(sight, [u, v])?;
            cells.iter().try_fold(!cells.is_empty(), |whole, &cell| {
                Ok(sight.holding().contains(sight.readable(cell)?) && whole)
            })
        }
        neighbours(u: INT) {
            let list = whole_edges(sight)?.into_iter().filter(|(vertex, _)| *vertex == u);
            Ok(Array::from_iter(list.flat_map(|(_, list)| list).sorted().map(Into::into)))
        }
        with_degree(degree: INT) {
            let lists = whole_edges(sight)?.into_iter();
            let fitting = lists.filter(|(_, list)| list.len() as INT == degree);
            Ok(Array::from_iter(fitting.map(|(vertex, _)| vertex.into())))
        }
        other_half(cell: Dynamic) {
            let own = sight.cell(&cell)?;
            let other = sight.halves.get(own.index()).copied().filter(|&half| half != own);
            Ok(sight.name(other.ok_or_else(|| format!("{cell:?} is not a semiline"))?))
        }
    }
}

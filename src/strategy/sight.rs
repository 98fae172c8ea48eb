//! What a script can see of the game, and what it leaves behind while it runs.

use rhai::{Array, Dynamic, EvalAltResult, ImmutableString};
use rustc_hash::FxHashMap;

use super::Failure;
use crate::game::{
    Cell, CellSet, Claims, Evaluator, Game, Holding, Layout, PerPlayer, Player, Simulator, Truth,
    WIDE, WideSet,
};

/// The result of a function that a script calls.
pub type Said<T> = Result<T, Box<EvalAltResult>>;

/// The position as a script sees it: nothing is known of the paired cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub held: PerPlayer<WideSet>,
    pub free: WideSet,
    pub paired: WideSet,
    /// The opponent's last move outside the pairs.
    pub last: Option<Cell>,
}

impl View {
    pub fn new<const W: usize>(
        held: PerPlayer<CellSet<W>>,
        free: CellSet<W>,
        paired: CellSet<W>,
        last: Option<Cell>,
    ) -> Self {
        let widened =
            |set: CellSet<W>| CellSet(std::array::from_fn(|i| *set.0.get(i).unwrap_or(&0)));
        let held = PerPlayer(held.0.map(widened));
        Self { held, free: widened(free), paired: widened(paired), last }
    }
}

/// The interpreter's functions share this, so it can borrow nothing.
pub struct Sight {
    pub view: View,
    /// The pairs that this run has declared.
    pub declared: Vec<[Cell; 2]>,
    /// For each call of `choose`, the option to take and the number of options.
    pub choices: Vec<(usize, usize)>,
    pub choices_made: usize,
    /// How this run has failed. An error would not do: `try` catches even a fatal one from a closure.
    pub failure: Option<Failure>,
    /// The two vertices of each cell, counted from 0, if the board is a graph.
    pub ends: Vec<[u16; 2]>,
    /// The cell with the same ends the other way round, or else the cell itself.
    pub halves: Vec<Cell>,
    pub start_count: usize,
    prover: Player,
    claims: Claims,
    /// A name that reads as a number is a number in scripts.
    names: Vec<Dynamic>,
    by_number: FxHashMap<i64, Cell>,
    by_text: FxHashMap<ImmutableString, Cell>,
    wins: Evaluator<WIDE>,
    loses: Evaluator<WIDE>,
}

impl Sight {
    pub fn new(game: &Game, prover: Player) -> Self {
        let (sim, names) = (Simulator::new(game), &game.rules().cells);
        let number = |name: &String| name.parse::<i64>().ok().filter(|n| n.to_string() == *name);
        let cells = || names.iter().zip(sim.board.iter());
        let ends = match &game.labels.layout {
            Some(Layout::Edges(ends) | Layout::Semilines(ends)) if ends.len() == names.len() => {
                ends.clone()
            }
            _ => vec![],
        };
        let other_half = |(cell, &[u, v]): (Cell, &[u16; 2])| {
            ends.iter().position(|&other| other == [v, u]).map_or(cell, Cell::new)
        };
        Self {
            view: View::default(),
            declared: vec![],
            choices: vec![],
            choices_made: 0,
            failure: None,
            halves: sim.board.iter().zip(&ends).map(other_half).collect(),
            ends,
            start_count: game.cell_count() - game.free_count(),
            prover,
            claims: game.rules().claims,
            names: names.iter().map(|n| number(n).map_or(n.clone().into(), Into::into)).collect(),
            by_number: cells().filter_map(|(name, cell)| Some((number(name)?, cell))).collect(),
            by_text: cells().map(|(name, cell)| (name.into(), cell)).collect(),
            wins: sim.wins[prover].clone(),
            loses: sim.loses[prover].clone(),
        }
    }

    pub fn cell_count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, cell: Cell) -> Dynamic {
        self.names[cell.index()].clone()
    }

    pub fn names(&self, cells: impl IntoIterator<Item = Cell>) -> Array {
        cells.into_iter().map(|cell| self.name(cell)).collect()
    }

    /// The cell that a script's value names.
    pub fn cell(&self, name: &Dynamic) -> Said<Cell> {
        let by_text = || self.by_text.get(&*name.as_immutable_string_ref().ok()?);
        let cell = name.as_int().map_or_else(|_| by_text(), |number| self.by_number.get(&number));
        cell.copied().ok_or_else(|| format!("{name:?} is not a cell").into())
    }

    pub fn cells(&self, names: &Array) -> Said<Vec<Cell>> {
        names.iter().map(|name| self.cell(name)).collect()
    }

    /// `cell`, if a script may ask who holds it.
    pub fn readable(&self, cell: Cell) -> Said<Cell> {
        match self.view.paired.contains(cell) {
            true => {
                Err(format!("the cell {} is paired, so it cannot be read", self.name(cell)).into())
            }
            false => Ok(cell),
        }
    }

    /// The prover's cells, or the opponent's.
    pub fn owned(&self, by_prover: bool) -> Said<WideSet> {
        match self.claims {
            Claims::Owned if by_prover => Ok(self.view.held[self.prover]),
            Claims::Owned => Ok(self.view.held[self.prover.other()]),
            Claims::Shared => Err("with shared claims, cells have no owner".into()),
        }
    }

    /// The cells on which the prover's conditions are tested.
    pub fn holding(&self) -> WideSet {
        self.view.held[self.claims.holder(self.prover)]
    }

    /// Whether the prover's move on `cell` is legal and wins at once.
    pub fn is_winning(&self, cell: Cell) -> Said<bool> {
        Ok(self.view.free.contains(self.readable(cell)?) && self.meets(&self.wins, cell)?)
    }

    /// Whether the prover's move on `cell` is legal and does not lose at once.
    pub fn is_safe(&self, cell: Cell) -> Said<bool> {
        let is_free = self.view.free.contains(self.readable(cell)?);
        Ok(is_free && (!self.meets(&self.loses, cell)? || self.is_winning(cell)?))
    }

    fn meets(&self, condition: &Evaluator<WIDE>, cell: Cell) -> Said<bool> {
        let surely = self.holding().with(cell);
        match condition.truth(&Holding { surely, possibly: surely | self.view.paired }, None) {
            Truth::Maybe => {
                Err(format!("what {} does may depend on paired cells", self.name(cell)).into())
            }
            truth => Ok(truth == Truth::Yes),
        }
    }
}

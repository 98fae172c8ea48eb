//! Searches by SAT for an avoidance game that the first player wins and that a group preserves.
//!
//! One variable for each orbit of sets says "contains a line", and one for each orbit of positions says
//! "the first player wins from here". A model is thus a game together with its strategy.

mod orbits;
mod wanted;

use std::io::{self, Write};

use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::types::Assignment;

use crate::encode::{SatFormula, Signal, is_true, write_dimacs};
use crate::game::{Cell, Condition, Game, PerPlayer, Rules};
use crate::limits::{Budget, Limit};
use orbits::{Action, Layer, Set, cells_of};
pub use wanted::Wanted;

/// The most cells of a game that is sought.
pub const MAX_CELLS: usize = 19;
/// The most orbits of positions that an instance may have.
pub const MAX_POSITIONS: usize = 4_000_000;
/// The most larger groups that are tried.
const MAX_ATTEMPTS: usize = 4;
/// The effort for each of them; see [`Varisat::with_effort`](crate::backend::Varisat::with_effort).
const EFFORT_PER_CLAUSE: usize = 2000;

/// A formula that is satisfiable exactly when the wanted game exists.
#[derive(Debug)]
pub struct GameInstance {
    wanted: Wanted,
    formula: SatFormula,
    /// For each set of cells, whether it contains a line.
    contains: Vec<Signal>,
}

/// A wanted game that has even more symmetries, if a bounded effort finds one. Those instances are
/// several times smaller and far easier, but their failure proves nothing.
pub fn with_more_symmetry(wanted: &Wanted, budget: &Budget) -> Result<Option<Game>, Limit> {
    for wanted in wanted.enlarged().take(MAX_ATTEMPTS) {
        log::info!("trying for an {}", wanted.subject());
        let attempt = GameInstance::new(wanted, budget).and_then(|instance| {
            let model = instance.formula.solve(EFFORT_PER_CLAUSE * instance.cnf().len())?;
            Ok(model.map(|model| instance.decode(&model)))
        });
        if !matches!(attempt, Ok(None) | Err(Limit::Size(_))) {
            return attempt;
        }
    }
    Ok(None)
}

impl GameInstance {
    /// Builds the instance, or fails with [`Limit::Size`] past [`MAX_CELLS`] or [`MAX_POSITIONS`].
    ///
    /// # Panics
    ///
    /// If there are no cells, or a generator permutes another number of them.
    pub fn new(wanted: Wanted, budget: &Budget) -> Result<Self, Limit> {
        assert!(
            wanted.cells > 0 && wanted.generators.iter().all(|g| g.images().len() == wanted.cells)
        );
        if wanted.cells > MAX_CELLS {
            return Err(Limit::Size(format!("games are sought on at most {MAX_CELLS} cells")));
        }
        let action = Action::new(wanted.cells, &wanted.generators, budget)?;
        let mut new = Self { wanted, formula: SatFormula::new(budget), contains: vec![] };
        new.add_sets(&action)?;
        new.add_positions(&action, budget)?;
        new.formula.check().map(|()| new)
    }

    /// The clauses, with the numbers that [`write`](Self::write) gives their variables.
    pub fn cnf(&self) -> &Cnf {
        self.formula.cnf()
    }

    /// Writes strict DIMACS. Its comments say what it means and tie variables to sets.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut comments = vec![
            format!("gamecert game instance; satisfiable: there is an {}", self.wanted.subject()),
            "unsatisfiable: there is none".into(),
            "\"line V CELLS\": V says that this set and its images contain a line.".into(),
            "Each other variable stands for the outcome of an orbit of positions.".into(),
        ];
        let sets = (0..).zip(&self.contains).filter_map(|(set, line)| Some((set, line.lit()?)));
        for (set, line) in sets.unique_by(|&(_, line)| line) {
            let names = cells_of(set).map(|cell| cell + 1).join(" ");
            comments.push(format!("line {} {names}", line.to_ipasir()));
        }
        write_dimacs(out, comments, self.cnf())
    }

    /// The game that a model stands for, with only its minimal lines. Solve it to certify the win.
    pub fn decode(&self, model: &Assignment) -> Game {
        let contains = |set: Set| is_true(model, self.contains[set as usize]);
        let is_line = |&set: &Set| contains(set) && cells_of(set).all(|c| !contains(set ^ 1 << c));
        let lines = (0..self.contains.len() as Set).filter(is_line);
        let lines = lines.map(|set| Condition::line(cells_of(set).map(Cell::new)));
        let loses = PerPlayer::both(Condition::any(lines));
        Game::new(Rules { loses, ..Rules::new(self.wanted.names()) }).expect("no line is empty")
    }

    /// The second player never holds more than half of the cells, and the first has not won if it comes
    /// to. So larger sets get no variable.
    fn add_sets(&mut self, action: &Action) -> Result<(), Limit> {
        let (cells, formula) = (self.wanted.cells, &mut self.formula);
        self.contains = vec![Signal::FALSE; 1 << cells];
        for size in 1..=cells / 2 {
            let mut sets = Layer::new(action, [size, 0]);
            let mut lits = vec![];
            for set in (0..1 << cells).filter(|set: &Set| set.count_ones() as usize == size) {
                let orbit = sets.orbit([set, 0])?;
                if orbit == lits.len() {
                    let line = Signal::Lit(formula.lit());
                    let parts = cells_of(set).map(|cell| self.contains[(set ^ 1 << cell) as usize]);
                    parts.clone().unique().for_each(|part| formula.require([!part, line]));
                    if self.wanted.line_size.is_some_and(|most| size > most) {
                        formula.require(parts.chain([!line]));
                    }
                    lits.push(line);
                }
                self.contains[set as usize] = lits[orbit];
            }
        }
        Ok(())
    }

    fn add_positions(&mut self, action: &Action, budget: &Budget) -> Result<(), Limit> {
        let (cells, formula) = (self.wanted.cells, &mut self.formula);
        // The first player cannot win by taking the last cell, nor on a full board.
        let moves = cells - cells % 2;
        let start = if moves > 0 { formula.lit().into() } else { Signal::FALSE };
        formula.require([start]);
        let (mut layer, mut total) = (vec![([0, 0], start)], 0);
        for played in 0..moves {
            let (mover, goes_on) = (played % 2, played + 1 < moves);
            let (mut orbits, mut next) =
                (Layer::new(action, [played / 2 + 1, played.div_ceil(2)]), vec![]);
            for &(position, wins) in &layer {
                budget.check()?;
                let mut results = vec![];
                for cell in cells_of(((1 << cells) - 1) & !(position[0] | position[1])) {
                    let mut after: [Set; 2] = position;
                    after[mover] |= 1 << cell;
                    let line = self.contains[after[mover] as usize];
                    let orbit = goes_on.then(|| orbits.orbit(after)).transpose()?;
                    if orbit == Some(next.len()) {
                        let mut wins = Signal::Lit(formula.lit());
                        if mover == 0 {
                            // varisat tries false first, and does better hoping that a move wins.
                            wins = !wins;
                            formula.require([!wins, !line]);
                        }
                        next.push((after, wins));
                    }
                    results.push((line, orbit.map_or(Signal::FALSE, |orbit| next[orbit].1)));
                }
                if mover == 0 {
                    formula.require(results.iter().map(|result| result.1).chain([!wins]));
                } else {
                    results
                        .into_iter()
                        .for_each(|(line, later)| formula.require([!wins, line, later]));
                }
                if total + next.len() > MAX_POSITIONS {
                    return Err(Limit::Size(format!(
                        "there are more than {MAX_POSITIONS} orbits of positions, the limit; a larger group has fewer"
                    )));
                }
            }
            total += next.len();
            layer = next;
        }
        Ok(())
    }
}

//! The SAT solver of one move: that move's clauses, and the cubes that its mover must avoid.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use rustsat::instances::Cnf;
use rustsat::types::Lit;

use super::cube::Cube;
use super::lemmas::Image;
use crate::backend::Varisat;
use crate::certificate::State;
use crate::encode::{Board, Choice, Circuit, Matrix, Quantifier, Signal, Steps};
use crate::engine::Task;
use crate::game::{Cell, CellSet, Claims, PerPlayer, Player};
use crate::limits::{Budget, Limit};

/// Each call visits a share of all clauses, so past this many cubes the older half is dropped.
const MAX_CUBES: usize = 1000;

/// A cube in which the other player meets its aim.
struct Refutation<const W: usize> {
    cube: Cube<W>,
    image: Image,
    /// When it was last added or needed.
    used: u64,
}

pub(super) struct Abstraction<const W: usize> {
    pub holder: Player,
    clauses: Cnf,
    /// The board variables before the move, which every call assumes.
    before: Vec<(Player, Cell, Lit)>,
    after: Board,
    picks: Vec<(Cell, Signal)>,
    /// The move settles the question in the mover's favour.
    wins: Signal,
    solver: Varisat,
    budget: Budget,
    refutations: Vec<Refutation<W>>,
    cubes: FxHashSet<Cube<W>>,
    clock: u64,
}

impl<const W: usize> Abstraction<W> {
    /// The solver for the move of `mover` that follows `played` others.
    pub fn new(task: &Task, steps: &Steps, played: usize, mover: Player) -> Result<Self, Limit> {
        let (game, claims) = (task.game, task.game.rules().claims);
        let (mut circuit, mut board) = (Circuit::new(task.budget), Board::start(game));
        let is_free =
            |cell: &Cell| board.held.0.iter().all(|held| held[cell.index()] == Signal::FALSE);
        let cells = Vec::from_iter((0..game.cell_count()).map(Cell::new).filter(is_free));
        let mut before = vec![];
        for &holder in &Player::BOTH[..if claims == Claims::Shared { 1 } else { 2 }] {
            for &cell in &cells {
                let lit = circuit.input(Quantifier::Exists);
                board.held[holder][cell.index()] = lit.into();
                before.push((holder, cell, lit));
            }
        }
        let choice = Choice::product(&mut circuit, &cells, game.cell_count());
        let step = steps.step(&mut circuit, played, &board, &choice.picks);
        circuit.require([step.legal]);
        circuit.require([!step.settles[mover.other()]]);

        let boards = board.held.0.iter().chain(&step.after.held.0).flatten();
        let observed =
            Vec::from_iter(boards.chain(&choice.picks).chain([&step.settles[mover]]).copied());
        let matrix = Matrix::new(circuit, &observed)?;
        let renamed = |signals: &Vec<Signal>| signals.iter().map(|&s| matrix.signal(s)).collect();
        before.iter_mut().for_each(|(_, _, lit)| *lit = matrix.used(*lit));
        let mut new = Self {
            holder: claims.holder(mover),
            before,
            after: Board { held: PerPlayer(step.after.held.0.each_ref().map(renamed)) },
            picks: cells.iter().map(|&c| (c, matrix.signal(choice.picks[c.index()]))).collect(),
            wins: matrix.signal(step.settles[mover]),
            clauses: matrix.cnf,
            solver: Varisat::for_short_calls(task.budget),
            budget: task.budget.clone(),
            refutations: vec![],
            cubes: FxHashSet::default(),
            clock: 0,
        };
        new.solver.add_all(&new.clauses)?;
        Ok(new)
    }

    /// One of the `offered` moves that neither loses at once nor enters a cube. Every call is short: the
    /// board is given, so there is at most one conflict for each row and column.
    pub fn propose(
        &mut self,
        state: &State<W>,
        offered: CellSet<W>,
    ) -> Result<Option<Cell>, Limit> {
        let board = (self.before.iter())
            .map(|&(holder, cell, lit)| if state.held[holder].contains(cell) { lit } else { !lit });
        let withheld =
            self.picks.iter().filter(|&&(cell, _)| (state.free - offered).contains(cell));
        let assumptions =
            Vec::from_iter(board.chain(withheld.filter_map(|&(_, pick)| (!pick).lit())));
        self.budget.advance(1);
        let found = self.solver.solve_under(&assumptions)?;
        let is_picked = |pick: Signal| pick.lit().is_none_or(|lit| self.solver.value(lit));
        Ok(self.picks.iter().find(|&&(_, pick)| found && is_picked(pick)).map(|&(cell, _)| cell))
    }

    /// Forbids the moves into `cube`, for the reason that `image` gives.
    pub fn refine(&mut self, cube: Cube<W>, image: Image) {
        if self.cubes.insert(cube) {
            self.forbid(&cube);
            self.refutations.push(Refutation { cube, image, used: self.clock });
        }
    }

    /// Starts afresh with the cubes that were needed last, if there are so many that calls are slow.
    pub fn forget_if_full(&mut self) -> Result<(), Limit> {
        self.clock += 1;
        if self.refutations.len() < MAX_CUBES {
            return Ok(());
        }
        self.refutations.sort_by_key(|refutation| Reverse(refutation.used));
        self.refutations.truncate(MAX_CUBES / 2);
        self.solver = Varisat::for_short_calls(&self.budget);
        self.solver.add_all(&self.clauses)?;
        self.cubes.clear();
        for place in 0..self.refutations.len() {
            let cube = self.refutations[place].cube;
            self.cubes.insert(cube);
            self.forbid(&cube);
        }
        Ok(())
    }

    /// The cubes that the mover must avoid.
    pub fn cubes(&self) -> impl Iterator<Item = &Cube<W>> {
        self.refutations.iter().map(|refutation| &refutation.cube)
    }

    /// Why it must avoid the cube at `place`, which is thereby noted as needed.
    pub fn reason(&mut self, place: usize) -> Image {
        self.refutations[place].used = self.clock;
        self.refutations[place].image.clone()
    }

    fn forbid(&mut self, cube: &Cube<W>) {
        let differences = Player::BOTH.into_iter().flat_map(|holder| {
            let held = &self.after.held[holder];
            let missing = cube.has[holder].iter().map(|cell| !held[cell.index()]);
            missing.chain(cube.lacks[holder].iter().map(|cell| held[cell.index()]))
        });
        // A cube speaks only of undecided positions.
        if let Some(clause) = Signal::clause(differences.chain([self.wins])) {
            self.solver.add(clause);
        }
    }
}

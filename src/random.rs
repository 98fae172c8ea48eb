//! Seeded random games of every rule set, for comparing solvers.

use fastrand::Rng;

use crate::game::{
    Cell, Claims, Condition, Game, Network, Outcome, PerPlayer, Player, Question, Rules, TurnOrder,
};

/// Valid rules on at most `max_cells` cells. Some have symmetries, twins, unused cells, conditions
/// that are not monotone, turns of several moves, or a start position that is already decided.
pub fn rules(seed: u64, max_cells: usize) -> Rules {
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(|| Dice::new(&mut rng, max_cells).rules())
        .find(|rules| Game::new(rules.clone()).is_ok())
        .expect("the draws never end")
}

/// A question about `game`: who wins, or whether one player does, with or without a depth.
pub fn question(seed: u64, game: &Game) -> Question {
    let mut rng = Rng::with_seed(!seed);
    let player = Player::BOTH[rng.usize(..2)];
    match rng.u8(..4) {
        0 => Question::Outcome,
        1 => Question::Wins { player, depth: None },
        _ => Question::Wins { player, depth: Some(rng.usize(..=game.free_count() + 1)) },
    }
}

/// The same game with its cells in a random order and without labels, as a user's own file might give it.
pub fn shuffled(game: &Game, seed: u64) -> Game {
    let (old, mut places) = (game.rules(), Vec::from_iter((0..game.cell_count()).map(Cell::new)));
    Rng::with_seed(seed).shuffle(&mut places);
    let (mut rules, place) = (old.clone(), |cell: Cell| places[cell.index()]);
    for (name, place) in old.cells.iter().zip(&places) {
        rules.cells[place.index()].clone_from(name);
    }
    for condition in rules.wins.0.iter_mut().chain(&mut rules.loses.0) {
        *condition = condition.relabelled(&place);
    }
    for cell in rules.start.0.iter_mut().chain(&mut rules.first_moves).flatten() {
        *cell = place(*cell);
    }
    Game::new(rules).expect("the order of the cells does not make rules invalid")
}

struct Dice<'r> {
    rng: &'r mut Rng,
    cells: usize,
    /// Cells come in twins when this is 2.
    bundle: usize,
    /// Lists of lines are closed under a rotation by this many cells.
    rotation: usize,
}

impl<'r> Dice<'r> {
    fn new(rng: &'r mut Rng, max_cells: usize) -> Self {
        let cells = rng.usize(1..=max_cells.max(1)).max(rng.usize(1..=max_cells.max(1)));
        let bundle = if cells.is_multiple_of(2) && rng.u8(..4) == 0 { 2 } else { 1 };
        let rotation = if rng.u8(..3) == 0 { bundle * rng.usize(1..=2) } else { cells };
        Self { rng, cells, bundle, rotation }
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn player(&mut self) -> Player {
        Player::BOTH[self.rng.usize(..2)]
    }

    fn some_cells(&mut self, most: usize) -> Vec<Cell> {
        (0..self.rng.usize(1..=most)).map(|_| Cell::new(self.rng.usize(..self.cells))).collect()
    }

    fn lines(&mut self) -> Condition {
        let (cells, bundle) = (self.cells, self.bundle);
        let mut lines = vec![];
        for _ in 0..self.rng.usize(1..=self.rotation) {
            let size = if self.one_in(12) { 1 } else { self.rng.usize(2..=4) };
            let base = self.rng.choose_multiple(0..cells / bundle, size);
            for shift in (0..cells).step_by(self.rotation) {
                let line = base.iter().flat_map(|b| (0..bundle).map(move |i| b * bundle + i));
                lines.push(Condition::line(line.map(|cell| Cell::new((cell + shift) % cells))));
            }
        }
        Condition::AtLeast { count: 1, of: lines }
    }

    fn expression(&mut self, depth: usize) -> Condition {
        match self.rng.u8(..if depth == 0 { 1 } else { 6 }) {
            0 => Condition::Line(self.some_cells(2)),
            1 => Condition::Not(Box::new(self.expression(depth - 1))),
            2 => {
                let mut end = || Cell::new(self.rng.usize(..self.cells));
                let edges = (0..self.cells * 3 / 2).map(|_| [end(), end()]).collect();
                let borders = [self.some_cells(2), self.some_cells(2)];
                Condition::Connects(Box::new(Network { edges, borders }))
            }
            _ => {
                let of =
                    Vec::from_iter((0..self.rng.usize(2..=4)).map(|_| self.expression(depth - 1)));
                Condition::AtLeast { count: self.rng.usize(1..=of.len()), of }
            }
        }
    }

    fn condition(&mut self) -> Condition {
        match self.rng.u8(..8) {
            0 | 1 => self.expression(2),
            2 => {
                let sets = Vec::from_iter(
                    (0..3).map(|_| self.some_cells(3).into_iter().map(Condition::cell)),
                );
                Condition::any([self.lines(), Condition::all(sets.into_iter().map(Condition::any))])
            }
            _ => self.lines(),
        }
    }

    fn for_each_player(&mut self) -> PerPlayer<Condition> {
        let first = self.condition();
        PerPlayer([first.clone(), if self.one_in(4) { self.condition() } else { first }])
    }

    fn rules(&mut self) -> Rules {
        let mut rules = Rules::new((1..=self.cells).map(|cell| cell.to_string()).collect());
        let goal = self.rng.u8(..8);
        match goal {
            0 | 1 => rules.wins = self.for_each_player(),
            2 | 3 => rules.loses = self.for_each_player(),
            4 => {
                (rules.wins, rules.loses) = (self.for_each_player(), self.for_each_player());
                rules.full_board =
                    [Outcome::First, Outcome::Second, Outcome::Draw][self.rng.usize(..3)];
            }
            5 | 6 => (rules.wins.0[0], rules.full_board) = (self.condition(), Outcome::Second),
            _ => (rules.loses.0[0], rules.full_board) = (self.condition(), Outcome::First),
        }
        if goal <= 4 && self.one_in(3) {
            rules.claims = Claims::Shared;
        }
        if self.one_in(4) {
            let opening = (0..self.rng.usize(..3)).map(|_| self.player()).collect();
            let turn = |player| std::iter::repeat_n(player, self.rng.usize(1..=2));
            rules.turns =
                TurnOrder { opening, cycle: Player::BOTH.into_iter().flat_map(turn).collect() };
        }
        if self.one_in(4) {
            for cell in self.some_cells(4) {
                rules.start[self.player()].push(cell);
            }
        }
        if self.one_in(8) {
            rules.first_moves = Some(self.some_cells(3));
        }
        rules
    }
}

//! Which cube answers each move from a position that its mover has lost.

use super::abstraction::Abstraction;
use super::images::Images;
use super::lemmas::Image;
use crate::certificate::State;
use crate::game::{Cell, CellSet};

/// A refutation, the moves that it answers, and the cells that it mentions.
#[derive(Clone, Copy)]
struct Entered<const W: usize> {
    place: usize,
    moves: CellSet<W>,
    cells: CellSet<W>,
    /// The move that it really answers, if the `moves` have to be swapped with that twin of theirs.
    twin: Option<Cell>,
}

impl<const W: usize> Entered<W> {
    /// How it answers the first that it can of `moves`: the swap, if any, and the cells then mentioned.
    fn answer(&self, moves: CellSet<W>) -> Option<(Option<[Cell; 2]>, CellSet<W>)> {
        if !self.moves.meets(&moves) {
            return None;
        }
        let Some(twin) = self.twin else { return Some((None, self.cells)) };
        let cell = (self.moves & moves).first()?;
        let cells = match [cell, twin].map(|one| self.cells.contains(one)) {
            [true, false] => self.cells.without(cell).with(twin),
            [false, true] => self.cells.without(twin).with(cell),
            _ => self.cells,
        };
        Some((Some([cell, twin]), cells))
    }
}

/// The answers to the moves from one position.
pub(super) struct Refutations<'a, const W: usize> {
    abstraction: &'a mut Abstraction<W>,
    images: &'a mut Images<W>,
    entered: Vec<Entered<W>>,
}

impl<'a, const W: usize> Refutations<'a, W> {
    /// The cubes that `moves` from `state` enter. A core would say that they leave no move, but a
    /// certificate has to name the one that answers each.
    pub fn new(
        abstraction: &'a mut Abstraction<W>,
        state: &State<W>,
        moves: CellSet<W>,
        images: &'a mut Images<W>,
    ) -> Self {
        let entered = abstraction.cubes().enumerate().filter_map(|(place, cube)| {
            let moves = cube.entrances(&state.held, state.free, abstraction.holder);
            (!moves.is_empty()).then(|| Entered { place, moves, cells: cube.cells(), twin: None })
        });
        let mut new = Self { entered: entered.collect(), abstraction, images };
        let unanswered = moves - new.moves();
        for class in new.images.twins().classes().filter(|class| class.meets(&unanswered)) {
            let twin = (class & moves).first();
            let answers = new.entered.iter().filter(|e| twin.is_some_and(|t| e.moves.contains(t)));
            let best = answers.min_by_key(|entered| entered.cells.len());
            new.entered.extend(best.map(|&best| Entered {
                moves: class & unanswered,
                twin,
                ..best
            }));
        }
        new
    }

    /// The moves that have an answer.
    pub fn moves(&self) -> CellSet<W> {
        self.entered.iter().fold(CellSet::EMPTY, |moves, entered| moves | entered.moves)
    }

    /// The answer to one of `moves` whose cells `cost` least, and those cells.
    pub fn cheapest(
        &mut self,
        moves: CellSet<W>,
        cost: impl Fn(CellSet<W>) -> usize,
    ) -> Option<(Image, CellSet<W>)> {
        let answers = self.entered.iter().filter_map(|e| Some((e.place, e.answer(moves)?)));
        let (place, (swap, cells)) = answers.min_by_key(|(_, (_, cells))| cost(*cells))?;
        let mut image = self.abstraction.reason(place);
        if let Some(swap) = swap {
            image.word.insert_many(0, self.images.swap(swap));
        }
        Some((image, cells))
    }

    /// An answer to each of `moves` that has one.
    pub fn replies(&mut self, moves: CellSet<W>) -> Vec<(Cell, Image)> {
        let reply =
            |cell| Some((cell, self.cheapest(CellSet::single(cell), |cells| cells.len())?.0));
        moves.iter().filter_map(reply).collect()
    }
}

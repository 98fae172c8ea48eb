//! Plays a checked certificate's strategy against actual moves.
//!
//! A certificate names moves only up to symmetry, and often in a position that merely stands for the
//! real one. A [`Replay`] therefore plays the certificate in an imagined game, and carries moves
//! between that game and the real one as the proofs in `docs/soundness.md` do. None of this is
//! trusted.
//!
//! ```
//! # use gamecert::{certificate::Certificate, replay::Playbook};
//! /// The play in which the opponent always takes its lowest free cell.
//! fn sample_play(certificate: &Certificate) -> anyhow::Result<Vec<String>> {
//!     let certified = certificate.check(&Default::default())?;
//!     let playbooks = Playbook::open(certificate, &certified)?;
//!     let (mut replay, mut names) = (playbooks[0].start(), vec![]);
//!     while let Some(lowest) = replay.legal_moves().first() {
//!         let cell = match replay.prover_move() {
//!             Some(cell) => cell,
//!             None => replay.opposing_move(lowest).map(|()| lowest)?,
//!         };
//!         names.push(certified.game().name(cell).to_owned());
//!     }
//!     Ok(names)
//! }
//! ```

mod imagined;
mod leaves;
mod playbook;

pub use playbook::Playbook;

use crate::certificate::rules::Twins;
use crate::game::{Cell, CellSet, Outcome, Permutation, Player, Position, WIDE, WideSet};
use imagined::Imagined;

/// A move that the opponent cannot make now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not a legal move of the opponent")]
pub struct IllegalMove;

/// A play in which the prover follows a [`Playbook`]. Clone it to try several opposing moves.
#[derive(Clone, Debug)]
pub struct Replay<'p> {
    book: &'p Playbook<'p>,
    position: Position<WIDE>,
    moves_made: usize,
    outcome: Option<Outcome>,
    imagined: Imagined<'p>,
}

impl<'p> Replay<'p> {
    fn new(book: &'p Playbook<'p>) -> Self {
        let (position, outcome) = (book.real.start(), book.real.game.start_outcome());
        Self { book, position, moves_made: 0, outcome, imagined: Imagined::new(book) }
    }

    /// The position.
    pub fn position(&self) -> &Position<WIDE> {
        &self.position
    }

    /// The number of moves from the start position.
    pub fn moves_made(&self) -> usize {
        self.moves_made
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Who moves next: nobody once the game has ended or the plan's depth is used up.
    pub fn mover(&self) -> Option<Player> {
        let turns = &self.book.real.game.rules().turns;
        let goes_on = self.outcome.is_none() && self.book.plan().depth != Some(self.moves_made);
        goes_on.then(|| turns.mover(turns.phase_after(self.moves_made)))
    }

    /// The cells that the next move may take.
    pub fn legal_moves(&self) -> WideSet {
        match (self.mover(), self.moves_made) {
            (None, _) => WideSet::EMPTY,
            (_, 0) => self.book.real.first_moves(),
            _ => self.book.real.free(&self.position),
        }
    }

    /// The disjoint pairs of free cells in which the strategy answers one cell with the other.
    pub fn pairs(&self) -> Vec<[Cell; 2]> {
        let mut unpaired =
            self.mover().map_or(WideSet::EMPTY, |_| self.book.real.free(&self.position));
        let mut pairs = self.imagined.pairs();
        pairs.retain(|pair| {
            let is_whole = pair.iter().all(|&cell| unpaired.contains(cell));
            pair.iter().for_each(|&cell| unpaired.remove(cell));
            is_whole
        });
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs
    }

    /// Makes and returns the strategy's move, if it is the prover's turn.
    pub fn prover_move(&mut self) -> Option<Cell> {
        let prover = self.mover().filter(|&mover| mover == self.book.plan().prover)?;
        let (wish, legal) = (self.imagined.prover_move(&self.position), self.legal_moves());
        // With no wish, or one for a cell that the prover already holds, any move will do.
        let cell = wish.filter(|&cell| legal.contains(cell)).or(legal.first())?;
        self.play(prover, cell);
        Some(cell)
    }

    /// Makes the opponent's move on `cell`.
    pub fn opposing_move(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        let opponent = self.book.plan().prover.other();
        if self.mover() != Some(opponent) || !self.legal_moves().contains(cell) {
            return Err(IllegalMove);
        }
        self.play(opponent, cell);
        if self.mover().is_some() {
            self.imagined.opposing_move(cell);
        }
        Ok(())
    }

    fn play(&mut self, mover: Player, cell: Cell) {
        self.outcome = self.book.real.play(&mut self.position, mover, cell);
        self.moves_made += 1;
    }
}

/// The permutation of `count` cells that puts each class of twins in the order of `groups`, which
/// partition the board.
pub(crate) fn sorting<const W: usize>(
    twins: &Twins<W>,
    count: usize,
    groups: &[CellSet<W>],
) -> Permutation {
    let mut images = Vec::from_iter((0..count).map(Cell::new));
    for class in twins.classes() {
        let in_order = groups.iter().flat_map(|&group| (group & class).iter());
        in_order.zip(class.iter()).for_each(|(cell, image)| images[cell.index()] = image);
    }
    Permutation::new(images).expect("each class is mapped onto itself")
}

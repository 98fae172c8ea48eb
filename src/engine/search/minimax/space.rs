//! The positions and moves of a game, as the search sees them.

use crate::engine::search::Clock;
use crate::game::{Cell, CellSet, Position};

/// An undecided position with moves left.
#[derive(Clone, Copy, Debug)]
pub struct Spot<const W: usize> {
    /// The position, with its twins in any order.
    pub position: Position<W>,
    pub clock: Clock,
    /// The cells that the result depends on, with their twins sorted.
    pub form: Position<W>,
    /// All else that the result depends on.
    pub tag: u32,
    /// Moves that affect no other.
    pub spare: CellSet<W>,
}

/// A move after which the play goes on.
#[derive(Clone, Copy, Debug)]
pub struct Child<const W: usize> {
    pub cell: Cell,
    pub spot: Spot<W>,
    /// Lower ranks are tried first.
    pub rank: i32,
}

/// Why a spot needs no search.
#[derive(Clone, Debug)]
pub enum Settled {
    /// The mover succeeds with this move.
    By(Cell),
    /// The attacker cannot win in time against these pairs.
    Blockade(Vec<[Cell; 2]>),
}

/// How a node answers the opponent.
pub enum Answers {
    /// Each child has its reply.
    Listed,
    /// So it has, and after any other move this cell wins.
    OrElse(Cell),
    /// No move needs one.
    Settled(Settled),
}

/// The positions and moves of one kind of game.
pub trait Space<const W: usize>: Sync {
    fn spot(&self, position: &Position<W>, clock: Clock) -> Spot<W>;

    /// Adds to `children` enough moves that the mover fails if they all do.
    fn expand(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled>;

    /// The child by `cell` or one of its twins, where that is far cheaper to find than all of them.
    fn child(&self, _spot: &Spot<W>, _cell: Cell) -> Option<Child<W>> {
        None
    }

    /// The move with which the mover succeeds by a longer look than [`expand`](Self::expand) takes.
    fn look_harder(&self, _spot: &Spot<W>) -> Option<Cell> {
        None
    }

    /// As [`expand`](Self::expand), for a spot of the proof in which the prover moves.
    fn expand_for_prover(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Option<Settled> {
        self.expand(spot, children)
    }

    /// Adds to `children` the opposing moves that a node of the proof must list.
    fn expand_for_opponent(&self, spot: &Spot<W>, children: &mut Vec<Child<W>>) -> Answers {
        self.expand(spot, children).map_or(Answers::Listed, Answers::Settled)
    }

    /// This space, if a poor move can take far longer to refute than a good one takes to prove.
    fn as_sharp(&self) -> Option<&dyn Sharp<W>> {
        None
    }

    /// How many of the best children are looked up in the table before any is searched.
    fn look_ahead(&self) -> usize {
        usize::MAX
    }
}

/// A space that is also searched by proof numbers, which look at few of a spot's children.
pub trait Sharp<const W: usize> {
    /// As [`Space::expand`], but adds only the moves, the best first.
    fn moves(&self, spot: &Spot<W>, cells: &mut Vec<Cell>) -> Option<Settled>;
}

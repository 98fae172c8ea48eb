//! The positions that differ only in how some pairs have been played, and bounds on what they hold.

use std::rc::Rc;

use super::Pairs;
use crate::certificate::{Flaw, State};
use crate::game::{Cell, CellSet, Claims, Evaluator, PerPlayer, Player, Simulator};

/// The positions in which each pair is *free*, or *open* (the prover took one cell and the other is
/// free), or *closed* (each player took one), and exactly `open` pairs are open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PairedState<const W: usize> {
    /// The cells outside the pairs that each holder has.
    pub held: PerPlayer<CellSet<W>>,
    /// The free cells outside the pairs.
    pub core: CellSet<W>,
    /// The cells of the pairs.
    pub paired: CellSet<W>,
    /// The number of open pairs.
    pub open: usize,
    /// The player to move.
    pub mover: Player,
    pub(super) claims: Claims,
    /// The other cell of each pair; an unpaired cell has itself.
    partners: Rc<[Cell]>,
}

impl<const W: usize> PairedState<W> {
    /// The one position `state`, with no pairs yet.
    pub fn new(sim: &Simulator<W>, state: &State<W>) -> Self {
        let rules = sim.game.rules();
        Self {
            held: state.held,
            core: state.free,
            paired: CellSet::EMPTY,
            open: 0,
            mover: rules.turns.mover(state.phase),
            claims: rules.claims,
            partners: sim.board.iter().collect(),
        }
    }

    /// Turns cells of the core into free pairs.
    pub fn declare(&mut self, pairs: &[[Cell; 2]]) -> Result<(), Flaw> {
        let cells = Pairs::within(pairs, self.core)?.cells;
        (self.core, self.paired) = (self.core - cells, self.paired | cells);
        for &[a, b] in pairs {
            Rc::make_mut(&mut self.partners).swap(a.index(), b.index());
        }
        Ok(())
    }

    /// The other cell of the pair that holds `cell`, or else `cell` itself.
    pub fn partner(&self, cell: Cell) -> Cell {
        self.partners[cell.index()]
    }

    pub(super) fn pair_count(&self) -> usize {
        self.paired.len() / 2
    }

    pub(super) fn pairs_inside(&self, cells: CellSet<W>) -> usize {
        (cells & self.paired).iter().filter(|&cell| cells.contains(self.partner(cell))).count() / 2
    }

    /// Whether `condition` may hold for `player`, however the pairs are played.
    pub(super) fn possibly(&self, condition: &Evaluator<W>, player: Player) -> bool {
        self.bound(condition, player, self.pair_count(), true)
    }

    /// Whether `condition` holds for `player` whenever it lacks a cell in at most `lacking` pairs.
    pub(super) fn surely(&self, condition: &Evaluator<W>, player: Player, lacking: usize) -> bool {
        self.bound(condition, player, lacking, false)
    }

    fn bound(&self, condition: &Evaluator<W>, player: Player, lacking: usize, upper: bool) -> bool {
        let held = self.held[self.claims.holder(player)];
        let count = |cells: CellSet<W>, upper| {
            let paired = (cells & self.paired).len();
            let of_pairs = match (self.claims, upper) {
                (Claims::Owned, true) => paired - self.pairs_inside(cells),
                (Claims::Owned, false) => self.pairs_inside(cells).saturating_sub(lacking),
                (Claims::Shared, _) => usize::from(upper || lacking == 0) * paired,
            };
            (cells & held).len() + of_pairs
        };
        let within_reach = held | self.paired;
        let mut lines = condition.lines().iter().filter(|line| line.is_subset(&within_reach));
        lines.any(|line| count(*line, upper) == line.len())
            || condition.bound_of_rules(upper, &count)
    }
}

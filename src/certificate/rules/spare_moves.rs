//! In a shared avoidance game, only the live lines matter, and all other safe moves cancel in twos.
//!
//! Such a game is impartial: whoever has no safe move loses. A move that affects no other is a game
//! of its own, and adding two of those to an impartial game does not change its winner.

use super::Twins;
use crate::certificate::State;
use crate::game::{Cell, CellSet, Claims, Condition, Phase, Player, Simulator};

/// The lines and bundles of a game to which the rule applies. A bundle is a class of twins or else
/// a single cell, and every line is a union of bundles.
#[derive(Clone, Debug)]
pub struct SpareMoves<const W: usize> {
    lines: Vec<CellSet<W>>,
    twins: Twins<W>,
    bundle_of: Vec<CellSet<W>>,
}

/// What is left of the game in one position.
#[derive(Clone, Copy, Debug)]
pub struct Residual<const W: usize> {
    /// The union of the live lines: those with no blocked bundle, which is one that it would lose
    /// to complete.
    pub live: CellSet<W>,
    /// The free cells in `live`.
    pub open: CellSet<W>,
    /// One free cell outside `live` for each safe move there: all but the highest of a blocked bundle.
    pub spare: CellSet<W>,
}

impl<const W: usize> SpareMoves<W> {
    /// The rule, if claims are shared, moves alternate, nothing wins, and both players lose by one
    /// list of lines that are unions of bundles.
    pub fn new(sim: &Simulator<W>, twins: &Twins<W>) -> Option<Self> {
        let (rules, loses) = (sim.game.rules(), &sim.loses[Player::First]);
        let mut bundle_of = Vec::from_iter(sim.board.iter().map(CellSet::single));
        for class in twins.classes() {
            class.iter().for_each(|cell| bundle_of[cell.index()] = class);
        }
        let is_union =
            |line: &CellSet<W>| line.iter().all(|c| bundle_of[c.index()].is_subset(line));
        let applies = rules.claims == Claims::Shared
            && rules.has_equal_conditions()
            && rules.wins[Player::First] == Condition::NEVER
            && rules.turns.alternates(Phase(0))
            && loses.is_only_lines()
            && !loses.lines().is_empty()
            && loses.lines().iter().all(is_union);
        applies.then(|| Self { lines: loses.lines().to_vec(), twins: twins.clone(), bundle_of })
    }

    /// The bundle that `cell` is in.
    #[inline]
    pub fn bundle(&self, cell: Cell) -> &CellSet<W> {
        &self.bundle_of[cell.index()]
    }

    /// The residual of a state that is one undecided position, played to the end.
    #[inline]
    pub fn residual(&self, state: &State<W>) -> Option<Residual<W>> {
        if !(state.exact && state.is_unbounded()) {
            return None;
        }
        // The highest free cell of a bundle stands for it, as a line has all of a bundle or none.
        let lasts = self.twins.one_of_each(state.free, CellSet::last);
        let mut blocked = CellSet::EMPTY;
        for &line in &self.lines {
            let rest = line & lasts;
            if rest.is_empty() {
                return None;
            }
            blocked |= if rest.has_several() { CellSet::EMPTY } else { rest };
        }
        let live_lines = self.lines.iter().filter(|line| !line.meets(&blocked));
        let live = live_lines.fold(CellSet::EMPTY, |live, &line| live | line);
        Some(Residual { live, open: live & state.free, spare: state.free - live - blocked })
    }
}

impl<const W: usize> Residual<W> {
    /// Whether the player to move wins both positions or neither.
    #[inline]
    pub fn plays_like(&self, other: &Self) -> bool {
        (self.live, self.open, self.spare.len() % 2)
            == (other.live, other.open, other.spare.len() % 2)
    }

    /// The player to move loses if each of these moves loses.
    #[inline]
    pub fn moves_to_answer(&self) -> CellSet<W> {
        let odd_one = self.spare.first().filter(|_| self.spare.len() % 2 == 1);
        odd_one.map_or(self.open, |cell| self.open.with(cell))
    }
}

//! Where both players win by lists of lines, only the lines that can still be completed matter.
//!
//! A node covers a position that is worse only on cells of no such line. And an opposing move needs
//! no answer if another cell is on all of its lines, since taking that one is at least as strong.

use super::Pairs;
use crate::certificate::{Aim, Flaw, Plan, State};
use crate::game::{Cell, CellSet, Player, Simulator};

/// The free cells of each line that `player` has the moves and the cells to complete from the
/// position `state`, paired with the whole line.
#[inline]
pub fn live_lines<const W: usize>(
    sim: &Simulator<W>,
    state: &State<W>,
    player: Player,
) -> impl Iterator<Item = (CellSet<W>, CellSet<W>)> {
    let reach = sim.game.rules().turns.share(player, state.phase, state.moves_left.into());
    let (blocked, free) = (state.held[player.other()], state.free);
    let open = sim.wins[player].lines().iter().filter(move |line| !line.meets(&blocked));
    open.map(move |&line| (line & free, line)).filter(move |(rest, _)| rest.len() <= reach)
}

/// Whether the position `node` covers the position `state` once the prover answers within `pairs`.
/// The caller has made sure of the kind of game, the phase and the depth.
pub(in crate::certificate) fn covers_live_lines<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    state: &State<W>,
    node: &State<W>,
    pairs: &[[Cell; 2]],
) -> Result<bool, Flaw> {
    let (prover, opponent) = (plan.prover, plan.prover.other());
    // Moves in pairs are not made in the node's game, so they must leave its turn order in step.
    let can_pair = sim.wins[prover].lines().is_empty()
        && sim.game.rules().turns.alternates(state.phase)
        && (plan.aim == Aim::Hold || state.is_unbounded());
    if !(pairs.is_empty() || can_pair) {
        return Err(Flaw::RuleDoesNotApply);
    }
    let pairs = Pairs::within(pairs, state.free)?;
    let worse = (node.held[prover] - state.held[prover])
        | (state.held[opponent] - node.held[opponent])
        | pairs.cells;
    let is_harmless =
        |(rest, line): (CellSet<W>, CellSet<W>)| !line.meets(&worse) || pairs.one_inside(&rest);
    Ok(state.exact
        && node.exact
        && super::domination::fills_alike(sim.game, plan, state, node)
        && live_lines(sim, state, opponent).all(is_harmless)
        && live_lines(sim, node, prover).all(|(_, line)| !line.meets(&worse)))
}

/// For each free cell, the free cells that are on all of its live lines.
#[derive(Clone, Debug)]
pub struct Overlaps<const W: usize> {
    free: CellSet<W>,
    common: Vec<CellSet<W>>,
}

impl<const W: usize> Overlaps<W> {
    /// The overlaps of the live lines of both players in the position `state`.
    pub fn of(sim: &Simulator<W>, state: &State<W>) -> Self {
        let mut overlaps = Self::new(state.free);
        for (rest, _) in Player::BOTH.into_iter().flat_map(|player| live_lines(sim, state, player))
        {
            rest.iter().for_each(|cell| overlaps.add(cell, rest));
        }
        overlaps
    }

    /// The overlaps of no lines.
    #[inline]
    pub fn new(free: CellSet<W>) -> Self {
        Self { free, common: vec![free; free.last().map_or(0, |cell| cell.index() + 1)] }
    }

    /// Notes that `cell` is on a live line whose free cells are `rest`.
    #[inline]
    pub fn add(&mut self, cell: Cell, rest: CellSet<W>) {
        self.common[cell.index()] &= rest;
    }

    /// The other cells that are on all lines of the free `cell`.
    #[inline]
    pub fn on_all_lines_of(&self, cell: Cell) -> CellSet<W> {
        self.common[cell.index()].without(cell)
    }

    /// A cell that is on all lines of `cell`, and is either on more lines or lower.
    #[inline]
    pub fn stronger(&self, cell: Cell) -> Option<Cell> {
        let is_stronger =
            |&other: &Cell| other < cell || !self.on_all_lines_of(other).contains(cell);
        self.on_all_lines_of(cell).iter().find(is_stronger)
    }

    /// The moves with no stronger one. The mover fails if each of these does.
    #[inline]
    pub fn strongest(&self) -> CellSet<W> {
        self.free.iter().filter(|&cell| self.stronger(cell).is_none()).collect()
    }
}

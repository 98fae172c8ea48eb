//! The positions of a game up to symmetry, as far as they have been unfolded.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pairing::Pairing;
use crate::certificate::rules::Twins;
use crate::certificate::{Link, NodeId, Plan, State, Strategy, StrategyWriter, Tactic, Then};
use crate::game::{
    Cell, CellSet, Claims, Game, Outcome, PerPlayer, Phase, Player, Position, Simulator, WIDE,
};
use crate::limits::{Budget, Limit};
use crate::maps::LargeSet;
use crate::symmetry::{Group, Letters, Relabeller, SymmetryTable};

/// An undecided position with moves left, by the order in which it was met. The start is number 0.
pub type Vertex = usize;

/// Where a move leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The play ends, or uses up the depth, with or without a win for the attacker.
    End { attacker_wins: bool },
    /// The play goes on.
    Vertex(Vertex),
}

/// What a strategy does at a vertex.
#[derive(Clone, Debug)]
pub enum Choice {
    /// The prover takes this cell.
    Take(Cell),
    /// The opponent moves, and each move leads to another vertex of the strategy or ends the play.
    Reply,
    /// A pairing settles the rest.
    Pairing(Pairing),
}

/// The graph of one question, whatever the width of its positions.
pub trait Graph {
    /// The number of vertices met so far.
    fn len(&self) -> usize;

    /// Who moves at `vertex`.
    fn mover(&self, vertex: Vertex) -> Player;

    /// One move to each target, if `vertex` has been unfolded.
    fn moves(&self, vertex: Vertex) -> Option<&[(Cell, Target)]>;

    /// How many cells it takes to unfold `vertex`.
    fn width(&self, vertex: Vertex) -> usize;

    /// Finds the moves of `vertex`.
    fn unfold(&mut self, vertex: Vertex, budget: &Budget) -> Result<(), Limit>;

    /// The position, with its place in the turn order and the moves that are left.
    fn state(&self, vertex: Vertex) -> State<WIDE>;

    /// The position in words.
    fn describe(&self, vertex: Vertex) -> String;

    /// The strategy that reaches just the vertices listed.
    fn strategy(&self, plan: &Plan, reached: Vec<(Vertex, Choice)>) -> Strategy;
}

/// The graph that holds only the start position, which must be undecided with moves left.
pub fn start<'g>(
    game: &'g Game,
    group: &Group,
    attacker: Player,
    depth: Option<usize>,
    budget: &Budget,
) -> Result<Box<dyn Graph + 'g>, Limit> {
    crate::with_width!(game.cell_count(), coarse W => {
        let sim = Simulator::<W>::new(game);
        Ok(Box::new(Positions {
            attacker,
            depth: depth.unwrap_or(usize::MAX),
            twins: group.twins_within(game, budget)?,
            relabeller: Relabeller::within(group, budget)?,
            positions: LargeSet::from_iter([sim.start()]),
            moves: vec![None],
            sim,
        }))
    })
}

type Moves = Box<[(Cell, Target)]>;

struct Positions<'g, const W: usize> {
    sim: Simulator<'g, W>,
    attacker: Player,
    depth: usize,
    twins: Twins<W>,
    relabeller: Relabeller<W>,
    positions: LargeSet<Position<W>>,
    moves: Vec<Option<Moves>>,
}

impl<const W: usize> Positions<'_, W> {
    /// The number of moves that lead to `vertex`.
    fn played(&self, vertex: Vertex) -> usize {
        self.sim.game.free_count() - self.sim.free(&self.positions[vertex]).len()
    }

    fn phase(&self, vertex: Vertex) -> Phase {
        self.sim.game.rules().turns.phase_after(self.played(vertex))
    }

    fn narrow_state(&self, vertex: Vertex) -> State<W> {
        let left = self.depth - self.played(vertex);
        State::of(&self.sim, &self.positions[vertex], self.phase(vertex), left)
    }

    fn cells(&self, vertex: Vertex) -> CellSet<W> {
        if vertex == 0 { self.sim.first_moves() } else { self.sim.free(&self.positions[vertex]) }
    }

    /// The representative of the position after `cell`, or else whether the attacker has won.
    fn after(&self, vertex: Vertex, cell: Cell) -> Result<(Position<W>, Letters), bool> {
        let mut position = self.positions[vertex];
        match self.sim.play(&mut position, self.mover(vertex), cell) {
            Some(outcome) => Err(outcome == Outcome::win_for(self.attacker)),
            None if self.played(vertex) + 1 == self.depth => Err(false),
            None => Ok(self.relabeller.relabel_with_letters(&self.twins.sorted(&position))),
        }
    }

    fn vertex(&mut self, position: Position<W>) -> Vertex {
        let vertex = self.positions.insert_full(position).0;
        self.moves.resize(self.positions.len(), None);
        vertex
    }
}

impl<const W: usize> Graph for Positions<'_, W> {
    fn len(&self) -> usize {
        self.positions.len()
    }

    fn mover(&self, vertex: Vertex) -> Player {
        self.sim.game.rules().turns.mover(self.phase(vertex))
    }

    fn moves(&self, vertex: Vertex) -> Option<&[(Cell, Target)]> {
        self.moves[vertex].as_deref()
    }

    fn width(&self, vertex: Vertex) -> usize {
        self.twins.lowest_of(self.cells(vertex)).len()
    }

    fn unfold(&mut self, vertex: Vertex, budget: &Budget) -> Result<(), Limit> {
        let cells = self.twins.lowest_of(self.cells(vertex));
        let result = |cell| budget.check().map(|()| (cell, self.after(vertex, cell)));
        let mut results: Vec<_> = cells.iter().map(result).try_collect()?;
        // In any game, a mover who can settle the question in its favour needs no other move.
        let settled = Err(self.mover(vertex) == self.attacker);
        if let Some(place) = results.iter().position(|(_, result)| *result == settled) {
            results = vec![results.swap_remove(place)];
        }
        let moves = results.into_iter().map(|(cell, result)| match result {
            Ok((position, _)) => (cell, Target::Vertex(self.vertex(position))),
            Err(attacker_wins) => (cell, Target::End { attacker_wins }),
        });
        self.moves[vertex] = Some(moves.unique_by(|(_, target)| *target).collect());
        Ok(())
    }

    fn state(&self, vertex: Vertex) -> State<WIDE> {
        let State { free, held, free_count, phase, moves_left, exact } = self.narrow_state(vertex);
        let (free, held) = (free.iter().collect(), PerPlayer(held.0.map(|h| h.iter().collect())));
        State { free, held, free_count, phase, moves_left, exact }
    }

    fn describe(&self, vertex: Vertex) -> String {
        let game = self.sim.game;
        let [first, second] =
            self.positions[vertex].held.0.map(|held| held.iter().map(|c| game.name(c)).join(" "));
        match game.rules().claims {
            Claims::Owned => format!("first [{first}] second [{second}]"),
            Claims::Shared => format!("taken [{first}]"),
        }
    }

    fn strategy(&self, plan: &Plan, mut reached: Vec<(Vertex, Choice)>) -> Strategy {
        let (mut writer, mut table) =
            (StrategyWriter::new(self.sim.game), SymmetryTable::default());
        let mut nodes = FxHashMap::<Vertex, NodeId>::default();
        reached.sort_by_cached_key(|&(vertex, _)| std::cmp::Reverse(self.played(vertex)));
        for (vertex, chosen) in reached {
            let mut link = |cell| {
                let (position, letters) = self.after(vertex, cell).ok()?;
                let word = table.word(&letters, &self.relabeller, &mut writer);
                Some(Link::to(Then::Node {
                    id: nodes[&self.positions.get_index_of(&position)?],
                    word,
                }))
            };
            let tactic = match chosen {
                Choice::Pairing(pairing) => Tactic::Follow(pairing.link(&mut writer)),
                Choice::Take(cell) => {
                    Tactic::Follow(link(cell).unwrap_or(Link::to(Then::End)).after(cell))
                }
                Choice::Reply => Tactic::Replies {
                    listed: self.cells(vertex).iter().filter_map(|c| Some((c, link(c)?))).collect(),
                    otherwise: None,
                },
            };
            if vertex == 0 {
                let twins = self.twins.classes().map(|class| class.iter().collect()).collect();
                return writer.finish(Plan { twins, ..plan.clone() }, &tactic);
            }
            nodes.insert(vertex, writer.node(&self.narrow_state(vertex), &tactic));
        }
        unreachable!("every strategy reaches the start position")
    }
}

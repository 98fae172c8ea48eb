//! The positions of the first few moves, up to symmetry.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::MAX_POSITIONS;
use crate::certificate::Part;
use crate::certificate::rules::Twins;
use crate::game::{Cell, Claims, Game, Outcome, Position, Question, Simulator, WIDE};
use crate::limits::{Budget, Limit};
use crate::symmetry::{Group, Letters, Relabeller};

#[derive(Debug)]
pub struct Opening {
    /// The start position first, and each position before those that it leads to.
    pub vertices: Vec<Vertex>,
    /// The places of the vertices that are jobs, in the order of their numbers.
    pub jobs: Vec<usize>,
}

/// What makes two positions of an opening the same.
#[derive(Debug)]
pub struct Symmetries {
    pub twins: Vec<Vec<Cell>>,
    pub relabeller: Relabeller<WIDE>,
}

impl Symmetries {
    pub fn of(game: &Game, budget: &Budget) -> Result<Self, Limit> {
        let group = Group::within(game, &[], budget)?;
        Ok(Self { twins: group.twins(), relabeller: Relabeller::within(&group, budget)? })
    }
}

#[derive(Debug)]
pub struct Vertex {
    pub position: Position<WIDE>,
    pub moves_made: usize,
    /// None for a job. The start position has no moves if there is nothing to play.
    pub moves: Option<Vec<(Cell, Next)>>,
}

#[derive(Debug)]
pub enum Next {
    /// The play ends, with no outcome if that is because the depth is used up.
    End(Option<Outcome>),
    /// The letters map the position to that of this vertex.
    Vertex(usize, Letters),
}

impl Vertex {
    pub fn start(&self, game: &Game) -> Part {
        Part::at(&self.position, game.rules().turns.phase_after(self.moves_made))
    }
}

impl Opening {
    /// The opening whose jobs come after this many `moves`.
    pub fn new(
        sim: &Simulator<WIDE>,
        Symmetries { twins, relabeller }: &Symmetries,
        question: Question,
        moves: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (game, turns) = (sim.game, &sim.game.rules().turns);
        let twins = Twins::verified(game, twins).expect("a group's twins are twins");
        // With shared claims one player may complete the other's line. Play goes on from there, but
        // no game could start there.
        let lines_may_wait =
            game.rules().claims == Claims::Shared && !game.rules().has_equal_conditions();
        let can_start = |position: &Position<WIDE>| {
            let mut conditions = sim.wins.0.iter().chain(&sim.loses.0);
            !(lines_may_wait && conditions.any(|condition| condition.holds(position.taken())))
        };
        let depth = if let Question::Wins { depth, .. } = question { depth } else { None };
        let mut vertices =
            vec![Vertex { position: sim.start(), moves_made: 0, moves: Some(vec![]) }];
        let (mut places, mut at) = (FxHashMap::default(), 0);
        while at < vertices.len() && game.start_outcome().is_none() && depth != Some(0) {
            let Vertex { position, moves_made, .. } = vertices[at];
            budget.check()?;
            if at > 0 && moves_made >= moves && can_start(&position) {
                at += 1;
                continue;
            }
            let cells =
                if at == 0 { sim.first_moves() } else { twins.lowest_of(sim.free(&position)) };
            let mut play = |cell| {
                let mut next = position;
                let ending = sim.play(&mut next, turns.mover(turns.phase_after(moves_made)), cell);
                if ending.is_some() || depth == Some(moves_made + 1) {
                    return (cell, Next::End(ending));
                }
                let (position, letters) = relabeller.relabel_with_letters(&twins.sorted(&next));
                let place = *places.entry(position).or_insert_with(|| {
                    vertices.push(Vertex { position, moves_made: moves_made + 1, moves: None });
                    vertices.len() - 1
                });
                (cell, Next::Vertex(place, letters))
            };
            vertices[at].moves = Some(cells.iter().map(&mut play).collect());
            if vertices.len() > MAX_POSITIONS {
                return Err(Limit::Size(format!("a split has at most {MAX_POSITIONS} positions")));
            }
            at += 1;
        }
        let jobs = vertices.iter().positions(|vertex| vertex.moves.is_none()).collect();
        Ok(Self { vertices, jobs })
    }
}

//! A checked strategy, held in memory so that any node can be looked up.

use std::io::BufRead;
use std::sync::Arc;

use super::{Replay, WIDE};
use crate::certificate::rules::{SpareMoves, Twins};
use crate::certificate::{
    Certificate, Certified, CheckError, NodeId, Plan, Reader, Record, State, Tactic,
};
use crate::game::{Game, PerPlayer, Permutation, Position, Simulator, WideSet};

/// One strategy of a checked certificate, ready to be played.
#[derive(Debug)]
pub struct Playbook<'g> {
    pub(super) real: Simulator<'g, WIDE>,
    /// Plays the game that the strategy was checked in.
    pub(super) sim: Simulator<'g, WIDE>,
    pub(super) twins: Twins<WIDE>,
    pub(super) spare_moves: Option<SpareMoves<WIDE>>,
    pub(super) symmetries: Vec<Permutation>,
    pub(super) root: Tactic,
    /// The strategies that stand for its first nodes.
    pub(super) parts: Vec<Arc<Self>>,
    plan: Plan,
    nodes: Vec<StoredNode>,
}

/// Wide sets and decoded tactics would take many times the room of the file.
#[derive(Debug)]
struct StoredNode {
    /// The words of both holdings that the game uses; none for a cube.
    held: Box<[u64]>,
    tactic: Box<[u8]>,
    moves_left: u16,
}

/// What a play needs to know of a node.
pub(super) struct Node {
    /// The position, unless the node is a cube.
    pub position: Option<Position<WIDE>>,
    pub moves_left: u16,
    pub tactic: Tactic,
}

impl<'g> Playbook<'g> {
    /// The strategies of `certificate` for the whole game, in order. `certified` must be what checking it gave.
    pub fn open(
        certificate: &Certificate,
        certified: &'g Certified,
    ) -> Result<Vec<Self>, CheckError> {
        let (_, mut reader) = Reader::open(certificate.reader())?;
        let (mut wholes, mut parts) = (vec![], vec![]);
        for (plan, game) in certified.strategies_in_their_games() {
            if plan.part.is_some() {
                parts.push(Arc::new(Self::read(game, game, plan.clone(), &mut reader)?));
            } else {
                let parts =
                    parts.iter().filter(|part| part.plan.is_part_of(plan)).cloned().collect();
                wholes.push(Self {
                    parts,
                    ..Self::read(certified.game(), game, plan.clone(), &mut reader)?
                });
            }
        }
        Ok(wholes)
    }

    fn read(
        real: &'g Game,
        game: &'g Game,
        plan: Plan,
        reader: &mut Reader<impl BufRead>,
    ) -> Result<Self, CheckError> {
        let (sim, mut symmetries, mut nodes) = (Simulator::new(game), vec![], vec![]);
        let words = game.cell_count().div_ceil(64);
        let root = loop {
            match reader.record(&sim)? {
                Record::Symmetry(permutation) => symmetries.push(permutation),
                Record::Node(State { held, moves_left, exact, .. }, tactic) => {
                    let held = held.0.iter().flat_map(|set| &set.0[..words]).filter(|_| exact);
                    let (held, tactic) = (held.copied().collect(), tactic.into());
                    nodes.push(StoredNode { held, tactic, moves_left });
                }
                Record::Root(tactic) => break Tactic::decode(&tactic, game.cell_count())?,
            }
        };
        let twins = Twins::verified(game, &plan.twins).ok_or(CheckError::Unsupported)?;
        let spare_moves = SpareMoves::new(&sim, &twins);
        Ok(Self {
            real: Simulator::new(real),
            sim,
            twins,
            spare_moves,
            symmetries,
            root,
            parts: vec![],
            plan,
            nodes,
        })
    }

    /// The game.
    pub fn game(&self) -> &'g Game {
        self.real.game
    }

    /// Whose strategy this is, and what it achieves.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// A play at the start position.
    pub fn start(&self) -> Replay<'_> {
        Replay::new(self)
    }

    pub(super) fn node(&self, id: NodeId) -> Node {
        let StoredNode { held, tactic, moves_left } = &self.nodes[id.0 as usize - self.parts.len()];
        let words = held.len() / 2;
        let held = PerPlayer::from_fn(|holder| {
            let mut set = WideSet::EMPTY;
            set.0[..words].copy_from_slice(&held[holder as usize * words..][..words]);
            set
        });
        Node {
            position: (words > 0).then_some(Position { held }),
            moves_left: *moves_left,
            tactic: Tactic::decode(tactic, self.sim.game.cell_count()).expect("it was checked"),
        }
    }
}

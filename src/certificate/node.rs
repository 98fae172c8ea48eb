//! The parts of a certificate, as data.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Part, View};
use crate::game::{Cell, Claim, Labels, Outcome, Player, Rules};

/// The version of the format that is written.
pub const FORMAT_VERSION: u32 = 1;
/// What comes before the version in the first line.
pub(super) const MAGIC: &str = "gamecert certificate ";

/// The numbers that stand for each variant in the binary part.
pub(super) mod tag {
    pub const ROOT: usize = 0;
    pub const SYMMETRY: usize = 1;
    pub const POSITION: usize = 2;
    pub const CUBE: usize = 3;

    pub const FOLLOW: usize = 0;
    pub const REPLIES: usize = 1;
    pub const REPLIES_OTHERWISE: usize = 2;

    /// A link begins with `LINK_KINDS * moves + kind`.
    pub const LINK_KINDS: usize = 16;
    pub const END: usize = 0;
    pub const NODE: usize = 1;
    pub const BLOCKADE: usize = 2;
    pub const MIRROR: usize = 3;
    pub const PAIRED: usize = 4;
    pub const NODE_WITH_PAIRS: usize = 5;

    pub const TAKE: usize = 0;
    pub const OPEN: usize = 1;
    pub const AWAIT: usize = 2;
}

/// The second line of a certificate.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// What the certificate sets out to prove.
    pub claim: Claim,
    /// What each of the strategies that follow sets out to do.
    pub strategies: Vec<Plan>,
    /// The game's labels, which nothing proves.
    #[serde(default)]
    pub labels: Labels,
    /// The game.
    pub rules: Rules,
}

/// What a strategy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    /// The prover wins within the depth.
    Win,
    /// The opponent does not win within the depth.
    Hold,
}

/// Whose strategy it is, and what it sets out to do from the start position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The player who follows the strategy.
    pub prover: Player,
    /// What the prover achieves.
    pub aim: Aim,
    /// The number of moves that the aim covers; without one, the whole game.
    pub depth: Option<usize>,
    /// Classes of interchangeable cells; see [`Twins`](super::rules::Twins).
    pub twins: Vec<Vec<Cell>>,
    /// The game in which the strategy is checked.
    #[serde(default)]
    pub view: View,
    /// Where the strategy begins, if that is not the start position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
}

impl Plan {
    /// The plan of whoever is right about "`attacker` can force a win within `depth`".
    pub fn answering(attacker: Player, depth: Option<usize>, wins: bool) -> Self {
        let (prover, aim) = if wins { (attacker, Aim::Win) } else { (attacker.other(), Aim::Hold) };
        Self { prover, aim, depth, twins: vec![], view: View::Whole, part: None }
    }

    /// Whether a play that ends in `outcome`, within the depth, meets the aim.
    #[inline]
    pub fn accepts(&self, outcome: Outcome) -> bool {
        match self.aim {
            Aim::Win => outcome == Outcome::win_for(self.prover),
            Aim::Hold => outcome != Outcome::win_for(self.prover.other()),
        }
    }

    /// The player whose win is in question.
    pub fn attacker(&self) -> Player {
        if self.aim == Aim::Win { self.prover } else { self.prover.other() }
    }
}

/// A node, by its place among the nodes of its strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// A symmetry, by its place among the symmetries of its strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymmetryId(pub u32);

/// Symmetries to apply one after another.
pub type Word = SmallVec<[SymmetryId; 6]>;

/// How the prover meets its aim from a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tactic {
    /// By one link.
    Follow(Link),
    /// The opponent moves, and each move has its answer.
    Replies {
        /// Opposing moves, in increasing order, with their answers.
        listed: Vec<(Cell, Link)>,
        /// The answer to every other move. Without one, those must end the play.
        otherwise: Option<Link>,
    },
}

/// Some moves of the prover, and the reason why the state that they reach is good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The prover's moves; there may be none.
    pub moves: SmallVec<[Cell; 4]>,
    /// What settles the rest.
    pub then: Then,
}

impl Link {
    /// The link with no moves.
    pub fn to(then: Then) -> Self {
        Self { moves: SmallVec::new(), then }
    }

    /// This link after one more move of the prover.
    pub fn after(mut self, cell: Cell) -> Self {
        self.moves.insert(0, cell);
        self
    }
}

/// What settles the state that a link's moves reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Then {
    /// The play is over, or has used up its depth.
    End,
    /// An earlier node covers the state's image under a symmetry.
    Node {
        /// The node.
        id: NodeId,
        /// The symmetry.
        word: Word,
    },
    /// As `Node`, once the prover answers within pairs that block some lines; see
    /// [`live_lines`](super::rules::live_lines).
    NodeWithPairs {
        /// The node.
        id: NodeId,
        /// The symmetry.
        word: Word,
        /// The pairs, by the names that their cells have in the node.
        pairs: Vec<[Cell; 2]>,
    },
    /// The opponent can never win in time; see [`blockade`](super::rules::blockade).
    Blockade {
        /// The pairs within which the prover answers.
        pairs: Vec<[Cell; 2]>,
    },
    /// The prover answers each move with its image; see [`mirror`](super::rules::mirror).
    Mirror {
        /// The symmetry that gives the image.
        symmetry: SymmetryId,
    },
    /// The prover answers within pairs and plays the other cells by steps; see
    /// [`paired`](super::rules::paired).
    Paired {
        /// The play begins at the last step, and each leads to earlier ones.
        steps: Vec<Step>,
    },
}

/// A step, by its place among the steps of its link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepId(pub u32);

/// One move of a game with pairs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Cells of the core that become pairs before the move, and stay so.
    pub pairs: Vec<[Cell; 2]>,
    /// The move.
    pub action: Action,
}

/// What a [`Step`] does, and which step follows. That is ignored after a move that ends every play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// The prover takes a cell of the core.
    Take(Cell, StepId),
    /// The prover takes either cell of any free pair.
    Open(StepId),
    /// The opponent moves. Its moves in the core are listed in increasing order.
    Await(Vec<(Cell, StepId)>),
}

//! The reasons why a certificate is not accepted.

use std::fmt;

use super::NodeId;
use crate::game::Player;

/// Why [`check`](super::check) did not accept a certificate.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are not a whole certificate.
    #[error("{0}")]
    Malformed(String),
    /// The strategies set out to do less than the claim says.
    #[error("its strategies do not set out to prove its claim")]
    Unsupported,
    /// A step of a strategy does not hold.
    #[error("{place}: {flaw}")]
    Flawed {
        /// Which step.
        place: Place,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// The caller's limit was reached first. This says nothing about the certificate.
    #[error("checking was stopped")]
    Stopped,
}

/// Where in a certificate a flaw is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Whose strategy.
    pub prover: Player,
    /// Which strategy, counted from 0, if it is for a part.
    pub part: Option<usize>,
    /// Which node, if it is in one.
    pub node: Option<NodeId>,
    /// The name of the opposing move that is badly answered, if it is one.
    pub reply_to: Option<String>,
}

impl CheckError {
    /// The flaw of the strategy of `prover` as a whole.
    pub(super) fn in_plan(prover: Player, flaw: Flaw) -> Self {
        Self::Flawed { place: Place { prover, part: None, node: None, reply_to: None }, flaw }
    }

    /// This error, found in the strategy for `part` if there is one.
    pub(super) fn in_part(mut self, part: Option<usize>) -> Self {
        if let Self::Flawed { place, .. } = &mut self {
            place.part = part;
        }
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in the {} player's strategy", self.prover)?;
        self.part.iter().try_for_each(|part| write!(f, " for part {part}"))?;
        if let Some(NodeId(node)) = self.node {
            write!(f, ", node {node}")?;
        }
        self.reply_to.iter().try_for_each(|cell| write!(f, ", after the opposing move {cell}"))
    }
}

/// What is wrong with a step of a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Flaw {
    #[error("a permutation is not a symmetry of the rules")]
    NotASymmetry,
    #[error("the classes of twins overlap, or their cells are not interchangeable")]
    NotTwins,
    #[error("the node's position is already decided")]
    DecidedNode,
    #[error("the part does not begin at an undecided position of the game")]
    BadPart,
    #[error("the view is not defined for this game, or is too large to build")]
    BadView,
    #[error("a player moves out of turn")]
    WrongTurn,
    #[error("the prover takes a cell that may not be free")]
    TakenCell,
    #[error("the first move is not one of those allowed")]
    ForbiddenFirstMove,
    #[error("an opposing move has no reply")]
    MissingReply,
    #[error("the strategy stops while the play may go on")]
    Unfinished,
    #[error("the play may end in a way that the prover's aim forbids")]
    BadEnding,
    #[error("the depth runs out before the prover has won")]
    OutOfMoves,
    #[error("a link refers to a node or a symmetry that does not come before it")]
    ForwardReference,
    #[error("a link leads to a node at another place in the turn order")]
    WrongPhase,
    #[error("a link leads to a node that does not cover the depth that is left")]
    WrongDepth,
    #[error("a link leads to a node that does not cover the position")]
    NotCovered,
    #[error("a rule is used in a game, or for an aim, for which it is not sound")]
    RuleDoesNotApply,
    #[error("pairs overlap, or hold a cell that may not be free")]
    BadPairs,
    #[error("the opponent may still win against the blockade")]
    Unblocked,
    #[error("the symmetry does not swap the free cells in pairs and mirror the prover's cells")]
    NotAMirror,
    #[error("the prover may have to open a pair when none is free")]
    NoFreePair,
}

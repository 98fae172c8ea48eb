//! The quantified formula of a question.

use rustsat::instances::Cnf;
use rustsat::types::{Lit, Var};

use super::{Block, Choice, Circuit, Encoding, Gate, Matrix, Quantifier, Switch, exact, relaxed};
use crate::game::{Cell, Game, Outcome, Phase, Player};
use crate::limits::{Budget, Limit};

/// A closed formula that is true exactly when a player, the attacker, can force a win within some
/// depth. The same game, question and encoding always give the same formula.
#[derive(Clone, Debug)]
pub struct Formula<'g> {
    pub(super) game: &'g Game,
    pub(super) attacker: Player,
    pub(super) depth: Option<usize>,
    pub(super) encoding: Encoding,
    pub(super) matrix: Matrix,
    moves: Vec<Move>,
}

/// How the variables of a formula name one move.
///
/// In [`Encoding::PLAIN`], every cell that is free at the start has a code (at the first move, every
/// allowed one), and the first player to name no free cell loses, unless the question is settled. Other
/// encodings may offer fewer cells, and where a cell never harms its holder they may let a player name
/// none: any move is then at least as good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who makes it. The attacker's variables are existential.
    pub player: Player,
    /// Each cell on offer, with the literals that together name it. Variables on which the formula
    /// does not depend are left out, so several cells may have one code and be equally good.
    pub codes: Vec<(Cell, Vec<Lit>)>,
}

impl Move {
    /// The first cell that an assignment names, given its `value` of each variable.
    pub fn cell(&self, value: impl Fn(Var) -> bool) -> Option<Cell> {
        let holds = |lit: &Lit| value(lit.var()) == lit.is_pos();
        self.codes.iter().find(|(_, code)| code.iter().all(holds)).map(|&(cell, _)| cell)
    }
}

/// How large a formula is in QDIMACS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Statistics {
    /// All variables.
    pub variables: usize,
    /// The universal ones.
    pub universal: usize,
    /// Quantifier blocks.
    pub blocks: usize,
    /// Clauses.
    pub clauses: usize,
    /// Literals in all clauses.
    pub literals: usize,
}

impl<'g> Formula<'g> {
    /// Encodes "`attacker` can force a win within `depth` moves", or in the whole game. Fails with
    /// [`Limit::Size`] past [`MAX_WIRES`](super::MAX_WIRES).
    pub fn new(
        game: &'g Game,
        attacker: Player,
        depth: Option<usize>,
        encoding: Encoding,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut circuit = Circuit::new(budget);
        let length = depth.unwrap_or(usize::MAX).min(game.free_count());
        let choices = if game.start_outcome().is_some() || length == 0 {
            circuit.require([(game.start_outcome() == Some(Outcome::win_for(attacker))).into()]);
            vec![]
        } else if encoding.has(Switch::Relax) && game.is_monotone_achievement() {
            relaxed::encode(&mut circuit, game, attacker, length, encoding)?
        } else {
            exact::encode(&mut circuit, game, attacker, length, encoding)?
        };
        let matrix = Matrix::new(circuit, &[])?;
        let name = |(choice, player): (Choice, Player)| {
            let renamed =
                |code: Vec<Lit>| code.into_iter().filter_map(|lit| matrix.lit(lit)).collect();
            let codes = choice.codes.into_iter().map(|(cell, code)| (cell, renamed(code)));
            Move { player, codes: codes.collect() }
        };
        let moves =
            choices.into_iter().zip(game.rules().turns.movers(Phase(0))).map(name).collect();
        Ok(Self { game, attacker, depth, encoding, matrix, moves })
    }

    /// The quantifier blocks, outermost first. They alternate, the last is existential, and they hold
    /// the variables of the clauses in order from 0.
    pub fn prefix(&self) -> &[Block] {
        &self.matrix.prefix
    }

    /// The clauses. There is at least one, and none is empty or mentions a variable twice.
    pub fn cnf(&self) -> &Cnf {
        &self.matrix.cnf
    }

    /// The moves in order of play. Only [`Encoding::PLAIN`] is sure to have all of them, and there are
    /// none if the start is decided.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How the inner variables follow from the others, each gate after its inputs. In
    /// [`Encoding::PLAIN`] every variable belongs to a move or is a gate.
    ///
    /// A gate depends only on variables that are quantified no later than it is. If any values of the
    /// gates satisfy the clauses, these do. Gates numbered past the prefix occur in no clause.
    pub fn gates(&self) -> &[Gate] {
        &self.matrix.gates
    }

    /// How many numbers the variables and the gates take together.
    pub(crate) fn numbers_used(&self) -> usize {
        let quantified = self.prefix().iter().flat_map(|block| block.variables.last());
        let all = quantified.chain(self.gates().iter().map(|gate| &gate.output));
        all.map(|var| var.idx() + 1).fold(0, usize::max)
    }

    /// How large it is.
    pub fn statistics(&self) -> Statistics {
        let count =
            |blocks: &mut dyn Iterator<Item = &Block>| blocks.map(|b| b.variables.len()).sum();
        let is_universal = |block: &&Block| block.quantifier == Quantifier::Forall;
        Statistics {
            variables: count(&mut self.prefix().iter()),
            universal: count(&mut self.prefix().iter().filter(is_universal)),
            blocks: self.prefix().len(),
            clauses: self.cnf().len(),
            literals: self.cnf().iter().map(|clause| clause.len()).sum(),
        }
    }
}

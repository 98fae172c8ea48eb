//! Boolean gates with constants folded away, and a game's conditions built from them.

use std::ops::Not;

use rustsat::types::Lit;

use super::connects::connects;
use crate::game::Condition;

/// A truth value that is known already, or the literal that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    /// A constant.
    Known(bool),
    /// A literal.
    Lit(Lit),
}

impl Signal {
    /// The constant true.
    pub const TRUE: Self = Self::Known(true);
    /// The constant false.
    pub const FALSE: Self = Self::Known(false);

    /// The literal, unless this is a constant.
    pub fn lit(self) -> Option<Lit> {
        match self {
            Self::Known(_) => None,
            Self::Lit(lit) => Some(lit),
        }
    }

    /// The literals of the clause that says "one of `signals` is true", in order and each once.
    /// There is no such clause if that always holds.
    pub fn clause(signals: impl IntoIterator<Item = Self>) -> Option<Vec<Lit>> {
        let mut lits = vec![];
        for signal in signals {
            match signal {
                Self::TRUE => return None,
                _ => lits.extend(signal.lit()),
            }
        }
        lits.sort_unstable();
        lits.dedup();
        lits.windows(2).all(|pair| pair[0] != !pair[1]).then_some(lits)
    }
}

impl From<Lit> for Signal {
    fn from(lit: Lit) -> Self {
        Self::Lit(lit)
    }
}

impl From<bool> for Signal {
    fn from(value: bool) -> Self {
        Self::Known(value)
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Lit(lit) => Self::Lit(!lit),
        }
    }
}

/// Something that names Boolean functions of signals. Each result is true exactly when its function
/// is, so it may be used either way round.
pub trait Gates: Sized {
    /// Names the disjunction of two or more literals, of different variables and in order.
    fn disjunction(&mut self, inputs: Vec<Lit>) -> Lit;

    /// Names "at least `count` of `inputs`", where that is neither a disjunction nor a conjunction.
    fn threshold(&mut self, count: usize, inputs: Vec<Lit>) -> Signal;

    /// Whether a limit has been reached, so that results mean nothing and long loops should end.
    fn has_stopped(&self) -> bool {
        false
    }

    /// Some input is true.
    fn or(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        match Signal::clause(inputs) {
            None => Signal::TRUE,
            Some(lits) if lits.len() > 1 => self.disjunction(lits).into(),
            Some(lits) => lits.first().map_or(Signal::FALSE, |&lit| lit.into()),
        }
    }

    /// Every input is true.
    fn and(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        !self.or(inputs.into_iter().map(Signal::not))
    }

    /// At least `count` inputs are true.
    fn at_least(&mut self, count: usize, inputs: &[Signal]) -> Signal {
        let known = inputs.iter().filter(|&&input| input == Signal::TRUE).count();
        let lits = Vec::from_iter(inputs.iter().filter_map(|input| input.lit()));
        let open = lits.iter().map(|&lit| Signal::Lit(lit));
        match count.saturating_sub(known) {
            0 => Signal::TRUE,
            1 => self.or(open),
            count if count > lits.len() => Signal::FALSE,
            count if count == lits.len() => self.and(open),
            count => self.threshold(count, lits),
        }
    }

    /// `condition` holds, where `held` says for each cell of the game whether it is held.
    fn condition(&mut self, condition: &Condition, held: &[Signal]) -> Signal {
        match condition {
            Condition::Line(cells) => self.and(cells.iter().map(|cell| held[cell.index()])),
            Condition::AtLeast { count, of } => {
                let parts = Vec::from_iter(of.iter().map(|part| self.condition(part, held)));
                self.at_least(*count, &parts)
            }
            Condition::Not(part) => !self.condition(part, held),
            Condition::Connects(network) => connects(self, network, held),
        }
    }
}

//! Literals and constants in one type, so that constants fold away.

use std::ops::Not;

use rustsat::types::Lit;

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

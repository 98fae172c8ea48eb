//! The choices that the quantified encoding can make, by name.

use std::fmt;

use clap::ValueEnum;
use itertools::Itertools;

/// One choice of the encoding. None changes whether the formula is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    /// Leave out conditions and lines that cannot be met in time
    Reach,
    /// Name the existential player's cell by a row and a column, not in binary
    Product,
    /// Allow one opening move of each symmetric set
    Symmetry,
    /// Where a cell never harms its holder: allow passes, and test the conditions once, at the end
    Relax,
    /// With relax: leave out opening moves whose lines all pass through another free cell
    Dominance,
    /// With relax: announce the last round at the start, so that short wins are tried first
    Deadline,
    /// With relax: ask for two winning cells in place of the last opposing move
    DoubleThreat,
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no switch is hidden").get_name())
    }
}

/// A set of switches. The default has all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(u8);

impl Encoding {
    /// No switch: every move is named in binary, and every strategy of the game is one of the formula.
    pub const PLAIN: Self = Self(0);

    /// This encoding with `switch` on.
    pub fn with(self, switch: Switch) -> Self {
        Self(self.0 | 1 << switch as u8)
    }

    /// This encoding with `switch` off.
    pub fn without(self, switch: Switch) -> Self {
        Self(self.0 & !(1 << switch as u8))
    }

    /// Whether `switch` is on.
    pub fn has(self, switch: Switch) -> bool {
        self == self.with(switch)
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Switch::value_variants().iter().copied().fold(Self::PLAIN, Self::with)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = Switch::value_variants().iter().filter(|&&switch| self.has(switch));
        if *self == Self::PLAIN { f.write_str("plain") } else { on.format(", ").fmt(f) }
    }
}

//! The checker's bounds on a condition under a pairing, as clauses over the roles of the cells.

use rustc_hash::FxHashMap;

use super::roles::Roles;
use crate::encode::{SatFormula, Signal};
use crate::game::{Cell, Condition, Player, Rules, WideSet};
use crate::limits::Budget;

/// At least `count` of some cells and parts hold. It is split up just as the evaluator splits it.
pub struct Gate {
    count: usize,
    cells: Vec<Cell>,
    parts: Vec<Gate>,
    /// Every cell that it depends on.
    span: WideSet,
    /// Tells it from every other gate of the same [`Conditions`].
    number: usize,
}

/// The conditions that matter to a prover who wins by no line of its own.
pub struct Conditions {
    pub prover_loses: Gate,
    pub opponent_wins: Gate,
    pub opponent_loses: Gate,
}

impl Conditions {
    /// The three conditions must hold no `not` and no `connects`.
    pub fn new(rules: &Rules, prover: Player) -> Self {
        let mut gates = 0;
        let mut top = |condition: &Condition| {
            let parts = condition.alternatives().iter().map(|c| Gate::of(c, &mut gates)).collect();
            Gate::new(1, vec![], parts, &mut gates)
        };
        Self {
            prover_loses: top(&rules.loses[prover]),
            opponent_wins: top(&rules.wins[prover.other()]),
            opponent_loses: top(&rules.loses[prover.other()]),
        }
    }

    /// About how often the clauses for these conditions mention a pair.
    pub fn mentions(&self) -> usize {
        [&self.prover_loses, &self.opponent_wins, &self.opponent_loses]
            .map(Gate::mentions)
            .iter()
            .sum()
    }
}

impl Gate {
    fn new(count: usize, cells: Vec<Cell>, parts: Vec<Self>, gates: &mut usize) -> Self {
        let span = parts.iter().fold(cells[..].into(), |span, part| span | part.span);
        *gates += 1;
        Self { count, cells, parts, span, number: *gates }
    }

    fn of(condition: &Condition, gates: &mut usize) -> Self {
        match condition {
            Condition::Line(cells) => Self::new(cells.len(), cells.clone(), vec![], gates),
            Condition::AtLeast { count, of } => {
                let (mut cells, mut parts) = (vec![], vec![]);
                for part in of {
                    match part.as_line() {
                        Some(&[cell]) if cells.last() != Some(&cell) => cells.push(cell),
                        _ => parts.push(Self::of(part, gates)),
                    }
                }
                Self::new(*count, cells, parts, gates)
            }
            Condition::Not(_) | Condition::Connects(_) => unreachable!("that is an obstacle"),
        }
    }

    fn mentions(&self) -> usize {
        // A count that is neither "any" nor "all" takes a totalizer, which grows with the count.
        let is_plain = self.count == 1 || self.count == self.cells.len() + self.parts.len();
        self.cells.len().pow(2) / 2 * if is_plain { 1 } else { 4 * self.count }
            + self.parts.iter().map(Self::mentions).sum::<usize>()
    }
}

/// What is to be shown of a gate.
#[derive(Clone, Copy)]
pub struct Wanted<'w> {
    /// That it surely holds, or else that it surely fails.
    pub holds: bool,
    /// Each pair decides one of its cells in the wanted way, but for at most this many pairs.
    pub lacking: usize,
    /// The signals of which each decides a cell in the wanted way.
    pub cell: &'w dyn Fn(Cell) -> [Signal; 3],
}

/// Builds bounds for a pairing, and for its extensions to the cells of a core.
pub struct Bounds {
    pub formula: SatFormula,
    /// The roles that all extensions share.
    pub roles: Roles,
    /// The extension being built: its roles, and the cells that they can pair.
    pub extension: Option<(Roles, WideSet)>,
    free: WideSet,
    /// The cells that may be decided otherwise from one call to the next.
    varying: WideSet,
    /// The bound on those parts of a gate that depend on no varying cell.
    settled: FxHashMap<(usize, usize), Signal>,
}

impl Bounds {
    pub fn new(free: WideSet, varying: WideSet, budget: &Budget) -> Self {
        let (formula, (roles, settled)) = (SatFormula::new(budget), Default::default());
        Self { formula, roles, extension: None, free, varying, settled }
    }

    /// A signal that can be true only if the roles show what is `wanted` of `gate`.
    pub fn show(&mut self, gate: &Gate, wanted: Wanted) -> Signal {
        if self.formula.check().is_err() {
            return Signal::FALSE;
        }
        let total = gate.cells.len() + gate.parts.len();
        let mut needed = if wanted.holds { gate.count } else { total + 1 - gate.count };
        let signals = Vec::from_iter(gate.cells.iter().map(|&cell| (wanted.cell)(cell)));
        let mut inputs = vec![];
        if needed == 1 {
            inputs.extend(signals.as_flattened());
        } else if needed == total && signals.contains(&[Signal::FALSE; 3]) {
            return Signal::FALSE;
        } else {
            inputs.extend(signals.into_iter().map(|cell| self.formula.implying_any(cell)));
        }
        if inputs.iter().filter(|&&input| input == Signal::TRUE).count() >= needed {
            return Signal::TRUE;
        }
        let mut pairs = vec![];
        if needed < total {
            let free =
                Vec::from_iter(gate.cells.iter().copied().filter(|&c| self.free.contains(c)));
            pairs.extend(self.roles.pairs_inside(&mut self.formula, &free));
            if let Some((roles, cells)) = &mut self.extension {
                let inside = Vec::from_iter(free.into_iter().filter(|&cell| cells.contains(cell)));
                pairs.extend(roles.pairs_inside(&mut self.formula, &inside));
            }
        }

        // Most parts are far from the core, and one signal stands for them in every extension.
        let bundles = needed == 1 || needed == total;
        let (far, near): (Vec<_>, Vec<_>) =
            gate.parts.iter().partition(|part| bundles && !part.span.meets(&self.varying));
        if !far.is_empty() {
            let (key, count) = ((gate.number, wanted.lacking), needed.min(far.len()));
            if !self.settled.contains_key(&key) {
                let parts = Vec::from_iter(far.iter().map(|part| self.show(part, wanted)));
                self.settled.insert(key, self.formula.implying(count, parts));
            }
            inputs.push(self.settled[&key]);
            needed -= count - 1;
        }
        inputs.extend(near.into_iter().map(|part| self.show(part, wanted)));
        if wanted.lacking == 0 || pairs.is_empty() {
            return self.formula.implying(needed, inputs.into_iter().chain(pairs));
        }
        // Pairs count only beyond the lacking ones, and where one input is enough none helps them.
        pairs.extend(inputs.iter().filter(|_| needed > 1));
        let ways = [
            self.formula.implying(needed, inputs),
            self.formula.implying(needed + wanted.lacking, pairs),
        ];
        self.formula.implying_any(ways)
    }
}

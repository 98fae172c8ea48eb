//! Boolean gates with constants folded away, and a game's conditions built from them.

use std::ops::Not;

use rustsat::types::Lit;

use super::connects::connects;
use super::{Circuit, Signal};
use crate::game::Condition;

/// Each result is true exactly when its function is, so it may be used either way round.
impl Circuit<'_> {
    /// Some input is true.
    pub fn or(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        match Signal::clause(inputs) {
            None => Signal::TRUE,
            Some(lits) if lits.len() > 1 => self.disjunction(lits).into(),
            Some(lits) => lits.first().map_or(Signal::FALSE, |&lit| lit.into()),
        }
    }

    /// Every input is true.
    pub fn and(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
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

    /// A sequential counter: QCIR and strategy functions need gates, which a clause encoding lacks.
    fn threshold(&mut self, count: usize, inputs: Vec<Lit>) -> Signal {
        let mut reached = vec![Signal::FALSE; count + 1];
        reached[0] = Signal::TRUE;
        for (seen, &input) in inputs.iter().enumerate() {
            let least_useful = count.saturating_sub(inputs.len() - seen - 1).max(1);
            for number in (least_useful..=count.min(seen + 1)).rev() {
                let now = self.and([reached[number - 1], input.into()]);
                reached[number] = self.or([reached[number], now]);
            }
            if self.has_stopped() {
                break;
            }
        }
        reached[count]
    }

    /// `condition` holds, where `held` says for each cell of the game whether it is held.
    pub fn condition(&mut self, condition: &Condition, held: &[Signal]) -> Signal {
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

//! And-inverter graphs, and the two forms of AIGER.

use std::io::{self, Write};

use rustsat::types::{Lit, Var};

use crate::certificate::push_number;
use crate::encode::Signal;

/// Functions that give some variables of a formula in terms of others. Its own variables are the
/// inputs, and then the gates.
#[derive(Debug, Default)]
pub struct Aig {
    /// The formula's variable for each input.
    pub inputs: Vec<Var>,
    pub gates: Vec<[Lit; 2]>,
    /// Variables of the formula, with their values.
    pub outputs: Vec<(Var, Signal)>,
}

impl Aig {
    pub fn and(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        inputs.into_iter().fold(Signal::TRUE, |all, input| match (all, input) {
            (Signal::Lit(a), Signal::Lit(b)) => {
                self.gates.push([a.max(b), a.min(b)]);
                Lit::positive((self.inputs.len() + self.gates.len() - 1) as u32).into()
            }
            (Signal::TRUE, other) | (other, Signal::TRUE) => other,
            _ => Signal::FALSE,
        })
    }

    pub fn or(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        !self.and(inputs.into_iter().map(|input| !input))
    }

    /// Writes AIGER. Each input and output is named by its variable's number in the formula.
    pub fn write(&self, out: &mut dyn Write, binary: bool, comments: &[String]) -> io::Result<()> {
        let (inputs, gates, outputs) = (self.inputs.len(), self.gates.len(), self.outputs.len());
        let format = if binary { "aig" } else { "aag" };
        writeln!(out, "{format} {} {inputs} 0 {outputs} {gates}", inputs + gates)?;
        (1..=inputs).filter(|_| !binary).try_for_each(|input| writeln!(out, "{}", 2 * input))?;
        self.outputs.iter().try_for_each(|&(_, value)| writeln!(out, "{}", code(value)))?;
        for (place, gate) in (inputs + 1..).zip(&self.gates) {
            let [high, low] = gate.map(|lit| code(lit.into()));
            if binary {
                let mut bytes = vec![];
                push_number(&mut bytes, 2 * place - high);
                push_number(&mut bytes, high - low);
                out.write_all(&bytes)?;
            } else {
                writeln!(out, "{} {high} {low}", 2 * place)?;
            }
        }
        for (place, var) in self.inputs.iter().enumerate() {
            writeln!(out, "i{place} {}", var.to_ipasir())?;
        }
        for (place, (var, _)) in self.outputs.iter().enumerate() {
            writeln!(out, "o{place} {}", var.to_ipasir())?;
        }
        writeln!(out, "c")?;
        comments.iter().try_for_each(|line| writeln!(out, "{}", line.escape_debug()))
    }
}

fn code(signal: Signal) -> usize {
    match signal {
        Signal::Known(value) => value.into(),
        Signal::Lit(lit) => 2 * (lit.vidx() + 1) + usize::from(lit.is_neg()),
    }
}

//! A quantified formula as strict QDIMACS, and as QCIR-G14.

use std::io::{self, Write};
use std::iter::once;

use itertools::Itertools;
use rustsat::types::Lit;

use super::dimacs::{write_comments, write_row};
use super::{Formula, Quantifier, Signal};
use crate::game::Cell;

impl Formula<'_> {
    /// Writes strict QDIMACS. Its comments say what it means and tie the variables to the moves.
    pub fn write_qdimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        write_comments(out, "c", self.comments())?;
        writeln!(out, "p cnf {} {}", self.statistics().variables, self.cnf().len())?;
        for block in self.prefix() {
            out.write_all(if block.quantifier == Quantifier::Exists { b"e " } else { b"a " })?;
            write_row(out, block.variables.iter().map(|var| var.pos_lit()))?;
        }
        self.cnf().iter().try_for_each(|clause| write_row(out, clause.iter().copied()))
    }

    /// Writes prenex, closed QCIR-G14, with the comments and the numbers of the QDIMACS file. Gates
    /// are not quantified.
    pub fn write_qcir(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "#QCIR-G14")?;
        write_comments(out, "#", self.comments())?;
        let Signal::Lit(root) = self.matrix.output else {
            // Solvers disagree on empty gates, so a quantifier stands for the constant.
            let quantifier = if self.matrix.output == Signal::TRUE { "exists" } else { "forall" };
            return writeln!(out, "{quantifier}(1)\noutput(2)\n2 = and(1)");
        };
        let last = self.numbers_used();
        let mut is_gate = vec![false; last];
        self.gates().iter().for_each(|gate| is_gate[gate.output.idx()] = true);
        let inputs = self.prefix().iter().flat_map(|block| {
            block
                .variables
                .iter()
                .filter(|var| !is_gate[var.idx()])
                .map(|var| (block.quantifier, var))
        });
        for (quantifier, block) in &inputs.chunk_by(|&(quantifier, _)| quantifier) {
            let word = if quantifier == Quantifier::Exists { "exists" } else { "forall" };
            writeln!(out, "{word}({})", block.map(|(_, var)| var.to_ipasir()).format(", "))?;
        }
        writeln!(out, "output({})", last + 1)?;
        for gate in self.gates().iter().filter(|gate| !gate.inputs.is_empty()) {
            let inputs = gate.inputs.iter().map(|lit| lit.to_ipasir()).format(", ");
            writeln!(out, "{} = or({inputs})", gate.output.to_ipasir())?;
        }
        writeln!(out, "{} = and({})", last + 1, root.to_ipasir())
    }

    fn comments(&self) -> impl Iterator<Item = String> {
        let within = self.depth.map_or(String::new(), |depth| format!(" within {depth} moves"));
        let head = [
            format!("gamecert quantified formula for {}", self.game.labels.title),
            format!("true: the {} player can force a win{within}", self.attacker),
            format!("false: the {} player cannot force a win{within}", self.attacker),
            format!("encoding: {}", self.encoding),
            "\"move N PLAYER\": the player makes move N from the start position.".into(),
            "\"take LITERALS 0 CELL\": the move above names the cell if all are true.".into(),
        ];
        let take = |(cell, code): &(Cell, Vec<Lit>)| {
            let lits = code.iter().map(|lit| lit.to_ipasir()).chain([0]).format(" ");
            format!("take {lits} {}", self.game.name(*cell))
        };
        head.into_iter().chain(self.moves().iter().zip(1..).flat_map(move |(one, number)| {
            once(format!("move {number} {}", one.player)).chain(one.codes.iter().map(take))
        }))
    }
}

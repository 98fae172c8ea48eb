//! From a circuit to a prefix and clauses, after Plaisted and Greenbaum.
//!
//! A gate is defined only in the directions in which it is read, and one that is read once is
//! written into the clause that reads it.

use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::types::{Lit, Var};

use super::circuit::Node;
use super::{Circuit, Quantifier, Signal};
use crate::limits::{Budget, Limit};
use crate::watched::poll;

/// A conjunction is multiplied out only in clauses up to this long.
const LONGEST_MULTIPLIED: usize = 6;

/// Variables that are quantified together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Who sets them.
    pub quantifier: Quantifier,
    /// The variables, in order; never none.
    pub variables: Vec<Var>,
}

/// A variable that is the disjunction of some literals. With none, it is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate {
    /// The variable.
    pub output: Var,
    /// Literals of inputs and of earlier gates.
    pub inputs: Vec<Lit>,
}

/// A finished circuit. The variables of its clauses are numbered first, in the order of the prefix.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub prefix: Vec<Block>,
    pub cnf: Cnf,
    pub gates: Vec<Gate>,
    /// That all requirements are met.
    pub output: Signal,
    /// The new number of each of the circuit's variables, if anything depends on it.
    numbers: Vec<Option<Var>>,
}

impl Matrix {
    /// Finishes `circuit`. The `observed` signals get variables that are defined both ways.
    pub fn new(mut circuit: Circuit, observed: &[Signal]) -> Result<Self, Limit> {
        let required = std::mem::take(&mut circuit.required);
        let output = circuit.and(required);
        circuit.check()?;
        drop(std::mem::take(&mut circuit.known));
        let (nodes, observed) = (&circuit.nodes, observed.iter().filter_map(|signal| signal.lit()));
        let readers = count_readers(nodes, output.lit().into_iter().chain(observed.clone()));
        let merges =
            |(node, &readers): (&Node, _)| !node.kept && !node.inputs.is_empty() && readers == 1;
        let mut writer = ClauseWriter {
            nodes,
            budget: circuit.budget,
            merges: nodes.iter().zip(&readers).map(merges).collect(),
            occurs: vec![[false; 2]; nodes.len()],
            cnf: Cnf::new(),
        };
        for lit in observed {
            (writer.merges[lit.vidx()], writer.occurs[lit.vidx()]) = (false, [true; 2]);
        }
        output.lit().into_iter().try_for_each(|lit| writer.add(vec![lit]))?;
        for var in (0..nodes.len()).rev().filter(|&var| readers[var] > 0) {
            writer.define(Lit::positive(var as u32))?;
        }
        let ClauseWriter { occurs, cnf, .. } = writer;
        let occurs = |var: usize| occurs[var] != [false; 2];

        let mut new =
            Self { prefix: vec![], cnf, gates: vec![], output, numbers: vec![None; nodes.len()] };
        let mut numbers = (0..).map(Var::new);
        let mut next = || numbers.next().expect("the numbers never end");
        for var in (0..nodes.len()).filter(|&v| occurs(v)).sorted_by_key(|&v| nodes[v].level) {
            let quantifier =
                [Quantifier::Exists, Quantifier::Forall][nodes[var].level as usize % 2];
            let number = *new.numbers[var].insert(next());
            new.quantify(quantifier, number);
        }
        // QDIMACS has no constants, and wants an existential block innermost.
        let ends_well = new.prefix.last().is_some_and(|last| last.quantifier == Quantifier::Exists);
        let falsum = (!ends_well || output == Signal::FALSE).then(&mut next);
        for var in (0..nodes.len()).filter(|&var| readers[var] > 0 && !occurs(var)) {
            new.numbers[var] = Some(next());
        }
        new.renumber(nodes, circuit.budget)?;
        if let Some(falsum) = falsum {
            new.quantify(Quantifier::Exists, falsum);
            new.gates.push(Gate { output: falsum, inputs: vec![] });
            new.cnf.add_unit(falsum.neg_lit());
            if output == Signal::FALSE {
                new.cnf.add_unit(falsum.pos_lit());
            }
        }
        Ok(new)
    }

    /// What a literal of the circuit has become, if anything depends on it.
    pub fn lit(&self, lit: Lit) -> Option<Lit> {
        self.numbers[lit.vidx()].map(|var| var.lit(lit.is_neg()))
    }

    /// What the output or an observed signal has become.
    pub fn signal(&self, signal: Signal) -> Signal {
        signal.lit().map_or(signal, |lit| self.used(lit).into())
    }

    /// What a literal that is surely read has become.
    pub fn used(&self, lit: Lit) -> Lit {
        self.lit(lit).expect("whatever is read has a number")
    }

    fn quantify(&mut self, quantifier: Quantifier, var: Var) {
        match self.prefix.last_mut() {
            Some(block) if block.quantifier == quantifier => block.variables.push(var),
            _ => self.prefix.push(Block { quantifier, variables: vec![var] }),
        }
    }

    fn renumber(&mut self, nodes: &[Node], budget: &Budget) -> Result<(), Limit> {
        let mut cnf = std::mem::take(&mut self.cnf);
        for (done, clause) in cnf.iter_mut().enumerate() {
            poll(budget, done)?;
            clause.iter_mut().for_each(|lit| *lit = self.used(*lit));
            clause.sort();
        }
        let gate = |(node, number): (&Node, &Option<Var>)| {
            let output = number.filter(|_| !node.inputs.is_empty())?;
            Some(Gate { output, inputs: node.inputs.iter().map(|&lit| self.used(lit)).collect() })
        };
        let gates = nodes.iter().zip(&self.numbers).filter_map(gate).collect();
        (self.cnf, self.gates, self.output) = (cnf, gates, self.signal(self.output));
        Ok(())
    }
}

/// For each variable, how often it is read on the way to the `roots`.
fn count_readers(nodes: &[Node], roots: impl Iterator<Item = Lit>) -> Vec<u32> {
    let mut readers = vec![0; nodes.len()];
    roots.for_each(|lit| readers[lit.vidx()] += 1);
    for (var, node) in nodes.iter().enumerate().rev() {
        if readers[var] > 0 {
            node.inputs.iter().for_each(|lit| readers[lit.vidx()] += 1);
        }
    }
    readers
}

struct ClauseWriter<'c> {
    nodes: &'c [Node],
    budget: &'c Budget,
    /// Whether each variable is a gate that may be written into its reader.
    merges: Vec<bool>,
    /// Whether each variable is read as a positive literal, and as a negative one.
    occurs: Vec<[bool; 2]>,
    cnf: Cnf,
}

impl ClauseWriter<'_> {
    /// Defines `gate` as far as it is read. All its readers must have been written.
    fn define(&mut self, gate: Lit) -> Result<(), Limit> {
        let (inputs, [positive, negative]) =
            (&self.nodes[gate.vidx()].inputs, self.occurs[gate.vidx()]);
        self.merges[gate.vidx()] = false;
        if positive && !inputs.is_empty() {
            self.add(inputs.iter().copied().chain([!gate]).collect())?;
        }
        inputs.iter().filter(|_| negative).try_for_each(|&input| self.add(vec![!input, gate]))
    }

    fn add(&mut self, clause: Vec<Lit>) -> Result<(), Limit> {
        let mut pending = vec![clause];
        while let Some(clause) = pending.pop() {
            if let Some(merged) = self.merged(&clause) {
                pending.extend(merged.into_iter().rev());
                continue;
            }
            for lit in &clause {
                self.occurs[lit.vidx()][usize::from(lit.is_neg())] = true;
            }
            self.cnf.add_nary(&clause);
            poll(self.budget, self.cnf.len())?;
        }
        Ok(())
    }

    /// What `clause` becomes with its disjunctions, or else its only conjunction, written out. A
    /// tautology is never made: dropping it could leave a variable of the circuit in no clause.
    fn merged(&self, clause: &[Lit]) -> Option<Vec<Vec<Lit>>> {
        let tidy = |lits: &mut dyn Iterator<Item = Lit>| Signal::clause(lits.map(Signal::Lit));
        let inputs = |lit: &Lit| &self.nodes[lit.vidx()].inputs[..];
        let is_disjunction = |lit: &Lit| self.merges[lit.vidx()] && lit.is_pos();
        if clause.iter().any(is_disjunction) {
            let mut flat = (clause.iter())
                .flat_map(
                    |lit| if is_disjunction(lit) { inputs(lit) } else { std::slice::from_ref(lit) },
                )
                .copied();
            return Some(vec![tidy(&mut flat)?]);
        }
        let conjunction = clause.iter().filter(|lit| self.merges[lit.vidx()]).exactly_one().ok();
        let conjunction = conjunction.filter(|_| clause.len() <= LONGEST_MULTIPLIED)?;
        let rest = || clause.iter().copied().filter(|lit| lit != conjunction);
        inputs(conjunction).iter().map(|&input| tidy(&mut rest().chain([!input]))).collect()
    }
}

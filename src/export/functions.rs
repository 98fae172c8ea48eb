//! A strategy as functions for one side's variables, and the formula that tests them.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use rustsat::instances::Cnf;
use rustsat::types::{Lit, Var};

use super::aig::Aig;
use super::{WidePosition, count_move};
use crate::certificate::{Aim, Plan};
use crate::encode::{Encoding, Formula, Quantifier, Signal, write_dimacs};
use crate::game::{Cell, Game, Simulator};
use crate::limits::{Budget, Limit};

/// The prover's variables in [`Encoding::PLAIN`], each as a function of the opponent's earlier moves:
/// Skolem functions for a win, and Herbrand functions for holding.
#[derive(Debug)]
pub struct Functions<'g> {
    game: &'g Game,
    plan: Plan,
    formula: Formula<'g>,
    aig: Aig,
}

impl<'g> Functions<'g> {
    /// The functions of the prover who moves as `strategy` says, whether or not that meets the aim.
    /// Fails past [`MAX_MOVES`](super::MAX_MOVES).
    pub fn new(
        game: &'g Game,
        plan: &Plan,
        strategy: impl Fn(&WidePosition) -> Option<Cell>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let formula = Formula::new(game, plan.attacker(), plan.depth, Encoding::PLAIN, budget)?;
        let opposing = formula.moves().iter().filter(|one| one.player != plan.prover);
        let inputs = opposing.flat_map(|one| &one.codes).flat_map(|(_, code)| code);
        let inputs = inputs.map(|lit| lit.var()).sorted().dedup().collect_vec();
        let as_input = |(place, &var)| (var, Signal::Lit(Lit::positive(place)));
        let mut values = BTreeMap::from_iter((0..).zip(&inputs).map(as_input));
        let mut aig = Aig { inputs, ..Aig::default() };

        // Each position that the moves so far may reach, with the ways to get there.
        let (sim, mut count) = (Simulator::new(game), 0);
        let mut layer = BTreeMap::from([(sim.start(), vec![Signal::TRUE])]);
        for one in formula.moves() {
            let is_own = one.player == plan.prover;
            let names = |(cell, code): &(Cell, Vec<Lit>)| {
                (*cell, aig.and(code.iter().map(|&lit| value(&values, lit))))
            };
            // Of cells with one code, which are equally good, the opponent is taken to mean the first.
            let offered = one.codes.iter().filter(|_| !is_own).unique_by(|(_, code)| code);
            let named = offered.map(names).collect_vec();
            let mut chosen = vec![vec![]; game.cell_count()];
            for (position, ways) in std::mem::take(&mut layer) {
                budget.check()?;
                let (here, free) = (aig.or(ways), sim.free(&position));
                let own = is_own.then(|| strategy(&position)).flatten().map(|c| (c, Signal::TRUE));
                // Whoever names no free cell has lost, and the later moves do not matter.
                for &(cell, is_named) in own.iter().chain(&named).filter(|m| free.contains(m.0)) {
                    count_move(&mut count)?;
                    let (way, mut next) = (aig.and([here, is_named]), position);
                    chosen[cell.index()].extend(is_own.then_some(way));
                    if sim.play(&mut next, one.player, cell).is_none() {
                        layer.entry(next).or_default().push(way);
                    }
                }
            }
            for (cell, code) in one.codes.iter().filter(|_| is_own) {
                let is_chosen = aig.or(chosen[cell.index()].iter().copied());
                for lit in code.iter().filter(|lit| lit.is_pos()) {
                    let bit = aig.or([value(&values, *lit), is_chosen]);
                    values.insert(lit.var(), bit);
                }
            }
        }

        let own = if plan.aim == Aim::Win { Quantifier::Exists } else { Quantifier::Forall };
        for gate in formula.gates().iter().filter(|_| own == Quantifier::Exists) {
            let output = aig.or(gate.inputs.iter().map(|&lit| value(&values, lit)));
            values.insert(gate.output, output);
        }
        let blocks = formula.prefix().iter().filter(|block| block.quantifier == own);
        let variables = blocks.flat_map(|block| &block.variables);
        aig.outputs = variables.map(|&var| (var, value(&values, var.pos_lit()))).collect();
        Ok(Self { game, plan: plan.clone(), formula, aig })
    }

    /// The formula whose variables these are.
    pub fn formula(&self) -> &Formula<'g> {
        &self.formula
    }

    /// Writes the functions in AIGER, `binary` or as text.
    pub fn write_aiger(&self, out: &mut dyn Write, binary: bool) -> io::Result<()> {
        let names = "Inputs and outputs are named by their variables in that formula.";
        self.aig.write(out, binary, &[self.title(), names.into()])
    }

    /// Writes [`test`](Self::test) as strict DIMACS.
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        let (attacker, variables) = (self.plan.attacker(), self.formula.statistics().variables);
        let does = if self.plan.aim == Aim::Win { "wins" } else { "never wins" };
        let within =
            self.plan.depth.map_or(String::new(), |depth| format!(" within {depth} moves"));
        let comments = [
            format!("{}, joined with it", self.title()),
            format!("unsatisfiable: the strategy is right: the {attacker} player {does}{within}"),
            "satisfiable: a model is a play that breaks the strategy".into(),
            format!("Variables 1 to {variables} are those of the formula."),
        ];
        write_dimacs(out, comments, &self.test())
    }

    /// Clauses that are unsatisfiable exactly when the strategy meets its aim. They tie each variable to
    /// its function, and say that the formula's matrix is false for Skolem functions, or true for
    /// Herbrand functions.
    pub fn test(&self) -> Cnf {
        let (Aig { inputs, gates, outputs }, mut cnf) = (&self.aig, Cnf::new());
        let first_gate = self.formula.numbers_used();
        let gate = |place: usize| Var::new((first_gate + place) as u32);
        let renamed = |lit: Lit| {
            let var = inputs.get(lit.vidx()).copied();
            var.unwrap_or_else(|| gate(lit.vidx() - inputs.len())).lit(lit.is_neg())
        };
        for (place, &[a, b]) in gates.iter().enumerate() {
            let (output, a, b) = (gate(place).pos_lit(), renamed(a), renamed(b));
            cnf.add_lit_impl_cube(output, &[a, b]);
            cnf.add_cube_impl_lit(&[a, b], output);
        }
        for &(var, value) in outputs {
            match value {
                Signal::Known(value) => cnf.add_unit(var.lit(!value)),
                Signal::Lit(lit) => {
                    cnf.add_binary(var.neg_lit(), renamed(lit));
                    cnf.add_binary(var.pos_lit(), !renamed(lit));
                }
            }
        }
        let clauses = self.formula.cnf().iter();
        if self.plan.aim == Aim::Hold {
            cnf.extend(clauses.cloned());
            return cnf;
        }
        let is_false = Vec::from_iter((0..clauses.len()).map(|i| gate(gates.len() + i).pos_lit()));
        for (clause, &is_false) in clauses.zip(&is_false) {
            clause.iter().for_each(|&lit| cnf.add_binary(!is_false, !lit));
        }
        cnf.add_nary(&is_false);
        cnf
    }

    fn title(&self) -> String {
        let kind = if self.plan.aim == Aim::Win { "Skolem" } else { "Herbrand" };
        let (prover, title) = (self.plan.prover, &self.game.labels.title);
        format!("gamecert {kind} functions of the {prover} player in the plain formula for {title}")
    }
}

/// The function of a literal. A variable that nothing has set is false.
fn value(values: &BTreeMap<Var, Signal>, lit: Lit) -> Signal {
    let value = values.get(&lit.var()).copied().unwrap_or(Signal::FALSE);
    if lit.is_pos() { value } else { !value }
}

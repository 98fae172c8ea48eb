//! A pairing or a mirror in words, read back from the certificate that the checker accepted.

use gamecert::certificate::{
    Action, Certificate, Certified, CheckError, Link, Plan, Reader, Record, Step, StepId, Tactic,
    Then,
};
use gamecert::game::{Cell, Game, Permutation, Phase, Simulator, WIDE, WideSet};
use itertools::Itertools;

use super::output::count;
use super::words;

/// A larger certificate is no strategy that a person would read.
const LARGEST: u64 = 1 << 22;

/// The strategies of a checked `certificate` that rest on pairs, if there are any.
pub fn in_words(certified: &Certified, certificate: &Certificate) -> Option<String> {
    if certified.size().bytes > LARGEST {
        return None;
    }
    let strategies =
        describe(certified.game(), certificate).expect("the certificate has been checked");
    (!strategies.is_empty()).then(|| strategies.join("\n"))
}

/// The pairs in order, each in braces.
pub fn listed(game: &Game, pairs: &[[Cell; 2]]) -> String {
    let names = pairs.iter().sorted().map(|pair| pair.map(|cell| words::name(game, cell)));
    names.map(|[a, b]| format!("{{{a},{b}}}")).join(" ")
}

fn describe(game: &Game, certificate: &Certificate) -> Result<Vec<String>, CheckError> {
    let sim = Simulator::new(game);
    let (header, mut reader) = Reader::open(certificate.reader())?;
    let mut strategies = vec![];
    for plan in &header.strategies {
        let (mut teller, mut leaves) = (Teller { sim: &sim, game, plan, symmetries: vec![] }, 0);
        let root = loop {
            match reader.record(&sim)? {
                Record::Symmetry(symmetry) => teller.symmetries.push(symmetry),
                Record::Node(_, tactic) => {
                    if let Tactic::Follow(link) = Tactic::decode(&tactic, game.cell_count())? {
                        leaves += usize::from(matches!(
                            link.then,
                            Then::Mirror { .. } | Then::Paired { .. }
                        ));
                    }
                }
                Record::Root(tactic) => break Tactic::decode(&tactic, game.cell_count())?,
            }
        };
        let direct = if let Tactic::Follow(link) = &root { teller.link(link) } else { None };
        let by_cases = (leaves > 0).then(|| {
            let cases = count(leaves, "case");
            format!("after an opening, answer within pairs ({cases}; --moves shows one).")
        });
        strategies
            .extend(direct.or(by_cases).map(|text| format!("The {} player: {text}", plan.prover)));
    }
    Ok(strategies)
}

struct Teller<'t> {
    sim: &'t Simulator<'t, WIDE>,
    game: &'t Game,
    plan: &'t Plan,
    symmetries: Vec<Permutation>,
}

impl Teller<'_> {
    /// The link from the start position, if it leads straight to pairs.
    fn link(&self, link: &Link) -> Option<String> {
        let free = self.sim.free(&self.sim.start()) - link.moves[..].into();
        let rest = match &link.then {
            Then::Blockade { pairs } => self.blockade(pairs, free)?,
            Then::Mirror { symmetry } => {
                let symmetry = self.symmetries.get(symmetry.0 as usize)?;
                let pairs = free.iter().map(|c| [c, symmetry.image(c)]).filter(|[a, b]| a < b);
                format!(
                    "mirror each move. It swaps these pairs: {}.",
                    self.pairs(&pairs.collect_vec())
                )
            }
            Then::Paired { steps } => self.steps(steps, free)?,
            _ => return None,
        };
        Some(
            link.moves.iter().map(|&cell| format!("take {}; then ", self.name(cell))).join("")
                + &rest,
        )
    }

    /// Pairs, and the potential for the opposing lines that meet none of them.
    fn blockade(&self, pairs: &[[Cell; 2]], free: WideSet) -> Option<String> {
        let (turns, opponent) = (&self.game.rules().turns, self.plan.prover.other());
        let moves = self.plan.depth.unwrap_or(usize::MAX).min(self.game.free_count());
        let reach = turns.share(opponent, Phase(0), moves);
        let (theirs, unpaired) =
            (self.sim.start().held[opponent], free - pairs.as_flattened().into());
        let mut rests = self.sim.wins[opponent].lines().iter().map(|&line| line - theirs);
        let by_potential = rests.any(|rest| rest.is_subset(&unpaired) && rest.len() <= reach);
        let weigh = |which| {
            format!(
                "take the cell on which the unblocked opposing lines{which} weigh most. Each cell that a line still lacks halves its weight."
            )
        };
        let otherwise = match (pairs.is_empty(), by_potential) {
            (true, _) => return by_potential.then(|| weigh("")),
            (false, true) => weigh(" with no pair"),
            (false, false) => "take any cell.".into(),
        };
        Some(format!(
            "answer within these pairs: {}. With no pair to answer, {otherwise}",
            self.pairs(pairs)
        ))
    }

    /// Pairs, with one row for each case of a core whose replies lead straight to more pairs.
    fn steps(&self, steps: &[Step], free: WideSet) -> Option<String> {
        let (first, waiting) = (steps.last()?, only_waiting(steps));
        let core = free - first.pairs.as_flattened().into();
        let mut rows = vec![match first.pairs.is_empty() {
            true => "begin with no pairs.".into(),
            false => format!("answer within these pairs: {}.", self.pairs(&first.pairs)),
        }];
        let Action::Await(replies) = &first.action else { return None };
        if waiting[steps.len() - 1] {
            return Some(rows.remove(0) + &self.denial(core));
        }
        for &(cell, StepId(next)) in replies {
            let step = steps.get(next as usize)?;
            let Action::Take(reply, StepId(last)) = step.action else { return None };
            let last = steps.get(last as usize).filter(|_| waiting[last as usize])?;
            let pairs = [&step.pairs[..], &last.pairs].concat();
            let more =
                (!pairs.is_empty()).then(|| format!(" and also pair {}", self.pairs(&pairs)));
            let denied = core.without(cell).without(reply) - pairs.as_flattened().into();
            let never =
                (!denied.is_empty()).then(|| format!(", and never take {}", self.either(denied)));
            let [cell, reply] = [cell, reply].map(|cell| self.name(cell));
            rows.push(format!(
                "If the opponent takes {cell} first, take {reply}{}{}.",
                more.unwrap_or_default(),
                never.unwrap_or_default()
            ));
        }
        rows.push("After that, with no pair to answer, take a cell of a free pair.".into());
        Some(rows.join("\n"))
    }

    fn denial(&self, cells: WideSet) -> String {
        if cells.is_empty() {
            return String::new();
        }
        format!(
            " Never take {}. With no pair to answer, take a cell of a free pair.",
            self.either(cells)
        )
    }

    fn pairs(&self, pairs: &[[Cell; 2]]) -> String {
        listed(self.game, pairs)
    }

    fn either(&self, cells: WideSet) -> String {
        cells.iter().map(|cell| self.name(cell)).join(" or ")
    }

    fn name(&self, cell: Cell) -> String {
        words::name(self.game, cell)
    }
}

/// For each step, whether the prover from there on only opens the pairs that it then has.
fn only_waiting(steps: &[Step]) -> Vec<bool> {
    let mut waiting = vec![];
    for step in steps {
        // A step that does not come earlier is never played.
        let waits = |&StepId(next): &StepId| {
            waiting
                .get(next as usize)
                .is_none_or(|&waits| waits && steps[next as usize].pairs.is_empty())
        };
        let waits = match &step.action {
            Action::Take(..) => false,
            Action::Open(next) => waits(next),
            Action::Await(replies) => replies.iter().all(|(_, next)| waits(next)),
        };
        waiting.push(waits);
    }
    waiting
}

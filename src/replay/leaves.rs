//! The strategies that a certificate only names: blockades, mirrors and pairs with a core.

use std::rc::Rc;

use super::{Playbook, WIDE};
use crate::certificate::{Action, State, Step, StepId, Then};
use crate::game::{Cell, Player, WideSet};

/// A leaf that is being played. All three kinds answer a move in a free pair with its partner.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub pairs: Vec<[Cell; 2]>,
    /// The partner of the opponent's last move, if that was in a pair.
    partner: Option<Cell>,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    /// The opposing lines that count in the potential.
    Blockade {
        lines: Rc<[WideSet]>,
        prover: Player,
    },
    Mirror,
    Paired {
        steps: Rc<[Step]>,
        place: StepId,
    },
}

impl Leaf {
    /// The leaf `then` at the position `state`, or none if `then` is no leaf.
    pub fn new(book: &Playbook, state: &State<WIDE>, then: Then) -> Option<Self> {
        let (pairs, kind) = match then {
            Then::End | Then::Node { .. } | Then::NodeWithPairs { .. } => return None,
            Then::Blockade { pairs } => {
                let (prover, turns) = (book.plan().prover, &book.game().rules().turns);
                let reach = turns.share(prover.other(), state.phase, state.moves_left.into());
                let paired = WideSet::from(pairs.as_flattened());
                let counts =
                    |line: &&WideSet| !line.meets(&paired) && (**line & state.free).len() <= reach;
                let lines = book.sim.wins[prover.other()].lines().iter().filter(counts);
                (pairs, Kind::Blockade { lines: lines.copied().collect(), prover })
            }
            Then::Mirror { symmetry } => {
                let symmetry = &book.symmetries[symmetry.0 as usize];
                (state.free.iter().map(|cell| [cell, symmetry.image(cell)]).collect(), Kind::Mirror)
            }
            Then::Paired { steps } => {
                let place = StepId(steps.len() as u32 - 1);
                (steps.last()?.pairs.clone(), Kind::Paired { steps: steps.into(), place })
            }
        };
        Some(Self { pairs, partner: None, kind })
    }

    /// Notes an opposing move.
    pub fn see(&mut self, cell: Cell) {
        let pair = self.pairs.iter().find(|pair| pair.contains(&cell));
        self.partner = pair.map(|&[a, b]| if a == cell { b } else { a });
        if let Some(Action::Await(replies)) = self.action()
            && let Some(&(_, next)) = replies.iter().find(|reply| reply.0 == cell)
            && self.partner.is_none()
        {
            self.go_to(next);
        }
    }

    /// The prover's move in the undecided position `state`.
    pub fn choose(&mut self, state: &State<WIDE>) -> Option<Cell> {
        if let Some(partner) = self.partner.take().filter(|&cell| state.free.contains(cell)) {
            return Some(partner);
        }
        if let Kind::Blockade { lines, prover } = &self.kind {
            return heaviest_cell(lines, state.held[*prover], state.free);
        }
        let mut pairs = self.pairs.iter();
        let opening = pairs.find(|pair| pair.iter().all(|&cell| state.free.contains(cell)));
        let opening = opening.map(|pair| pair[0]);
        let (cell, next) = match *self.action()? {
            Action::Take(cell, next) => (Some(cell), next),
            Action::Open(next) => (opening, next),
            // The opponent has closed an open pair.
            Action::Await(_) => return opening,
        };
        self.go_to(next);
        cell
    }

    fn action(&self) -> Option<&Action> {
        let Kind::Paired { steps, place } = &self.kind else { return None };
        steps.get(place.0 as usize).map(|step| &step.action)
    }

    /// After a move that ends the play, `next` may be any number.
    fn go_to(&mut self, next: StepId) {
        if let Kind::Paired { steps, place } = &mut self.kind {
            *place = next;
            self.pairs.extend(steps.get(next.0 as usize).iter().flat_map(|step| &step.pairs));
        }
    }
}

/// The free cell whose unblocked lines weigh most, with the checker's weights.
fn heaviest_cell(lines: &[WideSet], blocking: WideSet, free: WideSet) -> Option<Cell> {
    let weight = |cell: &Cell| -> u128 {
        let open = lines.iter().filter(|line| line.contains(*cell) && !line.meets(&blocking));
        open.map(|&line| 1 << (64 - (line & free).len().min(64))).sum()
    };
    free.iter().max_by_key(weight)
}

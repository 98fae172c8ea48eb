//! Solves the quantified formula by counterexample-guided abstraction, one SAT solver for each move.
//!
//! A move's solver holds that move's clauses and knows nothing of later ones. It proposes a move; if
//! the later solvers refute it, the refutation comes back as a cube over the board variables, which
//! it must avoid from then on. When it has nothing left to propose, the mover has lost. The cubes of
//! whoever wins are the nodes of the certificate.

mod abstraction;
mod cube;
mod generalise;
mod images;
mod lemmas;
mod order;
mod refutations;

use abstraction::Abstraction;
use generalise::Generaliser;
use images::{Images, Word};
use lemmas::{Image, Lemma, Lemmas, Reason};
use order::Order;
use refutations::Refutations;

use super::{SolveError, Task};
use crate::certificate::{State, Strategy};
use crate::encode::Steps;
use crate::game::{Cell, CellSet, Phase, Player, Position, Simulator};
use crate::limits::Limit;
use crate::maps::LargeMap;

/// When none of the moves on offer is left, this many times as many are offered.
const WIDENING: usize = 4;

/// The strategy of whoever is right about `task`.
pub(super) fn decide(task: &Task) -> Result<Strategy, SolveError> {
    let run = || crate::with_width!(task.game.cell_count(), coarse W => Refinement::<W>::run(task));
    Ok(crate::threads::run(run)??)
}

struct Refinement<'s, const W: usize> {
    task: &'s Task<'s>,
    sim: &'s Simulator<'s, W>,
    steps: Steps<'s>,
    /// One for each move that has been reached so far.
    abstractions: Vec<Abstraction<W>>,
    generaliser: Generaliser<'s, W>,
    lemmas: Lemmas<W>,
    images: Images<W>,
    /// For each class of symmetric positions that was solved, a member and its lemma.
    solved: LargeMap<Position<W>, (Position<W>, usize)>,
    order: Order,
}

impl<const W: usize> Refinement<'_, W> {
    fn run(task: &Task) -> Result<Strategy, Limit> {
        let sim = Simulator::<W>::new(task.game);
        let mut engine = Refinement {
            task,
            sim: &sim,
            steps: Steps::new(task.game, task.attacker, task.moves(), true),
            abstractions: vec![],
            generaliser: Generaliser::new(&sim, task),
            lemmas: Lemmas::default(),
            images: Images::new(task.game, task.budget)?,
            solved: LargeMap::default(),
            order: Order::new(task.game.cell_count()),
        };
        let start = State::start(&sim, task.depth);
        let (prover, reason) = match engine.winning_move(&start, sim.first_moves())? {
            Some((cell, then)) => (engine.mover(&start), Reason::Move(cell, then)),
            None => {
                let (first, moves) = (&mut engine.abstractions[0], sim.first_moves());
                let replies =
                    Refutations::new(first, &start, moves, &mut engine.images).replies(moves);
                (engine.mover(&start).other(), Reason::Replies(replies))
            }
        };
        log::info!("qbf: {} cubes were learned", engine.solved.len());
        let plan = task.plan(prover == task.attacker);
        Ok(engine.lemmas.strategy(task.game, plan, &reason, &engine.images))
    }

    /// One of `moves` by which the mover meets its aim, with the lemma that follows if play goes on.
    /// If there is none, the mover's solver has a refutation of each, or of its lowest twin.
    fn winning_move(
        &mut self,
        state: &State<W>,
        moves: CellSet<W>,
    ) -> Result<Option<(Cell, Option<Image>)>, Limit> {
        let (played, mover) = (self.played(state), self.mover(state));
        if played == self.abstractions.len() {
            self.abstractions.push(Abstraction::new(self.task, &self.steps, played, mover)?);
        }
        self.abstractions[played].forget_if_full()?;
        let moves = self.images.twins().lowest_of(moves);
        let mut untried = self.candidates(state, moves)?;
        // The solver cannot be told what to prefer, so it is offered the best moves first, then ever
        // more of them, and at last all.
        let mut width = 1;
        loop {
            let is_last = width > untried.len();
            let offered = if is_last { moves } else { untried[..width].into() };
            let Some(cell) = self.abstractions[played].propose(state, offered)? else {
                if is_last {
                    return Ok(None);
                }
                untried.drain(..width);
                width *= WIDENING;
                continue;
            };
            let mut next = *state;
            let then = match self.generaliser.play(mover, &mut next, cell) {
                Ok(true) => Some(self.solve(&next)?),
                // If the clauses allowed a move that loses, the checker will say so.
                _ => None,
            };
            let refutation = then.clone().filter(|image| self.lemmas[image.lemma].prover != mover);
            self.order.note(mover, cell, refutation.is_none());
            match refutation {
                Some(image) => self.refine(played, image),
                None => return Ok(Some((cell, then))),
            }
            untried.retain(|&other| other != cell);
        }
    }

    /// The moves that may meet the mover's aim, best first. Those that lead to a position which is
    /// lost up to symmetry are refuted at once, which saves a call for each.
    fn candidates(&mut self, state: &State<W>, moves: CellSet<W>) -> Result<Vec<Cell>, Limit> {
        let (mover, mut open, mut refuted) = (self.mover(state), vec![], vec![]);
        for cell in moves.iter() {
            self.task.budget.check()?;
            let mut next = *state;
            match self.generaliser.play(mover, &mut next, cell) {
                Err(_) => {}
                Ok(false) => return Ok(vec![cell]),
                Ok(true) => match self.solved.get(&self.images.form(&position(&next))) {
                    Some(&(_, lemma)) if self.lemmas[lemma].prover == mover => {
                        return Ok(vec![cell]);
                    }
                    Some(&known) => refuted.push((position(&next), known)),
                    None => open.push(cell),
                },
            }
        }
        for (next, (member, lemma)) in refuted {
            self.task.budget.check()?;
            let word = self.images.between(&next, &member);
            self.refine(self.played(state), Image { lemma, word });
        }
        self.order.sort(self.sim, state, &mut open);
        Ok(open)
    }

    /// A lemma that covers an undecided position.
    fn solve(&mut self, state: &State<W>) -> Result<Image, Limit> {
        let form = self.images.form(&position(state));
        if let Some(&(member, lemma)) = self.solved.get(&form) {
            return Ok(Image { lemma, word: self.images.between(&position(state), &member) });
        }
        let (mover, played) = (self.mover(state), self.played(state));
        let lemma = if let Some(lemma) = self.generaliser.blockade(state) {
            lemma
        } else if let Some(winning) = self.winning_move(state, state.free)? {
            self.generaliser.of_move(state, mover, winning, &self.lemmas, &self.images)
        } else {
            let refutations = Refutations::new(
                &mut self.abstractions[played],
                state,
                state.free,
                &mut self.images,
            );
            self.generaliser.of_replies(state, mover.other(), refutations, &self.lemmas)
        };
        let lemma = self.lemmas.add(lemma);
        self.solved.insert(form, (position(state), lemma));
        self.share(lemma);
        Ok(Image { lemma, word: Word::new() })
    }

    /// Gives a new lemma with a zone to the solver of every opposing move after which it may hold.
    fn share(&mut self, id: usize) {
        let turns = &self.task.game.rules().turns;
        let &Lemma { state, prover, .. } = &self.lemmas[id];
        let mut held = self.task.game.rules().start[prover].len();
        for (played, mover) in turns.movers(Phase(0)).take(self.abstractions.len()).enumerate() {
            held += usize::from(mover == prover);
            if mover != prover
                && turns.phase_after(played + 1) == state.phase
                && state.held[prover].len() <= held
                && self.generaliser.carries_over(&self.lemmas[id], self.task.moves() - played - 1)
            {
                self.refine(played, Image { lemma: id, word: Word::new() });
            }
        }
    }

    fn refine(&mut self, played: usize, image: Image) {
        let cube = self.images.preimage(self.lemmas[image.lemma].cube, &image.word);
        self.abstractions[played].refine(cube, image);
    }

    fn played(&self, state: &State<W>) -> usize {
        self.task.moves() - usize::from(state.moves_left)
    }

    fn mover(&self, state: &State<W>) -> Player {
        self.task.game.rules().turns.mover(state.phase)
    }
}

fn position<const W: usize>(state: &State<W>) -> Position<W> {
    Position { held: state.held }
}

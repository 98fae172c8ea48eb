//! Whatever mirror or pairs the checker accepts, played out against every opposing move by naive rules.

use gamecert::certificate::{Action, Aim, Link, Plan, Step, StepId, StrategyWriter, Tactic, Then};
use gamecert::game::{Cell, Claims, Game, Permutation, Player, Rules};
use itertools::Itertools;

use super::{cases, check, pairings};
use crate::support::naive::{self, Board};

/// A play of the steps, as `docs/pairings.md` tells a person to play them.
#[derive(Clone)]
struct Play<'p> {
    rules: &'p Rules,
    plan: &'p Plan,
    steps: &'p [Step],
    board: Board,
    played: usize,
    pairs: Vec<[Cell; 2]>,
}

impl<'p> Play<'p> {
    fn start(game: &'p Game, plan: &'p Plan, steps: &'p [Step]) -> Self {
        let rules = game.rules();
        Self { rules, plan, steps, board: naive::start(rules), played: 0, pairs: vec![] }
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.board[cell.index()].is_none()
    }

    /// Whether the aim is met when `player` takes `cell`, and `rest` is played if the game goes on.
    fn after(&self, player: Player, cell: Cell, rest: impl FnOnce(Self) -> bool) -> bool {
        assert!(self.is_free(cell) && naive::mover(self.rules, self.played) == player);
        let mut next = Self { played: self.played + 1, ..self.clone() };
        next.board[cell.index()] = Some(player);
        match naive::ending(self.rules, &next.board, player) {
            Some(outcome) => self.plan.accepts(outcome),
            None if self.plan.depth == Some(next.played) => self.plan.aim == Aim::Hold,
            None => rest(next),
        }
    }

    fn step(mut self, StepId(id): StepId) -> bool {
        let step = &self.steps[id as usize];
        self.pairs.extend(&step.pairs);
        match &step.action {
            Action::Take(cell, next) => {
                self.after(self.plan.prover, *cell, |play| play.step(*next))
            }
            Action::Open(next) => self.open(&|play| play.step(*next)),
            Action::Await(replies) => self.wait(replies),
        }
    }

    /// There must be a free pair, and every cell of every free pair must do.
    fn open(&self, rest: &dyn Fn(Self) -> bool) -> bool {
        let free = self.pairs.iter().filter(|pair| pair.iter().all(|&cell| self.is_free(cell)));
        let cells = free.flatten().collect_vec();
        !cells.is_empty() && cells.into_iter().all(|&cell| self.after(self.plan.prover, cell, rest))
    }

    fn wait(&self, replies: &[(Cell, StepId)]) -> bool {
        naive::moves(self.rules, &self.board, self.played).into_iter().all(|cell| {
            let partner = self.pairs.iter().find(|pair| pair.contains(&cell));
            let partner = partner.map(|pair| pair[usize::from(pair[0] == cell)]);
            self.after(self.plan.prover.other(), cell, |play| match partner {
                Some(partner) if play.is_free(partner) => {
                    play.after(self.plan.prover, partner, |play| play.wait(replies))
                }
                Some(_) => play.open(&|play| play.wait(replies)),
                None => {
                    replies.iter().any(|&(listed, next)| listed == cell && play.clone().step(next))
                }
            })
        })
    }
}

/// Appends random steps for the cells of `core`, which are legal but mostly wrong.
fn random_steps(
    rng: &mut fastrand::Rng,
    steps: &mut Vec<Step>,
    mut core: Vec<Cell>,
    proving: bool,
) -> StepId {
    rng.shuffle(&mut core);
    let mut pairs = vec![];
    while core.len() > rng.usize(1..=4) || core.len() == 2 && rng.bool() {
        pairs.push([core.pop().unwrap(), core.pop().unwrap()]);
    }
    let without = |cell| core.iter().copied().filter(|&other| other != cell).collect_vec();
    let action = match core.first() {
        _ if !proving => {
            let reply = |&cell| (cell, random_steps(rng, steps, without(cell), true));
            Action::Await(core.iter().sorted().map(reply).collect())
        }
        Some(&cell) if rng.bool() => {
            Action::Take(cell, random_steps(rng, steps, without(cell), false))
        }
        _ => Action::Open(random_steps(rng, steps, core.clone(), false)),
    };
    steps.push(Step { pairs, action });
    StepId(steps.len() as u32 - 1)
}

#[test]
fn accepted_pairs_meet_the_aim_in_every_play() {
    let (mut rejected, mut accepted) = (0, vec![]);
    for (seed, game, plan) in cases(2500, 8) {
        let (mut rng, board) = (fastrand::Rng::with_seed(seed), naive::start(game.rules()));
        for _ in 0..8 {
            let (mut steps, proving) = (vec![], naive::mover(game.rules(), 0) == plan.prover);
            let first =
                random_steps(&mut rng, &mut steps, naive::moves(game.rules(), &board, 1), proving);
            let root = Tactic::Follow(Link::to(Then::Paired { steps: steps.clone() }));
            if check(&game, &StrategyWriter::new(&game).finish(plan.clone(), &root)).is_err() {
                rejected += 1;
                continue;
            }
            assert!(Play::start(&game, &plan, &steps).step(first), "seed {seed}: {steps:?}");
            let paired = steps.iter().any(|step| !step.pairs.is_empty());
            let opens = matches!(steps[first.0 as usize].action, Action::Open(_));
            accepted.extend(paired.then_some((game.rules().claims, plan.aim == Aim::Win, opens)));
        }
    }
    let accepted = accepted.into_iter().counts();
    for (claims, opens) in [(Claims::Owned, false), (Claims::Owned, true), (Claims::Shared, false)]
    {
        for wins in [false, true] {
            assert!(accepted.get(&(claims, wins, opens)) > Some(&20), "{accepted:?}");
        }
    }
    assert!(rejected > 10_000);
}

#[test]
fn accepted_mirrors_meet_the_aim_in_every_play() {
    let (mut rejected, mut accepted) = (0, [0, 0]);
    for (seed, game, plan) in cases(5000, 7) {
        let cells = Vec::from_iter((0..game.cell_count()).map(Cell::new));
        let board = naive::start(game.rules());
        for swaps in pairings(&cells) {
            let symmetry = swapping(cells.len(), &swaps);
            if !game.is_symmetry(&symmetry) {
                continue;
            }
            let mut writer = StrategyWriter::new(&game);
            let root =
                Tactic::Follow(Link::to(Then::Mirror { symmetry: writer.symmetry(&symmetry) }));
            if check(&game, &writer.finish(plan.clone(), &root)).is_err() {
                rejected += 1;
                continue;
            }
            let pairs = swaps.into_iter().filter(|pair| board[pair[0].index()].is_none()).collect();
            let steps = [Step { pairs, action: Action::Await(vec![]) }];
            assert!(Play::start(&game, &plan, &steps).step(StepId(0)), "seed {seed}: {symmetry:?}");
            accepted[usize::from(plan.aim == Aim::Win)] += 1;
        }
    }
    assert!(rejected > 10_000 && accepted.iter().all(|&count| count > 20), "{accepted:?}");
}

/// The permutation that swaps each of `pairs`.
pub fn swapping(degree: usize, pairs: &[[Cell; 2]]) -> Permutation {
    let swaps = pairs.iter().map(|&[a, b]| Permutation::swap(degree, a, b));
    swaps.fold(Permutation::identity(degree), |all, swap| all.then(&swap))
}

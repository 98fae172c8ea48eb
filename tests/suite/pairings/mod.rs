//! Mirrors and pairs: the checker's rules against brute force, and their discovery by SAT.

#[cfg(feature = "solve")]
mod commands;
#[cfg(feature = "solve")]
mod discovery;
mod rejections;
mod soundness;

use gamecert::certificate::{Certificate, CheckError, CheckOptions, Plan, Strategy};
use gamecert::game::{
    Cell, Claim, Claims, Condition, Game, Outcome, PerPlayer, Player, Rules, TurnOrder,
};
use itertools::Itertools;

use crate::support::random;

/// The claim that a strategy for `plan` supports.
fn claim(plan: &Plan) -> Claim {
    let player = plan.attacker();
    Claim::Wins { player, depth: plan.depth, wins: player == plan.prover }
}

fn check(game: &Game, strategy: &Strategy) -> Result<(), CheckError> {
    let certificate = Certificate::new(game, claim(&strategy.plan), [strategy]);
    certificate.check(&CheckOptions::default()).map(drop)
}

/// Every way to make disjoint pairs of some of `cells`.
fn pairings(cells: &[Cell]) -> Vec<Vec<[Cell; 2]>> {
    let Some((&first, rest)) = cells.split_first() else { return vec![vec![]] };
    let mut all = pairings(rest);
    for &partner in rest {
        let others = rest.iter().copied().filter(|&cell| cell != partner).collect_vec();
        all.extend(
            pairings(&others).into_iter().map(|more| [vec![[first, partner]], more].concat()),
        );
    }
    all
}

/// Undecided games of up to `max_cells` cells with a plan for each: one of any rule set, and then one in
/// which pairs and mirrors often work.
fn cases(count: u64, max_cells: usize) -> impl Iterator<Item = (u64, Game, Plan)> {
    random::cases(count, max_cells).flat_map(move |(seed, _, game, _)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let games = [Some(game), Game::new(promising(&mut rng, max_cells)).ok()];
        let undecided = games.into_iter().flatten().filter(|game| game.start_outcome().is_none());
        undecided.map(move |game| {
            let depth = (rng.u8(..5) == 0).then(|| rng.usize(1..=game.free_count()));
            (seed, game, Plan::answering(Player::BOTH[rng.usize(..2)], depth, rng.bool()))
        })
    })
}

fn promising(rng: &mut fastrand::Rng, max_cells: usize) -> Rules {
    let cells = rng.usize(4..=max_cells);
    let mut rules = Rules::new((1..=cells).map(|cell| cell.to_string()).collect());
    let shared = rng.u8(..5) == 0;
    let reflected = rng.bool();
    let sets = Vec::from_iter((0..rng.usize(1..=4)).flat_map(|_| {
        let size = rng.usize(2..=4);
        let set = rng.choose_multiple(0..cells, size);
        let image = set.iter().map(|cell| cells - 1 - cell).collect_vec();
        match (shared, reflected) {
            (true, true) => vec![[&set[..1], &image[..1]].concat(), [set, image].concat()],
            (false, true) => vec![set, image],
            _ => vec![set],
        }
    }));
    let parts = |set: &[usize]| set.iter().map(|&c| Condition::cell(Cell::new(c))).collect_vec();
    let lines = sets.iter().map(|set| Condition::all(parts(set)));
    let rule = match rng.u8(..4) {
        0 if !shared => Condition::all(sets.iter().map(|set| Condition::any(parts(set)))),
        1 if !shared => Condition::at_least(rng.usize(2..=4), parts(&Vec::from_iter(0..cells))),
        _ => Condition::NEVER,
    };
    let condition = PerPlayer::both(Condition::any(lines.chain([rule])));
    match rng.u8(..6) {
        _ if shared => (rules.claims, rules.wins) = (Claims::Shared, condition),
        0 => rules.wins = condition,
        1 => (rules.loses.0[0], rules.full_board) = (condition.0[0].clone(), Outcome::First),
        _ => rules.loses = condition,
    }
    for cell in rng.choose_multiple(0..cells, 3).into_iter().take(rng.usize(..=3)) {
        rules.start.0[rng.usize(..2)].push(Cell::new(cell));
    }
    rules.turns = TurnOrder::alternating(Player::BOTH[rng.usize(..2)]);
    rules
}

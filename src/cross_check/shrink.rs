//! Makes a game and its question smaller for as long as they still show some fault.

use itertools::Itertools;

use super::Case;
use crate::game::{
    Cell, Condition, Game, Network, PerPlayer, Phase, Player, Question, Rules, TurnOrder,
};
use crate::limits::Budget;

/// Takes one simplifying step after another that keeps `fails` true, until none does or the `budget`
/// runs out. The result has as small a depth as `fails` allows for its game.
pub fn shrink(mut case: Case, budget: &Budget, mut fails: impl FnMut(&Case) -> bool) -> Case {
    loop {
        let smaller =
            candidates(&case).take_while(|_| budget.check().is_ok()).find(|case| fails(case));
        match smaller {
            Some(smaller) => case = smaller,
            None => return case,
        }
    }
}

/// Each of these has a simpler question about the same game, or a game that is smaller by the order:
/// cells, then the size of its conditions, then its special rules. So shrinking ends.
fn candidates(case: &Case) -> impl Iterator<Item = Case> {
    let (rules, question) = (case.game.rules(), case.question);
    let questions =
        simpler_questions(case).map(|question| Case { game: case.game.clone(), question });
    let cells = (0..rules.cells.len()).rev().map(Cell::new);
    let fewer_cells =
        cells.cartesian_product([false, true]).map(|(cell, held)| without(rules, cell, held));
    let games = plainer(rules).chain(fewer_cells).chain(simpler_conditions(rules));
    questions
        .chain(games.filter_map(move |rules| Some(Case { game: Game::new(rules).ok()?, question })))
}

fn simpler_questions(case: &Case) -> impl Iterator<Item = Question> {
    let whole = case.game.free_count() + 1;
    let (players, depths) = match case.question {
        Question::Outcome => (Player::BOTH.to_vec(), 0..whole),
        Question::Wins { player, depth } => {
            (vec![player], 0..depth.map_or(whole, |d| d.min(whole)))
        }
    };
    depths
        .cartesian_product(players)
        .map(|(depth, player)| Question::Wins { player, depth: Some(depth) })
}

/// The rules with one special rule dropped.
fn plainer(rules: &Rules) -> impl Iterator<Item = Rules> {
    let alternating = |starter| Rules { turns: TurnOrder::alternating(starter), ..rules.clone() };
    let mut plainer = vec![
        Rules { first_moves: None, ..rules.clone() },
        Rules { start: PerPlayer::default(), ..rules.clone() },
        alternating(Player::First),
    ];
    if !rules.turns.alternates(Phase(0)) {
        plainer.push(alternating(Player::Second));
    }
    plainer.into_iter().filter(move |plainer| plainer != rules)
}

/// The rules without the cell `gone`, which conditions now take to be `held` or not.
fn without(rules: &Rules, gone: Cell, held: bool) -> Rules {
    let renumber = |cell: Cell| Cell::new(cell.index() - usize::from(cell > gone));
    let others = |cells: &Vec<Cell>| {
        cells.iter().copied().filter(|&cell| cell != gone).map(renumber).collect()
    };
    let both = |conditions: &PerPlayer<Condition>| {
        PerPlayer::from_fn(|player| assuming(&conditions[player], gone, held).relabelled(&renumber))
    };
    let mut cells = rules.cells.clone();
    cells.remove(gone.index());
    Rules {
        cells,
        wins: both(&rules.wins),
        loses: both(&rules.loses),
        start: PerPlayer::from_fn(|player| others(&rules.start[player])),
        first_moves: rules.first_moves.as_ref().map(others),
        ..rules.clone()
    }
}

/// A condition that does not mention `gone`. A network loses the cell either way.
fn assuming(condition: &Condition, gone: Cell, held: bool) -> Condition {
    let others = |cells: &Vec<Cell>| cells.iter().copied().filter(|&cell| cell != gone).collect();
    match condition {
        Condition::Line(cells) if cells.contains(&gone) && !held => Condition::NEVER,
        Condition::Line(cells) => Condition::Line(others(cells)),
        Condition::AtLeast { count, of } => {
            Condition::at_least(*count, of.iter().map(|part| assuming(part, gone, held)))
        }
        Condition::Not(part) => !assuming(part, gone, held),
        Condition::Connects(network) => Condition::Connects(Box::new(Network {
            edges: network.edges.iter().copied().filter(|edge| !edge.contains(&gone)).collect(),
            borders: network.borders.each_ref().map(others),
        })),
    }
}

/// The rules with one condition made simpler. Equal conditions of the two players stay equal, if
/// that is enough.
fn simpler_conditions(rules: &Rules) -> impl Iterator<Item = Rules> {
    let sides: [&[Player]; 3] = [&Player::BOTH, &[Player::First], &[Player::Second]];
    [true, false].into_iter().cartesian_product(sides).flat_map(move |(winning, players)| {
        let conditions = if winning { &rules.wins } else { &rules.loses };
        let equal = players.iter().map(|&player| &conditions[player]).all_equal();
        simpler(&conditions[players[0]]).take_while(move |_| equal).map(move |condition| {
            let mut rules = rules.clone();
            let conditions = if winning { &mut rules.wins } else { &mut rules.loses };
            players.iter().for_each(|&player| conditions[player] = condition.clone());
            rules
        })
    })
}

/// `condition` with a run of its parts left out, the longest runs first, or replaced by one part.
fn simpler(condition: &Condition) -> impl Iterator<Item = Condition> {
    let (count, parts) = match condition {
        Condition::AtLeast { count, of } => (*count, &of[..]),
        Condition::Not(part) => (1, std::slice::from_ref(&**part)),
        _ => (1, &[][..]),
    };
    let lengths = std::iter::successors(Some(parts.len() / 2), |length| Some(length / 2));
    let runs = lengths.take_while(|&length| length > 0).flat_map(move |length| {
        (0..parts.len()).step_by(length).map(move |first| first..first + length)
    });
    let fewer = runs.map(move |run| {
        let kept = parts.iter().enumerate().filter(|(index, _)| !run.contains(index));
        let kept = kept.map(|(_, part)| part.clone()).collect_vec();
        Condition::at_least(count.min(kept.len()), kept)
    });
    let never = (*condition != Condition::NEVER).then_some(Condition::NEVER);
    never.into_iter().chain(fewer).chain(parts.iter().cloned())
}

//! A strategy for a monotone achievement game may be given for a simpler game with the same plays.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::game::{Cell, CellSet, Condition, Game, Network, Outcome, PerPlayer, Player, Rules};

/// The most steps that are spent on listing the paths of one condition's networks.
const MAX_STEPS: usize = 1 << 18;
/// The most pairs of lines that are compared to find the minimal ones.
const MAX_COMPARISONS: usize = 1 << 30;

/// The game in which a strategy is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// The game as it is.
    #[default]
    Whole,
    /// A player's lines are the minimal sets of free cells that would complete its condition, as far
    /// as it has moves enough for them within the depth.
    Lines,
    /// As `Lines`, but the prover has none: it does without winning by its own condition.
    Blocking,
}

impl Plan {
    /// The game that this plan's view makes of `game`, if the view applies and is not too large.
    pub fn viewed<'g>(&self, game: &'g Game) -> Option<Cow<'g, Game>> {
        if self.view == View::Whole {
            return Some(Cow::Borrowed(game));
        }
        if !game.is_monotone_achievement() || game.start_outcome().is_some() {
            return None;
        }
        let (rules, moves) =
            (game.rules(), self.depth.unwrap_or(usize::MAX).min(game.free_count()));
        let mut viewed = Rules {
            turns: rules.turns.clone(),
            start: rules.start.clone(),
            first_moves: rules.first_moves.clone(),
            // A board that cannot fill in time may have any outcome.
            full_board: if moves < game.free_count() { Outcome::Draw } else { rules.full_board },
            cells: rules.cells.clone(),
            claims: rules.claims,
            wins: PerPlayer::both(Condition::NEVER),
            loses: rules.loses.clone(),
        };
        for player in Player::BOTH {
            if self.view == View::Lines || player != self.prover {
                let reach = rules.turns.share(player, Default::default(), moves);
                viewed.wins[player] = crate::with_width!(game.cell_count(), coarse W => lines::<W>(rules, player, reach))?;
            }
        }
        Game::new(viewed).ok().map(Cow::Owned)
    }
}

/// The minimal sets of at most `reach` free cells that complete the winning condition of `player`.
fn lines<const W: usize>(rules: &Rules, player: Player, reach: usize) -> Option<Condition> {
    let own = CellSet::<W>::from(&rules.start[player][..]);
    let free =
        CellSet::first_cells(rules.cells.len()) - own - rules.start[player.other()][..].into();
    let (mut rests, mut steps) = (vec![], 0..MAX_STEPS);
    for alternative in rules.wins[player].alternatives() {
        match alternative {
            Condition::Line(cells) => rests.push(CellSet::from(&cells[..]) - own),
            Condition::Connects(network) => {
                paths(network, own, free, reach, &mut steps, &mut rests)?
            }
            _ => return None,
        }
    }
    rests.retain(|rest| rest.is_subset(&free) && rest.len() <= reach);
    rests.sort_unstable_by_key(CellSet::len);
    // The shorter minimal sets, under their lowest cells.
    let (mut shorter, mut comparisons) = (vec![vec![]; rules.cells.len()], 0);
    for same_size in rests.chunk_by(|a, b| a.len() == b.len()) {
        let mut minimal = vec![];
        for rest in same_size {
            let mut rivals = rest.iter().map(|cell| &shorter[cell.index()]);
            comparisons += rivals.clone().map(Vec::len).sum::<usize>();
            if comparisons > MAX_COMPARISONS {
                return None;
            }
            if !rivals.any(|sets| sets.iter().any(|set: &CellSet<W>| set.is_subset(rest))) {
                minimal.push(*rest);
            }
        }
        for rest in minimal {
            shorter[rest.first()?.index()].push(rest);
        }
    }
    Some(Condition::any(shorter.iter().flatten().map(|rest| Condition::line(rest.iter()))))
}

/// Adds the `free` cells of each path across `network` that takes no detour and at most `reach` of
/// them. The `own` cells cost nothing.
fn paths<const W: usize>(
    network: &Network,
    own: CellSet<W>,
    free: CellSet<W>,
    reach: usize,
    steps: &mut Range<usize>,
    found: &mut Vec<CellSet<W>>,
) -> Option<()> {
    let neighbours = network.neighbours::<W>(64 * W);
    let through_own = |mut cells: CellSet<W>| {
        let mut passed = CellSet::EMPTY;
        while let Some(cell) = ((cells & own) - passed).first() {
            passed.insert(cell);
            cells |= neighbours[cell.index()];
        }
        cells & free
    };
    let [near, far] = network.borders.each_ref().map(|border| through_own(border[..].into()));
    let adjacent = Vec::from_iter(neighbours.iter().map(|&cells| through_own(cells)));
    // A path, its last cell, and the cells that a shorter path would have reached already.
    let mut pending: Vec<(CellSet<W>, Cell, CellSet<W>)> =
        near.iter().map(|cell| (CellSet::single(cell), cell, near)).collect();
    for _ in steps {
        let Some((path, last, reached)) = pending.pop() else { return Some(()) };
        if far.contains(last) {
            found.push(path);
        } else if path.len() < reach {
            let next = adjacent[last.index()] - reached;
            pending.extend(next.iter().map(|cell| (path.with(cell), cell, reached | next)));
        }
    }
    None
}

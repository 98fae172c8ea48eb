//! Whether two games are the same.

use itertools::Itertools;

use super::error::quote;
use super::names::Names;
use crate::game::{Cell, Condition, Game, Phase, Player};

/// Says how `one` differs from `other`, or gives `None` if they are the same game.
///
/// Games are the same if their normalised rules are equal under the same cell names, whatever the
/// order of the cells. A line that contains another line makes no difference, nor do labels.
pub fn difference(one: &Game, other: &Game) -> Option<String> {
    let (ours, theirs) = (one.rules(), other.rules());
    if one.cell_count() != other.cell_count() {
        return Some(format!(
            "one has {} cells and the other {}",
            one.cell_count(),
            other.cell_count()
        ));
    }
    let names = Names::of(ours.cells.clone());
    let images: Vec<Cell> =
        match theirs.cells.iter().map(|name| names.get(name).ok_or(name)).collect() {
            Ok(images) => images,
            Err(name) => return Some(format!("only one has a cell named {}", quote(name))),
        };
    let image = |cell: Cell| images[cell.index()];
    let same_cells =
        |a: &[Cell], b: &[Cell]| b.iter().map(|&cell| image(cell)).sorted().eq(a.iter().copied());
    let same_condition = |(a, b): (&Condition, &Condition)| {
        let b = b.relabelled(&image);
        *a == b || reduced(a) == reduced(&b)
    };
    let movers =
        |game: &Game| game.rules().turns.movers(Phase(0)).take(game.free_count()).collect_vec();
    let first_moves = [ours, theirs].map(|rules| rules.first_moves.as_deref().unwrap_or_default());
    let part = if ours.claims != theirs.claims {
        "claims"
    } else if ours.full_board != theirs.full_board {
        "outcomes on a full board"
    } else if !Player::BOTH.iter().all(|&p| same_cells(&ours.start[p], &theirs.start[p])) {
        "start positions"
    } else if movers(one) != movers(other) {
        "turn orders"
    } else if !same_cells(first_moves[0], first_moves[1]) {
        "allowed first moves"
    } else if !ours.conditions().zip(theirs.conditions()).all(same_condition) {
        "lines or goals"
    } else {
        return None;
    };
    Some(format!("their {part} differ"))
}

/// The same condition without the sets that a smaller set beside them makes needless: lines in an
/// `any`, and sets to be met in an `all`.
fn reduced(condition: &Condition) -> Condition {
    match condition {
        Condition::Line(_) | Condition::Connects(_) => condition.clone(),
        Condition::Not(part) => !reduced(part),
        Condition::AtLeast { count, of } => {
            match Condition::at_least(*count, of.iter().map(reduced)) {
                Condition::AtLeast { count: 1, of } => Condition::any(without_supersets(
                    of,
                    |part| Vec::from_iter(part.as_line().map(Vec::from)),
                    |_| true,
                )),
                Condition::AtLeast { count, of } if count == of.len() => {
                    Condition::all(without_supersets(of, sets_to_meet, |part| {
                        part.as_line().is_none()
                    }))
                }
                other => other,
            }
        }
    }
}

/// The sets that `part` of an `all` asks to meet, if that is all that it asks.
fn sets_to_meet(part: &Condition) -> Vec<Vec<Cell>> {
    if let Some(cells) = part.as_line() {
        return cells.iter().map(|&cell| vec![cell]).collect();
    }
    let cells =
        part.alternatives().iter().map(|one| one.as_line()?.iter().copied().exactly_one().ok());
    Vec::from_iter(cells.collect::<Option<Vec<Cell>>>())
}

/// `parts` without those that are `optional` and whose one set contains another part's set.
fn without_supersets(
    mut parts: Vec<Condition>,
    sets: fn(&Condition) -> Vec<Vec<Cell>>,
    optional: fn(&Condition) -> bool,
) -> Vec<Condition> {
    let all = parts.iter().flat_map(sets).sorted_unstable().collect_vec();
    let least = all.iter().map(Vec::len).min().unwrap_or_default();
    let needless = |set: &Vec<Cell>| set.len() > least && has_subset(&all, 0, set, set.len());
    parts.retain(|part| !(optional(part) && sets(part).iter().any(needless)));
    parts
}

/// Whether one of the sorted `sets`, which agree in their first `depth` cells, has fewer than `size`
/// cells and takes all its later ones from `rest`.
fn has_subset(sets: &[Vec<Cell>], depth: usize, rest: &[Cell], size: usize) -> bool {
    let Some(first) = sets.first().filter(|_| depth < size) else { return false };
    first.len() == depth
        || rest.iter().enumerate().any(|(place, &cell)| {
            let from = sets.partition_point(|set| set[depth] < cell);
            let to = sets.partition_point(|set| set[depth] <= cell);
            has_subset(&sets[from..to], depth + 1, &rest[place + 1..], size)
        })
}

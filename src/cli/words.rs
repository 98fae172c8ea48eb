//! Says a game's rules back in words. Labels play no part in this, since nothing proves them.

use gamecert::game::{Cell, Claims, Condition, Game, Outcome, PerPlayer, Phase, Player, TurnOrder};
use itertools::Itertools;

use super::output::{count, thousands};

/// The most cells of one set, and the most parts of one condition, that are spelt out.
const CELLS_SHOWN: usize = 12;
const PARTS_SHOWN: usize = 3;
/// The most turns of a turn order that are spelt out.
const TURNS_SHOWN: usize = 8;
/// Parts that nest deeper than this are only counted.
const NESTING_SHOWN: usize = 3;

/// The rules, one sentence or two to a row.
pub fn rules(game: &Game) -> String {
    let rules = game.rules();
    let mut rows = vec![format!("{}. {}", count(game.cell_count(), "cell"), turns(&rules.turns))];
    if rules.claims == Claims::Shared {
        rows.push("Taken cells are shared: it does not matter who took them.".into());
    }
    for player in Player::BOTH.into_iter().filter(|&player| !rules.start[player].is_empty()) {
        let cells = set(game, &rules.start[player]);
        rows.push(match rules.claims {
            Claims::Owned => format!("At the start, the {player} player holds {cells}."),
            Claims::Shared => format!("At the start, the taken cells are {cells}."),
        });
    }
    if let Some(allowed) = &rules.first_moves {
        rows.push(format!("The first move is restricted to {}.", set(game, allowed)));
    }
    let verb = |condition: &Condition| match (rules.claims, condition.is_monotone()) {
        (Claims::Owned, true) => "on holding",
        (Claims::Shared, true) => "if after their move the taken cells include",
        // A condition with `not` is about the whole set, and not about some part of it.
        (Claims::Owned, false) => "if after their move their cells together make up",
        (Claims::Shared, false) => "if after their move the taken cells together make up",
    };
    let stated = rows.len();
    for (PerPlayer([first, second]), result) in [(&rules.wins, "wins"), (&rules.loses, "loses")] {
        let subjects = match first == second {
            true => vec![("A", first)],
            false => vec![("The first", first), ("The second", second)],
        };
        for (who, condition) in subjects.into_iter().filter(|(_, c)| **c != Condition::NEVER) {
            rows.push(format!(
                "{who} player {result} {} {}.",
                verb(condition),
                phrase(game, condition, 0)
            ));
        }
    }
    if rows.len() == stated {
        rows.push("There are no lines.".into());
    }
    let both = |p| rules.wins[p] != Condition::NEVER && rules.loses[p] != Condition::NEVER;
    if Player::BOTH.into_iter().any(both) {
        rows.push("A move that both wins and loses, wins.".into());
    }
    rows.push(format!("If the board fills first, {}.", outcome(rules.full_board)));
    if let Some(decided) = game.start_outcome() {
        rows.push(format!("The start position is already decided: {}.", outcome(decided)));
    }
    rows.join("\n")
}

/// A clause such as "the first player wins".
pub fn outcome(outcome: Outcome) -> String {
    outcome
        .winner()
        .map_or("the game is a draw".into(), |winner| format!("the {winner} player wins"))
}

/// A cell's name, in quotes if it could be mistaken for the words around it. Its spaces are marked, so
/// that it stays within one row.
pub fn name(game: &Game, cell: Cell) -> String {
    let name = game.name(cell);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain { name.into() } else { marked(&format!("{name:?}")) }
}

/// `text` with a mark for each space.
pub fn marked(text: &str) -> String {
    text.replace(' ', "\u{2423}")
}

fn set(game: &Game, cells: &[Cell]) -> String {
    let listed = cells.iter().take(CELLS_SHOWN).map(|&cell| name(game, cell)).join(", ");
    match cells.len() {
        ..=CELLS_SHOWN => format!("{{{listed}}}"),
        count => format!("{{{listed}, ...: {} cells}}", thousands(count)),
    }
}

/// The first `shown` of `items`, and how many more `noun`s there are.
fn first_few(
    mut items: impl ExactSizeIterator<Item = String>,
    shown: usize,
    separator: &str,
    noun: &str,
) -> String {
    let listed = items.by_ref().take(shown).join(separator);
    match items.len() {
        0 => listed,
        more => format!("{listed}{separator}{} not shown", count(more, &format!("more {noun}"))),
    }
}

fn turns(order: &TurnOrder) -> String {
    if order.alternates(Phase(0)) {
        let starter = order.mover(Phase(0));
        return format!("The players take one free cell in turn; the {starter} player begins.");
    }
    let turns = |movers: &[Player]| {
        let turns = movers
            .chunk_by(|a, b| a == b)
            .map(|turn| format!("the {} player takes {}", turn[0], turn.len()));
        first_few(turns.collect_vec().into_iter(), TURNS_SHOWN, ", then ", "turn")
    };
    // The normal form may begin its cycle in the middle of a turn.
    let (mut opening, mut cycle) = (order.opening.clone(), order.cycle.clone());
    while !cycle.iter().all_equal()
        && (cycle.first() == cycle.last() || cycle.first() == opening.last())
    {
        opening.push(cycle[0]);
        cycle.rotate_left(1);
    }
    let opening = if opening.is_empty() {
        "Again".into()
    } else {
        format!("To begin, {}. Then, again", turns(&opening))
    };
    format!("Each move takes one free cell. {opening} and again, {}.", turns(&cycle))
}

/// What someone holds when `condition` holds.
fn phrase(game: &Game, condition: &Condition, nesting: usize) -> String {
    let (needed, parts) = match condition {
        Condition::Line(cells) => {
            return match cells[..] {
                [] => "anything at all".into(),
                [cell] => format!("cell {}", name(game, cell)),
                _ => format!("all of {}", set(game, cells)),
            };
        }
        Condition::Not(part) => {
            return format!("a set that is without ({})", phrase(game, part, nesting + 1));
        }
        Condition::Connects(network) => {
            let [from, to] = network.borders.each_ref().map(|border| set(game, border));
            let pairs = count(network.edges.len(), "pair");
            return format!("a path from {from} to {to} ({pairs} of cells are neighbours)");
        }
        Condition::AtLeast { count, of } => (*count, of),
    };
    if let Some(cells) = single_cells(parts) {
        return format!("at least {needed} of {}", set(game, &cells));
    }
    let to_meet =
        parts.iter().map(|part| single_cells(part.alternatives())).collect::<Option<Vec<_>>>();
    if let Some(sets) = to_meet {
        let which =
            if needed == parts.len() { "each".into() } else { format!("at least {needed}") };
        return format!("a cell from {which} of {}", sets_phrase(game, &sets, "set"));
    }
    let (lines, others): (Vec<_>, Vec<_>) =
        parts.iter().partition(|part| needed == 1 && part.as_line().is_some());
    let lines = lines.iter().filter_map(|line| line.as_line()).collect_vec();
    if others.is_empty() {
        return format!("one of {}", sets_phrase(game, &lines, "line"));
    }
    if nesting >= NESTING_SHOWN {
        return format!("at least {needed} of {} further conditions", thousands(parts.len()));
    }
    let listed = match lines[..] {
        [] => None,
        [line] => Some(format!("all of {}", set(game, line))),
        _ => Some(format!("one of {}", sets_phrase(game, &lines, "line"))),
    };
    let nested = |part| match phrase(game, part, nesting + 1) {
        phrase if nesting > 0 || needed > 1 => format!("({phrase})"),
        phrase => phrase,
    };
    let (lead, separator) = match needed {
        1 => (String::new(), "; or "),
        _ if needed == parts.len() => (String::new(), " and also "),
        _ => (format!("at least {needed} of these: "), ", "),
    };
    let others = first_few(others.into_iter().map(nested), PARTS_SHOWN, separator, "condition");
    lead + &listed.into_iter().chain([others]).join(separator)
}

/// The cells, if each of `parts` asks for just one.
fn single_cells(parts: &[Condition]) -> Option<Vec<Cell>> {
    parts.iter().map(|part| part.as_line()?.iter().copied().exactly_one().ok()).collect()
}

/// Two or more `sets`, each of which is a `noun`.
fn sets_phrase(game: &Game, sets: &[impl AsRef<[Cell]>], noun: &str) -> String {
    let sizes = match sets.iter().map(|set| set.as_ref().len()).minmax().into_option() {
        Some((least, most)) if least < most => format!("{least} to {most}"),
        sizes => sizes.unwrap_or_default().0.to_string(),
    };
    let mut listed = sets.iter().map(|cells| set(game, cells.as_ref()));
    let examples = match sets.len() {
        ..=PARTS_SHOWN => format!("namely {}", listed.join(" and ")),
        _ => format!("such as {}", listed.next().unwrap_or_default()),
    };
    format!("{} of {sizes} cells, {examples}", count(sets.len(), noun))
}

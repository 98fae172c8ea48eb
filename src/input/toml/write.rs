//! Writes any game as a game file, in the plainest form that fits it.

use itertools::Itertools;

use crate::game::{Cell, Claims, Condition, Game, Outcome, PerPlayer, Player, TurnOrder};
use crate::input::MAX_FILE_MIB;
use crate::input::goal::{GOALS, Goal, OUTCOMES, keyword};
use crate::input::is_invisible;
use crate::input::names::numbered;

/// Lists that are longer than this, in bytes, get one row for each item.
const LONGEST_ROW: usize = 80;

/// A game file that reads back as exactly the rules of `game`. Labels are left out.
///
/// A game that is one list of lines with a goal gets just the keys `cells`, `goal` and `lines`.
pub fn to_toml(game: &Game) -> String {
    let rules = game.rules();
    let writer = Writer(rules.cells.iter().map(|name| literal(name)).collect());
    let mut rows = vec![];
    let mut key = |key: &str, value: String| rows.push(format!("{key} = {value}\n"));
    let is_numbered = rules.cells == numbered(1, game.cell_count());
    key("cells", if is_numbered { game.cell_count().to_string() } else { list(&writer.0) });
    let goal = plain_goal(game);
    if let Some((goal, _)) = goal {
        key("goal", format!("{:?}", keyword(&GOALS, goal)));
    }
    if rules.claims == Claims::Shared {
        key("claims", "\"shared\"".into());
    }
    let has_start = game.free_count() < game.cell_count();
    if has_start || rules.turns != TurnOrder::alternating(Player::First) {
        let movers = |movers: &[Player]| movers.iter().map(|p| format!("\"{p}\"")).join(", ");
        let (opening, cycle) = (movers(&rules.turns.opening), movers(&rules.turns.cycle));
        key("turns", format!("{{ opening = [{opening}], cycle = [{cycle}] }}"));
    }
    if has_start {
        let [first, second] = rules.start.0.each_ref().map(|held| writer.cells(held));
        key("start", format!("{{ first = {first}, second = {second} }}"));
    }
    if let Some(allowed) = &rules.first_moves {
        key("first_moves", writer.cells(allowed));
    }
    if let Some((_, condition)) = goal {
        let (lines, others): (Vec<_>, Vec<_>) = condition
            .alternatives()
            .iter()
            .partition(|part| part.as_line().is_some_and(|cells| !cells.is_empty()));
        key("lines", list(&lines.iter().map(|line| writer.condition(line)).collect_vec()));
        if !others.is_empty() {
            key("rule", writer.condition(&Condition::any(others.into_iter().cloned())));
        }
    } else {
        if rules.full_board != Outcome::Draw {
            key("full_board", format!("{:?}", keyword(&OUTCOMES, rules.full_board)));
        }
        for (name, conditions) in [("wins", &rules.wins), ("loses", &rules.loses)] {
            for player in Player::BOTH {
                key(&format!("{player}.{name}"), writer.condition(&conditions[player]));
            }
        }
    }
    let text = rows.concat();
    if text.len() as u64 > MAX_FILE_MIB << 20 {
        log::warn!("this game file has more than {MAX_FILE_MIB} MiB, so it cannot be read back");
    }
    text
}

/// The goal and the one condition that give all of the game's conditions, if there are such.
fn plain_goal(game: &Game) -> Option<(Goal, &Condition)> {
    let rules = game.rules();
    GOALS.iter().find_map(|&(_, goal)| {
        let (PerPlayer([first, second]), unused) = if goal.lines_win() {
            (&rules.wins, &rules.loses)
        } else {
            (&rules.loses, &rules.wins)
        };
        let sides_fit = match goal.is_one_sided() {
            true => *second == Condition::NEVER && rules.claims == Claims::Owned,
            false => first == second,
        };
        let fits = sides_fit
            && goal.full_board() == rules.full_board
            && *unused == PerPlayer::both(Condition::NEVER);
        fits.then_some((goal, first))
    })
}

/// A name as a bare number if it is one, and otherwise as a string.
fn literal(name: &str) -> String {
    match name.parse::<u32>() {
        Ok(number) if number.to_string() == name => name.into(),
        _ if !name.contains(is_invisible) => toml::Value::from(name).to_string(),
        _ => {
            let is_plain = |c| !(is_invisible(c) || char::is_control(c) || "\"\\".contains(c));
            let escaped =
                |c| if is_plain(c) { String::from(c) } else { format!("\\U{:08X}", u32::from(c)) };
            format!("\"{}\"", String::from_iter(name.chars().map(escaped)))
        }
    }
}

fn list(items: &[String]) -> String {
    let row = items.join(", ");
    if row.len() <= LONGEST_ROW {
        format!("[{row}]")
    } else {
        format!("[\n  {},\n]", items.join(",\n  "))
    }
}

/// Each cell as the file writes it.
struct Writer(Vec<String>);

impl Writer {
    fn cells(&self, cells: &[Cell]) -> String {
        format!("[{}]", cells.iter().map(|cell| &self.0[cell.index()]).join(", "))
    }

    fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Line(cells) if cells.is_empty() => "{ all = [] }".into(),
            Condition::Line(cells) => self.cells(cells),
            Condition::Not(part) => format!("{{ not = {} }}", self.condition(part)),
            Condition::AtLeast { count, of } => {
                let part = |part: &Condition| match part.as_line() {
                    Some([cell]) => self.0[cell.index()].clone(),
                    _ => self.condition(part),
                };
                let parts = list(&of.iter().map(part).collect_vec());
                match *count {
                    1 => format!("{{ any = {parts} }}"),
                    count if count == of.len() => format!("{{ all = {parts} }}"),
                    count => format!("{{ at_least = {count}, of = {parts} }}"),
                }
            }
            Condition::Connects(network) => {
                let borders = network.borders.iter().map(|border| self.cells(border)).join(", ");
                let edges = network.edges.iter().map(|edge| self.cells(edge)).join(", ");
                format!("{{ connects = [{borders}], neighbours = [{edges}] }}")
            }
        }
    }
}

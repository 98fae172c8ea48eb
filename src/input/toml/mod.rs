//! Game files in TOML.

mod conditions;
mod layout;
mod lists;
mod values;
mod write;

pub use write::to_toml;

use toml::de::DeTable;

use super::error::{Fault, Result};
use super::goal::{self, GOALS, Goal, OUTCOMES, PLAYERS, keyword};
use super::meter::Meter;
use super::names::Names;
use super::{cycles, play};
use crate::game::{
    Cell, Claims, Condition, Game, PerPlayer, Permutation, Phase, Player, Rules, TurnOrder,
};
use conditions::Reader;
use values::{Table, Value};

/// The keys that state conditions: at the top for both players, or in one player's table.
const CONDITION_KEYS: [&str; 5] = ["lines", "meets_all", "rule", "wins", "loses"];
const OTHER_KEYS: [&str; 15] = [
    "cells",
    "goal",
    "claims",
    "group",
    "first",
    "second",
    "full_board",
    "turns",
    "opening",
    "starts",
    "start",
    "moves",
    "first_moves",
    "layout",
    "title",
];

/// Reads a whole file.
pub(super) fn parse(text: &str, meter: &Meter) -> Result<Game> {
    let rest = lists::blanked(text, meter)?;
    let document = DeTable::parse(&rest).map_err(|error| values::syntax_fault(&error, text))?;
    let file =
        Table::document(document.get_ref(), text, &[&OTHER_KEYS[..], &CONDITION_KEYS].concat())?;
    let names = cells(file.require("cells")?)?;
    let generators = file.read("group", |group| generators(group, &names))?.unwrap_or_default();
    let reader = Reader::new(&names, generators, meter);
    let mut rules = conditions(&file, &reader)?;
    if let Some(start) = file.get("start") {
        rules.start = start_position(start, rules.claims, &names)?;
    }
    rules.turns = turns(&file, &rules)?;
    let layout = file.read("layout", |value| layout::parse(value, &names))?;
    let mut game = super::game(rules, layout).map_err(|fault| match file.get("start") {
        Some(start) => fault.at(start.offset()),
        None => fault,
    })?;
    if let Some(moves) = file.get("moves") {
        game = play::after(game, &names, &moves.names(&names)?)?;
    }
    if let Some(allowed) = file.get("first_moves") {
        let rules = Rules { first_moves: Some(allowed.cells(&names)?), ..game.rules().clone() };
        game =
            super::game(rules, game.labels.layout).map_err(|fault| fault.at(allowed.offset()))?;
    }
    game.labels.title =
        file.read("title", Value::word)?.map(|title| title.text.into()).unwrap_or_default();
    Ok(game)
}

fn cells(value: Value) -> Result<Names> {
    match value.as_list() {
        Some(list) if list.is_empty() => Err(value.fault("a game needs at least one cell")),
        Some(list) => {
            Names::declared(list.into_iter().map(Value::word).collect::<Result<Vec<_>>>()?)
        }
        None => Names::parse(value.word()?),
    }
}

fn generators(group: Value, names: &Names) -> Result<Vec<Permutation>> {
    let mut generators = vec![];
    for part in group.as_list().unwrap_or_else(|| vec![group]) {
        let text = part
            .word()
            .map_err(|_| part.fault("write permutations as text, such as \"(1,2,3)(4,5)\""))?;
        cycles::parse(text, names, &mut generators)?;
    }
    Ok(generators)
}

/// The rules with the claims, the conditions and the outcome on a full board.
fn conditions(file: &Table, reader: &Reader) -> Result<Rules> {
    let goal = file.read("goal", |goal| goal.word()?.keyword("goal", &GOALS))?;
    let claims =
        file.read("claims", |claims| goal::claims(claims.word()?))?.unwrap_or(Claims::Owned);
    let own = |player| file.read(keyword(&PLAYERS, player), |table| player_table(table, player));
    let own = PerPlayer([own(Player::First)?, own(Player::Second)?]);
    let stated = |keys: &[&str]| {
        let tables = own.0.iter().flatten().chain([file]);
        tables.flat_map(|table| keys.iter().filter_map(|key| table.get(key))).next()
    };
    match (goal, stated(&CONDITION_KEYS[..3]), stated(&CONDITION_KEYS[3..])) {
        (None, Some(_), _) | (None, _, None) => {
            return Err(Fault::new(
                "the key \"goal\" is missing; choose from achieve, avoid, maker-breaker, avoider-enforcer",
            ));
        }
        (Some(_), None, None) => return Err(Fault::new("the key \"lines\" is missing")),
        _ => {}
    }
    let goal = goal.unwrap_or(Goal::Achieve);
    let at_claims = |fault: Fault| fault.at(file.get("claims").map_or(0, Value::offset));
    let mut rules =
        goal.rules(reader.names.list().to_vec(), claims, reader.lines(file)?).map_err(at_claims)?;
    let (wins, loses) = (reader.orbit(file.get("wins"))?, reader.orbit(file.get("loses"))?);
    for player in Player::BOTH {
        let (mut wins, mut loses) = (vec![wins.clone()], vec![loses.clone()]);
        if let Some(table) = &own[player] {
            let listed = CONDITION_KEYS[..3].iter().find_map(|key| table.get(key));
            if let Some(lines) = listed.filter(|_| goal.is_one_sided() && player == Player::Second)
            {
                let goal = keyword(&GOALS, goal);
                return Err(lines.fault(format!("in {goal}, only the first player has lines")));
            }
            wins.push(reader.orbit(table.get("wins"))?);
            loses.push(reader.orbit(table.get("loses"))?);
            (if goal.lines_win() { &mut wins } else { &mut loses }).push(reader.lines(table)?);
        }
        for (condition, mut more) in
            [(&mut rules.wins[player], wins), (&mut rules.loses[player], loses)]
        {
            more.push(std::mem::replace(condition, Condition::NEVER));
            *condition = Condition::any(more);
        }
    }
    if let Some(outcome) = file.get("full_board") {
        rules.full_board = outcome.word()?.keyword("outcome", &OUTCOMES)?;
    }
    Ok(rules)
}

fn player_table<'t>(table: Value<'t>, player: Player) -> Result<Table<'t>> {
    if let Some((key, _)) =
        table.entries().into_iter().flatten().find(|(key, _)| OTHER_KEYS.contains(&key.text))
    {
        return Err(
            key.fault(format!("the key {:?} must come before the table [{player}]", key.text))
        );
    }
    table.table(&CONDITION_KEYS)
}

fn start_position(start: Value, claims: Claims, names: &Names) -> Result<PerPlayer<Vec<Cell>>> {
    if !start.is_table() {
        return match claims {
            Claims::Shared => Ok(PerPlayer([start.cells(names)?, vec![]])),
            Claims::Owned => Err(start.fault(
                "say whose the cells are, as in start = { first = [1], second = [2] }, or list them in order under moves",
            )),
        };
    }
    let table = start.table(&["first", "second"])?;
    let held = |key| -> Result<_> {
        Ok(super::lines::line(table.read(key, |cells| cells.cells(names))?.unwrap_or_default()))
    };
    Ok(PerPlayer([held("first")?, held("second")?]))
}

/// The turn order from the start position.
fn turns(file: &Table, rules: &Rules) -> Result<TurnOrder> {
    if let Some(order) = file.get("turns").filter(|turns| turns.is_table()) {
        if let Some(needless) = file.get("opening").or(file.get("starts")) {
            return Err(needless.fault("a table under turns already gives every mover"));
        }
        let table = order.table(&["opening", "cycle"])?;
        let movers = |list: Value| list.list()?.into_iter().map(player).collect::<Result<Vec<_>>>();
        let opening = table.read("opening", movers)?.unwrap_or_default();
        let cycle = movers(table.require("cycle")?)?;
        if cycle.is_empty() {
            return Err(order.fault("the cycle of movers cannot be empty"));
        }
        return Ok(TurnOrder { opening, cycle });
    }
    let sizes = file.read("turns", |turns| match turns.as_list().as_deref() {
        Some(&[p, q]) => Ok(PerPlayer([
            play::turn_size("a turn", p.word()?)?,
            play::turn_size("a turn", q.word()?)?,
        ])),
        Some(_) => Err(turns.fault("expected two numbers: the cells in each player's turn")),
        None => play::turn_sizes(turns.word()?),
    })?;
    let starter = file.read("starts", player)?;
    let opening = file.read("opening", |size| play::turn_size("opening", size.word()?))?;
    let order = play::turn_order(
        sizes.unwrap_or(PerPlayer::both(1)),
        starter.unwrap_or(Player::First),
        opening,
    );
    let Some(start) = file.get("start").filter(|_| starter.is_none()) else { return Ok(order) };
    // Play goes on as if the start position had been reached by moves, if it can be.
    let played = rules.start.0.iter().map(Vec::len).sum();
    let reachable =
        order.share(Player::First, Phase(0), played) == rules.start[Player::First].len();
    if reachable || rules.claims == Claims::Shared {
        Ok(order.after(played))
    } else {
        Err(start.fault(
            "no play reaches these numbers of cells, so say who moves next: starts = \"first\" or \
             \"second\"",
        ))
    }
}

fn player(value: Value) -> Result<Player> {
    value.word()?.keyword("player", &PLAYERS)
}

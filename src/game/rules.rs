//! The rules as data, and the validation that makes them a game.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::condition::sorted_set;
use super::{
    Cell, Condition, Labels, MAX_CELLS, MAX_NESTING, MAX_NETWORKS, Outcome, PerPlayer, Permutation,
    Player, Simulator, TurnOrder,
};

/// The most characters in the name of a cell.
const MAX_NAME: usize = 256;

/// On which cells a player's conditions are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claims {
    /// On the cells that the player took.
    Owned,
    /// On all taken cells.
    Shared,
}

impl Claims {
    /// Under which player a position files the cells of `player`. Shared cells have no owner, and
    /// are all filed under the first player.
    #[inline]
    pub fn holder(self, player: Player) -> Player {
        if self == Self::Shared { Player::First } else { player }
    }
}

/// Rules that have not been validated.
///
/// The mover takes one free cell. If its winning condition then holds it wins, and otherwise if its
/// losing condition holds it loses. Otherwise, on a full board, the game ends as `full_board` says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The name of each cell.
    pub cells: Vec<String>,
    /// Whether taken cells have an owner.
    pub claims: Claims,
    /// What wins for each player.
    pub wins: PerPlayer<Condition>,
    /// What loses for each player.
    pub loses: PerPlayer<Condition>,
    /// The outcome when the board fills and no condition has held.
    pub full_board: Outcome,
    /// Who makes each move from the start position.
    pub turns: TurnOrder,
    /// The cells that each player holds in the start position.
    pub start: PerPlayer<Vec<Cell>>,
    /// The cells to which the first move from the start position is restricted.
    pub first_moves: Option<Vec<Cell>>,
}

impl Rules {
    /// Alternating moves on an empty board with owned claims, and no conditions yet.
    pub fn new(cells: Vec<String>) -> Self {
        Self {
            cells,
            claims: Claims::Owned,
            wins: PerPlayer::both(Condition::NEVER),
            loses: PerPlayer::both(Condition::NEVER),
            full_board: Outcome::Draw,
            turns: TurnOrder::alternating(Player::First),
            start: PerPlayer::default(),
            first_moves: None,
        }
    }

    /// The four conditions: both winning ones, then both losing ones.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.wins.0.iter().chain(&self.loses.0)
    }

    /// Whether the players have the same conditions.
    pub fn has_equal_conditions(&self) -> bool {
        self.wins.0[0] == self.wins.0[1] && self.loses.0[0] == self.loses.0[1]
    }
}

/// Why some rules are not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RulesError {
    #[error("a game needs 1 to {MAX_CELLS} cells, and this one has {0}")]
    CellCount(usize),
    #[error("two cells are named {0:?}")]
    RepeatedName(String),
    #[error(
        "the cell name {0:?} is empty, has over {MAX_NAME} characters, or holds a control character or U+FFFD"
    )]
    BadName(String),
    #[error("the rules mention cell number {0}, counted from 0, which does not exist")]
    NoSuchCell(usize),
    #[error("conditions nest more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("a condition tests more than {MAX_NETWORKS} networks for a connection")]
    TooManyNetworks,
    #[error("the turn order needs a cycle of moves, and at most {} moves in all", 2 * MAX_CELLS)]
    TurnOrder,
    #[error("both players hold cell {0} in the start position")]
    HeldTwice(String),
    #[error("the start position is already decided both ways: each player has won or lost in it")]
    DecidedBothWays,
    #[error("none of the allowed first moves is a free cell")]
    NoFirstMove,
}

/// Valid rules in normal form, with their labels.
#[derive(Clone, Debug)]
pub struct Game {
    rules: Rules,
    start_outcome: Option<Outcome>,
    /// How the game is named and drawn.
    pub labels: Labels,
}

impl Game {
    /// Validates and normalises `rules`.
    pub fn new(mut rules: Rules) -> Result<Self, RulesError> {
        validate(&rules)?;
        for condition in rules.wins.0.iter_mut().chain(&mut rules.loses.0) {
            *condition = condition.relabelled(&|cell| cell);
        }
        rules.turns = rules.turns.normalised();
        rules.start = PerPlayer(rules.start.0.map(sorted_set));
        let [first, second] = &mut rules.start.0;
        if let Some(cell) = first.iter().find(|cell| second.binary_search(cell).is_ok()) {
            return Err(RulesError::HeldTwice(rules.cells[cell.index()].clone()));
        }
        let taken = sorted_set(first.iter().chain(&*second).copied());
        if rules.claims == Claims::Shared {
            (*first, *second) = (taken.clone(), vec![]);
        }
        let start_outcome =
            crate::with_width!(rules.cells.len(), W => Simulator::<W>::judge_start(&rules))?;
        if let Some(moves) = rules.first_moves.take().filter(|_| start_outcome.is_none()) {
            let moves = sorted_set(moves.into_iter().filter(|c| taken.binary_search(c).is_err()));
            if moves.is_empty() {
                return Err(RulesError::NoFirstMove);
            }
            rules.first_moves = (moves.len() + taken.len() < rules.cells.len()).then_some(moves);
        }
        Ok(Self { rules, start_outcome, labels: Labels::default() })
    }

    /// The normalised rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.rules.cells.len()
    }

    /// The number of cells that are free in the start position: no play is longer.
    pub fn free_count(&self) -> usize {
        self.cell_count() - self.rules.start.0.iter().map(Vec::len).sum::<usize>()
    }

    /// The name of `cell`.
    pub fn name(&self, cell: Cell) -> &str {
        &self.rules.cells[cell.index()]
    }

    /// The outcome, if the start position is already decided.
    pub fn start_outcome(&self) -> Option<Outcome> {
        self.start_outcome
    }

    /// Whether `permutation` maps each condition to itself. The start position and a restriction on
    /// the first move play no part in this.
    pub fn is_symmetry(&self, permutation: &Permutation) -> bool {
        // A one-to-one map of a finite list into itself is onto. An alternative with no moved cell
        // is its own image, which makes a swap of twins cheap to verify.
        let preserved = |condition: &Condition| {
            let (all, image) = (condition.alternatives(), |cell| permutation.image(cell));
            all.iter().all(|part| {
                let mut is_moved = false;
                part.visit_cells(&mut |cell| is_moved |= image(cell) != cell);
                !is_moved || all.binary_search(&part.relabelled(&image)).is_ok()
            })
        };
        let both =
            |PerPlayer([a, b]): &PerPlayer<Condition>| preserved(a) && (a == b || preserved(b));
        permutation.images().len() == self.cell_count()
            && both(&self.rules.wins)
            && both(&self.rules.loses)
    }

    /// Whether a cell can never harm its holder: claims are owned, nothing loses, and the winning
    /// conditions are monotone.
    pub fn is_monotone_achievement(&self) -> bool {
        self.rules.claims == Claims::Owned
            && self.rules.loses.0.iter().all(|condition| *condition == Condition::NEVER)
            && self.rules.wins.0.iter().all(Condition::is_monotone)
    }
}

/// Fails unless a cell may have this name. U+FFFD stands for bytes that could not be decoded.
pub(crate) fn validate_name(name: &str) -> Result<(), RulesError> {
    let is_good = (1..=MAX_NAME).contains(&name.chars().count())
        && !name.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    is_good.then_some(()).ok_or_else(|| RulesError::BadName(name.chars().take(60).collect()))
}

fn validate(rules: &Rules) -> Result<(), RulesError> {
    let count = rules.cells.len();
    if !(1..=MAX_CELLS).contains(&count) {
        return Err(RulesError::CellCount(count));
    }
    let mut names = HashSet::new();
    for name in &rules.cells {
        validate_name(name)?;
        if !names.insert(name) {
            return Err(RulesError::RepeatedName(name.clone()));
        }
    }
    if rules.turns.cycle.is_empty() || rules.turns.phases() > 2 * MAX_CELLS {
        return Err(RulesError::TurnOrder);
    }
    if rules.conditions().any(|condition| condition.nests_deeper_than(MAX_NESTING)) {
        return Err(RulesError::TooDeep);
    }
    if rules.conditions().any(|condition| condition.network_count() > MAX_NETWORKS) {
        return Err(RulesError::TooManyNetworks);
    }
    let listed = rules.start.0.iter().chain(&rules.first_moves).flatten();
    let mut highest = listed.copied().max().unwrap_or_default();
    rules.conditions().for_each(|c| c.visit_cells(&mut |cell| highest = highest.max(cell)));
    if highest.index() >= count { Err(RulesError::NoSuchCell(highest.index())) } else { Ok(()) }
}

//! A second implementation of the rules, and a plain solver on it. It shares no logic with the
//! library's simulator, so that an error in that one shows.

use std::collections::HashMap;

use gamecert::game::{Cell, Claim, Claims, Condition, Outcome, Player, Question, Rules};

/// Who took each cell.
pub type Board = Vec<Option<Player>>;

pub fn holds(condition: &Condition, held: &dyn Fn(Cell) -> bool) -> bool {
    match condition {
        Condition::Line(cells) => cells.iter().all(|&cell| held(cell)),
        Condition::AtLeast { count, of } => of.iter().filter(|c| holds(c, held)).count() >= *count,
        Condition::Not(part) => !holds(part, held),
        Condition::Connects(network) => {
            let mut seen: Vec<Cell> = vec![];
            let mut pending = network.borders[0].clone();
            while let Some(cell) = pending.pop() {
                if held(cell) && !seen.contains(&cell) {
                    seen.push(cell);
                    pending.extend(network.edges.iter().filter(|e| e.contains(&cell)).flatten());
                }
            }
            network.borders[1].iter().any(|cell| seen.contains(cell))
        }
    }
}

pub fn start(rules: &Rules) -> Board {
    let holder =
        |cell| Player::BOTH.into_iter().find(|&player| rules.start[player].contains(&cell));
    (0..rules.cells.len()).map(|cell| holder(Cell::new(cell))).collect()
}

/// Who makes move number `ply`, counted from 0 at the start position.
pub fn mover(rules: &Rules, ply: usize) -> Player {
    *rules.turns.opening.iter().chain(rules.turns.cycle.iter().cycle()).nth(ply).unwrap()
}

pub fn moves(rules: &Rules, board: &Board, ply: usize) -> Vec<Cell> {
    let allowed =
        |cell: &Cell| ply > 0 || rules.first_moves.as_ref().is_none_or(|m| m.contains(cell));
    (0..board.len()).filter(|&cell| board[cell].is_none()).map(Cell::new).filter(allowed).collect()
}

fn by_conditions(rules: &Rules, board: &Board, player: Player) -> Option<Outcome> {
    let held = |cell: Cell| match rules.claims {
        Claims::Owned => board[cell.index()] == Some(player),
        Claims::Shared => board[cell.index()].is_some(),
    };
    if holds(&rules.wins[player], &held) {
        Some(Outcome::win_for(player))
    } else {
        holds(&rules.loses[player], &held).then(|| Outcome::win_for(player.other()))
    }
}

fn by_full_board(rules: &Rules, board: &Board) -> Option<Outcome> {
    board.iter().all(Option::is_some).then_some(rules.full_board)
}

/// How the game ends just after a move by `mover`, if it does.
pub fn ending(rules: &Rules, board: &Board, mover: Player) -> Option<Outcome> {
    by_conditions(rules, board, mover).or_else(|| by_full_board(rules, board))
}

pub fn start_outcome(rules: &Rules) -> Option<Outcome> {
    let board = start(rules);
    by_conditions(rules, &board, Player::First).or_else(|| ending(rules, &board, Player::Second))
}

/// Can `player` force a win within `depth` moves?
pub fn wins(rules: &Rules, player: Player, depth: Option<usize>) -> bool {
    let mut search = Search { rules, player, depth, memo: HashMap::new() };
    match start_outcome(rules) {
        Some(outcome) => outcome == Outcome::win_for(player),
        None => search.wins(&start(rules), 0),
    }
}

/// Can `player` force a win within `moves` moves from an undecided `board`, before move `ply`?
pub fn wins_from(rules: &Rules, player: Player, board: &Board, ply: usize, moves: usize) -> bool {
    Search { rules, player, depth: Some(ply + moves), memo: HashMap::new() }.wins(board, ply)
}

/// Whether play can go on from `board`. A shared line that counts for one player only does not stop
/// the other.
pub fn is_undecided(rules: &Rules, board: &Board) -> bool {
    let may_linger = rules.claims == Claims::Shared && !rules.has_equal_conditions();
    let unmet = Player::BOTH.iter().all(|&player| by_conditions(rules, board, player).is_none());
    board.contains(&None) && (may_linger || unmet)
}

/// Whether `claim` is true.
pub fn confirms(rules: &Rules, claim: Claim) -> bool {
    let question = match claim {
        Claim::Outcome(_) => Question::Outcome,
        Claim::Wins { player, depth, .. } => Question::Wins { player, depth },
    };
    answer(rules, question) == claim
}

pub fn answer(rules: &Rules, question: Question) -> Claim {
    match question {
        Question::Wins { player, depth } => {
            Claim::Wins { player, depth, wins: wins(rules, player, depth) }
        }
        Question::Outcome => {
            let winner = Player::BOTH.into_iter().find(|&player| wins(rules, player, None));
            Claim::Outcome(winner.map_or(Outcome::Draw, Outcome::win_for))
        }
    }
}

struct Search<'r> {
    rules: &'r Rules,
    player: Player,
    depth: Option<usize>,
    memo: HashMap<Board, bool>,
}

impl Search<'_> {
    fn wins(&mut self, board: &Board, ply: usize) -> bool {
        if self.depth == Some(ply) {
            return false;
        }
        if let Some(&known) = self.memo.get(board) {
            return known;
        }
        let (rules, player, mover) = (self.rules, self.player, mover(self.rules, ply));
        let mut results = moves(rules, board, ply).into_iter().map(|cell| {
            let mut next = board.clone();
            next[cell.index()] = Some(mover);
            match ending(rules, &next, mover) {
                Some(outcome) => outcome == Outcome::win_for(player),
                None => self.wins(&next, ply + 1),
            }
        });
        let wins = if mover == player { results.any(|won| won) } else { results.all(|won| won) };
        self.memo.insert(board.clone(), wins);
        wins
    }
}

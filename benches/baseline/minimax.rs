//! Baseline for any game given by explicit lines on at most 128 cells: can one player force a win?
//! Memoised minimax with no symmetry and no threat reasoning. One thread, no certificate.
//!
//! Standard input, one item a line, cells numbered from 0 and players 0 and 1:
//!   cells N | prover P | turns P P P ... | shared | start P CELL... | opening CELL...
//!   win P CELL... | lose P CELL... | full-board-winner P
use std::collections::HashMap;

#[derive(Default)]
struct Game {
    cells: usize,
    prover: usize,
    turns: Vec<usize>,
    shared: bool,
    opening: Option<u128>,
    win: [Vec<u128>; 2],
    lose: [Vec<u128>; 2],
    full_board_winner: Option<usize>,
}

impl Game {
    /// With only winning lines in play, the prover needs one that is still within reach.
    fn hopeless(&self, held: [u128; 2], ply: usize) -> bool {
        let p = self.prover;
        let moves = self.turns[ply..].iter().filter(|&&t| t == p).count() as u32;
        !self.shared
            && self.lose[1 - p].is_empty()
            && self.full_board_winner != Some(p)
            && !self.win[p]
                .iter()
                .any(|l| l & held[1 - p] == 0 && (l & !held[p]).count_ones() <= moves)
    }

    fn prover_wins(
        &self,
        held: [u128; 2],
        ply: usize,
        memo: &mut HashMap<[u128; 2], bool>,
    ) -> bool {
        let taken = held[0] | held[1];
        if taken.count_ones() as usize == self.cells {
            return self.full_board_winner == Some(self.prover);
        }
        if ply == self.turns.len() || self.hopeless(held, ply) {
            return false;
        }
        if let Some(&known) = memo.get(&held) {
            return known;
        }
        let mover = self.turns[ply];
        let side = if self.shared { 0 } else { mover };
        let allowed = self.opening.filter(|_| ply == 0).unwrap_or(!0) & !taken;
        let wanted = mover == self.prover;
        let mut open = vec![];
        for cell in (0..self.cells).filter(|c| allowed >> c & 1 == 1) {
            let mut next = held;
            next[side] |= 1 << cell;
            let completes = |lines: &[u128]| lines.iter().any(|l| l & !next[side] == 0);
            if completes(&self.win[mover]) {
                return wanted;
            }
            if !completes(&self.lose[mover]) {
                open.push(next);
            }
        }
        let found = open.into_iter().any(|next| self.prover_wins(next, ply + 1, memo) == wanted);
        memo.insert(held, found == wanted);
        found == wanted
    }
}

fn main() {
    let (mut game, mut start) = (Game::default(), [0; 2]);
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let mut words = line.split_whitespace();
        let Some(item) = words.next() else { continue };
        let n: Vec<usize> = words.map(|w| w.parse().expect("a number")).collect();
        let mask = |cells: &[usize]| cells.iter().fold(0u128, |m, c| m | 1 << c);
        match item {
            "cells" => game.cells = n[0],
            "prover" => game.prover = n[0],
            "turns" => game.turns = n,
            "shared" => game.shared = true,
            "start" => start[n[0]] = mask(&n[1..]),
            "opening" => game.opening = Some(mask(&n)),
            "win" => game.win[n[0]].push(mask(&n[1..])),
            "lose" => game.lose[n[0]].push(mask(&n[1..])),
            "full-board-winner" => game.full_board_winner = Some(n[0]),
            _ => panic!("unknown item {item}"),
        }
    }
    let mut memo = HashMap::new();
    println!("{} {} positions", game.prover_wins(start, 0, &mut memo), memo.len());
}

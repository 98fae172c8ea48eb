//! Baseline for one-colour cycle avoidance on K_n, played with semilines or whole edges.
//! Usage: cycle_avoidance semilines|edges CYCLE(3|4) N(<=16)
//! Depth-first search, memoised on a refined relabelling. One thread, no certificate.
use std::collections::HashMap;

type Rows = [u16; 16];
type Key = (u128, u128);

#[derive(Clone, Copy)]
struct Position {
    whole: Rows,
    /// Pairs with no semiline yet that could still become a safe edge.
    untouched: Rows,
    /// An untouched pair that can never be completed is one free move; free moves cancel in twos.
    free_move: bool,
}

struct Solver {
    n: usize,
    cycle: usize,
    memo: HashMap<Key, bool>,
}

fn bits(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let i = mask.trailing_zeros();
            mask &= mask - 1;
            i as usize
        })
    })
}

fn mix(x: u64) -> u64 {
    let x = (x ^ (x >> 31)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    x ^ (x >> 29)
}

impl Solver {
    /// The vertices whose edge to `u` would close a cycle.
    fn closing(&self, p: &Position, u: usize) -> u16 {
        bits(p.whole[u]).fold(0, |found, a| match self.cycle {
            3 => found | p.whole[a],
            _ => {
                bits(p.whole[a] & !(1 << u)).fold(found, |found, b| found | p.whole[b] & !(1 << a))
            }
        })
    }

    fn live(&self, p: &Position, u: usize) -> u16 {
        !(self.closing(p, u) | p.whole[u]) & ((1 << u) - 1)
    }

    fn refine(&self, p: &Position, colour: &mut [u64; 16]) {
        for _ in 0..2 {
            let old = *colour;
            let sum = |row| bits(row).fold(0u64, |s, v| s.wrapping_add(old[v]));
            for u in 0..self.n {
                let seen =
                    mix(sum(p.whole[u])).wrapping_add(mix(sum(p.untouched[u]) ^ 77).rotate_left(7));
                colour[u] = mix(old[u].wrapping_add(seen));
            }
        }
    }

    /// The whole position under some relabelling: equal keys always mean isomorphic positions.
    fn key(&self, p: &Position) -> Key {
        let n = self.n;
        let mut colour = std::array::from_fn(|u| {
            mix(u64::from(1 + 32 * p.whole[u].count_ones() + p.untouched[u].count_ones()))
        });
        let mut order: [usize; 16] = std::array::from_fn(|u| u);
        for _ in 0..n {
            self.refine(p, &mut colour);
            order[..n].sort_unstable_by_key(|&u| colour[u]);
            let twins = |a: usize, b: usize| {
                ((p.whole[a] ^ p.whole[b]) | (p.untouched[a] ^ p.untouched[b])) & !(1 << a | 1 << b)
                    == 0
            };
            match order[..n].windows(2).find(|w| colour[w[0]] == colour[w[1]] && !twins(w[0], w[1]))
            {
                Some(w) => colour[w[0]] = mix(colour[w[0]] ^ 5),
                None => break,
            }
        }
        let mut key = (0, u128::from(p.free_move));
        for i in 0..n {
            for j in 0..i {
                key.0 = key.0 << 1 | u128::from(p.whole[order[i]] >> order[j] & 1);
                key.1 = key.1 << 1 | u128::from(p.untouched[order[i]] >> order[j] & 1);
            }
        }
        key
    }

    fn children(&self, p: &Position) -> Vec<Position> {
        let (mut completed, mut started) = (vec![], vec![]);
        for u in 0..self.n {
            for v in bits(self.live(p, u)) {
                let mut q = *p;
                if p.untouched[u] >> v & 1 == 1 {
                    q.untouched[u] ^= 1 << v;
                    q.untouched[v] ^= 1 << u;
                    started.push(q);
                    continue;
                }
                q.whole[u] |= 1 << v;
                q.whole[v] |= 1 << u;
                let mut dead_ends = 0;
                for x in 0..self.n {
                    let dead = q.untouched[x] & self.closing(&q, x);
                    dead_ends += dead.count_ones();
                    q.untouched[x] ^= dead;
                }
                q.free_move ^= dead_ends / 2 % 2 == 1;
                completed.push(q);
            }
        }
        completed
            .sort_by_cached_key(|q| (0..self.n).map(|u| self.live(q, u).count_ones()).sum::<u32>());
        completed.extend(p.free_move.then_some(Position { free_move: false, ..*p }));
        completed.extend(started);
        completed
    }

    fn mover_wins(&mut self, p: &Position, key: Key) -> bool {
        if let Some(&known) = self.memo.get(&key) {
            return known;
        }
        let children: Vec<_> = self.children(p).into_iter().map(|q| (self.key(&q), q)).collect();
        let wins = children.iter().any(|(k, _)| self.memo.get(k) == Some(&false))
            || children.iter().any(|(k, q)| !self.mover_wins(q, *k));
        self.memo.insert(key, wins);
        wins
    }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let (cycle, n) = (args[2].parse().expect("CYCLE"), args[3].parse().expect("N"));
    assert!((3..=4).contains(&cycle) && (cycle..=16).contains(&n));
    let mut start = Position { whole: [0; 16], untouched: [0; 16], free_move: false };
    if args[1] == "semilines" {
        for u in 0..n {
            start.untouched[u] = ((1u32 << n) - 1) as u16 ^ 1 << u;
        }
    }
    let mut solver = Solver { n, cycle, memo: HashMap::new() };
    let first = solver.mover_wins(&start, solver.key(&start));
    println!("{} {} positions", if first { "first" } else { "second" }, solver.memo.len());
}

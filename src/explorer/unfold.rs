//! Plays a strategy against every opposing move, the shortest plays first.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Unfolding;
use super::frame::{Form, Frames};
use crate::game::{Cell, Game, Outcome, PerPlayer, Permutation, Position, Simulator};
use crate::limits::Budget;
use crate::play::Line;
use crate::replay::{Playbook, Replay};

/// Each of `books` gets an equal share of the bytes and the time that the earlier ones left.
pub(super) fn all<const W: usize>(
    game: &Game,
    books: &[Playbook],
    mut bytes: usize,
    budget: &Budget,
) -> Vec<Unfolding> {
    let sim = Simulator::<W>::new(game);
    let frames = Frames::new(&sim);
    let unfold = |(done, book)| {
        let waiting = books.len() - done;
        let left = budget.limits().time.map(|time| time.saturating_sub(budget.elapsed()));
        let share = left.map_or(budget.clone(), |t| budget.clone().at_most(t / waiting as u32));
        let mut walk = Walk { sim: &sim, frames: &frames, graph: Graph::default() };
        let (root, opening) = walk.run(book, bytes / waiting, &share);
        bytes = bytes.saturating_sub(walk.graph.bytes());
        walk.graph.finish(book, root, opening)
    };
    books.iter().enumerate().map(unfold).collect()
}

/// The first play that reached a state. The strategy goes on from that one for all the others.
#[derive(Clone)]
struct Visit<'p> {
    replay: Replay<'p>,
    /// From the cells of the replay to those of the state.
    naming: Permutation,
}

/// The replies to an opposing move, in the names of the state that it leaves, and what they reach.
struct Answer<'p, const W: usize> {
    replies: Vec<Cell>,
    reached: Reached<'p, W>,
}

enum Reached<'p, const W: usize> {
    State { form: Form<W>, word: Vec<Permutation>, visit: Box<Visit<'p>> },
    End(Option<Outcome>, Option<Line>),
}

struct Walk<'s, const W: usize> {
    sim: &'s Simulator<'s, W>,
    frames: &'s Frames<'s, W>,
    graph: Graph<W>,
}

impl<const W: usize> Walk<'_, W> {
    /// Gives the root, and the moves of the shortest play that is cut short, if one is.
    fn run(&mut self, book: &Playbook, bytes: usize, budget: &Budget) -> ([i32; 2], Option<usize>) {
        let naming = Permutation::identity(self.sim.game.cell_count());
        let first = self.answer(&Visit { replay: book.start(), naming }, None);
        let root = self.graph.add(&first, None);
        let Reached::State { visit, .. } = first.reached else { return (root, None) };
        // A replay is too large to keep for each waiting state. States that follow each other have
        // nearly the same ancestors, so those of the last one are kept instead.
        let mut path = vec![(0, *visit)];
        let mut state = 0;
        while state < self.graph.states.len() {
            self.go_to(state, &mut path);
            let visit = &path[path.len() - 1].1;
            let mut moves = vec![];
            for cell in visit.replay.legal_moves().iter() {
                if self.graph.bytes() > bytes || budget.check().is_err() {
                    return (root, Some(visit.replay.moves_made()));
                }
                let answer = self.answer(visit, Some(cell));
                let [answer, target] = self.graph.add(&answer, Some((state, cell)));
                moves.extend([visit.naming.image(cell).index() as i32, answer, target]);
            }
            self.graph.row_bytes += json_length(&moves);
            self.graph.states[state].extend(moves);
            budget.advance(1);
            state += 1;
        }
        (root, None)
    }

    /// Makes `path` hold the visits from the first state to `state`.
    fn go_to<'p>(&self, mut state: usize, path: &mut Vec<(usize, Visit<'p>)>) {
        let mut missing = vec![];
        while let Some((parent, cell)) = self.graph.origins[state]
            && !path.iter().any(|(on_path, _)| *on_path == state)
        {
            missing.push((state, cell));
            state = parent;
        }
        path.retain(|(on_path, _)| *on_path <= state);
        for (state, cell) in missing.into_iter().rev() {
            match self.answer(&path[path.len() - 1].1, Some(cell)).reached {
                Reached::State { visit, .. } => path.push((state, *visit)),
                Reached::End(..) => unreachable!("the same move has reached a state before"),
            }
        }
    }

    /// Plays the `opposing` move, a cell of the replay, and then all that the prover does.
    fn answer<'p>(&self, from: &Visit<'p>, opposing: Option<Cell>) -> Answer<'p, W> {
        let (mut replay, name) = (from.replay.clone(), |cell| from.naming.image(cell));
        opposing.inspect(|&cell| replay.opposing_move(cell).expect("the move is legal"));
        let replies = std::iter::from_fn(|| replay.prover_move()).map(name).collect();
        let held =
            PerPlayer::from_fn(|holder| replay.position().held[holder].iter().map(name).collect());
        let position = Position { held };
        if replay.mover().is_none() {
            let line = |_| Line::ending(self.sim, &position, replay.moves_made());
            let reached = Reached::End(replay.outcome(), replay.outcome().and_then(line));
            return Answer { replies, reached };
        }
        let (form, word) = self.frames.form(&position);
        let naming = word.iter().fold(from.naming.clone(), |naming, next| naming.then(next));
        let visit = Box::new(Visit { replay, naming });
        Answer { replies, reached: Reached::State { form, word, visit } }
    }
}

/// An [`Unfolding`] in the making.
#[derive(Default)]
struct Graph<const W: usize> {
    /// The pairs are part of a state, so that those which the reader sees do not change unprovoked.
    known: FxHashMap<(Form<W>, i32), i32>,
    states: Vec<Vec<i32>>,
    /// The state from which each was first reached, and the move as that state's replay names it.
    origins: Vec<Option<(usize, Cell)>>,
    row_bytes: usize,
    answers: Table<(Vec<Cell>, Vec<i32>)>,
    symmetries: Table<Vec<Cell>>,
    pairings: Table<Vec<[Cell; 2]>>,
    endings: Table<(Option<Outcome>, Option<Line>)>,
}

impl<const W: usize> Graph<W> {
    /// Gives the number of `answer`, and its target.
    fn add(&mut self, answer: &Answer<W>, origin: Option<(usize, Cell)>) -> [i32; 2] {
        let (word, target) = match &answer.reached {
            Reached::End(outcome, line) => (vec![], !self.endings.number((*outcome, line.clone()))),
            Reached::State { form, word, visit } => {
                let named = visit.replay.pairs().into_iter().map(|pair| {
                    let [a, b] = pair.map(|cell| visit.naming.image(cell));
                    [a.min(b), a.max(b)]
                });
                let pairing = self.pairings.number(named.sorted().collect());
                let state = *self.known.entry((*form, pairing)).or_insert_with(|| {
                    self.states.push(vec![pairing]);
                    self.origins.push(origin);
                    self.row_bytes += json_length(&[pairing]);
                    self.states.len() as i32 - 1
                });
                (word.iter().map(|s| self.symmetries.number(s.images().into())).collect(), state)
            }
        };
        [self.answers.number((answer.replies.clone(), word)), target]
    }

    fn bytes(&self) -> usize {
        let tables = self.answers.bytes + self.symmetries.bytes + self.pairings.bytes;
        self.row_bytes + tables + self.endings.bytes
    }

    fn finish(self, book: &Playbook, root: [i32; 2], opening: Option<usize>) -> Unfolding {
        let plan = book.plan();
        Unfolding {
            prover: plan.prover,
            aim: plan.aim,
            depth: plan.depth,
            root,
            states: self.states,
            answers: self.answers.into_list(),
            symmetries: self.symmetries.into_list(),
            pairings: self.pairings.into_list(),
            endings: self.endings.into_list(),
            opening,
        }
    }
}

/// Numbers different items from 0, and counts the bytes of their list.
#[derive(Default)]
struct Table<T> {
    numbers: FxHashMap<T, i32>,
    bytes: usize,
}

impl<T: Eq + Hash + Serialize> Table<T> {
    fn number(&mut self, item: T) -> i32 {
        let next = self.numbers.len() as i32;
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.bytes += json_length(item);
            next
        })
    }

    fn into_list(self) -> Vec<T> {
        self.numbers.into_iter().sorted_by_key(|entry| entry.1).map(|entry| entry.0).collect()
    }
}

/// The bytes of `item` in a list, with its comma.
fn json_length(item: &impl Serialize) -> usize {
    serde_json::to_vec(item).expect("it has no maps").len() + 1
}

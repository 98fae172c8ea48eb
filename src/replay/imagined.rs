//! The game in which the certificate is played, and how moves cross between it and the real game.
//!
//! Once its cells are renamed, the real position is the imagined one, or dominates it on the live
//! lines, or has the same residual. Each of these relations is transitive, so one imagined game is
//! enough however many links have been followed.

use std::rc::Rc;

use super::leaves::Leaf;
use super::{Playbook, Replay, WIDE, sorting};
use crate::certificate::rules::{Overlaps, Residual};
use crate::certificate::{Link, NodeId, State, Tactic, Then, View, Word};
use crate::game::{Cell, PerPlayer, Permutation, Position};

#[derive(Clone, Debug)]
pub(super) struct Imagined<'p> {
    book: &'p Playbook<'p>,
    /// From real cells to imagined ones.
    renaming: Permutation,
    /// Always one position. It is marked as not exact where the certificate knows only a cube.
    state: State<WIDE>,
    stage: Stage<'p>,
    /// Whether the two games are known to agree only in their residuals.
    by_residual: bool,
    /// The opponent made a spare move that the imagined game has not seen; the prover cancels it.
    owes_spare_move: bool,
    /// Real cells that are answered in pairs, outside the imagined game; the earliest come first.
    pairs: Vec<[Cell; 2]>,
    /// The partner of the opponent's last move, if that was in one of `pairs`.
    partner: Option<Cell>,
}

/// Where the certificate has got to.
#[derive(Clone, Debug)]
enum Stage<'p> {
    /// Within a link, of which only the moves still to be made are left.
    Link(Link),
    /// At a node or the root, waiting for an opposing move.
    Replies {
        tactic: Rc<Tactic>,
        at_root: bool,
    },
    Leaf(Leaf),
    /// Within a part, whose real game is this imagined one.
    Part(Box<Replay<'p>>),
    /// The imagined game has ended well, so the real one will, whatever the prover does.
    Over,
}

impl<'p> Imagined<'p> {
    pub fn new(book: &'p Playbook<'p>) -> Self {
        let mut new = Self {
            book,
            renaming: Permutation::identity(book.game().cell_count()),
            state: State::start(&book.sim, book.plan().depth),
            stage: Stage::Over,
            by_residual: false,
            owes_spare_move: false,
            pairs: vec![],
            partner: None,
        };
        if book.game().start_outcome().is_none() && new.state.moves_left > 0 {
            new.begin(book.root.clone(), true);
            new.settle();
        }
        new
    }

    /// The real cell that the strategy takes in the `real` position.
    pub fn prover_move(&mut self, real: &Position<WIDE>) -> Option<Cell> {
        if self.partner.is_some() {
            return self.partner.take();
        }
        loop {
            if std::mem::take(&mut self.owes_spare_move) {
                return self.odd_spare_move(real);
            }
            let cell = match &mut self.stage {
                Stage::Link(link) => link.moves.remove(0),
                Stage::Leaf(leaf) => leaf.choose(&self.state)?,
                Stage::Part(part) => part.prover_move()?,
                Stage::Replies { .. } | Stage::Over => return None,
            };
            let (wish, is_spare) = (self.renaming.inverse().image(cell), self.is_spare(cell));
            self.play(cell);
            self.settle();
            if !is_spare {
                return Some(wish);
            }
            if let Some(spare) = self.odd_spare_move(real) {
                return Some(spare);
            }
            // The real game may have no spare move left. Imagine that the opponent cancels this one.
            self.answer(self.odd_spare_move(&self.position())?);
        }
    }

    /// Follows an opposing move on the real `cell`, after which the real game goes on.
    pub fn opposing_move(&mut self, cell: Cell) {
        if let Some(&[a, b]) = self.pairs.iter().find(|pair| pair.contains(&cell)) {
            self.partner = Some(if a == cell { b } else { a });
            return;
        }
        let cell = self.renaming.image(cell);
        let imagined = if self.is_spare(cell) {
            let spare = self.odd_spare_move(&self.position());
            self.owes_spare_move = spare.is_none();
            spare
        } else {
            // A cell that the imagined opponent holds already counts as any other.
            Some(cell).filter(|&cell| self.state.free.contains(cell)).or(self.state.free.first())
        };
        imagined.into_iter().for_each(|cell| self.answer(cell));
    }

    /// The pairs of real cells within which the prover answers; of two that overlap, the earlier.
    pub fn pairs(&self) -> Vec<[Cell; 2]> {
        let imagined = match &self.stage {
            Stage::Leaf(leaf) => leaf.pairs.clone(),
            Stage::Part(part) => part.pairs(),
            _ => return self.pairs.clone(),
        };
        let real = self.renaming.inverse();
        let is_open = |&cell: &Cell| self.state.free.contains(cell) && !self.is_spare(cell);
        let open = imagined.into_iter().filter(|pair| pair.iter().all(is_open));
        self.pairs.iter().copied().chain(open.map(|pair| pair.map(|c| real.image(c)))).collect()
    }

    /// Makes an opposing move in the imagined game, and looks up its answer.
    fn answer(&mut self, mut cell: Cell) {
        match &mut self.stage {
            Stage::Leaf(leaf) => leaf.see(cell),
            // Once the part has ended, it takes no more moves and has none to give.
            Stage::Part(part) => part.opposing_move(cell).unwrap_or_default(),
            Stage::Replies { tactic, at_root } => {
                let tactic = tactic.clone();
                if self.state.exact && !*at_root {
                    cell = self.answered_move(cell);
                }
                let Tactic::Replies { listed, otherwise } = &*tactic else { return };
                let link = listed.iter().find(|(listed, _)| *listed == cell).map(|(_, link)| link);
                self.stage = link.or(otherwise.as_ref()).cloned().map_or(Stage::Over, Stage::Link);
            }
            Stage::Link(_) | Stage::Over => return,
        }
        self.play(cell);
        self.settle();
    }

    /// Renames `cell` as the move that a node answers in its stead: the lowest free cell of its
    /// class, or in a view a strongest one.
    fn answered_move(&mut self, cell: Cell) -> Cell {
        let answered = if self.book.plan().view == View::Whole {
            let class = self.book.twins.classes().find(|class| class.contains(cell));
            class.and_then(|class| (class & self.state.free).first())
        } else {
            let overlaps = Overlaps::of(&self.book.sim, &self.state);
            std::iter::successors(Some(cell), |&cell| overlaps.stronger(cell)).last()
        };
        let answered = answered.unwrap_or(cell);
        self.rename(&Permutation::swap(self.book.game().cell_count(), cell, answered));
        answered
    }

    fn play(&mut self, cell: Cell) {
        let (turns, mut position) = (&self.book.game().rules().turns, self.position());
        let (phase, moves_left) = (self.state.phase, self.state.moves_left - 1);
        let ending = self.book.sim.play(&mut position, turns.mover(phase), cell);
        let next = State::of(&self.book.sim, &position, turns.next(phase), moves_left.into());
        self.state = State { exact: self.state.exact, ..next };
        if ending.is_some() || moves_left == 0 {
            self.stage = Stage::Over;
        }
    }

    /// Follows links that have no moves left, until somebody has to move.
    fn settle(&mut self) {
        while let Stage::Link(link) = &self.stage
            && link.moves.is_empty()
        {
            match link.then.clone() {
                Then::Node { id, word } => self.enter(id, &word),
                Then::NodeWithPairs { id, word, pairs } => {
                    self.enter(id, &word);
                    let real = self.renaming.inverse();
                    self.pairs.extend(pairs.iter().map(|pair| pair.map(|cell| real.image(cell))));
                }
                then => {
                    self.stage =
                        Leaf::new(self.book, &self.state, then).map_or(Stage::Over, Stage::Leaf)
                }
            }
        }
    }

    fn enter(&mut self, id: NodeId, word: &Word) {
        let book = self.book;
        word.iter().for_each(|symmetry| self.rename(&book.symmetries[symmetry.0 as usize]));
        if self.state.exact {
            let State { held: PerPlayer([first, second]), free, .. } = self.state;
            self.rename(&sorting(&book.twins, book.game().cell_count(), &[first, second, free]));
        }
        if let Some(part) = book.parts.get(id.0 as usize) {
            self.imagine(Some(part.sim.start()), part.plan().depth.unwrap_or(usize::MAX));
            self.stage = Stage::Part(Box::new(Replay::new(part)));
        } else {
            let node = book.node(id);
            self.imagine(node.position, node.moves_left.into());
            self.begin(node.tactic, false);
        }
    }

    /// Goes over to a node's position. A cube has none, and leaves the position as it is.
    fn imagine(&mut self, position: Option<Position<WIDE>>, moves_left: usize) {
        let (book, phase) = (self.book, self.state.phase);
        let state = State::of(&book.sim, &position.unwrap_or(self.position()), phase, moves_left);
        self.state = State { exact: position.is_some(), ..state };
        self.by_residual |= book.spare_moves.is_some() && self.state.exact && state.is_unbounded();
    }

    fn begin(&mut self, tactic: Tactic, at_root: bool) {
        self.stage = match tactic {
            Tactic::Follow(link) => Stage::Link(link),
            replies => Stage::Replies { tactic: replies.into(), at_root },
        };
    }

    fn rename(&mut self, permutation: &Permutation) {
        self.renaming = self.renaming.then(permutation);
        self.state.rename(|cell| permutation.image(cell));
    }

    fn position(&self) -> Position<WIDE> {
        Position { held: self.state.held }
    }

    fn residual(&self, position: &Position<WIDE>) -> Option<Residual<WIDE>> {
        let rule = self.book.spare_moves.as_ref().filter(|_| self.by_residual)?;
        rule.residual(&State::of(&self.book.sim, position, self.state.phase, usize::MAX))
    }

    /// The lowest spare move of `position`, if it has an odd number of them.
    fn odd_spare_move(&self, position: &Position<WIDE>) -> Option<Cell> {
        let residual = self.residual(position)?;
        (residual.moves_to_answer() - residual.open).first()
    }

    /// Whether the imagined `cell` is outside the part on which the two games agree.
    fn is_spare(&self, cell: Cell) -> bool {
        self.residual(&self.position()).is_some_and(|residual| !residual.open.contains(cell))
    }
}

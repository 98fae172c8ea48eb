//! What has been learned, and how one player's part of it becomes a strategy.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::cube::Cube;
use super::images::{Images, Word};
use crate::certificate::{
    Link, NodeId, Plan, State, Strategy, StrategyWriter, SymmetryId, Tactic, Then,
};
use crate::game::{Cell, Game, Player};

/// A lemma that holds once a word of symmetries has been applied.
#[derive(Clone, Debug)]
pub(super) struct Image {
    pub lemma: usize,
    pub word: Word,
}

/// Why a player meets its aim.
#[derive(Debug)]
pub(super) enum Reason {
    /// It needs only to block.
    Blockade,
    /// It has a move, which leads to a lemma or else settles the question.
    Move(Cell, Option<Image>),
    /// These opposing moves, in order, lead to lemmas. The others end the play, or are conceded.
    Replies(Vec<(Cell, Image)>),
}

impl Reason {
    fn lemmas(&self) -> impl Iterator<Item = usize> {
        let (one, many) = match self {
            Self::Blockade => (None, &[][..]),
            Self::Move(_, then) => (then.as_ref(), &[][..]),
            Self::Replies(replies) => (None, &replies[..]),
        };
        one.into_iter().chain(many.iter().map(|(_, image)| image)).map(|image| image.lemma)
    }
}

/// "`prover` meets its aim from `state`": a node of that player's strategy.
#[derive(Debug)]
pub(super) struct Lemma<const W: usize> {
    pub prover: Player,
    pub state: State<W>,
    /// The positions that the node covers, among those at a fitting move.
    pub cube: Cube<W>,
    pub reason: Reason,
}

/// All lemmas, each after those that its reason names.
#[derive(Debug, Default)]
pub(super) struct Lemmas<const W: usize>(Vec<Lemma<W>>);

impl<const W: usize> Lemmas<W> {
    pub fn add(&mut self, lemma: Lemma<W>) -> usize {
        self.0.push(lemma);
        self.0.len() - 1
    }

    /// The most moves that a move or replies take, with their lemmas.
    pub fn length(&self, reason: &Reason) -> usize {
        1 + reason.lemmas().map(|id| usize::from(self[id].state.moves_left)).fold(0, usize::max)
    }

    /// The strategy that begins with `root`, and has just the lemmas that this needs.
    pub fn strategy(&self, game: &Game, plan: Plan, root: &Reason, images: &Images<W>) -> Strategy {
        let mut needed = vec![false; self.0.len()];
        root.lemmas().for_each(|id| needed[id] = true);
        for (id, lemma) in self.0.iter().enumerate().rev() {
            if needed[id] {
                lemma.reason.lemmas().for_each(|id| needed[id] = true);
            }
        }
        let mut decoder = Decoder {
            images,
            writer: StrategyWriter::new(game),
            nodes: FxHashMap::default(),
            symmetries: FxHashMap::default(),
        };
        for (id, lemma) in self.0.iter().enumerate().filter(|&(id, _)| needed[id]) {
            let tactic = decoder.tactic(&lemma.reason);
            decoder.nodes.insert(id, decoder.writer.node(&lemma.state, &tactic));
        }
        let root = decoder.tactic(root);
        decoder.writer.finish(plan, &root)
    }
}

impl<const W: usize> Index<usize> for Lemmas<W> {
    type Output = Lemma<W>;

    fn index(&self, id: usize) -> &Lemma<W> {
        &self.0[id]
    }
}

struct Decoder<'i, const W: usize> {
    images: &'i Images<W>,
    writer: StrategyWriter,
    nodes: FxHashMap<usize, NodeId>,
    symmetries: FxHashMap<u32, SymmetryId>,
}

impl<const W: usize> Decoder<'_, W> {
    fn tactic(&mut self, reason: &Reason) -> Tactic {
        match reason {
            Reason::Blockade => Tactic::Follow(Link::to(Then::Blockade { pairs: vec![] })),
            Reason::Move(cell, None) => Tactic::Follow(Link::to(Then::End).after(*cell)),
            Reason::Move(cell, Some(image)) => Tactic::Follow(self.link(image).after(*cell)),
            Reason::Replies(replies) => {
                let listed =
                    replies.iter().map(|(cell, image)| (*cell, self.link(image))).collect();
                Tactic::Replies { listed, otherwise: None }
            }
        }
    }

    fn link(&mut self, image: &Image) -> Link {
        let id = |&number| {
            let write = || self.writer.symmetry(self.images.symmetry(number));
            *self.symmetries.entry(number).or_insert_with(write)
        };
        Link::to(Then::Node {
            id: self.nodes[&image.lemma],
            word: image.word.iter().map(id).collect(),
        })
    }
}

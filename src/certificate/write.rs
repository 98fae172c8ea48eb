//! Writes certificates. Nothing here is trusted: the checker reads only the bytes.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::node::{MAGIC, tag};
use super::{
    Action, Certified, CheckError, CheckOptions, Checked, FORMAT_VERSION, Header, Link, NodeId,
    Plan, State, Step, SymmetryId, Tactic, Then,
};
use crate::game::{Cell, CellSet, Claim, Claims, Game, Permutation};
use crate::spool::{Bytes, Spool};

/// Collects the records of one strategy, each after all that it refers to.
#[derive(Debug)]
pub struct StrategyWriter {
    records: Spool,
    payload: Vec<u8>,
    set_bytes: usize,
    holders: usize,
    nodes: u32,
    symmetries: u32,
}

impl StrategyWriter {
    /// An empty strategy for `game`.
    pub fn new(game: &Game) -> Self {
        Self {
            records: Spool::default(),
            payload: vec![],
            set_bytes: game.cell_count().div_ceil(8),
            holders: if game.rules().claims == Claims::Shared { 1 } else { 2 },
            nodes: 0,
            symmetries: 0,
        }
    }

    /// An empty strategy whose first nodes are this many parts, which come before it in the certificate.
    pub fn after_parts(game: &Game, parts: usize) -> Self {
        Self { nodes: parts as u32, ..Self::new(game) }
    }

    /// Adds a symmetry for later links to use.
    pub fn symmetry(&mut self, permutation: &Permutation) -> SymmetryId {
        self.cells(permutation.images());
        self.end_record(tag::SYMMETRY);
        self.symmetries += 1;
        SymmetryId(self.symmetries - 1)
    }

    /// Adds the node that says "by `tactic`, the prover meets its aim from `state`".
    pub fn node<const W: usize>(&mut self, state: &State<W>, tactic: &Tactic) -> NodeId {
        self.number(state.phase.0.into());
        self.number(state.moves_left.into());
        state.held.0[..self.holders].iter().for_each(|held| self.set(held));
        if !state.exact {
            self.set(&state.free);
            self.number(state.free_count.into());
        }
        self.tactic(tactic);
        self.end_record(if state.exact { tag::POSITION } else { tag::CUBE });
        self.nodes += 1;
        NodeId(self.nodes - 1)
    }

    /// Ends the strategy with its tactic for the start position.
    pub fn finish(mut self, plan: Plan, root: &Tactic) -> Strategy {
        self.tactic(root);
        self.end_record(tag::ROOT);
        Strategy { plan, records: self.records.finish() }
    }

    fn end_record(&mut self, tag: usize) {
        // The two numbers that come first are known last.
        let length = self.payload.len();
        self.number(tag);
        self.number(length);
        self.records.push(&self.payload[length..]);
        self.records.push(&self.payload[..length]);
        self.payload.clear();
    }

    fn number(&mut self, number: usize) {
        push_number(&mut self.payload, number);
    }

    fn cells(&mut self, cells: &[Cell]) {
        cells.iter().for_each(|cell| self.number(cell.index()));
    }

    fn target(&mut self, id: NodeId, word: &[SymmetryId]) {
        self.number(id.0 as usize);
        self.number(word.len());
        word.iter().for_each(|symmetry| self.number(symmetry.0 as usize));
    }

    fn pairs(&mut self, pairs: &[[Cell; 2]]) {
        self.number(pairs.len());
        self.cells(pairs.as_flattened());
    }

    fn set<const W: usize>(&mut self, set: &CellSet<W>) {
        self.payload.extend(set.0.iter().flat_map(|word| word.to_le_bytes()).take(self.set_bytes));
    }

    fn tactic(&mut self, tactic: &Tactic) {
        match tactic {
            Tactic::Follow(link) => {
                self.number(tag::FOLLOW);
                self.link(link);
            }
            Tactic::Replies { listed, otherwise } => {
                self.number(otherwise.as_ref().map_or(tag::REPLIES, |_| tag::REPLIES_OTHERWISE));
                self.number(listed.len());
                for (cell, link) in listed {
                    self.number(cell.index());
                    self.link(link);
                }
                otherwise.iter().for_each(|link| self.link(link));
            }
        }
    }

    fn link(&mut self, link: &Link) {
        let mut head = |kind| {
            self.number(tag::LINK_KINDS * link.moves.len() + kind);
            self.cells(&link.moves);
        };
        match &link.then {
            Then::End => head(tag::END),
            Then::Node { id, word } => {
                head(tag::NODE);
                self.target(*id, word);
            }
            Then::NodeWithPairs { id, word, pairs } => {
                head(tag::NODE_WITH_PAIRS);
                self.target(*id, word);
                self.pairs(pairs);
            }
            Then::Blockade { pairs } => {
                head(tag::BLOCKADE);
                self.pairs(pairs);
            }
            Then::Mirror { symmetry } => {
                head(tag::MIRROR);
                self.number(symmetry.0 as usize);
            }
            Then::Paired { steps } => {
                head(tag::PAIRED);
                self.number(steps.len());
                steps.iter().for_each(|step| self.step(step));
            }
        }
    }

    fn step(&mut self, step: &Step) {
        self.pairs(&step.pairs);
        let numbers = match &step.action {
            Action::Take(cell, next) => vec![tag::TAKE, cell.index(), next.0 as usize],
            Action::Open(next) => vec![tag::OPEN, next.0 as usize],
            Action::Await(replies) => {
                let listed =
                    replies.iter().flat_map(|(cell, next)| [cell.index(), next.0 as usize]);
                [tag::AWAIT, replies.len()].into_iter().chain(listed).collect()
            }
        };
        numbers.into_iter().for_each(|number| self.number(number));
    }
}

/// Unsigned LEB128.
pub(crate) fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// One player's strategy, as an engine returns it: not yet checked.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// What it sets out to do.
    pub plan: Plan,
    records: Bytes,
}

impl Strategy {
    /// The strategies of the certificate at `path`, which gave `certified`. They stay in that file.
    pub fn in_file(path: &Path, certified: &Certified) -> Vec<Self> {
        let stored = |s: &Checked| Self::stored(path, s.plan.clone(), s.records.clone());
        certified.strategies().iter().map(stored).collect()
    }

    /// The strategy whose `records` are a part of the file at `path`.
    pub(crate) fn stored(path: &Path, plan: Plan, records: std::ops::Range<u64>) -> Self {
        Self { plan, records: Bytes::of_file(path.into(), records) }
    }
}

/// The bytes of a certificate file, which may or may not be valid. A large one is kept in a
/// temporary file.
#[derive(Clone, Debug)]
pub struct Certificate(Bytes);

impl Certificate {
    /// Puts a game, a claim and the strategies for it together.
    pub fn new<'s>(
        game: &Game,
        claim: Claim,
        strategies: impl IntoIterator<Item = &'s Strategy> + Clone,
    ) -> Self {
        let header = Header {
            claim,
            strategies: strategies.clone().into_iter().map(|s| s.plan.clone()).collect(),
            labels: game.labels.clone(),
            rules: game.rules().clone(),
        };
        let header = serde_json::to_string(&header).expect("a header has no map and no float");
        let mut bytes = Bytes::from(format!("{MAGIC}{FORMAT_VERSION}\n{header}\n").into_bytes());
        strategies.into_iter().for_each(|strategy| bytes.append(&strategy.records));
        Self(bytes)
    }

    /// The contents of the file, as a stream.
    pub fn reader(&self) -> impl BufRead + '_ {
        BufReader::with_capacity(1 << 16, self.0.reader())
    }

    /// The contents of the file, in memory.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![];
        self.reader().read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Runs the checker.
    pub fn check(&self, options: &CheckOptions) -> Result<Certified, CheckError> {
        super::check(self.reader(), options)
    }

    /// Writes the file atomically: `path` ends up either whole or as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        crate::files::write_atomically(path.as_ref(), |file| {
            io::copy(&mut self.reader(), file).map(drop)
        })
    }
}

impl From<Vec<u8>> for Certificate {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

//! Reads certificates. No number in the file is trusted as a size to allocate.

use std::io::{BufRead, Read};

use super::node::{MAGIC, tag};
use super::{
    Action, CheckError, FORMAT_VERSION, Header, Link, NodeId, State, Step, StepId, SymmetryId,
    Tactic, Then, Word,
};
use crate::game::{Cell, CellSet, Claims, PerPlayer, Permutation, Phase, Position, Simulator};

type Result<T> = std::result::Result<T, CheckError>;

fn malformed<T>(cause: impl Into<String>) -> Result<T> {
    Err(CheckError::Malformed(cause.into()))
}

fn require(fact: bool, otherwise: &str) -> Result<()> {
    if fact { Ok(()) } else { malformed(otherwise) }
}

const TRUNCATED: &str = "it is truncated";
/// One link may answer every opposing move, so each of its symmetries may cost millions of steps.
const MAX_WORD: usize = 4096;

/// Reads the parts of a certificate in order.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    bytes_read: u64,
}

/// One record of a strategy. Tactics stay as bytes, so that other threads can decode them.
#[derive(Debug)]
pub enum Record<const W: usize> {
    /// A permutation that is said to be a symmetry.
    Symmetry(Permutation),
    /// A node's state, and its tactic for [`Tactic::decode`].
    Node(State<W>, Vec<u8>),
    /// The tactic for the start position, which ends the strategy.
    Root(Vec<u8>),
}

impl<R: BufRead> Reader<R> {
    /// Reads the two lines of text at the top.
    pub fn open(mut source: R) -> Result<(Header, Self)> {
        let (mut first, mut second) = (vec![], vec![]);
        source.by_ref().take(64).read_until(b'\n', &mut first)?;
        let Some(version) = first.strip_prefix(MAGIC.as_bytes()) else {
            return malformed(format!("it does not begin with {:?}", MAGIC.trim_end()));
        };
        require(
            !version.ends_with(b"\r\n"),
            "it is binary, but its line ends have been converted",
        )?;
        require(version.ends_with(b"\n"), TRUNCATED)?;
        if version != format!("{FORMAT_VERSION}\n").as_bytes() {
            let version = version.trim_ascii().escape_ascii();
            return malformed(format!(
                "it has format version {version}, and this gamecert reads version {FORMAT_VERSION}"
            ));
        }
        source.read_until(b'\n', &mut second)?;
        require(second.ends_with(b"\n"), TRUNCATED)?;
        let header = serde_json::from_slice(&second).or_else(|error| {
            malformed(format!("its header is damaged: {}", error.to_string().escape_debug()))
        })?;
        Ok((header, Self { source, bytes_read: (first.len() + second.len()) as u64 }))
    }

    /// Reads the next record of a strategy for the game of `sim`.
    pub fn record<const W: usize>(&mut self, sim: &Simulator<W>) -> Result<Record<W>> {
        let (tag, length) = (self.number()?, self.number()?);
        let mut bytes = Vec::with_capacity(length.min(4096));
        self.source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        require(bytes.len() == length, TRUNCATED)?;
        self.bytes_read += length as u64;
        let mut payload = Payload { bytes: &bytes, cell_count: sim.game.cell_count() };
        match tag {
            tag::ROOT => Ok(Record::Root(bytes)),
            tag::SYMMETRY => {
                let images = payload.repeat(payload.cell_count, Payload::cell)?;
                payload.finish()?;
                let symmetry = Permutation::new(images).map(Record::Symmetry);
                symmetry.map_or_else(|| malformed("a symmetry is not a permutation"), Ok)
            }
            tag::POSITION | tag::CUBE => {
                let state = payload.state(sim, tag == tag::POSITION)?;
                bytes.drain(..length - payload.bytes.len());
                Ok(Record::Node(state, bytes))
            }
            _ => malformed(format!("it has a record of the unknown kind {tag}")),
        }
    }

    /// How far into the certificate this has read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Makes sure that nothing follows, and gives the size of the whole certificate.
    pub fn finish(mut self) -> Result<u64> {
        require(self.source.fill_buf()?.is_empty(), "more bytes follow its last strategy")?;
        Ok(self.bytes_read)
    }

    fn number(&mut self) -> Result<usize> {
        number(|| {
            self.bytes_read += 1;
            self.source.by_ref().bytes().next().map_or_else(|| malformed(TRUNCATED), |b| Ok(b?))
        })
    }
}

/// Unsigned LEB128, below 2^32.
#[inline]
fn number(mut next_byte: impl FnMut() -> Result<u8>) -> Result<usize> {
    let mut value = 0_u64;
    for shift in [0, 7, 14, 21, 28] {
        let byte = next_byte()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 && value <= u32::MAX.into() {
            return Ok(value as usize);
        }
    }
    malformed("a number is too large")
}

impl Tactic {
    /// Decodes the bytes of a [`Record`] for a game of `cell_count` cells.
    pub fn decode(bytes: &[u8], cell_count: usize) -> Result<Self> {
        let mut payload = Payload { bytes, cell_count };
        let tactic = match payload.number()? {
            tag::FOLLOW => Self::Follow(payload.link()?),
            kind @ (tag::REPLIES | tag::REPLIES_OTHERWISE) => {
                let count = payload.number()?;
                require(count <= cell_count, "a node has more replies than there are cells")?;
                let listed: Vec<_> = payload.repeat(count, |p| Ok((p.cell()?, p.link()?)))?;
                require(listed.is_sorted_by(|a, b| a.0 < b.0), "replies are out of order")?;
                let otherwise = (kind == tag::REPLIES_OTHERWISE).then(|| payload.link());
                Self::Replies { listed, otherwise: otherwise.transpose()? }
            }
            kind => return malformed(format!("it has a tactic of the unknown kind {kind}")),
        };
        payload.finish()?;
        Ok(tactic)
    }
}

/// The unread part of one record.
struct Payload<'b> {
    bytes: &'b [u8],
    cell_count: usize,
}

impl Payload<'_> {
    #[inline]
    fn byte(&mut self) -> Result<u8> {
        self.bytes.split_off_first().map_or_else(|| malformed("a record is too short"), |b| Ok(*b))
    }

    #[inline]
    fn number(&mut self) -> Result<usize> {
        number(|| self.byte())
    }

    #[inline]
    fn cell(&mut self) -> Result<Cell> {
        let index = self.number()?;
        require(index < self.cell_count, "it names a cell that does not exist")?;
        Ok(Cell::new(index))
    }

    #[inline]
    fn repeat<T, C: Default + Extend<T>>(
        &mut self,
        count: usize,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<C> {
        let mut items = C::default();
        for _ in 0..count {
            items.extend([item(self)?]);
        }
        Ok(items)
    }

    /// A count, and then that many items.
    #[inline]
    fn list<T, C: Default + Extend<T>>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<C> {
        let count = self.number()?;
        self.repeat(count, item)
    }

    #[inline]
    fn word(&mut self) -> Result<Word> {
        let length = self.number()?;
        require(length <= MAX_WORD, "a link applies too many symmetries")?;
        self.repeat(length, |p| Ok(SymmetryId(p.number()? as u32)))
    }

    fn pairs(&mut self) -> Result<Vec<[Cell; 2]>> {
        self.list(|p| Ok([p.cell()?, p.cell()?]))
    }

    fn set<const W: usize>(&mut self, sim: &Simulator<W>) -> Result<CellSet<W>> {
        let mut set = CellSet::EMPTY;
        for place in 0..self.cell_count.div_ceil(8) {
            set.0[place / 8] |= u64::from(self.byte()?) << (8 * (place % 8));
        }
        require(set.is_subset(&sim.board), "a set holds a cell that does not exist")?;
        Ok(set)
    }

    fn state<const W: usize>(&mut self, sim: &Simulator<W>, exact: bool) -> Result<State<W>> {
        let rules = sim.game.rules();
        let (phase, moves_left) = (self.number()?, self.number()?);
        let first = self.set(sim)?;
        let second = if rules.claims == Claims::Shared { CellSet::EMPTY } else { self.set(sim)? };
        let held = PerPlayer([first, second]);
        let (free, free_count) = if exact {
            require(!first.meets(&second), "both players hold one cell of a position")?;
            let free = sim.free(&Position { held });
            (free, free.len())
        } else {
            (self.set(sim)?, self.number()?)
        };
        require(phase < rules.turns.phases(), "a node's phase is not in the turn order")?;
        let possible = (1..=free_count).contains(&moves_left) && free_count <= self.cell_count;
        require(possible, "a node's number of moves or of free cells is impossible")?;
        let (free_count, moves_left) = (free_count as u16, moves_left as u16);
        Ok(State { free, held, free_count, phase: Phase(phase as u16), moves_left, exact })
    }

    #[inline]
    fn link(&mut self) -> Result<Link> {
        let head = self.number()?;
        let moves = self.repeat(head / tag::LINK_KINDS, Self::cell)?;
        let then = match head % tag::LINK_KINDS {
            tag::END => Then::End,
            tag::NODE => Then::Node { id: NodeId(self.number()? as u32), word: self.word()? },
            tag::NODE_WITH_PAIRS => {
                let id = NodeId(self.number()? as u32);
                Then::NodeWithPairs { id, word: self.word()?, pairs: self.pairs()? }
            }
            tag::BLOCKADE => Then::Blockade { pairs: self.pairs()? },
            tag::MIRROR => Then::Mirror { symmetry: SymmetryId(self.number()? as u32) },
            tag::PAIRED => Then::Paired { steps: self.list(Self::step)? },
            kind => return malformed(format!("it has a link of the unknown kind {kind}")),
        };
        Ok(Link { moves, then })
    }

    fn step(&mut self) -> Result<Step> {
        let next = |p: &mut Self| p.number().map(|place| StepId(place as u32));
        let pairs = self.pairs()?;
        let action = match self.number()? {
            tag::TAKE => Action::Take(self.cell()?, next(self)?),
            tag::OPEN => Action::Open(next(self)?),
            tag::AWAIT => {
                let replies: Vec<_> = self.list(|p| Ok((p.cell()?, next(p)?)))?;
                require(replies.is_sorted_by(|a, b| a.0 < b.0), "replies are out of order")?;
                Action::Await(replies)
            }
            kind => return malformed(format!("it has a step of the unknown kind {kind}")),
        };
        Ok(Step { pairs, action })
    }

    fn finish(&self) -> Result<()> {
        require(self.bytes.is_empty(), "a record is too long")
    }
}

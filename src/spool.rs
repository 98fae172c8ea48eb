//! Bytes that may be too many for memory, and so go to a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// A spool keeps at most this many bytes in memory.
const IN_MEMORY: usize = 16 << 20;

/// Collects bytes. A failure to store them shows when they are read.
#[derive(Debug, Default)]
pub struct Spool {
    file: Option<io::Result<File>>,
    stored: u64,
    recent: Vec<u8>,
}

impl Spool {
    pub fn push(&mut self, bytes: &[u8]) {
        self.recent.extend_from_slice(bytes);
        if self.recent.len() >= IN_MEMORY {
            let file = self.file.take().unwrap_or_else(tempfile::tempfile);
            self.file = Some(file.and_then(|mut file| file.write_all(&self.recent).map(|()| file)));
            self.stored += self.recent.len() as u64;
            self.recent.clear();
        }
    }

    pub fn finish(self) -> Bytes {
        let stored = self.file.map(|file| match file {
            Ok(file) => Piece::Spooled(Arc::new(Mutex::new(file)), self.stored),
            Err(error) => Piece::Lost(format!("cannot write a temporary file: {error}")),
        });
        Bytes(stored.into_iter().chain([Piece::Memory(self.recent.into())]).collect())
    }
}

/// A sequence of bytes that is cheap to clone and to join, and can be read any number of times.
#[derive(Clone, Debug, Default)]
pub struct Bytes(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Memory(Arc<Vec<u8>>),
    Spooled(Arc<Mutex<File>>, u64),
    Stored(PathBuf, Range<u64>),
    Lost(String),
}

impl Bytes {
    /// A part of a file, which is opened only while it is read.
    pub fn of_file(path: PathBuf, range: Range<u64>) -> Self {
        Self(vec![Piece::Stored(path, range)])
    }

    pub fn append(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn reader(&self) -> impl Read + '_ {
        Cursor { pieces: &self.0, offset: 0 }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(vec![Piece::Memory(bytes.into())])
    }
}

struct Cursor<'b> {
    pieces: &'b [Piece],
    /// Within the first piece.
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read_at = |mut file: &File, Range { start, end }: Range<u64>, buffer: &mut [u8]| {
            file.seek(SeekFrom::Start(start + self.offset))?;
            file.take(end - start - self.offset).read(buffer)
        };
        let count = match self.pieces.first() {
            None => return Ok(0),
            Some(Piece::Memory(bytes)) => (&bytes[self.offset as usize..]).read(buffer)?,
            Some(Piece::Spooled(file, length)) => {
                read_at(&file.lock().expect("reading does not panic"), 0..*length, buffer)?
            }
            Some(Piece::Stored(path, range)) => read_at(&File::open(path)?, range.clone(), buffer)?,
            Some(Piece::Lost(cause)) => return Err(io::Error::other(cause.as_str())),
        };
        self.offset += count as u64;
        if count > 0 || buffer.is_empty() {
            return Ok(count);
        }
        (self.pieces, self.offset) = (&self.pieces[1..], 0);
        self.read(buffer)
    }
}

//! Saves what a search has learnt, so that a later run of the same task goes on from there.
//!
//! A file is a list of little-endian words: the sizes of the table and of the filter, their contents,
//! and a checksum. It is only a help, so one that cannot be written or read costs a warning.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::filter::Filter;
use super::table::Table;
use crate::engine::Task;
use crate::limits::{Budget, Checkpoints};
use crate::symmetry::mix;

/// Saving may take this part of the time.
const MOST_OVERHEAD: u32 = 20;
/// A search that ends is saved if it has run for this part of the period since it last was.
const WORTH_SAVING: u32 = 6;

pub struct Checkpoint {
    path: PathBuf,
    every: Duration,
    /// When it was last saved, and how long that took. The thread that saves holds the lock.
    last: Mutex<(Instant, Duration)>,
}

impl Checkpoint {
    /// The checkpoint of `method` on `task`, if the task's budget keeps any.
    pub fn new(task: &Task, method: &str) -> Option<Self> {
        let Checkpoints { folder, every } = task.budget.checkpoints()?;
        let about = (env!("CARGO_PKG_VERSION"), task.game.rules(), task.attacker, task.moves());
        let text = serde_json::to_vec(&about).expect("rules have no map and no float");
        let hash = text.into_iter().fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
        let path = folder.join(format!("{method}-{hash:016x}.{}", Checkpoints::EXTENSION));
        Some(Self { path, every: *every, last: Mutex::new((Instant::now(), Duration::ZERO)) })
    }

    pub fn save_if_due(&self, table: &Table, filter: &Filter) {
        self.save_after(|took| self.every.max(took * MOST_OVERHEAD), table, filter);
    }

    pub fn save_if_worthwhile(&self, table: &Table, filter: &Filter) {
        self.save_after(|took| (self.every / WORTH_SAVING).max(took), table, filter);
    }

    /// Other threads may add entries meanwhile; each entry is one word, and so is whole or absent.
    fn save_after(&self, wait: impl Fn(Duration) -> Duration, table: &Table, filter: &Filter) {
        let Some(mut last) =
            self.last.try_lock().ok().filter(|last| last.0.elapsed() >= wait(last.1))
        else {
            return;
        };
        let began = Instant::now();
        let sizes = [table.words().len(), filter.words().len()].map(|size| size as u64);
        let contents = table.words().chain(filter.words()).map(|word| word.load(Relaxed));
        let write = |file: &mut dyn io::Write| {
            let mut sum = 0;
            for word in sizes.into_iter().chain(contents) {
                sum = mix(sum ^ word);
                file.write_all(&word.to_le_bytes())?;
            }
            file.write_all(&sum.to_le_bytes())
        };
        let folder = self.path.parent().expect("the file is in a folder");
        match fs::create_dir_all(folder)
            .and_then(|()| crate::files::write_atomically(&self.path, write))
        {
            Ok(()) => log::info!("saved the checkpoint {}", self.path.display()),
            Err(error) => {
                log::warn!("cannot write the checkpoint {}: {error}", self.path.display())
            }
        }
        *last = (Instant::now(), began.elapsed());
    }

    pub fn load(&self, budget: &Budget) -> Option<(Table, Filter)> {
        match self.read(budget) {
            Ok(saved) => {
                log::info!("going on from the checkpoint {}", self.path.display());
                Some(saved)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => {
                log::warn!(
                    "starting afresh, without the checkpoint {}: {error}",
                    self.path.display()
                );
                None
            }
        }
    }

    fn read(&self, budget: &Budget) -> io::Result<(Table, Filter)> {
        let file = File::open(&self.path)?;
        let (bytes, mut file, mut sum) = (file.metadata()?.len(), BufReader::new(file), 0);
        if bytes > budget.spare_memory() {
            return Err(io::Error::other("it is too large for the memory limit"));
        }
        let mut next = || {
            let (mut word, before) = ([0; 8], sum);
            file.read_exact(&mut word)?;
            sum = mix(sum ^ u64::from_le_bytes(word));
            io::Result::Ok((u64::from_le_bytes(word), before))
        };
        let damaged = || io::Error::other("it is damaged");
        let sizes = [next()?.0, next()?.0];
        if sizes.iter().map(|&size| u128::from(size)).sum::<u128>() + 3 != (bytes / 8).into() {
            return Err(damaged());
        }
        let mut table = Table::of_words(sizes[0] as usize).ok_or_else(damaged)?;
        let filter = Filter::of_words(sizes[1] as usize).ok_or_else(damaged)?;
        let fill = |word: &AtomicU64| next().map(|(value, _)| word.store(value, Relaxed));
        table.words().chain(filter.words()).try_for_each(fill)?;
        table.recount();
        let (checksum, expected) = next()?;
        (checksum == expected).then_some((table, filter)).ok_or_else(damaged)
    }
}

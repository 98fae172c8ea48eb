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
/// A slow disk writes this many bytes in a second.
const SLOW_DISK: f64 = 200e6;
/// A save that may take longer than this is made before the time limit, rather than after it.
const MOST_OVERRUN: Duration = Duration::from_millis(300);

pub struct Checkpoint {
    path: PathBuf,
    every: Duration,
    /// The thread that saves holds the lock.
    last: Mutex<Save>,
}

#[derive(Clone, Copy)]
struct Save {
    ended: Instant,
    took: Duration,
    /// It was made because the time limit is near.
    is_final: bool,
}

impl Checkpoint {
    /// The checkpoint of `method` on `task`, if the task's budget keeps any.
    pub fn new(task: &Task, method: &str) -> Option<Self> {
        let Checkpoints { folder, every } = task.budget.checkpoints()?;
        let about = (env!("CARGO_PKG_VERSION"), task.game.rules(), task.attacker, task.moves());
        let text = serde_json::to_vec(&about).expect("rules have no map and no float");
        let hash = text.into_iter().fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
        let path = folder.join(format!("{method}-{hash:016x}.{}", Checkpoints::EXTENSION));
        let last = Save { ended: Instant::now(), took: Duration::ZERO, is_final: false };
        Some(Self { path, every: *every, last: Mutex::new(last) })
    }

    pub fn save_if_due(&self, table: &Table, filter: &Filter, budget: &Budget) {
        let bytes = 8 * (table.words().len() + filter.words().len());
        let may_take = Duration::from_secs_f64(bytes as f64 / SLOW_DISK);
        let is_final =
            may_take > MOST_OVERRUN && budget.time_left().is_some_and(|left| left < may_take);
        let wait =
            |took| if is_final { Duration::ZERO } else { self.every.max(took * MOST_OVERHEAD) };
        self.save_after(wait, is_final, table, filter);
    }

    pub fn save_if_worthwhile(&self, table: &Table, filter: &Filter) {
        self.save_after(|took| (self.every / WORTH_SAVING).max(took), false, table, filter);
    }

    /// Other threads may add entries meanwhile; each entry is one word, and so is whole or absent.
    fn save_after(
        &self,
        wait: impl Fn(Duration) -> Duration,
        is_final: bool,
        table: &Table,
        filter: &Filter,
    ) {
        let is_due = |last: &Save| !last.is_final && last.ended.elapsed() >= wait(last.took);
        let Some(mut last) = self.last.try_lock().ok().filter(|last| is_due(last)) else { return };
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
        *last = Save { ended: Instant::now(), took: began.elapsed(), is_final };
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

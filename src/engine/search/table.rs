//! The transposition table: results by a 64-bit hash, shared between threads without locks.
//!
//! Two positions with one hash would give a strategy that the checker rejects, never a wrong answer.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use crate::limits::Budget;
use crate::symmetry::mix;

/// A small game should not pay for a large table.
const FIRST_INDEX_BITS: u32 = 10;
/// An entry has the hash without its top bits, which its place gives, and the result in their stead.
const RESULT_BITS: u32 = 7;
const RESULT_MASK: u64 = (1 << RESULT_BITS) - 1;
/// While the table grows, the limits are looked at after this many buckets.
const BUCKETS_PER_POLL: usize = 1 << 12;

/// The hash of a position and of whatever else determines its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

impl Key {
    #[inline]
    pub fn of(digest: u64, extra: u64) -> Self {
        Self(mix(digest ^ mix(extra)))
    }
}

/// What is known of a position.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub mover_succeeds: bool,
    /// The logarithm of the work that it took, from 1 to 63. Cheap results are forgotten first.
    pub effort: u8,
}

impl Known {
    pub fn new(mover_succeeds: bool, positions: u64) -> Self {
        Self { mover_succeeds, effort: (positions.max(1).ilog2() + 1).min(63) as u8 }
    }
}

/// One cache line of entries, filled from the front. An empty entry is 0.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([AtomicU64; 8]);

pub struct Table {
    buckets: Vec<Bucket>,
    index_bits: u32,
    /// How many entries may be added before the table asks to grow.
    room: AtomicI64,
}

impl Table {
    pub fn new() -> Self {
        Self::with_bits(FIRST_INDEX_BITS)
    }

    fn with_bits(index_bits: u32) -> Self {
        let buckets = std::iter::repeat_with(Bucket::default).take(1 << index_bits).collect();
        Self { buckets, index_bits, room: AtomicI64::new(4 << index_bits) }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &[AtomicU64; 8] {
        &self.buckets[(key.0 >> (64 - self.index_bits)) as usize].0
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Known> {
        let mut entries =
            self.bucket(key).iter().map(|entry| entry.load(Relaxed)).take_while(|&e| e != 0);
        let entry = entries.find(|entry| entry & !RESULT_MASK == key.0 << RESULT_BITS)?;
        Some(Known { mover_succeeds: entry & 1 == 1, effort: (entry & RESULT_MASK) as u8 >> 1 })
    }

    /// Brings the buckets of `keys` into the cache, all at once.
    #[inline]
    pub fn fetch(&self, keys: &[Key]) {
        std::hint::black_box(
            keys.iter().fold(0, |all, &key| all | self.bucket(key)[0].load(Relaxed)),
        );
    }

    #[inline]
    pub fn insert(&self, key: Key, known: Known) {
        self.put(key, u64::from(known.effort) << 1 | u64::from(known.mover_succeeds));
    }

    /// Drops the result for `key`. Its entry stays, for no position, so that later ones are still found.
    pub fn forget(&self, key: Key) {
        let is_it = |slot: &&AtomicU64| slot.load(Relaxed) & !RESULT_MASK == key.0 << RESULT_BITS;
        self.bucket(key).iter().filter(is_it).for_each(|slot| slot.store(1, Relaxed));
    }

    #[inline]
    fn put(&self, key: Key, result: u64) {
        let worth = |slot: &&AtomicU64| match slot.load(Relaxed) {
            entry if entry & !RESULT_MASK == key.0 << RESULT_BITS => 0,
            entry => entry & RESULT_MASK,
        };
        let slot = self.bucket(key).iter().min_by_key(worth).expect("a bucket has entries");
        slot.store(key.0 << RESULT_BITS | result, Relaxed);
    }

    /// An empty table with this many [`words`](Self::words), if there is one.
    pub fn of_words(words: usize) -> Option<Self> {
        let index_bits = words.checked_ilog2()?.checked_sub(3)?;
        (words.is_power_of_two() && index_bits >= FIRST_INDEX_BITS)
            .then(|| Self::with_bits(index_bits))
    }

    /// The entries, the empty ones too.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &AtomicU64> {
        (0..8 * self.buckets.len()).map(|place| &self.buckets[place / 8].0[place % 8])
    }

    /// Takes note of the entries that were stored into the words of an empty table.
    pub fn recount(&mut self) {
        self.note_added(self.words().filter(|entry| entry.load(Relaxed) != 0).count() as u64);
    }

    /// The logarithm of the number of entries that fit.
    pub fn capacity_bits(&self) -> u32 {
        self.index_bits + 3
    }

    pub fn note_added(&self, entries: u64) {
        self.room.fetch_sub(entries as i64, Relaxed);
    }

    /// Whether the table would like to [`grow`](Self::grow).
    pub fn is_crowded(&self) -> bool {
        self.room.load(Relaxed) <= 0
    }

    /// Makes room, if memory allows. Otherwise the table goes on at its size, forgetting as it must.
    pub fn grow(&mut self, budget: &Budget) {
        // The proof needs memory too.
        let fits =
            |bits: &u32| (size_of::<Bucket>() as u64) << bits <= budget.spare_memory() / 3 * 2;
        let Some(bits) = [self.index_bits + 2, self.index_bits + 1].into_iter().find(fits) else {
            *self.room.get_mut() = i64::MAX;
            return;
        };
        let (ratio, mut entries) = (1 << (bits - self.index_bits), 0);
        let mut new = Self {
            buckets: Vec::with_capacity(1 << bits),
            index_bits: bits,
            room: (4 << bits).into(),
        };
        // The entries of one bucket go to the next few, so a large table can be given up part way.
        for (index, bucket) in self.buckets.iter().enumerate() {
            if index % BUCKETS_PER_POLL == 0 && budget.check().is_err() {
                return;
            }
            new.buckets.resize_with((index + 1) * ratio, Bucket::default);
            let top = ((index as u64) << (64 - self.index_bits)) & !(u64::MAX >> RESULT_BITS);
            for entry in bucket
                .0
                .iter()
                .map(|entry| entry.load(Relaxed))
                .filter(|&entry| entry & RESULT_MASK > 1)
            {
                new.put(Key(top | entry >> RESULT_BITS), entry & RESULT_MASK);
                entries += 1;
            }
        }
        new.note_added(entries);
        *self = new;
        log::debug!("the table has grown to {} KiB", (size_of::<Bucket>() << bits) >> 10);
    }
}

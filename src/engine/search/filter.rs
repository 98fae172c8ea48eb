//! A set of fingerprints that may hold too many, and is small enough to stay in the cache.
//!
//! Few children are known to be good, so most can be passed over without being relabelled.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const FIRST_BITS: u32 = 22;
/// A fingerprint has no more bits than this.
const MOST_BITS: u32 = 32;

pub struct Filter {
    words: Vec<AtomicU64>,
    bits: u32,
}

impl Filter {
    /// An empty filter, which takes no memory unless it is to be `used`.
    pub fn new(used: bool) -> Self {
        Self::of_words(if used { 1 << (FIRST_BITS - 6) } else { 0 }).expect("that is a size")
    }

    /// An empty filter with this many [`words`](Self::words), if there is one.
    pub fn of_words(words: usize) -> Option<Self> {
        let bits = words.checked_ilog2().map_or(FIRST_BITS, |bits| bits + 6);
        let new = || Self {
            words: std::iter::repeat_with(AtomicU64::default).take(words).collect(),
            bits,
        };
        (words == 0 || words.is_power_of_two() && bits <= MOST_BITS).then(new)
    }

    pub fn words(&self) -> &[AtomicU64] {
        &self.words
    }

    #[inline]
    fn place(&self, fingerprint: u32, tag: u32) -> (&AtomicU64, u64) {
        let mixed = (fingerprint ^ tag.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0x9e37_79b1);
        let index = (u64::from(mixed) << self.bits >> MOST_BITS) as usize;
        (&self.words[index / 64], 1 << (index % 64))
    }

    #[inline]
    pub fn insert(&self, fingerprint: u32, tag: u32) {
        let (word, bit) = self.place(fingerprint, tag);
        word.fetch_or(bit, Relaxed);
    }

    #[inline]
    pub fn may_contain(&self, fingerprint: u32, tag: u32) -> bool {
        let (word, bit) = self.place(fingerprint, tag);
        word.load(Relaxed) & bit != 0
    }

    /// Grows to suit a table of 2^`capacity_bits` entries. Each bit that is set becomes two.
    pub fn fit(&mut self, capacity_bits: u32) {
        while !self.words.is_empty() && self.bits < (capacity_bits + 2).min(MOST_BITS) {
            let doubled = |half: u64| {
                (0..32).fold(0, |word, bit| word | ((half >> bit & 1) * 3) << (2 * bit))
            };
            let words = self.words.iter().map(|word| word.load(Relaxed));
            self.words = words
                .flat_map(|word| [word, word >> 32].map(doubled))
                .map(AtomicU64::new)
                .collect();
            self.bits += 1;
        }
    }
}

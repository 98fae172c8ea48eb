//! Hashes of positions, for tables in which a collision costs no more than a rejected certificate.

use crate::game::Position;

/// A bijection that lets every bit affect every other.
#[inline]
pub const fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word ^ word >> 32
}

/// A hash of `position` as it stands.
#[inline]
pub fn digest<const W: usize>(position: &Position<W>) -> u64 {
    let words = position.held.0.iter().flat_map(|held| held.0);
    words.fold(0x243f_6a88_85a3_08d3, |hash, word| mix(hash ^ word))
}

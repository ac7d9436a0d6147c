//! The running checksum by which a client finds out that it has fallen out of step.

use crate::engine::core::WormId;

/// Adds one tick's worms to a checksum, each as four numbers. The order of the worms does not count.
pub fn checksum_after(before: u64, worms: impl Iterator<Item = (WormId, [i32; 4])>) -> u64 {
    let mix = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let pair = |high: i32, low: i32| u64::from(high as u32) << 32 | u64::from(low as u32);
    let digests = worms.map(|(id, [a, b, c, d])| mix(mix(pair(a, b) ^ u64::from(id.0)) ^ pair(c, d)));
    mix(digests.fold(before, u64::wrapping_add))
}

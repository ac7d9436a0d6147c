//! When a worm leaves a gap in its trail.

use crate::engine::core::WormId;
use crate::engine::core::random::{KeyedRng, Purpose};
use crate::engine::core::units::{Px, Tick};
use std::ops::RangeInclusive;

const TICKS_BETWEEN_GAPS: RangeInclusive<Tick> = 80..=230;
/// The clear opening, in tenths of the worm's width.
const OPENING_TENTHS: RangeInclusive<u32> = 24..=38;

/// The schedule of one worm's gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gaps {
    /// How many gaps have been planned, which keys the randomness of the next.
    count: u32,
    next_at: Tick,
    opening_tenths: u32,
    /// The distance that is left of the current gap.
    still_to_skip: Px,
}

impl Gaps {
    pub fn new(seed: u64, worm: WormId) -> Gaps {
        let mut gaps = Gaps { count: 0, next_at: 0, opening_tenths: 0, still_to_skip: Px::ZERO };
        gaps.plan_next(seed, worm, 0);
        gaps
    }

    /// Moves on by one tick's `distance`. Returns true if that is in a gap, and so leaves no mark.
    pub fn advance(&mut self, seed: u64, worm: WormId, tick: Tick, width: Px, distance: Px) -> bool {
        if tick >= self.next_at {
            // The round ends of the trail take half a width from each side of the opening.
            self.still_to_skip = width.scaled(i64::from(self.opening_tenths) + 10, 10);
            self.next_at = Tick::MAX;
        }
        if self.still_to_skip <= Px::ZERO {
            return false;
        }
        self.still_to_skip = self.still_to_skip - distance;
        if self.still_to_skip <= Px::ZERO {
            self.plan_next(seed, worm, tick);
        }
        true
    }

    fn plan_next(&mut self, seed: u64, worm: WormId, tick: Tick) {
        let mut rng = KeyedRng::new(seed, Purpose::Gap, worm.0, self.count);
        self.count += 1;
        self.next_at = tick + rng.between(TICKS_BETWEEN_GAPS);
        self.opening_tenths = rng.between(OPENING_TENTHS);
    }
}

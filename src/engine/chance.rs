//! Randomness that is keyed rather than drawn in sequence, so that a wrong guess about one worm
//! cannot change what happens to another.

use super::geometry::{Point, Rect};
use super::units::{Angle, Px};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub enum Purpose {
    Starts,
    Gap,
    PowerUp,
    Bot,
    Grid,
    Arena,
    Spread,
}

pub struct Chance(Pcg32);

impl Chance {
    /// `who` and `nth` tell draws of one purpose apart.
    pub fn new(seed: u64, purpose: Purpose, who: u8, nth: u32) -> Chance {
        let key = (purpose as u64) << 40 | u64::from(who) << 32 | u64::from(nth);
        Chance(Pcg32::seed_from_u64(seed ^ Pcg32::seed_from_u64(key).next_u64()))
    }

    /// Scaled by hand: `rand` promises the generator's bits across versions, but not its ranges.
    pub fn between(&mut self, range: RangeInclusive<u32>) -> u32 {
        let count = u64::from(range.end() - range.start()) + 1;
        range.start() + ((u64::from(self.0.next_u32()) * count) >> 32) as u32
    }

    /// Takes one of `pool` out at random.
    pub fn draw<T>(&mut self, pool: &mut Vec<T>) -> T {
        pool.swap_remove(self.between(0..=pool.len() as u32 - 1) as usize)
    }

    pub fn angle(&mut self) -> Angle {
        Angle(self.0.next_u32() as i32)
    }

    pub fn point_in(&mut self, area: Rect) -> Point {
        let mut up_to = |most: Px| Px(self.between(0..=most.0.max(0) as u32) as i32);
        Point { x: area.min.x + up_to(area.width()), y: area.min.y + up_to(area.height()) }
    }
}

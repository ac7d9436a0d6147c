//! Randomness that is keyed rather than drawn from one sequence, so that a wrong prediction about
//! one worm cannot change what happens to another.

use super::geometry::{Point, Rect};
use super::units::{Angle, Px};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::ops::RangeInclusive;

/// What random numbers are wanted for. The number is part of the key, so changing it changes the rules.
#[derive(Clone, Copy)]
pub enum Purpose {
    Starts = 0,
    Gap = 1,
    PowerUp = 2,
    Bot = 3,
    Grid = 4,
    Arena = 5,
    Spread = 6,
}

/// A short-lived generator whose numbers depend only on a seed and a key.
pub struct KeyedRng(Pcg32);

impl KeyedRng {
    /// `who` and `nth` tell generators of one purpose apart.
    pub fn new(seed: u64, purpose: Purpose, who: u8, nth: u32) -> KeyedRng {
        let key = (purpose as u64) << 40 | u64::from(who) << 32 | u64::from(nth);
        KeyedRng(Pcg32::seed_from_u64(seed ^ Pcg32::seed_from_u64(key).next_u64()))
    }

    pub fn between(&mut self, range: RangeInclusive<u32>) -> u32 {
        // The bits are scaled here because `rand` promises them across its versions, but not its ranges.
        let count = u64::from(range.end() - range.start()) + 1;
        range.start() + ((u64::from(self.0.next_u32()) * count) >> 32) as u32
    }

    /// Picks one of `items`, which must not be empty.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.between(0..=items.len() as u32 - 1) as usize]
    }

    /// Takes one item out of `pool`, which must not be empty.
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

//! Fixed-point lengths, angles and time.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// A count of ticks, or the tick reached after playing that many.
pub type Tick = u32;

pub const TICKS_PER_SECOND: Tick = 60;

/// A length in 1/65536 px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Px(pub i32);

impl Px {
    pub const ZERO: Px = Px(0);
    pub const ONE: Px = Px(1 << 16);

    pub const fn new(whole: u32) -> Px {
        Px((whole as i32) << 16)
    }

    /// How far a speed of `px_s` carries in one tick.
    pub const fn per_tick(px_s: u32) -> Px {
        Px(Px::new(px_s).0 / TICKS_PER_SECOND as i32)
    }

    pub const fn floor(self) -> i32 {
        self.0 >> 16
    }

    pub const fn abs(self) -> Px {
        Px(self.0.abs())
    }

    /// Multiplies by a fraction. This rounds towards zero, so that mirrored worms stay mirrored.
    pub const fn scaled(self, numerator: i64, denominator: i64) -> Px {
        Px((self.0 as i64 * numerator / denominator) as i32)
    }

    /// Converts for drawing and reports. The rules never use floating point.
    pub fn to_f32(self) -> f32 {
        self.0 as f32 / Px::ONE.0 as f32
    }
}

impl Add for Px {
    type Output = Px;
    fn add(self, other: Px) -> Px {
        Px(self.0 + other.0)
    }
}

impl AddAssign for Px {
    fn add_assign(&mut self, other: Px) {
        self.0 += other.0;
    }
}

impl Sub for Px {
    type Output = Px;
    fn sub(self, other: Px) -> Px {
        Px(self.0 - other.0)
    }
}

impl Neg for Px {
    type Output = Px;

    fn neg(self) -> Px {
        Px(-self.0)
    }
}

impl Mul<i32> for Px {
    type Output = Px;
    fn mul(self, factor: i32) -> Px {
        Px(self.0 * factor)
    }
}

impl Div<i32> for Px {
    type Output = Px;
    fn div(self, divisor: i32) -> Px {
        Px(self.0 / divisor)
    }
}

/// A direction clockwise from east, or a turn, in 1/2^32 of a circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(pub i32);

/// A right angle in the units of [`Angle`]. Sines use the same number for 1.
const QUARTER: i64 = 1 << 30;

impl Angle {
    pub const fn degrees(degrees: i32) -> Angle {
        Angle((((degrees as i64) << 32) / 360) as i32)
    }

    /// How far a rate of `degrees_s` turns in one tick.
    pub const fn per_tick(degrees_s: u32) -> Angle {
        Angle((((degrees_s as i64) << 32) / (360 * TICKS_PER_SECOND as i64)) as i32)
    }

    pub const fn half(self) -> Angle {
        Angle(self.0 / 2)
    }

    /// The x and y of `length` in this direction.
    #[inline]
    pub fn resolve(self, length: Px) -> (Px, Px) {
        let within = i64::from(self.0) & (QUARTER - 1);
        let along = length.scaled(quarter_sine(QUARTER - within), QUARTER).0;
        let across = length.scaled(quarter_sine(within), QUARTER).0;
        match self.0 as u32 >> 30 {
            0 => (Px(along), Px(across)),
            1 => (Px(-across), Px(along)),
            2 => (Px(-along), Px(-across)),
            _ => (Px(across), Px(-along)),
        }
    }

    /// Converts for drawing. The rules never use floating point.
    pub fn radians(self) -> f32 {
        self.0 as f32 * (std::f32::consts::FRAC_PI_2 / QUARTER as f32)
    }
}

/// The sine of `part / QUARTER` of a right angle, in 1/QUARTER, by its Taylor series.
fn quarter_sine(part: i64) -> i64 {
    const HALF_PI: i64 = 1_686_629_713;
    const TERMS: [i64; 5] = [QUARTER / 362_880, QUARTER / 5_040, QUARTER / 120, QUARTER / 6, QUARTER];
    if part == QUARTER {
        return QUARTER;
    }
    let x = (part * HALF_PI) >> 30;
    let square = (x * x) >> 30;
    let series = TERMS.into_iter().fold(QUARTER / 39_916_800, |sum, term| term - ((sum * square) >> 30));
    (series * x) >> 30
}

impl Add for Angle {
    type Output = Angle;
    fn add(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_add(other.0))
    }
}

impl Mul<i32> for Angle {
    type Output = Angle;
    fn mul(self, factor: i32) -> Angle {
        Angle(self.0.wrapping_mul(factor))
    }
}

impl Neg for Angle {
    type Output = Angle;
    fn neg(self) -> Angle {
        Angle(self.0.wrapping_neg())
    }
}

/// A time in a race. It is finer than a tick, so that a close finish has a winner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RaceTime {
    pub micros: u32,
}

impl RaceTime {
    /// How many parts of a tick are told apart.
    pub(in crate::engine) const PARTS: i64 = 10_000;

    /// The time that is `part / PARTS` of the way through `tick`.
    pub(in crate::engine) fn at(tick: Tick, part: i64) -> RaceTime {
        let parts = i64::from(tick) * RaceTime::PARTS + part;
        RaceTime { micros: (parts * 1_000_000 / (RaceTime::PARTS * i64::from(TICKS_PER_SECOND))) as u32 }
    }

    /// Converts for drawing and reports. The rules never use floating point.
    pub fn seconds(self) -> f64 {
        f64::from(self.micros) / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn directions_match_floating_point_and_mirror_exactly(raw: i32) {
            let (x, y) = Angle(raw).resolve(Px::new(1000));
            let radians = f64::from(raw) / 2f64.powi(31) * std::f64::consts::PI;
            prop_assert!((f64::from(x.0) / 65536.0 - 1000.0 * radians.cos()).abs() < 0.001);
            prop_assert!((f64::from(y.0) / 65536.0 - 1000.0 * radians.sin()).abs() < 0.001);
            prop_assert_eq!((-Angle(raw)).resolve(Px::new(1000)), (x, Px(-y.0)));
        }
    }
}

//! The server's clock, and how a round's ticks lie on it.

use crate::engine::units::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Sub};
use std::time::Duration;

/// Microseconds since the server started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ServerTime(pub i64);

impl ServerTime {
    /// The last time, up to this one, that lies `phase` quarters of a tick after a whole tick.
    pub fn round_down_to_phase(self, phase: u8) -> ServerTime {
        let quarters_per_s = 4 * i64::from(TICKS_PER_SECOND);
        let phase = i64::from(phase);
        let quarters = self.0 * quarters_per_s / 1_000_000;
        let rounded = (quarters - phase).div_euclid(4) * 4 + phase;
        ServerTime(rounded * 1_000_000 / quarters_per_s)
    }

    pub fn millis(self) -> i64 {
        self.0.div_euclid(1000)
    }
}

impl Add<Duration> for ServerTime {
    type Output = ServerTime;
    fn add(self, duration: Duration) -> ServerTime {
        ServerTime(self.0.saturating_add(duration.as_micros() as i64))
    }
}

/// The difference is zero if `earlier` is in fact later.
impl Sub for ServerTime {
    type Output = Duration;
    fn sub(self, earlier: ServerTime) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0).max(0) as u64)
    }
}

/// A round stands at `tick` until `at`, and then runs at `percent` of the normal speed. That one
/// idea is the countdown, the pause, the game speed and fast-forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    pub tick: Tick,
    pub at: ServerTime,
    pub percent: u16,
    /// Whether the round goes straight on from play at another speed, with no countdown.
    pub is_change_of_speed: bool,
}

impl Pace {
    /// The ticks played by `now`, with the part of the current one.
    pub fn position(self, now: ServerTime) -> f64 {
        f64::from(self.tick) + (now - self.at).as_secs_f64() * self.ticks_per_s()
    }

    /// When `tick` will have been played. A paused round has no such time.
    pub fn due(self, tick: Tick) -> Option<ServerTime> {
        let ticks = f64::from(tick.saturating_sub(self.tick));
        (self.percent > 0).then(|| self.at + Duration::from_secs_f64(ticks / self.ticks_per_s()))
    }

    pub fn is_running(self, now: ServerTime) -> bool {
        self.percent > 0 && now >= self.at
    }

    pub fn ticks_per_s(self) -> f64 {
        f64::from(TICKS_PER_SECOND) * f64::from(self.percent) / 100.0
    }
}

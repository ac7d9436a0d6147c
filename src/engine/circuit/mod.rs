//! Circuit: lap races on a track.

mod bots;
mod contest;
mod film;
mod gates;
mod grid;
mod line;
mod racer;
mod round;
mod route;
mod track;

pub use contest::{ABOUT, RenderState};
pub use film::ReplayDecoder;
pub use gates::Gate;
pub use line::{Knot, Line};
pub use racer::{Guidance, Racer};
pub use round::{Round, Slick};
pub use route::Route;
pub use track::{Flaw, Track};

use super::WormId;
use super::driving::{self, Handling};
use super::units::{Px, TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

/// Flat out, a worm holds a curve of about 125 px; a tighter one wants a lift or the brake.
pub const HANDLING: Handling = Handling {
    top_speed: Px::per_tick(380),
    reverse_speed: Px::per_tick(80),
    pull: 48,
    drag: 110,
    grip: 6,
    braking: Px(Px::per_tick(700).0 / TICKS_PER_SECOND as i32),
    turning: [225, 150],
    always_deflects: true,
};

/// Finer than a tick, so that a photo finish has a winner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RaceTime {
    pub micros: u32,
}

impl RaceTime {
    /// The parts of a tick that are told apart.
    const PARTS: i64 = 10_000;

    fn at(tick: Tick, part: i64) -> RaceTime {
        let parts = i64::from(tick) * RaceTime::PARTS + part;
        RaceTime { micros: (parts * 1_000_000 / (RaceTime::PARTS * i64::from(TICKS_PER_SECOND))) as u32 }
    }

    /// For drawing and reports only.
    pub fn seconds(self) -> f64 {
        f64::from(self.micros) / 1e6
    }
}

pub type History<'a> = &'a [Event];
pub type Event = driving::Event<EventKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Scraped,
    BigHit,
    Bumped(WormId),
    Fired,
    /// Its shot ended at a wall.
    Missed,
    ShotBy(WormId),
    DroppedOil,
    SkiddedOnOilOf(WormId),
    Lap(RaceTime),
    Finished,
    TimedOut,
}

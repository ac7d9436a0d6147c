//! Circuit: lap races on a track.

mod bots;
mod centre_line;
mod flaw;
mod gates;
mod grid;
mod racer;
mod recording;
mod round;
mod route;
mod simulation;
mod track;

pub use crate::engine::core::units::RaceTime;
pub use centre_line::{CentreLine, Knot};
pub use flaw::TrackFlaw;
pub use gates::Gate;
pub use racer::{Guidance, Racer};
pub(super) use recording::Decoder;
pub use round::{Round, Slick};
pub use route::LapRoute;
pub(super) use simulation::INFO;
pub use simulation::RenderState;
pub use track::Track;

use super::driving::{self, Handling};
use crate::engine::core::WormId;
use crate::engine::core::units::{Px, TICKS_PER_SECOND};

/// How a worm drives in a race. At top speed it holds a curve of about 125 px; a tighter one needs
/// less gas, or the brake.
pub const HANDLING: Handling = Handling {
    top_speed: Px::per_tick(380),
    reverse_speed: Px::per_tick(80),
    pull: 48,
    drag: 110,
    grip: 6,
    braking: Px(Px::per_tick(700).0 / TICKS_PER_SECOND as i32),
    standing_turn_deg_s: 225,
    top_speed_turn_deg_s: 150,
    always_deflects: true,
};

/// All that has happened in a race so far.
pub type History<'a> = &'a [Event];
/// Something that happened to a worm in a race.
pub type Event = driving::Event<EventKind>;

/// What happened to the worm of an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The worm touched a wall and slid along it.
    Scraped,
    /// The worm hit a wall hard enough to stop.
    BigHit,
    Bumped(WormId),
    Fired,
    /// The worm's shot ended at a wall, or at a rival who was immune.
    Missed,
    ShotBy(WormId),
    DroppedOil,
    SkiddedOnOilOf(WormId),
    /// The worm completed a lap that took this long.
    Lap(RaceTime),
    Finished,
    TimedOut,
}

//! Survival: worms leave trails, and the last one alive wins.

mod blast;
mod bots;
mod contest;
mod drops;
mod effects;
mod film;
mod gaps;
mod judge;
mod power_ups;
mod round;
pub mod starts;
mod steering;
pub mod trails;
mod tuning;
mod worm;

pub use contest::{ABOUT, History, RenderState};
pub use drops::{DROP_RADIUS, Drop};
pub use effects::Effect;
pub use film::ReplayDecoder;
pub use power_ups::{PowerUp, Target};
pub use round::Round;
pub use steering::Turning;
pub use trails::Mark;
pub use tuning::{Throttle, Tuning};
pub use worm::Worm;

use super::WormId;
use super::geometry::Point;

/// What a worm crashed into. When it touches several things at once, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hit {
    Head(WormId),
    Trail(WormId),
    OwnTrail,
    Wall,
}

impl Hit {
    /// The other worm, if there is one.
    pub fn owner(self) -> Option<WormId> {
        match self {
            Hit::Head(worm) | Hit::Trail(worm) => Some(worm),
            Hit::OwnTrail | Hit::Wall => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `at` is the point of contact, on the rim of the head.
    Crashed {
        worm: WormId,
        at: Point,
        hit: Hit,
    },
    Took {
        worm: WormId,
        drop: Drop,
    },
    Blasted {
        worm: WormId,
        at: Point,
        radius: super::units::Px,
    },
}

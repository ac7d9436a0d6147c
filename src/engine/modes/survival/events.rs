//! What can happen in a round of Survival.

use super::DroppedPowerUp;
use crate::engine::core::WormId;
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;
use crate::engine::simulation::LogEvent;

/// Something that happened to a worm. Only confirmed ticks have events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The worm crashed. `at` is the point of contact, on the rim of its head.
    Crashed { worm: WormId, at: Point, hit: Hit },
    /// The worm took a power-up.
    Took { worm: WormId, drop: DroppedPowerUp },
    /// The worm's Blast made a hole in the trails.
    Blasted { worm: WormId, at: Point, radius: Px },
}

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

    /// How the log tells that `worm` crashed into this.
    pub fn log_event(self, worm: WormId) -> LogEvent {
        match self {
            Hit::Head(other) => LogEvent::HitHeadOn { worm, other },
            Hit::Trail(owner) => LogEvent::HitTrail { worm, owner },
            Hit::OwnTrail => LogEvent::HitOwnTrail { worm },
            Hit::Wall => LogEvent::HitWall { worm },
        }
    }
}

//! The events of a round that the log tells.

use crate::engine::core::WormId;

/// Something that a worm did, or that happened to it. `wording::log_event` makes a sentence of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogEvent {
    HitHeadOn { worm: WormId, other: WormId },
    HitTrail { worm: WormId, owner: WormId },
    HitOwnTrail { worm: WormId },
    HitWall { worm: WormId },
    WasShot { worm: WormId, by: WormId },
    SkiddedOnOil { worm: WormId, owner: WormId },
    SkiddedOnOwnOil { worm: WormId },
    Finished { worm: WormId },
    TimedOut { worm: WormId },
    Killed { worm: WormId, victim: WormId },
}

impl LogEvent {
    /// The worm whose name opens the sentence.
    pub fn subject(self) -> WormId {
        match self {
            LogEvent::HitHeadOn { worm, .. }
            | LogEvent::HitTrail { worm, .. }
            | LogEvent::HitOwnTrail { worm }
            | LogEvent::HitWall { worm }
            | LogEvent::WasShot { worm, .. }
            | LogEvent::SkiddedOnOil { worm, .. }
            | LogEvent::SkiddedOnOwnOil { worm }
            | LogEvent::Finished { worm }
            | LogEvent::TimedOut { worm }
            | LogEvent::Killed { worm, .. } => worm,
        }
    }
}

//! The reasons why a set of rules cannot be played. Each mode's `ModeInfo` does the checking.

use serde::{Deserialize, Serialize};

/// Why a set of rules cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unplayable {
    /// The minimum speed is above the maximum.
    SpeedsCrossed {
        min_px_s: u32,
        max_px_s: u32,
    },
    /// A worm covers `run_px` in its first two seconds, and would hit a wall from any start.
    FieldTooSmall {
        run_px: u32,
    },
    StartAreaTooSmall {
        worms: u32,
        room_for: u32,
    },
    /// The mode needs a map, and none of its kind was given.
    NoMap,
}

//! What can be wrong with a track, in words for its author.

use crate::engine::core::geometry::Point;
use std::fmt;

/// Why a track cannot be raced on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrackFlaw {
    #[error("The way round is {0} px long. A lap has 1000 to 60000.")]
    Length(i64),
    #[error("The start at {0} is inside a wall.")]
    StartInWall(MapPosition),
    #[error("Checkpoint {number} at {at} is inside a wall.")]
    CheckpointInWall { number: u32, at: MapPosition },
    #[error("{} at {at} cannot be reached from the one before. A worm needs a way 32 px wide.", gate_name(*.number))]
    Unreachable { number: u32, at: MapPosition },
    #[error("The road behind the start has room for {0} of 64 worms. Widen it, or start somewhere else.")]
    GridTooSmall(u32),
    #[error("The road runs over itself, or winds between walls, too much for checkpoints to be placed.")]
    Tangled,
}

impl TrackFlaw {
    /// Where on the map the flaw is, if it is in one place.
    pub fn spot(self) -> Option<Point> {
        match self {
            TrackFlaw::StartInWall(at) | TrackFlaw::CheckpointInWall { at, .. } | TrackFlaw::Unreachable { at, .. } => {
                Some(at.0)
            }
            TrackFlaw::Length(_) | TrackFlaw::GridTooSmall(_) | TrackFlaw::Tangled => None,
        }
    }
}

fn gate_name(number: u32) -> String {
    if number == 0 { "The finish line".into() } else { format!("Checkpoint {number}") }
}

/// A point that is displayed in whole pixels, for a map's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapPosition(pub Point);

impl From<Point> for MapPosition {
    fn from(at: Point) -> MapPosition {
        MapPosition(at)
    }
}

impl fmt::Display for MapPosition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.0.x.floor(), self.0.y.floor())
    }
}

//! A track that has been proved fit to race on.

use super::{CentreLine, Gate, Knot, LapRoute, gates, grid};
use crate::engine::core::geometry::{Point, Start};
use crate::engine::modes::driving::Terrain;
use std::fmt;

const LENGTH_PX: std::ops::RangeInclusive<i64> = 1000..=60_000;

/// A place on a map, for its author.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrackFlaw {
    #[error("The way round is {0} px long. A lap has 1000 to 60000.")]
    Length(i64),
    #[error("The start at {0} is inside a wall.")]
    StartInWall(MapPosition),
    #[error("Checkpoint {0} at {1} is inside a wall.")]
    CheckpointInWall(u32, MapPosition),
    #[error(
        "{} at {} cannot be reached from the one before. A worm needs a way 32 px wide.",
        if *.0 == 0 { "The finish line".into() } else { format!("Checkpoint {}", .0) }, .1
    )]
    Unreachable(u32, MapPosition),
    #[error("The road behind the start has room for {0} of 64 worms. Widen it, or start somewhere else.")]
    GridTooSmall(u32),
    #[error("The road runs over itself, or winds between walls, too much for checkpoints to be placed.")]
    Tangled,
}

impl TrackFlaw {
    pub fn spot(self) -> Option<Point> {
        match self {
            TrackFlaw::StartInWall(spot) | TrackFlaw::CheckpointInWall(_, spot) | TrackFlaw::Unreachable(_, spot) => {
                Some(spot.0)
            }
            TrackFlaw::Length(_) | TrackFlaw::GridTooSmall(_) | TrackFlaw::Tangled => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub line: CentreLine,
    pub terrain: Terrain,
    /// In the order that they are passed. The first is the start and finish line.
    pub gates: Vec<Gate>,
    pub grid: Vec<Start>,
    pub route: LapRoute,
}

impl Track {
    pub fn line_through(knots: &[Knot]) -> Result<CentreLine, TrackFlaw> {
        let legs = knots.iter().zip(knots.iter().cycle().skip(1));
        let length_px = legs.map(|(from, to)| i64::from(from.at.distance(to.at).floor())).sum();
        if LENGTH_PX.contains(&length_px) { Ok(CentreLine::through(knots)) } else { Err(TrackFlaw::Length(length_px)) }
    }

    pub fn new(line: CentreLine, terrain: Terrain) -> Result<Track, TrackFlaw> {
        let gates = gates::place(&line, &terrain)?;
        let route = LapRoute::find(&gates, &terrain)?;
        let grid = grid::lay_out(&line, &terrain, &gates[0])?;
        Ok(Track { line, terrain, gates, grid, route })
    }

    /// The one that comes after `passed` others.
    pub fn gate(&self, passed: u32) -> &Gate {
        &self.gates[passed as usize % self.gates.len()]
    }
}

//! A track that has been proved fit to race on.

use super::{CentreLine, Gate, Knot, LapRoute, TrackFlaw, gates, grid};
use crate::engine::core::geometry::Start;
use crate::engine::modes::driving::Terrain;

const LENGTH_PX: std::ops::RangeInclusive<i64> = 1000..=60_000;

/// All that a race needs of its map.
#[derive(Clone, Debug)]
pub struct Track {
    pub line: CentreLine,
    pub terrain: Terrain,
    /// The gates in the order that they are passed. The first is the start and finish line.
    pub gates: Vec<Gate>,
    /// The places of the starting grid, the front row first.
    pub grid: Vec<Start>,
    pub route: LapRoute,
}

impl Track {
    /// The centre line through an author's knots, if a lap of them has a fit length.
    pub fn line_through(knots: &[Knot]) -> Result<CentreLine, TrackFlaw> {
        let legs = knots.iter().zip(knots.iter().cycle().skip(1));
        let length_px = legs.map(|(from, to)| i64::from(from.at.distance(to.at).floor())).sum();
        if LENGTH_PX.contains(&length_px) { Ok(CentreLine::through(knots)) } else { Err(TrackFlaw::Length(length_px)) }
    }

    /// Places the gates and the grid, and finds a route, which proves that a lap can be driven.
    pub fn new(line: CentreLine, terrain: Terrain) -> Result<Track, TrackFlaw> {
        let gates = gates::place(&line, &terrain)?;
        let route = LapRoute::find(&gates, &terrain)?;
        let grid = grid::lay_out(&line, &terrain, &gates[0])?;
        Ok(Track { line, terrain, gates, grid, route })
    }

    /// The gate that comes after `passed` others.
    pub fn gate(&self, passed: u32) -> &Gate {
        &self.gates[passed as usize % self.gates.len()]
    }
}

//! The starting grid.

use super::{CentreLine, Gate, TrackFlaw};
use crate::engine::core::WORMS_MAX;
use crate::engine::core::geometry::{Segment, Start};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{CollisionMap, RADIUS, Terrain, paths};

/// The distance between rows, in knots of the centre line.
const ROWS_APART: usize = 8;
const COLUMNS_APART: Px = Px::new(32);

/// Finds a place for every worm that a room can hold, behind the start line, the front row first.
pub fn lay_out(line: &CentreLine, terrain: &Terrain, start: &Gate) -> Result<Vec<Start>, TrackFlaw> {
    let mut places: Vec<Start> = Vec::new();
    for back in (8..line.count() * 9 / 10).step_by(ROWS_APART) {
        let knot = line.knot(-back);
        let forward = line.forward(-back);
        let columns = (knot.width.0 / COLUMNS_APART.0).clamp(1, 4);
        // A row fills from the middle outward, so that two worms stand side by side in the middle of the road.
        let mut offsets: Vec<i32> = (0..columns).map(|column| 2 * column + 1 - columns).collect();
        offsets.sort_by_key(|offset| offset.abs());
        for at in offsets.into_iter().map(|offset| knot.at + forward.across().times(COLUMNS_APART / 2 * offset)) {
            let mut ahead = places.iter().rev().map(|place| place.at).chain([start.middle]).take(8);
            if !terrain.blocks(at, paths::ROOM)
                && places.iter().all(|place| !place.at.is_within(RADIUS * 5 / 2, at))
                && ahead.any(|to| terrain.stops(Segment { from: at, to }, RADIUS).is_none())
            {
                places.push(Start { at, heading: forward.direction() });
            }
        }
        if places.len() >= WORMS_MAX {
            places.truncate(WORMS_MAX);
            return Ok(places);
        }
    }
    Err(TrackFlaw::GridTooSmall(places.len() as u32))
}

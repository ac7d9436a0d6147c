//! Checkpoints: lines across the track, placed from its centre line.

use super::{CentreLine, TrackFlaw};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{CollisionMap, Surface, Terrain, paths};

const APART: Px = Px::new(420);
const COUNT: (i32, i32) = (4, 96);
/// How far a gate can reach to each side, over a painted road that is wider than its line says.
const REACH_MAX: Px = Px::new(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// From the driver's left to their right.
    pub line: Segment,
    /// Its extension over the slow ground around it. To cross only that is to miss it.
    pub(super) beside: Segment,
    /// Where a worm fits.
    pub middle: Point,
    /// One pixel long.
    pub forward: Point,
}

/// The first is the start and finish line.
pub fn place(line: &CentreLine, terrain: &Terrain) -> Result<Vec<Gate>, TrackFlaw> {
    let count = (line.count() / (APART.0 / CentreLine::APART.0)).clamp(COUNT.0, COUNT.1);
    let start = Gate::at(line, 0, terrain).ok_or(TrackFlaw::StartInWall(line.knot(0).at.into()))?;
    let mut gates = vec![start];
    for nth in 1..count {
        let (planned, leeway) = (line.count() * nth / count, line.count() / count / 3);
        // Nearest to the plan first.
        let indices = (0..=leeway).step_by(4).flat_map(|shift| [planned + shift, planned - shift]);
        let mut candidates = indices.filter_map(|index| Some((index, Gate::at(line, index, terrain)?))).peekable();
        if candidates.peek().is_none() {
            return Err(TrackFlaw::CheckpointInWall(nth as u32, line.knot(planned).at.into()));
        }
        let is_apart = |gate: &Gate| gates.iter().all(|other| !other.line.comes_within(Px::ONE, gate.line));
        gates.extend(
            candidates.find(|(index, gate)| !gate.is_shared(line, *index) && is_apart(gate)).map(|(_, gate)| gate),
        );
    }
    if gates.len() < (count as usize / 2).max(3) { Err(TrackFlaw::Tangled) } else { Ok(gates) }
}

impl Gate {
    fn at(line: &CentreLine, index: i32, terrain: &Terrain) -> Option<Gate> {
        let (knot, forward) = (line.knot(index), line.forward(index));
        let sideways = |from: Point, by: i32| from + forward.across().scaled(by.into(), 1);
        let mut near = (0..=knot.width.floor() / 2).step_by(2).flat_map(|by| [by, -by]).map(|by| sideways(knot.at, by));
        let fits = |&at: &Point| !terrain.blocks(at, paths::ROOM);
        let middle = near.clone().filter(fits).find(|&at| !terrain.is_slow(at)).or_else(|| near.find(fits))?;
        let [left, right] = [-1, 1].map(|side| {
            let surface = |by: &i32| terrain.surface(sideways(middle, side * by));
            let end =
                |from: i32, kind| (from..REACH_MAX.floor()).find(|by| surface(by) != kind).unwrap_or(REACH_MAX.floor());
            let road = end(0, Surface::Road);
            // A ray of single pixels could slip through a thin slanting wall.
            let wall = terrain.stops(Segment { from: middle, to: sideways(middle, side * REACH_MAX.floor()) }, Px::ONE);
            let open = end(road, Surface::Slow).min(wall.map_or(i32::MAX, |wall| wall.distance(middle).floor() + 2));
            [open.min(road.max(knot.width.floor() / 2) + knot.verge.floor() + 4), open]
                .map(|by| sideways(middle, side * by))
        });
        let [line, beside] = [0, 1].map(|nth| Segment { from: left[nth], to: right[nth] });
        Some(Gate { line, beside, middle, forward })
    }

    /// Whether another stretch of the road runs through it, as at a crossing.
    fn is_shared(&self, line: &CentreLine, index: i32) -> bool {
        let own = (line.knot(index).width + line.knot(index).reach()).0 / CentreLine::APART.0;
        let mut others = (index + own..index + line.count() - own).step_by(3).map(|other| line.knot(other));
        others.any(|other| {
            self.line.is_within(other.width * 2 / 5, other.at) || self.middle.is_within(other.width, other.at)
        })
    }
}

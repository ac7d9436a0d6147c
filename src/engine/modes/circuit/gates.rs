//! Gates: the lines across a track that players know as checkpoints. They are placed from its centre line.

use super::{CentreLine, Knot, TrackFlaw};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{CollisionMap, Surface, Terrain, paths};

const SPACING: Px = Px::new(420);
const COUNT_MIN: i32 = 4;
const COUNT_MAX: i32 = 96;
/// How far a gate can reach to each side, over a painted road that is wider than its line says.
const REACH_MAX_PX: i32 = 500;

/// A line across the track that every lap must cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// The line itself, from the driver's left to their right.
    pub line: Segment,
    /// The line extended over the slow ground around it. A worm that crosses only this has missed the gate.
    pub(super) extended: Segment,
    /// A point on the line where a worm fits.
    pub middle: Point,
    /// The unit vector in the direction of driving.
    pub forward: Point,
}

/// Where a gate's line, and its extension, end on one side.
struct GateEnd {
    line: Point,
    extended: Point,
}

/// Places a track's gates. The first is the start and finish line.
pub fn place(line: &CentreLine, terrain: &Terrain) -> Result<Vec<Gate>, TrackFlaw> {
    let count = (line.count() / (SPACING.0 / CentreLine::APART.0)).clamp(COUNT_MIN, COUNT_MAX);
    let start = Gate::at(line, 0, terrain).ok_or(TrackFlaw::StartInWall(line.knot(0).at.into()))?;
    let mut gates = vec![start];
    let shift_max = line.count() / count / 3;
    for nth in 1..count {
        let planned = line.count() * nth / count;
        let nearest_first = (0..=shift_max).step_by(4).flat_map(|shift| [planned + shift, planned - shift]);
        let mut candidates =
            nearest_first.filter_map(|index| Some((index, Gate::at(line, index, terrain)?))).peekable();
        if candidates.peek().is_none() {
            return Err(TrackFlaw::CheckpointInWall { number: nth as u32, at: line.knot(planned).at.into() });
        }
        let is_apart = |gate: &Gate| gates.iter().all(|other| !other.line.comes_within(Px::ONE, gate.line));
        if let Some((_, gate)) = candidates.find(|(index, gate)| !gate.is_shared(line, *index) && is_apart(gate)) {
            gates.push(gate);
        }
    }
    if gates.len() < (count as usize / 2).max(3) { Err(TrackFlaw::Tangled) } else { Ok(gates) }
}

impl Gate {
    /// The gate through one knot of the centre line, if a worm fits anywhere across the road there.
    fn at(line: &CentreLine, index: i32, terrain: &Terrain) -> Option<Gate> {
        let knot = line.knot(index);
        let forward = line.forward(index);
        let offsets_px = (0..=knot.width.floor() / 2).step_by(2).flat_map(|px| [px, -px]);
        let across_road = offsets_px.map(|px| knot.at + forward.across().scaled(px.into(), 1));
        let mut fitting = across_road.filter(|&at| !terrain.blocks(at, paths::ROOM));
        let middle = fitting.clone().find(|&at| !terrain.is_slow(at)).or_else(|| fitting.next())?;
        let left = GateEnd::find(middle, forward.across().scaled(-1, 1), knot, terrain);
        let right = GateEnd::find(middle, forward.across(), knot, terrain);
        Some(Gate {
            line: Segment { from: left.line, to: right.line },
            extended: Segment { from: left.extended, to: right.extended },
            middle,
            forward,
        })
    }

    /// Whether another stretch of the road runs through this gate at the knot `index`, as at a crossing.
    fn is_shared(&self, line: &CentreLine, index: i32) -> bool {
        let own_knots = (line.knot(index).width + line.knot(index).reach()).0 / CentreLine::APART.0;
        let mut others = (index + own_knots..index + line.count() - own_knots).step_by(3).map(|other| line.knot(other));
        others.any(|other| {
            self.line.is_within(other.width * 2 / 5, other.at) || self.middle.is_within(other.width, other.at)
        })
    }
}

impl GateEnd {
    /// Searches from a gate's middle along the unit vector `outward`.
    fn find(middle: Point, outward: Point, knot: Knot, terrain: &Terrain) -> GateEnd {
        let point_at = |px: i32| middle + outward.scaled(px.into(), 1);
        let end_of = |surface: Surface, from_px: i32| {
            (from_px..REACH_MAX_PX).find(|&px| terrain.surface(point_at(px)) != surface).unwrap_or(REACH_MAX_PX)
        };
        let road_px = end_of(Surface::Road, 0);
        let mut open_px = end_of(Surface::Slow, road_px);
        // A ray of single pixels could slip through a thin slanting wall.
        if let Some(wall) = terrain.stops(Segment { from: middle, to: point_at(REACH_MAX_PX) }, Px::ONE) {
            open_px = open_px.min(wall.distance(middle).floor() + 2);
        }
        let verge_px = road_px.max(knot.width.floor() / 2) + knot.verge.floor() + 4;
        GateEnd { line: point_at(open_px.min(verge_px)), extended: point_at(open_px) }
    }
}

//! A good line round a track, found on its collision map. It proves that a lap can be driven,
//! tells who leads and who goes the wrong way, and guides the bots.

use super::{Gate, TrackFlaw};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;
use crate::engine::modes::driving::{CollisionMap, RADIUS, Terrain, paths};

/// The most cells that the search looks at, which is three times those of the largest map.
const EFFORT: u32 = 800_000;
/// The longest route. It is a little longer than the longest centre line, since a way over a grid is not straight.
const LENGTH_MAX_PX: i64 = 70_000;
const CELLS_PER_POINT: usize = 3;
const SMOOTHING_PASSES: usize = 120;
/// What the line leaves between a worm's middle and the edge of the road.
const MARGIN: Px = Px::new(22);

/// A closed line through every gate of a track. The indices of its points go on counting from lap to lap.
#[derive(Clone, Debug)]
pub struct LapRoute {
    points: Vec<Point>,
    /// The index of each gate's point.
    gates: Vec<i32>,
    /// The leg that starts at each point.
    legs: Vec<RouteLeg>,
    /// The length of a lap, in the units of [`Px`].
    length: i64,
}

/// The stretch from one point of a route to the next.
#[derive(Clone, Copy, Debug)]
struct RouteLeg {
    /// The unit vector along the leg.
    forward: Point,
    /// The distance from the route's first point to the start of the leg, in the units of [`Px`].
    distance_before: i64,
}

impl LapRoute {
    pub(super) fn find(gates: &[Gate], terrain: &Terrain) -> Result<LapRoute, TrackFlaw> {
        let mut route = LapRoute { points: Vec::new(), gates: Vec::new(), legs: Vec::new(), length: 0 };
        let mut effort = EFFORT;
        for (nth, gate) in gates.iter().enumerate() {
            let next = (nth + 1) % gates.len();
            let goal = gates[next].middle;
            // The gate behind counts as a wall, so that the search cannot go the long way round.
            let behind = gates[(nth + gates.len() - 1) % gates.len()].line;
            let cost = |at: Point| paths::driving_cost(terrain, at).filter(|_| !behind.is_within(paths::CELL, at));
            let way = match paths::find(gate.middle, goal, paths::PathGrid::Fine, &mut effort, cost) {
                Some(way) => way,
                None if effort == 0 => return Err(TrackFlaw::Tangled),
                None => return Err(TrackFlaw::Unreachable { number: next as u32, at: goal.into() }),
            };
            route.gates.push(route.count());
            let count = (way.len() / CELLS_PER_POINT).max(1);
            route.points.extend((0..count).map(|nth| way[nth * way.len() / count]));
        }
        let leg_px = |index: i32| i64::from(route.point(index).distance(route.point(index + 1)).floor());
        let length_px = (0..route.count()).map(leg_px).sum();
        if length_px > LENGTH_MAX_PX {
            return Err(TrackFlaw::Length(length_px));
        }
        route.smooth(gates, terrain);
        for index in 0..route.count() {
            let leg = route.point(index + 1) - route.point(index);
            route.legs.push(RouteLeg { forward: leg.resized(Px::ONE), distance_before: route.length });
            route.length += i64::from(leg.length().0);
        }
        Ok(route)
    }

    /// Moves each point to where the line bends least, as far as the road allows.
    fn smooth(&mut self, gates: &[Gate], terrain: &Terrain) {
        let mut pinned: Vec<Option<Segment>> = vec![None; self.points.len()];
        for (&index, Gate { line, .. }) in self.gates.iter().zip(gates) {
            pinned[index as usize] = Some(Segment { from: line.at(1, 6), to: line.at(5, 6) });
        }
        let edges = terrain.off_road();
        for pass in 0..SMOOTHING_PASSES {
            for index in 0..self.count() {
                let here = self.point(index);
                let pull = |apart: i32| (self.point(index - apart) - here) + (self.point(index + apart) - here);
                // Long waves are smoothed first, since neighbours alone would take thousands of passes over them.
                let span = if pass < SMOOTHING_PASSES / 2 && pass % 2 == 0 { 3 } else { 1 };
                let mut at = here + (pull(span).scaled(4, 1) - pull(2 * span)).scaled(1, 8);
                if edges.touches(at, MARGIN) {
                    at = here + edges.away(here, MARGIN);
                }
                let can_drive = |to: Point| terrain.stops(Segment { from: at, to }, RADIUS).is_none();
                if at != here
                    && pinned[index as usize].is_none_or(|gate| gate.is_within(RADIUS * 2, at))
                    && !terrain.blocks(at, paths::ROOM)
                    && [-1, 1].into_iter().all(|side| can_drive(self.point(index + side)))
                {
                    self.points[index as usize] = at;
                }
            }
        }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn length_px(&self) -> u32 {
        (self.length >> 16) as u32
    }

    fn count(&self) -> i32 {
        self.points.len() as i32
    }

    pub(super) fn point(&self, index: i32) -> Point {
        self.points[index.rem_euclid(self.count()) as usize]
    }

    /// The unit vector from a point to the next.
    pub(super) fn forward(&self, index: i32) -> Point {
        self.legs[index.rem_euclid(self.count()) as usize].forward
    }

    /// The index of the point at the gate that is passed after `passed` others.
    pub(super) fn index_of_gate(&self, passed: u32) -> i32 {
        let laps = passed as usize / self.gates.len();
        let gate = passed as usize % self.gates.len();
        laps as i32 * self.count() + self.gates[gate]
    }

    /// The index of the point behind the start line that is nearest to a worm on the grid.
    pub(super) fn index_on_grid(&self, at: Point, forward: Point) -> i32 {
        let same_way = (1 - self.count()..=0).filter(|&index| self.forward(index).along(forward) > Px::ONE / 2);
        same_way.min_by_key(|&index| self.point(index).distance(at)).unwrap_or(0)
    }

    /// The index of the point nearest to `at`. The search goes from `index` for as long as the points get
    /// nearer, so it never leaps a wall or takes the other road at a crossing.
    pub(super) fn nearest_index(&self, mut index: i32, at: Point) -> i32 {
        let distance_squared = |index: i32| {
            let offset = self.point(index) - at;
            i64::from(offset.x.0).pow(2) + i64::from(offset.y.0).pow(2)
        };
        for step in [1, -1] {
            while distance_squared(index + step) < distance_squared(index) {
                index += step;
            }
        }
        index
    }

    /// How far a worm near that point has come since the start line, in the units of [`Px`].
    pub(super) fn distance(&self, index: i32, at: Point) -> i64 {
        let RouteLeg { forward, distance_before } = self.legs[index.rem_euclid(self.count()) as usize];
        i64::from(index.div_euclid(self.count())) * self.length
            + distance_before
            + i64::from((at - self.point(index)).along(forward).0)
    }
}

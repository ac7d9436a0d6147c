//! The questions that driving and shooting ask of a map.

use super::Shot;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::Px;

/// The walls and the slow ground of a map.
pub trait CollisionMap {
    /// Whether a disc overlaps a wall. The radius is at most 24 px.
    fn blocks(&self, at: Point, radius: Px) -> bool;

    /// The unit vector that leads away from the walls near a disc, or zero if no way is better than another.
    fn away(&self, at: Point, radius: Px) -> Point;

    fn is_slow(&self, at: Point) -> bool;

    /// The last place on `path` that a disc gets to, if a wall stops it.
    fn stops(&self, path: Segment, radius: Px) -> Option<Point> {
        let steps = i64::from(path.from.distance(path.to).0 / radius.0) + 1;
        let blocked_step = (1..=steps).find(|&step| self.blocks(path.at(step, steps), radius))?;
        Some(path.at(blocked_step - 1, steps))
    }

    /// Whether a shot could fly between two points.
    fn is_in_sight(&self, from: Point, to: Point) -> bool {
        self.stops(Segment { from, to }, Shot::RADIUS).is_none()
    }
}

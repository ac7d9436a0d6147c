//! What the modes with gas pedals share: ground that is road, slow or wall, driving on it, bumping
//! and shooting.

pub mod bot_steering;
mod bumps;
mod layer;
pub mod paths;
pub(super) mod recording;
mod shots;
mod terrain;
mod worm;

pub use bumps::{Bump, bump};
pub use layer::Layer;
pub use shots::{Flight, Shot};
pub use terrain::{Surface, Terrain};
pub use worm::{Handling, RADIUS, WallHit, Worm};

use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::{Px, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event<Kind> {
    pub tick: Tick,
    pub worm: WormId,
    pub at: Point,
    pub kind: Kind,
}

/// What worms drive on.
pub trait CollisionMap {
    /// Whether a disc overlaps a wall. The radius is at most 24 px.
    fn blocks(&self, at: Point, radius: Px) -> bool;

    /// The way out from the walls that a disc is close to, one pixel long, or zero if none is better.
    fn away(&self, at: Point, radius: Px) -> Point;

    fn is_slow(&self, at: Point) -> bool;

    /// The last place on `path` that a disc gets to, if a wall stops it.
    fn stops(&self, path: Segment, radius: Px) -> Option<Point> {
        let steps = i64::from(path.from.distance(path.to).0 / radius.0) + 1;
        (1..=steps).find(|&step| self.blocks(path.at(step, steps), radius)).map(|step| path.at(step - 1, steps))
    }

    /// Whether a shot could fly between them.
    fn is_in_sight(&self, from: Point, to: Point) -> bool {
        self.stops(Segment { from, to }, Shot::RADIUS).is_none()
    }
}

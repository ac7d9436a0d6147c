//! What the modes on a map share: ground that is road, slow or wall, driving on it, bumping and shooting.

pub(super) mod bot_steering;
mod bumps;
mod collision_map;
pub mod paths;
mod pixel_mask;
pub(super) mod recording;
mod shots;
mod terrain;
mod worm;

pub use bumps::{Bump, bump};
pub use collision_map::CollisionMap;
pub use pixel_mask::PixelMask;
pub use shots::{Flight, Shot};
pub use terrain::{Surface, Terrain};
pub use worm::{Handling, RADIUS, WallHit, Worm};

use crate::engine::core::WormId;
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Tick;

/// Something that happened to a worm. Each mode has its own `Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event<Kind> {
    pub tick: Tick,
    pub worm: WormId,
    pub at: Point,
    pub kind: Kind,
}

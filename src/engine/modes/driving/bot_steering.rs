//! The steering that the bots of Circuit and Arena share.

use super::{CollisionMap, Handling, RADIUS, Worm};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::Tick;

/// The keys that a bot holds from the tick `from` on. Left or right is held only for `turn_for` ticks.
#[derive(Clone, Copy, Default)]
pub struct KeyPlan {
    pub keys: Keys,
    pub turn_for: Tick,
    pub from: Tick,
}

impl KeyPlan {
    pub fn keys_at(self, tick: Tick) -> Keys {
        if tick.saturating_sub(self.from) < self.turn_for { self.keys } else { self.keys.without(Keys::TURNING) }
    }

    pub fn with(self, more: Keys) -> KeyPlan {
        KeyPlan { keys: self.keys.with(more), ..self }
    }
}

/// The keys that steer for `target`, and slow down while that is far off to one side.
pub fn keys_towards(worm: &Worm, handling: &Handling, target: Point) -> Keys {
    let forward = Point::unit(worm.heading);
    let offset = target - worm.at;
    let ahead = offset.along(forward);
    let aside = offset.along(forward.across());
    // A target that is straight behind counts as to the right.
    let side = if aside.abs() * 10 < ahead { 0 } else { aside.0.signum() | 1 };
    let pedal = if aside.abs() < ahead {
        Keys::GAS
    } else if worm.velocity.along(forward) > handling.top_speed / 3 {
        Keys::BRAKE
    } else {
        Keys::NONE
    };
    Keys::steering(side).with(pedal)
}

/// Removes the waypoints that have been reached or can be skipped from `here`, and returns the next.
/// The `way` has its end first.
pub fn advance_along(way: &mut Vec<Point>, here: Point, ground: &impl CollisionMap) -> Point {
    let can_drive = |to: Point| ground.stops(Segment { from: here, to }, RADIUS).is_none();
    while let [.., after_next, next] = way[..] {
        let is_reached = next.is_within(RADIUS * 2, here) && !ground.blocks(next, RADIUS / 2);
        let is_needless = is_reached || (after_next.is_within(RADIUS * 14, here) && can_drive(after_next));
        if !is_needless {
            break;
        }
        way.pop();
    }
    way.last().copied().unwrap_or(here)
}

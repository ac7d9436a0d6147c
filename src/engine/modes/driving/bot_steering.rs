//! What the bots that drive have in common.

use super::{CollisionMap, Handling, RADIUS, Worm};
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::Tick;

/// From a tick on, `keys` are held; left or right only for `turn_for` ticks.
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

/// Steers for `target`, and slows down while that is far off to one side.
pub fn chase(worm: &Worm, handling: &Handling, target: Point) -> Keys {
    let (nose, offset) = (Point::unit(worm.heading), target - worm.at);
    let (ahead, aside) = (offset.along(nose), offset.along(nose.across()));
    let side = if aside.abs() * 10 < ahead { 0 } else { aside.0.signum() | 1 };
    let pedal = match aside.abs() < ahead {
        true => Keys::GAS,
        false if worm.velocity.along(nose) > handling.top_speed / 3 => Keys::BRAKE,
        false => Keys::NONE,
    };
    Keys::steering(side).with(pedal)
}

/// Drops the points of a `way`, which has its end first, that can be cut short from `here`.
pub fn next_waypoint(way: &mut Vec<Point>, here: Point, ground: &impl CollisionMap) -> Point {
    let can_drive = |to: Point| ground.stops(Segment { from: here, to }, RADIUS).is_none();
    while let [.., next, last] = way[..]
        && ((last.is_within(RADIUS * 2, here) && !ground.blocks(last, RADIUS / 2))
            || (next.is_within(RADIUS * 14, here) && can_drive(next)))
    {
        way.pop();
    }
    way.last().copied().unwrap_or(here)
}

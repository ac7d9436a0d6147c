//! Shots in flight. The whole of each tick's way is tested, so none is too fast to hit.

use super::{CollisionMap, RADIUS};
use crate::engine::core::WormId;
use crate::engine::core::geometry::{Point, Segment};
use crate::engine::core::units::{Px, Tick};

/// A shot that flies straight on until it hits something or its time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub owner: WormId,
    pub at: Point,
    pub velocity: Point,
    pub ticks_left: Tick,
}

/// What became of a shot in one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flight {
    /// The shot flies on.
    Onward,
    /// The shot's time is up.
    Spent,
    HitWall,
    /// The shot reached all of these worms at one instant.
    HitWorms(Vec<WormId>),
}

impl Shot {
    pub const RADIUS: Px = Px::new(3);
    /// A shot hits a worm whose centre is this near. That makes worms a little easier to hit than they look.
    pub const REACH: Px = Px(RADIUS.0 + Px::new(4).0);

    /// Plays one tick, in which each of `targets` moves along its path. The shot stops where it hits.
    pub fn fly(&mut self, ground: &impl CollisionMap, targets: impl Iterator<Item = (WormId, Segment)>) -> Flight {
        let path = Segment { from: self.at, to: self.at + self.velocity };
        let passes_near = |(_, way): &(WormId, Segment)| {
            Segment { from: path.from - way.from, to: path.to - way.to }.is_within(Shot::REACH, Point::default())
        };
        let near: Vec<_> = targets.filter(passes_near).collect();
        let instants = i64::from(self.velocity.length().0 / Shot::RADIUS.0) + 1;
        for instant in 1..=instants {
            self.at = path.at(instant, instants);
            if ground.blocks(self.at, Shot::RADIUS) {
                return Flight::HitWall;
            }
            let is_hit = |way: &Segment| way.at(instant, instants).is_within(Shot::REACH, self.at);
            let hit: Vec<WormId> = near.iter().filter(|(_, way)| is_hit(way)).map(|&(worm, _)| worm).collect();
            if !hit.is_empty() {
                return Flight::HitWorms(hit);
            }
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 { Flight::Spent } else { Flight::Onward }
    }
}

//! A worm with gas and brakes: how it answers to its keys, and to walls.

use super::CollisionMap;
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::{Angle, Px, Tick};

pub const RADIUS: Px = Px::new(10);
/// A move is tested this often, so that no wall is thin enough to be skipped.
const STEP: Px = Px::new(2);
/// Two worms at this speed cannot pass through each other within a tick.
const SPEED_MAX: Px = Px::per_tick(590);
/// Any faster square into a wall is a big hit.
const BIG_HIT: Px = Px::per_tick(205);
/// A held turn reaches its full rate in this many ticks, so that a tap is a fine correction.
const TURN_IN: i32 = 4;

/// Speeds are distances a tick.
#[derive(Clone, Copy, Debug)]
pub struct Handling {
    pub top_speed: Px,
    pub reverse_speed: Px,
    /// Gas closes this share of the gap to the top speed in each tick, as one in so many.
    pub pull: i32,
    /// The same for the gap to standing still, with no pedal down.
    pub drag: i32,
    /// The same for sliding sideways.
    pub grip: i32,
    pub braking: Px,
    pub standing_turn_deg_s: u32,
    pub top_speed_turn_deg_s: u32,
    /// A wall turns even a nose that is pushed square against it, so that gas alone never sticks.
    pub always_deflects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worm {
    pub at: Point,
    pub heading: Angle,
    pub velocity: Point,
    /// For so many more ticks it has no grip.
    pub skidding: Tick,
    /// For so many more ticks it has no gas.
    pub stunned: Tick,
    held: Keys,
    /// Pressed during this tick. A tap shorter than a tick still acts for one.
    tapped: Keys,
    /// For how many ticks it has been turning, below zero for left.
    turned: i32,
}

/// A meeting with a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallHit {
    pub at: Point,
    /// Square into the wall.
    pub speed: Px,
}

impl WallHit {
    pub fn is_big(self) -> bool {
        self.speed >= BIG_HIT
    }
}

impl Worm {
    pub fn new(Start { at, heading }: Start) -> Worm {
        let (velocity, held, tapped) = Default::default();
        Worm { at, heading, velocity, skidding: 0, stunned: 0, held, tapped, turned: 0 }
    }

    pub fn keys(&self) -> Keys {
        self.held
    }

    /// Those that went down since the last [`Worm::drive`].
    pub fn pressed(&self) -> Keys {
        self.tapped
    }

    pub fn hold(&mut self, keys: Keys) {
        self.tapped = self.tapped.with(keys.without(self.held));
        self.held = keys;
    }

    /// Below zero in reverse.
    pub fn speed(&self) -> Px {
        self.velocity.along(Point::unit(self.heading))
    }

    /// Plays one tick.
    pub fn drive(&mut self, handling: &Handling, ground: &impl CollisionMap) -> Option<WallHit> {
        let keys = self.held.with(std::mem::take(&mut self.tapped));
        self.steer(handling, keys.side());
        let forward = Point::unit(self.heading);
        let (speed, slide) = (self.velocity.along(forward), self.velocity.along(forward.across()));
        let (speed, slide) = if self.skidding > 0 {
            (speed - speed / 120, slide - slide / 40)
        } else {
            // Some of what the grip takes from a slide goes forward, so a clean curve keeps its speed.
            let gripped = slide / handling.grip;
            let carried = if speed > Px::ZERO { gripped.abs() / 6 } else { Px::ZERO };
            let throttle = if self.stunned > 0 { 0 } else { keys.throttle() };
            (handling.speed_after(speed + carried, throttle, ground.is_slow(self.at)), slide - gripped)
        };
        self.velocity = forward.times(speed) + forward.across().times(slide);
        (self.skidding, self.stunned) = (self.skidding.saturating_sub(1), self.stunned.saturating_sub(1));
        let away = self.shove(self.velocity, ground)?;
        Some(self.meet_wall(away, handling))
    }

    pub fn push(&mut self, by: Point) {
        self.velocity = self.velocity + by;
        if !self.velocity.is_within(SPEED_MAX, Point::default()) {
            self.velocity = self.velocity.resized(SPEED_MAX);
        }
    }

    /// Moves it, sliding along walls, and returns the way out from the first. It only ever goes
    /// where it is clear of them, so it cannot be caught in one.
    pub(super) fn shove(&mut self, by: Point, ground: &impl CollisionMap) -> Option<Point> {
        let steps = (by.x.abs() + by.y.abs()).0 / STEP.0 + 1;
        let (mut step, mut first) = (by.scaled(1, steps.into()), None);
        for _ in 0..steps {
            if !ground.blocks(self.at + step, RADIUS) {
                self.at = self.at + step;
                continue;
            }
            let away = Some(ground.away(self.at, RADIUS)).filter(|&away| away != Point::default());
            let away = away.unwrap_or_else(|| step.resized(-Px::ONE));
            first.get_or_insert(away);
            step = step - away.times(step.along(away).min(Px::ZERO));
            // A little outward, over the steps of a slanting edge.
            let mut places = (0..=5).map(|quarters| self.at + step + away.scaled(quarters, 4));
            match places.find(|&at| !ground.blocks(at, RADIUS)) {
                Some(at) => self.at = at,
                None => return Some(by.resized(-Px::ONE)),
            }
        }
        first
    }

    fn steer(&mut self, handling: &Handling, side: i32) {
        self.turned = if side * self.turned > 0 { (self.turned + side).clamp(-TURN_IN, TURN_IN) } else { side };
        if side != 0 {
            let standing = i64::from(Angle::per_tick(handling.standing_turn_deg_s).0);
            let racing = i64::from(Angle::per_tick(handling.top_speed_turn_deg_s).0);
            let speed = self.velocity.length().min(handling.top_speed);
            let rate = standing + (racing - standing) * i64::from(speed.0) / i64::from(handling.top_speed.0);
            self.heading = self.heading + Angle(rate as i32 / (TURN_IN + 2)) * (self.turned + 2 * side);
        }
    }

    fn meet_wall(&mut self, away: Point, handling: &Handling) -> WallHit {
        let wall_hit = WallHit { at: self.at - away.times(RADIUS), speed: (-self.velocity.along(away)).max(Px::ZERO) };
        let (wall, nose) = (away.across(), Point::unit(self.heading));
        let along = self.velocity.along(wall);
        self.velocity = if wall_hit.is_big() {
            away.times(wall_hit.speed / 6)
        } else {
            // Scraping costs a little, so that a wall is never the fast way round.
            let kept = (along.abs() - along.abs() / 40 - wall_hit.speed / 4).max(Px::ZERO);
            wall.times(kept * along.0.signum())
        };
        // A nose that meets the wall at under 50 degrees is turned along it. Any steeper, and steering is stronger.
        let turn = match -nose.along(away) {
            into if wall_hit.is_big() || into <= Px::ZERO => Angle::default(),
            into if into < Px::ONE * 3 / 4 => Angle(Angle::degrees(14).0 / Px::ONE.0 * into.0),
            _ => Angle::degrees(2 * i32::from(handling.always_deflects && self.turned == 0)),
        };
        self.heading = self.heading + turn * (away.along(nose.across()).0.signum() | 1);
        wall_hit
    }
}

impl Handling {
    /// For how long a key must be held to turn by about `angle`, either way.
    pub fn ticks_to_turn(&self, angle: Angle) -> Tick {
        let step = Angle::per_tick(self.standing_turn_deg_s).0 as u32 / (TURN_IN as u32 + 2);
        let turned_after = (1..).scan(0, |turned, ticks: u32| {
            *turned += step * (ticks.min(TURN_IN as u32) + 2);
            Some(*turned)
        });
        turned_after.take_while(|&turned| turned <= angle.0.unsigned_abs() + step).count() as Tick
    }

    fn speed_after(&self, speed: Px, throttle: i32, is_on_slow_ground: bool) -> Px {
        let top = if is_on_slow_ground { self.top_speed * 2 / 5 } else { self.top_speed };
        let speed = if speed > top { speed - (speed - top) / 14 } else { speed };
        match throttle {
            1 if speed < Px::ZERO => speed + self.braking,
            1 => speed + (top - speed) / self.pull,
            -1 if speed > Px::ZERO => (speed - self.braking).max(Px::ZERO),
            -1 => speed - (self.reverse_speed + speed) / 24,
            _ => {
                let left = (speed.abs() - speed.abs() / self.drag - Px::ONE / 200).max(Px::ZERO);
                left * speed.0.signum()
            }
        }
    }
}

//! A worm with gas and brakes: how it answers to its keys, and to walls.

use super::CollisionMap;
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::{Angle, Px, Tick};

/// The radius of every worm that drives.
pub const RADIUS: Px = Px::new(10);
/// A move is tested this often, so that no wall is thin enough to be skipped.
const STEP: Px = Px::new(2);
/// Two worms at this speed cannot pass through each other within a tick.
const SPEED_MAX: Px = Px::per_tick(590);
/// Meeting a wall at this speed or more, measured square to the wall, is a big hit.
const BIG_HIT_SPEED: Px = Px::per_tick(205);
/// A held turn reaches its full rate in this many ticks, so that a tap is a fine correction.
const TURN_RAMP_TICKS: i32 = 4;

/// How worms drive in one mode. Each speed is the distance of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Handling {
    pub top_speed: Px,
    pub reverse_speed: Px,
    /// Gas closes `1 / pull` of the gap to the top speed in each tick.
    pub pull: i32,
    /// A worm with no pedal down loses `1 / drag` of its speed in each tick.
    pub drag: i32,
    /// A worm loses `1 / grip` of its sideways speed in each tick.
    pub grip: i32,
    /// The speed that the brake takes away in each tick.
    pub braking: Px,
    pub standing_turn_deg_s: u32,
    pub top_speed_turn_deg_s: u32,
    /// A wall turns even a nose that is pushed square against it, so that gas alone never sticks.
    pub always_deflects: bool,
}

/// The body of a worm that drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worm {
    pub at: Point,
    pub heading: Angle,
    pub velocity: Point,
    /// The number of ticks that the worm still has no grip for.
    pub skidding: Tick,
    /// The number of ticks that the worm's pedals still do nothing for.
    pub stunned: Tick,
    held: Keys,
    /// The keys pressed during this tick. A tap shorter than a tick still acts for one.
    tapped: Keys,
    /// The number of ticks that the worm has been turning for, up to [`TURN_RAMP_TICKS`]. It is negative for left.
    turned: i32,
}

/// A meeting with a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallHit {
    pub at: Point,
    /// The worm's speed, measured square to the wall.
    pub speed: Px,
}

impl WallHit {
    pub fn is_big(self) -> bool {
        self.speed >= BIG_HIT_SPEED
    }
}

impl Worm {
    pub fn new(Start { at, heading }: Start) -> Worm {
        Worm {
            at,
            heading,
            velocity: Point::default(),
            skidding: 0,
            stunned: 0,
            held: Keys::NONE,
            tapped: Keys::NONE,
            turned: 0,
        }
    }

    pub fn keys(&self) -> Keys {
        self.held
    }

    /// The keys that went down since the last [`Worm::drive`].
    pub fn pressed(&self) -> Keys {
        self.tapped
    }

    pub fn hold(&mut self, keys: Keys) {
        self.tapped = self.tapped.with(keys.without(self.held));
        self.held = keys;
    }

    /// The forward speed, which is negative in reverse.
    pub fn speed(&self) -> Px {
        self.velocity.along(Point::unit(self.heading))
    }

    /// Plays one tick.
    pub fn drive(&mut self, handling: &Handling, ground: &impl CollisionMap) -> Option<WallHit> {
        let keys = self.held.with(std::mem::take(&mut self.tapped));
        self.steer(handling, keys.side());
        let forward = Point::unit(self.heading);
        let mut speed = self.velocity.along(forward);
        let mut slide = self.velocity.along(forward.across());
        if self.skidding > 0 {
            speed = speed - speed / 120;
            slide = slide - slide / 40;
        } else {
            // Some of what the grip takes from a slide goes forward, so a clean curve keeps its speed.
            let gripped = slide / handling.grip;
            let carried = if speed > Px::ZERO { gripped.abs() / 6 } else { Px::ZERO };
            let throttle = if self.stunned > 0 { 0 } else { keys.throttle() };
            speed = handling.speed_after(speed + carried, throttle, ground.is_slow(self.at));
            slide = slide - gripped;
        }
        self.velocity = forward.times(speed) + forward.across().times(slide);
        self.skidding = self.skidding.saturating_sub(1);
        self.stunned = self.stunned.saturating_sub(1);
        let away = self.move_by(self.velocity, ground)?;
        Some(self.meet_wall(away, handling))
    }

    /// Adds to the velocity, up to the highest speed that is safe.
    pub fn push(&mut self, by: Point) {
        self.velocity = self.velocity + by;
        if !self.velocity.is_within(SPEED_MAX, Point::default()) {
            self.velocity = self.velocity.resized(SPEED_MAX);
        }
    }

    /// Moves the worm, sliding along walls, and returns the unit vector away from the first that it meets.
    /// The worm only ever goes where it is clear of them, so it cannot be caught in one.
    pub(super) fn move_by(&mut self, by: Point, ground: &impl CollisionMap) -> Option<Point> {
        let steps = (by.x.abs() + by.y.abs()).0 / STEP.0 + 1;
        let mut step = by.scaled(1, steps.into());
        let mut first = None;
        for _ in 0..steps {
            if !ground.blocks(self.at + step, RADIUS) {
                self.at = self.at + step;
                continue;
            }
            let mut away = ground.away(self.at, RADIUS);
            if away == Point::default() {
                away = step.resized(-Px::ONE);
            }
            first.get_or_insert(away);
            step = step - away.times(step.along(away).min(Px::ZERO));
            // Going a little outward gets the worm over the steps of a slanting edge.
            let mut places = (0..=5).map(|quarters| self.at + step + away.scaled(quarters, 4));
            match places.find(|&at| !ground.blocks(at, RADIUS)) {
                Some(at) => self.at = at,
                None => return Some(by.resized(-Px::ONE)),
            }
        }
        first
    }

    fn steer(&mut self, handling: &Handling, side: i32) {
        self.turned =
            if side * self.turned > 0 { (self.turned + side).clamp(-TURN_RAMP_TICKS, TURN_RAMP_TICKS) } else { side };
        if side != 0 {
            let standing = i64::from(Angle::per_tick(handling.standing_turn_deg_s).0);
            let racing = i64::from(Angle::per_tick(handling.top_speed_turn_deg_s).0);
            let speed = self.velocity.length().min(handling.top_speed);
            let rate = standing + (racing - standing) * i64::from(speed.0) / i64::from(handling.top_speed.0);
            self.heading = self.heading + Angle(rate as i32 / (TURN_RAMP_TICKS + 2)) * (self.turned + 2 * side);
        }
    }

    /// Slows and turns a worm that has met a wall. `away` is the unit vector that leads away from the wall.
    fn meet_wall(&mut self, away: Point, handling: &Handling) -> WallHit {
        let wall_hit = WallHit { at: self.at - away.times(RADIUS), speed: (-self.velocity.along(away)).max(Px::ZERO) };
        let wall = away.across();
        let nose = Point::unit(self.heading);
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
    /// The number of ticks that a key must be held for to turn by about `angle`, either way.
    pub fn ticks_to_turn(&self, angle: Angle) -> Tick {
        let step = Angle::per_tick(self.standing_turn_deg_s).0 as u32 / (TURN_RAMP_TICKS as u32 + 2);
        let mut turned = 0;
        let mut ticks: Tick = 0;
        loop {
            turned += step * ((ticks + 1).min(TURN_RAMP_TICKS as u32) + 2);
            if turned > angle.0.unsigned_abs() + step {
                return ticks;
            }
            ticks += 1;
        }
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

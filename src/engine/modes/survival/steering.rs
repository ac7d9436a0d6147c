//! How a worm's keys become its turn and its speed.

use super::trails::Odometer;
use super::{Acceleration, Tuning};
use crate::engine::core::keys::Keys;
use crate::engine::core::units::{Angle, Px};

/// How a worm answers to left and right just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turning {
    Continuous { per_tick: Angle },
    Quantum { step_deg: i32 },
}

impl Turning {
    /// Whether one press is a corner, rather than a part of a curve.
    pub fn makes_corners(self) -> bool {
        matches!(self, Turning::Quantum { step_deg } if step_deg >= 30)
    }
}

/// Turn presses that wait for their corner, oldest in the lowest bit; a set bit is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TurnQueue {
    bits: u16,
    count: u32,
}

/// The turn of one tick, as if the keys were not reversed.
pub struct TickTurn {
    /// The part that is taken at once, at the start of the tick.
    pub corner: Angle,
    /// The part that is spread over the tick.
    pub curve: Angle,
}

/// The state of one worm's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WormControls {
    held: Keys,
    /// The keys pressed during this tick. A tap shorter than a tick still acts for one.
    tapped: Keys,
    turns: TurnQueue,
    /// This tick's presses of gas, less those of the brake.
    speed_steps: i32,
    /// The sum of the quantum turns just made one way.
    corner_deg: i32,
    /// The odometer's reading once the worm is clear of that corner.
    corner_ends: Odometer,
    /// The distance of a tick, before power-ups.
    pub speed: Px,
}

impl WormControls {
    pub fn new(tuning: &Tuning) -> WormControls {
        WormControls {
            held: Keys::NONE,
            tapped: Keys::NONE,
            turns: TurnQueue::default(),
            speed_steps: 0,
            corner_deg: 0,
            corner_ends: Odometer::default(),
            speed: tuning.min_speed,
        }
    }

    pub fn held(&self) -> Keys {
        self.held
    }

    pub fn hold(&mut self, keys: Keys) {
        let pressed = keys.without(self.held);
        self.held = keys;
        self.tapped = self.tapped.with(pressed);
        self.speed_steps += pressed.throttle();
        if pressed.side() != 0 && self.turns.count < u16::BITS {
            self.turns.bits |= u16::from(pressed.side() > 0) << self.turns.count;
            self.turns.count += 1;
        }
    }

    /// Plays one tick of keys: updates the speed, and returns the turn.
    pub fn play_tick(&mut self, tuning: &Tuning, turning: Turning, odometer: Odometer, width: Px) -> TickTurn {
        let acting = self.held.with(std::mem::take(&mut self.tapped));
        let steps = std::mem::take(&mut self.speed_steps).clamp(-600, 600);
        self.speed += match tuning.acceleration {
            Acceleration::Continuous { per_tick } => per_tick * acting.throttle(),
            Acceleration::Quantum { step } => step * steps,
        };
        self.speed = self.speed.min(tuning.max_speed).max(tuning.min_speed);

        match turning {
            Turning::Continuous { per_tick } => {
                self.turns = TurnQueue::default();
                TickTurn { corner: Angle::default(), curve: per_tick * acting.side() }
            }
            Turning::Quantum { step_deg } => {
                TickTurn { corner: self.take_corner(step_deg, odometer, width), curve: Angle::default() }
            }
        }
    }

    /// Takes the queued turns that are due. Past a right angle, further presses the same way wait until
    /// the worm is a width clear: a double tap then makes a U-turn instead of reversing into the trail.
    fn take_corner(&mut self, step_deg: i32, odometer: Odometer, width: Px) -> Angle {
        let mut turned_deg = 0;
        while self.turns.count > 0 {
            let turn_deg = if self.turns.bits & 1 == 1 { step_deg } else { -step_deg };
            // A press the other way waits a tick, so that the two make a side-step.
            if turned_deg * turn_deg < 0 {
                break;
            }
            if odometer >= self.corner_ends || turn_deg * self.corner_deg < 0 {
                self.corner_deg = 0;
            }
            if (self.corner_deg + turn_deg).abs() > 90 {
                break;
            }
            self.turns = TurnQueue { bits: self.turns.bits >> 1, count: self.turns.count - 1 };
            self.corner_deg += turn_deg;
            self.corner_ends = odometer.after(width + Px::ONE);
            turned_deg += turn_deg;
        }
        Angle::degrees(turned_deg)
    }
}

//! A round's rules in the engine's own units, worked out once.

use super::Turning;
use crate::engine::core::geometry::{Point, Rect};
use crate::engine::core::units::{Angle, Px, TICKS_PER_SECOND, Tick};
use crate::engine::rules::Style;
use crate::engine::simulation::Setup;

/// The time from the walls' first move until they meet.
const CLOSING_TICKS: Tick = 45 * TICKS_PER_SECOND;
/// Nobody waits for a worm in training, but a round's memory must have an end.
const TRAINING_WALLS_CLOSE_AT: Tick = 30 * 60 * TICKS_PER_SECOND;

/// How a worm answers to gas and brake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceleration {
    Continuous { per_tick: Px },
    Quantum { step: Px },
}

/// The rules that move the worms. Each speed is the distance of one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// The size of the field.
    pub field: Point,
    /// The width of a worm without power-ups.
    pub width: Px,
    pub min_speed: Px,
    pub max_speed: Px,
    pub acceleration: Acceleration,
    pub turning: Turning,
    pub gaps: bool,
    /// The tick at which the walls begin to move in.
    pub walls_close_at: Tick,
}

impl Tuning {
    pub fn new(setup: &Setup) -> Tuning {
        let rules = &setup.rules;
        Tuning {
            field: rules.field_size(setup.sides.len()),
            width: rules.worm_width(),
            min_speed: Px::per_tick(rules.min_speed_px_s),
            max_speed: Px::per_tick(rules.max_speed_px_s),
            acceleration: match rules.acceleration_style {
                Style::Continuous => Acceleration::Continuous {
                    per_tick: Px::per_tick(rules.acceleration_px_s2) / TICKS_PER_SECOND as i32,
                },
                Style::Quantum => Acceleration::Quantum { step: Px::per_tick(rules.speed_step_px_s) },
            },
            turning: match rules.steering_style {
                Style::Continuous => Turning::Continuous { per_tick: Angle::per_tick(rules.turn_rate_deg_s) },
                Style::Quantum => Turning::Quantum { step_deg: rules.turn_step_deg as i32 },
            },
            gaps: rules.gaps,
            walls_close_at: if setup.is_training() {
                TRAINING_WALLS_CLOSE_AT
            } else {
                rules.walls_close_after_s * TICKS_PER_SECOND
            },
        }
    }

    pub fn walls_at(&self, tick: Tick) -> Rect {
        let closed = tick.saturating_sub(self.walls_close_at).min(CLOSING_TICKS);
        Rect::sized(self.field)
            .shrunk(self.field.x.min(self.field.y).scaled(closed.into(), 2 * i64::from(CLOSING_TICKS)))
    }
}

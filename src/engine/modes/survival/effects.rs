//! The power-ups acting on one worm, and how they stack.

use crate::engine::core::PowerUp;
use crate::engine::core::units::{Px, Tick};
use crate::engine::rules::{SPEED_MAX_PX_S, SPEED_MIN_PX_S};

/// A worm's speed after each number of steps from two slower to two faster.
const SPEED_PERCENTS: [i64; 5] = [35, 55, 100, 170, 230];
/// A worm's radius after each number of steps from two thinner to two fatter.
const RADIUS_PERCENTS: [i64; 5] = [34, 50, 100, 200, 300];

/// A power-up that acts on a worm during the ticks `from..until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub power_up: PowerUp,
    pub from: Tick,
    pub until: Tick,
}

/// The sum of a worm's effects. Opposites cancel, and a third of one kind adds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    speed_steps: i32,
    radius_steps: i32,
    pub ghost: bool,
    pub reversed: bool,
    pub right_angles: bool,
    pub wraps: bool,
    pub swapped: bool,
}

impl Modifiers {
    /// Adds up those of `effects` that have begun by `tick`.
    pub fn of(effects: &[Effect], tick: Tick) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for effect in effects.iter().filter(|effect| effect.from <= tick) {
            match effect.power_up {
                PowerUp::Sprint | PowerUp::Rush => modifiers.speed_steps += 1,
                PowerUp::Stroll | PowerUp::Glue => modifiers.speed_steps -= 1,
                PowerUp::Bloat => modifiers.radius_steps += 1,
                PowerUp::Slim => modifiers.radius_steps -= 1,
                PowerUp::Ghost => modifiers.ghost = true,
                PowerUp::Mirror => modifiers.reversed = true,
                PowerUp::Corners => modifiers.right_angles = true,
                PowerUp::Wrap => modifiers.wraps = true,
                PowerUp::Swap => modifiers.swapped = true,
                PowerUp::Erase | PowerUp::Blast => {}
            }
        }
        modifiers
    }

    /// What the effects make of the speed `plain`.
    pub fn speed(self, plain: Px) -> Px {
        let percent = SPEED_PERCENTS[(self.speed_steps.clamp(-2, 2) + 2) as usize];
        plain.scaled(percent, 100).clamp(Px::per_tick(SPEED_MIN_PX_S), Px::per_tick(SPEED_MAX_PX_S))
    }

    /// What the effects make of the radius `plain`.
    pub fn radius(self, plain: Px) -> Px {
        let percent = RADIUS_PERCENTS[(self.radius_steps.clamp(-2, 2) + 2) as usize];
        plain.scaled(percent, 100).max(Px::ONE)
    }
}

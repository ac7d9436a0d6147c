//! The power-ups acting on one worm, and how they stack.

use super::PowerUp;
use crate::engine::core::units::{Px, Tick};
use crate::engine::rules::{SPEED_MAX_PX_S, SPEED_MIN_PX_S};

/// Acts on the ticks `from..until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub power_up: PowerUp,
    pub from: Tick,
    pub until: Tick,
}

/// What all of a worm's effects come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    faster: i32,
    fatter: i32,
    pub ghost: bool,
    pub reversed: bool,
    pub right_angles: bool,
    pub wraps: bool,
    pub swapped: bool,
}

impl Modifiers {
    pub fn of(effects: &[Effect], tick: Tick) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for effect in effects.iter().filter(|effect| effect.from <= tick) {
            match effect.power_up {
                PowerUp::Sprint | PowerUp::Rush => modifiers.faster += 1,
                PowerUp::Stroll | PowerUp::Glue => modifiers.faster -= 1,
                PowerUp::Bloat => modifiers.fatter += 1,
                PowerUp::Slim => modifiers.fatter -= 1,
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

    /// Opposites cancel, and a third of one kind adds nothing.
    pub fn speed(self, plain: Px) -> Px {
        let percent = [35, 55, 100, 170, 230][(self.faster.clamp(-2, 2) + 2) as usize];
        plain.scaled(percent, 100).clamp(Px::per_tick(SPEED_MIN_PX_S), Px::per_tick(SPEED_MAX_PX_S))
    }

    pub fn radius(self, plain: Px) -> Px {
        let percent = [34, 50, 100, 200, 300][(self.fatter.clamp(-2, 2) + 2) as usize];
        plain.scaled(percent, 100).max(Px::ONE)
    }
}

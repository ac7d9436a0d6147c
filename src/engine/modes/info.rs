//! Questions about a set of rules that its mode answers.

use super::{arena, circuit, survival};
use crate::engine::core::Mode;
use crate::engine::core::keys::Keys;
use crate::engine::rules::{Rules, Unplayable};
use crate::engine::simulation::{Goal, ModeInfo};

impl Mode {
    pub fn info(self) -> &'static ModeInfo {
        match self {
            Mode::Survival => &survival::INFO,
            Mode::Circuit => &circuit::INFO,
            Mode::Arena => &arena::INFO,
        }
    }
}

impl Rules {
    /// Checks that so many worms can play under these rules.
    pub fn check(&self, worms: usize) -> Result<(), Unplayable> {
        (self.mode.info().check)(self, worms)
    }

    /// The keys that do anything.
    pub fn keys(&self) -> Keys {
        (self.mode.info().keys)(self)
    }

    /// What ends a game among `sides` players or teams, on a list of `maps`.
    pub fn goal(&self, sides: usize, maps: usize) -> Goal {
        let info = self.mode.info();
        if sides > 1 || info.takes_drop_ins { (info.goal)(self, sides, maps) } else { Goal::Rounds(1) }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::rules::Preset;

    #[test]
    fn every_preset_has_room_for_any_number_of_worms() {
        for preset in Preset::shipped() {
            for worms in 1..=64 {
                assert_eq!(preset.rules.check(worms), Ok(()), "{} with {worms}", preset.name);
            }
        }
    }
}

//! The keys that players hold, which are the engine's only input.

use super::WormId;
use serde::{Deserialize, Serialize};

/// The keys that a player holds down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u8")]
pub struct Keys(u8);

impl Keys {
    pub const NONE: Keys = Keys(0);
    pub const LEFT: Keys = Keys(1);
    pub const RIGHT: Keys = Keys(2);
    pub const GAS: Keys = Keys(4);
    pub const BRAKE: Keys = Keys(8);
    pub const FIRE: Keys = Keys(16);
    pub const OIL: Keys = Keys(32);
    pub const TURNING: Keys = Keys::LEFT.with(Keys::RIGHT);
    pub const PEDALS: Keys = Keys::GAS.with(Keys::BRAKE);
    /// Means that the player has left the round, and not that every key is held.
    pub const GONE: Keys = Keys((1 << Keys::BITS) - 1);
    /// How many bits a set of keys needs.
    pub const BITS: u32 = 6;

    /// These keys, or none if they are [`Keys::GONE`].
    pub fn unless_gone(self) -> Keys {
        if self == Keys::GONE { Keys::NONE } else { self }
    }

    /// The left key for a negative `side`, the right key for a positive one, and none for 0.
    pub fn steering(side: i32) -> Keys {
        [Keys::LEFT, Keys::NONE, Keys::RIGHT][(side.signum() + 1) as usize]
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    /// Whether any of the keys in `key` is held.
    pub fn has(self, key: Keys) -> bool {
        self.0 & key.0 != 0
    }

    pub const fn with(self, other: Keys) -> Keys {
        Keys(self.0 | other.0)
    }

    pub fn without(self, other: Keys) -> Keys {
        Keys(self.0 & !other.0)
    }

    /// Returns 1 for right, -1 for left, 0 for both or neither.
    pub fn side(self) -> i32 {
        i32::from(self.has(Keys::RIGHT)) - i32::from(self.has(Keys::LEFT))
    }

    /// Returns 1 for gas, -1 for brake, 0 for both or neither.
    pub fn throttle(self) -> i32 {
        i32::from(self.has(Keys::GAS)) - i32::from(self.has(Keys::BRAKE))
    }
}

impl From<u8> for Keys {
    fn from(bits: u8) -> Keys {
        Keys(bits & ((1 << Keys::BITS) - 1))
    }
}

/// What a worm's player holds from now on. A key that was not held before counts as one press, so
/// several changes in one tick are several presses, and auto-repeat is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyChange {
    pub worm: WormId,
    pub keys: Keys,
}

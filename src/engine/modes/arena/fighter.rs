//! One worm in an arena.

use super::Weapon;
use crate::engine::core::geometry::{Point, Start};
use crate::engine::core::units::{Angle, Tick};
use crate::engine::core::{Side, WormId};
use crate::engine::modes::driving::Worm;

/// Whether a worm is in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// The worm has dropped in, and appears with its first keys.
    Awaited,
    Alive,
    /// The worm respawns at the tick `until`.
    Dead {
        until: Tick,
    },
    /// The worm's player has left.
    Gone,
}

/// A worm in a shoot-out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fighter {
    pub id: WormId,
    pub side: Side,
    pub worm: Worm,
    pub life: Life,
    pub health: u8,
    pub weapon: Weapon,
    pub ammo: u32,
    pub kills: u32,
    pub deaths: u32,
    /// Nothing hurts the worm until this tick, or until its first shot.
    pub protected_until: Tick,
    /// Who last hurt the worm in this life, and when.
    pub last_hurt: Option<(WormId, Tick)>,
    /// The first tick at which the worm can fire again.
    pub(super) reloaded_at: Tick,
}

impl Fighter {
    /// Full health.
    pub const HEALTH: u8 = 100;

    pub(super) fn awaited(id: WormId, side: Side) -> Fighter {
        Fighter {
            id,
            side,
            worm: Worm::new(Start { at: Point::default(), heading: Angle::default() }),
            life: Life::Awaited,
            health: 0,
            weapon: Weapon::Peashooter,
            ammo: 0,
            kills: 0,
            deaths: 0,
            protected_until: 0,
            last_hurt: None,
            reloaded_at: 0,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// Whether the worm takes part, alive or waiting to respawn.
    pub fn is_present(&self) -> bool {
        !matches!(self.life, Life::Awaited | Life::Gone)
    }

    pub(super) fn arm(&mut self, weapon: Weapon) {
        self.weapon = weapon;
        self.ammo = weapon.info().ammo;
    }

    pub(super) fn spawn(&mut self, start: Start, protected_until: Tick) {
        let keys = self.worm.keys();
        *self = Fighter {
            worm: Worm::new(start),
            life: Life::Alive,
            health: Fighter::HEALTH,
            protected_until,
            last_hurt: None,
            ..*self
        };
        self.worm.hold(keys);
        self.arm(Weapon::Peashooter);
    }
}

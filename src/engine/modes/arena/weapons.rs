//! Arena's weapons.

use crate::engine::core::units::{Px, Tick};
use crate::engine::modes::driving::Shot;
use strum::VariantArray;

/// What a worm fires with. Every worm spawns with the Peashooter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Weapon {
    Peashooter,
    Stinger,
    Buckshot,
    Rocket,
    Laser,
}

/// The fixed facts about a weapon.
pub struct WeaponInfo {
    /// How many times it fires, or 0 if it never runs out.
    pub ammo: u32,
    pub reload: Tick,
    /// The damage of each pellet.
    pub damage: u8,
    pub pellets: u32,
    /// How far a pellet can stray to each side.
    pub spread_deg: u32,
    /// The distance that a pellet flies in a tick.
    pub speed: Px,
    /// How long a pellet flies.
    pub flight: Tick,
    /// The radius of the explosion, if any. It does up to `damage` again, and breaks crates at once.
    pub blast_radius: Px,
}

impl Weapon {
    /// The weapons that lie on pads: all but the Peashooter.
    pub const PICK_UPS: [Weapon; Weapon::VARIANTS.len() - 1] = *Weapon::VARIANTS.last_chunk().unwrap();

    pub fn info(self) -> WeaponInfo {
        let peashooter = WeaponInfo {
            ammo: 0,
            reload: 18,
            damage: 20,
            pellets: 1,
            spread_deg: 0,
            speed: Px::per_tick(720),
            flight: 50,
            blast_radius: Px::ZERO,
        };
        match self {
            Weapon::Peashooter => peashooter,
            Weapon::Stinger => WeaponInfo {
                ammo: 45,
                reload: 5,
                damage: 10,
                spread_deg: 3,
                speed: Px::per_tick(960),
                flight: 34,
                ..peashooter
            },
            Weapon::Buckshot => WeaponInfo {
                ammo: 8,
                reload: 40,
                damage: 14,
                pellets: 7,
                spread_deg: 13,
                speed: Px::per_tick(900),
                flight: 19,
                ..peashooter
            },
            Weapon::Rocket => WeaponInfo {
                ammo: 4,
                reload: 52,
                damage: 40,
                speed: Px::per_tick(480),
                flight: 110,
                blast_radius: Px::new(84),
                ..peashooter
            },
            Weapon::Laser => {
                WeaponInfo { ammo: 4, reload: 62, damage: 65, speed: Px::per_tick(9000), flight: 7, ..peashooter }
            }
        }
    }

    /// The letter that stands for the weapon in a map. Stored maps rely on it.
    pub fn letter(self) -> char {
        match self {
            Weapon::Peashooter => 'P',
            Weapon::Stinger => 'S',
            Weapon::Buckshot => 'B',
            Weapon::Rocket => 'R',
            Weapon::Laser => 'L',
        }
    }

    pub fn range(self) -> Px {
        self.info().speed * self.info().flight as i32
    }
}

/// A shot in flight, with the weapon that fired it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bullet {
    pub shot: Shot,
    pub weapon: Weapon,
}

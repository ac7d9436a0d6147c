//! The weapons.

use crate::engine::driving::Shot;
use crate::engine::units::{Px, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    Peashooter,
    Stinger,
    Buckshot,
    Rocket,
    Laser,
}

pub struct About {
    pub name: &'static str,
    pub character: &'static str,
    /// 0 for no end.
    pub ammo: u32,
    pub reload: Tick,
    pub damage: u8,
    pub pellets: u32,
    /// To each side.
    pub spread_deg: u32,
    pub speed: Px,
    pub flight: Tick,
    /// Within this it does up to as much damage again, and breaks crates at once.
    pub blast: Px,
}

impl Weapon {
    pub const PICK_UPS: [Weapon; 4] = [Weapon::Stinger, Weapon::Buckshot, Weapon::Rocket, Weapon::Laser];

    pub fn about(self) -> About {
        let (name, character, ammo, reload, damage, pellets, spread_deg, speed_px_s, flight, blast_px) = match self {
            Weapon::Peashooter => ("Peashooter", "Never runs out", 0, 18, 20, 1, 0, 720, 50, 0),
            Weapon::Stinger => ("Stinger", "A stream of fast, weak shots", 45, 5, 10, 1, 3, 960, 34, 0),
            Weapon::Buckshot => ("Buckshot", "A wide fan, deadly up close", 8, 40, 14, 7, 13, 900, 19, 0),
            Weapon::Rocket => ("Rocket", "Slow, with a blast that breaks crates", 4, 52, 40, 1, 0, 480, 110, 84),
            Weapon::Laser => ("Laser", "Hits at once, and far away", 4, 62, 65, 1, 0, 9000, 7, 0),
        };
        let (speed, blast) = (Px::per_tick(speed_px_s), Px::new(blast_px));
        About { name, character, ammo, reload, damage, pellets, spread_deg, speed, flight, blast }
    }

    /// What stands for it in a map. Stored maps rely on it.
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
        self.about().speed * self.about().flight as i32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bullet {
    pub shot: Shot,
    pub weapon: Weapon,
}

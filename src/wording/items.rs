//! The names and effects of power-ups and weapons.

use crate::engine::arena::Weapon;
use crate::engine::survival::PowerUp;

pub fn power_up_name(power_up: PowerUp) -> &'static str {
    match power_up {
        PowerUp::Sprint => "Sprint",
        PowerUp::Stroll => "Stroll",
        PowerUp::Slim => "Slim",
        PowerUp::Ghost => "Ghost",
        PowerUp::Blast => "Blast",
        PowerUp::Rush => "Rush",
        PowerUp::Glue => "Glue",
        PowerUp::Bloat => "Bloat",
        PowerUp::Mirror => "Mirror",
        PowerUp::Corners => "Corners",
        PowerUp::Wrap => "Wrap",
        PowerUp::Erase => "Erase",
        PowerUp::Swap => "Swap",
    }
}

/// What a power-up does, as told to the player who takes it.
pub fn power_up_effect(power_up: PowerUp) -> &'static str {
    match power_up {
        PowerUp::Sprint => "You go faster",
        PowerUp::Stroll => "You go slower",
        PowerUp::Slim => "You get thinner",
        PowerUp::Ghost => "You pass through trails",
        PowerUp::Blast => "You blast a hole in the next trail ahead",
        PowerUp::Rush => "The others go faster",
        PowerUp::Glue => "The others go slower",
        PowerUp::Bloat => "The others get fatter",
        PowerUp::Mirror => "The others' keys are reversed",
        PowerUp::Corners => "The others turn in right angles",
        PowerUp::Wrap => "Everyone wraps through walls",
        PowerUp::Erase => "All trails vanish",
        PowerUp::Swap => "Everyone swaps colours",
    }
}

pub fn weapon_name(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Peashooter => "Peashooter",
        Weapon::Stinger => "Stinger",
        Weapon::Buckshot => "Buckshot",
        Weapon::Rocket => "Rocket",
        Weapon::Laser => "Laser",
    }
}

/// What sets a weapon apart from the others.
pub fn weapon_effect(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Peashooter => "Never runs out",
        Weapon::Stinger => "A stream of fast, weak shots",
        Weapon::Buckshot => "A wide fan, deadly up close",
        Weapon::Rocket => "Slow, with a blast that breaks crates",
        Weapon::Laser => "Hits at once, and far away",
    }
}

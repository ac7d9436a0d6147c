//! Arena: a shoot-out among blocks.

mod blocks;
mod bots;
mod combat;
mod fighter;
mod floor_plan;
mod generator;
mod recording;
mod round;
mod simulation;
mod spawning;
mod weapons;

pub use blocks::Blocks;
pub use fighter::{Fighter, Life};
pub use floor_plan::{ArenaFlaw, FloorPlan, Pad, Stock, TILE, Tile};
pub use generator::generate;
pub(super) use recording::Decoder;
pub use round::{Round, StockedPad};
pub(super) use simulation::INFO;
pub use simulation::RenderState;
pub use weapons::{Bullet, Weapon, WeaponInfo};

use super::driving::{self, Handling};
use crate::engine::core::WormId;
use crate::engine::core::units::{Px, TICKS_PER_SECOND};

/// How a worm drives in an arena: slower than in a race, and quick to start, stop and turn.
pub const HANDLING: Handling = Handling {
    top_speed: Px::per_tick(235),
    reverse_speed: Px::per_tick(150),
    pull: 13,
    drag: 16,
    grip: 4,
    braking: Px(Px::per_tick(1100).0 / TICKS_PER_SECOND as i32),
    standing_turn_deg_s: 215,
    top_speed_turn_deg_s: 200,
    // Deflecting would spoil the aim of a worm that stands at a crate.
    always_deflects: false,
};

/// Something that lies on a pad for a worm to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickUp {
    Health,
    Weapon(Weapon),
}

/// All that has happened in a shoot-out so far.
pub type History<'a> = &'a [Event];
/// Something that happened to a worm in a shoot-out.
pub type Event = driving::Event<EventKind>;

/// What happened to the worm of an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Fired(Weapon),
    /// The worm's shot hit something without hurting anyone.
    Missed,
    /// The worm's rocket went off.
    Exploded,
    BrokeTile,
    /// The worm was hurt.
    Hurt {
        by: WormId,
        damage: u8,
    },
    /// The worm was killed.
    Killed {
        by: WormId,
        with: Weapon,
    },
    Spawned,
    Took(PickUp),
}

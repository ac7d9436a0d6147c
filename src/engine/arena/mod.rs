//! Arena: a shoot-out among blocks.

mod blocks;
mod bots;
mod combat;
mod contest;
mod fighter;
mod film;
mod generator;
mod plan;
mod round;
mod spawning;
mod weapons;

pub use blocks::Blocks;
pub use contest::{ABOUT, RenderState};
pub use fighter::{Fighter, Life};
pub use film::ReplayDecoder;
pub use generator::generate;
pub use plan::{Flaw, Pad, Plan, Stock, TILE, Tile};
pub use round::Round;
pub use weapons::{Bullet, Weapon};

use super::WormId;
use super::driving::{self, Handling};
use super::units::{Px, TICKS_PER_SECOND};

/// Slower than in a race, and quick to start, stop and turn.
pub const HANDLING: Handling = Handling {
    top_speed: Px::per_tick(235),
    reverse_speed: Px::per_tick(150),
    pull: 13,
    drag: 16,
    grip: 4,
    braking: Px(Px::per_tick(1100).0 / TICKS_PER_SECOND as i32),
    turning: [215, 200],
    // It would spoil the aim of a worm that stands at a crate.
    always_deflects: false,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickUp {
    Health,
    Weapon(Weapon),
}

pub type History<'a> = &'a [Event];
pub type Event = driving::Event<EventKind>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Fired(Weapon),
    /// Its shot ended without hurting anyone.
    Missed,
    Exploded,
    BrokeTile,
    Hurt {
        by: WormId,
        damage: u8,
    },
    Killed {
        by: WormId,
        with: Weapon,
    },
    Spawned,
    Took(PickUp),
}

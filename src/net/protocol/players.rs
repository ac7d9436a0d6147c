//! The players in a room, and the computers that they sit at.

use super::LOCAL_PLAYERS_MAX;
use crate::engine::Side;
use crate::engine::bots::Level;
use crate::net::colour::Colour;
use crate::text::Name;
use serde::{Deserialize, Serialize};

/// A player's number in the room: the lowest that was free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// Names a member: one computer in a room, with its local players. A member outlasts a lost connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub u64);

/// How a player appears to the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub name: Name,
    pub colour: Colour,
}

/// The players at one computer: at least one, and at most [`LOCAL_PLAYERS_MAX`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Profile>")]
pub struct PlayerGroup(Vec<Profile>);

impl PlayerGroup {
    pub fn of_one(profile: Profile) -> PlayerGroup {
        PlayerGroup(vec![profile])
    }

    pub fn profiles(&self) -> &[Profile] {
        &self.0
    }
}

impl TryFrom<Vec<Profile>> for PlayerGroup {
    type Error = &'static str;

    fn try_from(profiles: Vec<Profile>) -> Result<PlayerGroup, &'static str> {
        if (1..=LOCAL_PLAYERS_MAX).contains(&profiles.len()) {
            Ok(PlayerGroup(profiles))
        } else {
            Err("a computer has 1 to 8 players")
        }
    }
}

/// The operating system of a player's computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Os {
    Windows,
    MacOs,
    Linux,
    Other,
}

impl Os {
    /// The system that this program runs on.
    pub fn ours() -> Os {
        match std::env::consts::OS {
            "windows" => Os::Windows,
            "macos" => Os::MacOs,
            "linux" => Os::Linux,
            _ => Os::Other,
        }
    }
}

/// Who steers a player's worm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    /// A person at a member's computer. `slot` counts that member's local players from 0.
    Person {
        member: MemberId,
        slot: u8,
        os: Os,
    },
    Bot(Level),
}

impl Driver {
    pub fn member(self) -> Option<MemberId> {
        match self {
            Driver::Person { member, .. } => Some(member),
            Driver::Bot(_) => None,
        }
    }

    pub fn slot(self) -> Option<usize> {
        match self {
            Driver::Person { slot, .. } => Some(slot.into()),
            Driver::Bot(_) => None,
        }
    }
}

/// What every member is told about one player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub profile: Profile,
    pub driver: Driver,
    pub team: Option<Side>,
    pub gamemaster: bool,
    pub ready: bool,
    pub in_game: bool,
    pub reconnecting: bool,
    /// How much of a map has reached the player, while they lack one.
    pub loading_percent: Option<u8>,
}

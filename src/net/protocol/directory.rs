//! What happens outside any room: finding or creating one, and logging in.

use super::AdminRequest;
use crate::engine::Mode;
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::fmt;
use unicode_normalization::UnicodeNormalization;

/// A room's number. Rooms are counted from 1, and no number is used twice while a server runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoomId(pub u32);

/// The password of a room or an account. It prints as stars, so that it cannot reach a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    pub const CHARS_MAX: usize = 128;

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Password {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Password, &'static str> {
        // Systems differ in how they type an accent.
        let text: String = typed.nfc().collect();
        if (1..=Password::CHARS_MAX).contains(&text.chars().count()) {
            Ok(Password(text))
        } else {
            Err("A password has 1 to 128 characters.")
        }
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("***")
    }
}

/// A request to the server itself, and not to a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DirectoryRequest {
    /// Set whether the client is sent the list of rooms as it changes.
    Watch(bool),
    /// Enter a room. The client leaves its present room only if the new one would have it.
    Enter {
        room: RoomId,
        password: Option<Password>,
    },
    Create {
        name: Name,
        preset: Name,
        password: Option<Password>,
    },
    LeaveRoom,
    LogIn {
        name: Name,
        password: Password,
    },
    Admin(AdminRequest),
}

/// What a server says of itself in its greeting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerInfo {
    pub name: Name,
    pub greeting: Option<ChatLine>,
    /// This is false for a player's own server, which has only that player's room.
    pub is_dedicated: bool,
}

/// A server's rooms, and the presets that a new one can have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub modes: Vec<ModePresets>,
    pub rooms: Vec<RoomInfo>,
}

impl Listing {
    /// The most rooms that a player is shown.
    pub const ROOMS_MAX: usize = 2048;
}

/// The names of a server's presets for one mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModePresets {
    #[serde(rename = "name")]
    pub mode: Mode,
    pub presets: Vec<Name>,
}

/// One row in the list of rooms. `admin --json` prints it, so the fields' names stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomInfo {
    pub id: RoomId,
    pub name: Name,
    pub mode: Mode,
    /// The preset that the room's rules match, if any.
    pub preset: Option<Name>,
    /// How many players the room has, bots included.
    pub players: u8,
    pub bots: u8,
    /// How many players the room takes.
    pub limit: u8,
    pub running: bool,
    /// Whether the room has a password.
    pub locked: bool,
    /// Whether the gamemaster is asked before anyone joins.
    pub asks_first: bool,
    /// Whether the room stays open when it is empty.
    pub permanent: bool,
}

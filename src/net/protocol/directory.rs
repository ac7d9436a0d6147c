//! Outside any room: finding one, logging in, and operating the server.

use super::{Ban, Os, PlayerId};
use crate::engine::Mode;
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use unicode_normalization::UnicodeNormalization;

/// Counted from 1, and never used twice while a server runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoomId(pub u32);

/// It prints as stars, so that it cannot reach a log.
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

    /// Systems differ in how they type an accent.
    fn try_from(typed: String) -> Result<Password, &'static str> {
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DirectoryRequest {
    /// Whether to be sent the list of rooms as it changes.
    Watch(bool),
    /// Leaves the present room, but only if the new one would have us.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerInfo {
    pub name: Name,
    pub greeting: Option<ChatLine>,
    /// False for a player's own server, which has only that player's room.
    pub is_dedicated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub modes: Vec<ModePresets>,
    pub rooms: Vec<RoomInfo>,
}

impl Listing {
    /// A player is shown no more.
    pub const ROOMS_MAX: usize = 2048;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModePresets {
    #[serde(rename = "name")]
    pub mode: Mode,
    pub presets: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomInfo {
    pub id: RoomId,
    pub name: Name,
    pub mode: Mode,
    /// None for rules that match no preset.
    pub preset: Option<Name>,
    /// Bots included.
    pub players: u8,
    pub bots: u8,
    pub limit: u8,
    pub running: bool,
    pub locked: bool,
    /// Its gamemaster is asked before anyone joins.
    pub asks_first: bool,
    pub permanent: bool,
}

/// A room is named by its number or its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdminRequest {
    Rooms,
    Players,
    Bans,
    Create { name: Name, preset: Name },
    Close { room: Name, reason: Option<ChatLine> },
    Kick { player: Name, room: Option<Name>, reason: Option<ChatLine>, ban: bool },
    BanAddress { address: IpAddr, reason: Option<ChatLine> },
    Unban(IpAddr),
    Say { room: Option<Name>, line: ChatLine },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdminReply {
    Rooms(Listing),
    Players(Vec<PlayerSummary>),
    Bans(Vec<Ban>),
    Created(RoomId),
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerSummary {
    pub room: RoomId,
    pub number: PlayerId,
    pub name: Name,
    pub gamemaster: bool,
    /// None for a bot.
    pub os: Option<Os>,
    pub ping_ms: Option<u16>,
    /// For an admin only.
    pub address: Option<SocketAddr>,
}

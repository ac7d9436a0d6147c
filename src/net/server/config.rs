//! What a server is told when it starts.

use crate::engine::rules::{Preset, Rules};
use crate::map::Library;
use crate::net::protocol::{Ban, ServerInfo};
use crate::net::room::{RoomConfig, RoomKind};
use crate::text::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub rooms: u16,
    /// People, whether in a room or choosing one.
    pub players: u16,
    /// In rooms that players have created.
    pub bots: u16,
    pub bots_per_address: u16,
    pub connections_per_address: u16,
    pub rooms_per_address: u16,
}

/// Per address, there is room for a LAN party behind one router.
impl Default for Limits {
    fn default() -> Limits {
        Limits {
            rooms: 256,
            players: 1024,
            bots: 128,
            bots_per_address: 32,
            connections_per_address: 128,
            rooms_per_address: 32,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerConfig {
    pub info: ServerInfo,
    /// The permanent rooms.
    pub rooms: Vec<RoomConfig>,
    /// What a new room can start with.
    pub presets: Vec<Preset>,
    pub library: Library,
    pub limits: Limits,
    pub guests_may_join: bool,
    pub guests_may_create_rooms: bool,
    pub bans: Vec<Ban>,
}

impl ServerConfig {
    /// One permanent room. An embedded server never has another.
    pub fn with_room(name: Name, hosting: RoomKind, rules: Rules) -> ServerConfig {
        let is_dedicated = !matches!(hosting, RoomKind::Embedded { .. });
        ServerConfig {
            info: ServerInfo { name: name.clone(), greeting: None, is_dedicated },
            rooms: vec![RoomConfig::new(name, hosting, rules)],
            presets: Preset::shipped().to_vec(),
            library: Library::default(),
            limits: Limits::default(),
            guests_may_join: true,
            guests_may_create_rooms: true,
            bans: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Account {
    pub name: Name,
    /// An Argon2 hash in PHC form.
    pub hash: String,
    #[serde(default)]
    pub admin: bool,
}

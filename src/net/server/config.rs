//! What a server is told when it starts.

use super::Limits;
use crate::engine::rules::{Preset, Rules};
use crate::map::Library;
use crate::net::protocol::{Ban, ServerInfo};
use crate::net::room::{RoomConfig, RoomKind};
use crate::text::Name;

/// A server's settings when it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerConfig {
    pub info: ServerInfo,
    /// The permanent rooms.
    pub rooms: Vec<RoomConfig>,
    /// The presets that a new room can start with.
    pub presets: Vec<Preset>,
    pub library: Library,
    pub limits: Limits,
    /// Whether someone without an account may enter a room.
    pub guests_may_join: bool,
    pub guests_may_create_rooms: bool,
    pub bans: Vec<Ban>,
}

impl ServerConfig {
    /// A server with one permanent room. An embedded server never has another.
    pub fn with_room(name: Name, kind: RoomKind, rules: Rules) -> ServerConfig {
        let is_dedicated = !matches!(kind, RoomKind::Embedded { .. });
        ServerConfig {
            info: ServerInfo { name: name.clone(), greeting: None, is_dedicated },
            rooms: vec![RoomConfig::new(name, kind, rules)],
            presets: Preset::shipped().to_vec(),
            library: Library::default(),
            limits: Limits::default(),
            guests_may_join: true,
            guests_may_create_rooms: true,
            bans: Vec::new(),
        }
    }
}

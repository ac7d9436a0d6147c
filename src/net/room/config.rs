//! What a room is opened with.

use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::net::protocol::Password;
use crate::text::Name;

/// How a room came about, which decides who its gamemaster is. `ask_first` says whether the gamemaster is asked
/// before anyone joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
    /// The one room of a server in a player's own window. That player, the host, is the gamemaster.
    Embedded { ask_first: bool },
    /// A room that a player created on a dedicated server. The creator is the gamemaster, and after them whoever has
    /// been there longest.
    Created { ask_first: bool },
    /// A room with no gamemaster, where games start by themselves.
    Open,
}

/// Bots that come and go between rounds to keep a room at a certain size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FillerBots {
    /// How many players the room should have, people and bots together.
    pub player_count: u8,
    pub level: Level,
}

/// A room's settings when it opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomConfig {
    pub name: Name,
    pub kind: RoomKind,
    pub rules: Rules,
    pub maps: Vec<Name>,
    pub password: Option<Password>,
    pub filler_bots: Option<FillerBots>,
}

impl RoomConfig {
    pub fn new(name: Name, kind: RoomKind, rules: Rules) -> RoomConfig {
        RoomConfig { name, kind, rules, maps: Vec::new(), password: None, filler_bots: None }
    }
}

//! What an operator asks of a server, and its replies. `admin --json` prints these types, so their fields' names stay.

use super::{Ban, Listing, Os, PlayerId, RoomId};
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, SocketAddr};

/// A command of `networmrace admin`. A `room` is given by its number or its name.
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

/// The answer to an [`AdminRequest`] that was not refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AdminReply {
    Rooms(Listing),
    Players(Vec<PlayerSummary>),
    Bans(Vec<Ban>),
    Created(RoomId),
    Done,
}

/// One row of `admin players`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerSummary {
    pub room: RoomId,
    pub number: PlayerId,
    pub name: Name,
    pub gamemaster: bool,
    /// A bot has no system and no ping.
    pub os: Option<Os>,
    pub ping_ms: Option<u16>,
    /// Only an admin is told the address.
    pub address: Option<SocketAddr>,
}

//! What travels in datagrams: keys, confirmed ticks, and the stamps that set the client's clock.

use super::Ticks;
use crate::engine::keys::Keys;
use crate::engine::units::Tick;
use crate::map::MapId;
use serde::{Deserialize, Serialize};

/// A datagram from a client to the server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientDatagram {
    /// Datagrams are numbered so that the server can measure loss.
    pub number: u8,
    /// The client's own clock, set to the server's on welcome and never adjusted.
    pub stamp_ms: Option<i64>,
    pub ping_ms: u16,
    pub steering: Option<Steering>,
    pub map_request: Option<MapRequest>,
}

/// The map that a client lacks most urgently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapRequest {
    pub map: MapId,
    /// How many of the map's packed bytes the client has. This is `None` while the map is being looked
    /// for in the cache, or unpacked.
    pub received: Option<u32>,
}

/// A client's part in a round: how far it has got, and its changes of keys that the server has not dealt with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steering {
    /// The id in the round's header.
    pub round: u8,
    /// How many confirmed ticks the client has played.
    pub confirmed: Tick,
    /// Whether later ticks came, but not those after `confirmed`.
    pub missing: bool,
    /// How many changes this connection made in this round before `changes`.
    pub skipped: u32,
    pub changes: Vec<SlotChange>,
}

/// A local player's keys from `tick` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotChange {
    pub tick: Tick,
    pub slot: u8,
    pub keys: Keys,
}

/// A datagram from the server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerDatagram {
    /// Datagrams are numbered so that the client can measure loss.
    pub number: u8,
    /// The low bits of the server's clock.
    pub stamp_ms: [u8; 2],
    /// The server's clock less the stamp, for the slowest [`ClientDatagram`] that has not been answered.
    pub transit_ms: Option<i32>,
    /// The share of the client's datagrams that were lost.
    pub up_loss_percent: u8,
    pub progress: Option<RoundProgress>,
}

/// Ticks that the server has played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundProgress {
    /// The id in the round's header.
    pub round: u8,
    pub ticks: Ticks,
    /// How many of this connection's changes were dealt with by the end of `ticks`. The count is given only
    /// when they end at the present.
    pub handled: Option<u32>,
}

impl RoundProgress {
    /// The most ticks in one datagram. A client plays them all at once, while its window waits.
    pub const TICKS_MAX: Tick = 120;
}

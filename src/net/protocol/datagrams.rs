//! What travels in datagrams: keys, confirmed ticks, and the stamps that set the client's clock.

use super::Ticks;
use crate::engine::keys::Keys;
use crate::engine::units::Tick;
use crate::map::MapId;
use serde::{Deserialize, Serialize};

/// Client to server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientDatagram {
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
    /// Of its packed bytes. None while it is being looked for in the cache, or unpacked.
    pub received: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steering {
    pub round: u8,
    pub confirmed: Tick,
    /// Later ticks came, but not those after `confirmed`.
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

/// Server to client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerDatagram {
    pub number: u8,
    /// The low bits of the server's clock.
    pub stamp_ms: [u8; 2],
    /// The server's clock less the stamp, for the slowest [`ClientDatagram`] since the last `Down`.
    pub transit_ms: Option<i32>,
    pub up_loss_percent: u8,
    pub progress: Option<RoundProgress>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundProgress {
    pub round: u8,
    pub ticks: Ticks,
    /// How many of this connection's changes were dealt with by the end of `ticks`. Given only
    /// when they end at the present.
    pub handled: Option<u32>,
}

impl RoundProgress {
    /// A client plays a datagram's ticks at once, while its window waits.
    pub const TICKS_MAX: Tick = 120;
}

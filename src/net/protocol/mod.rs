//! Everything that crosses the wire. docs/protocol.md describes how it is used.

pub mod codec;
mod datagrams;
mod directory;
mod messages;
mod peer_identity;
mod refusals;
mod round;
mod ticks;

pub use datagrams::{ClientDatagram, MapRequest, RoundProgress, ServerDatagram, SlotChange, Steering};
pub use directory::*;
pub use messages::*;
pub use peer_identity::{Ban, PeerIdentity};
pub use refusals::{DisconnectReason, Refusal};
pub use round::{Entrant, RoundHeader, Snapshot};
pub use ticks::Ticks;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Goes up with any change to a message or to what the engine makes of the same keys.
pub const VERSION: u32 = 3;
pub const LOCAL_PLAYERS_MAX: usize = 8;
/// How many maps a game can have.
pub const PLAYLIST_MAX: usize = 16;
/// How many can be chosen, for all modes together.
pub const MAPS_CHOSEN_MAX: usize = PLAYLIST_MAX + 8;
/// How long a lost player keeps their seat.
pub const SEAT_HELD_FOR: Duration = Duration::from_secs(60);
/// After this much silence, each side shows "Reconnecting".
pub const QUIET_MAX: Duration = Duration::from_millis(1800);
/// After this much, a connection is given up. A seated client has dialled again long before.
pub const SILENCE_MAX: Duration = Duration::from_secs(12);

/// A client's first message. Its layout never changes, so that any two versions can tell.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub game: [u8; 11],
    pub version: u32,
}

impl Hello {
    pub const OURS: Hello = Hello { game: *b"networmrace", version: VERSION };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// Arrives once, whole and in order.
    Message(Bytes),
    /// May be lost, doubled or overtaken.
    Datagram(Bytes),
}

impl Packet {
    pub fn message(content: &impl Serialize) -> Packet {
        Packet::Message(codec::encode(content))
    }

    pub fn datagram(content: &impl Serialize) -> Packet {
        Packet::Datagram(codec::encode(content))
    }
}

/// What a connection carries, in either direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Traffic {
    Packet(Packet),
    /// The connection ends; for no given reason, if it was lost.
    Close(Option<DisconnectReason>),
}

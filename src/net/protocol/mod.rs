//! Everything that crosses the wire. docs/protocol.md describes how it is used.

mod admin;
pub mod codec;
mod datagrams;
mod directory;
mod peer_identity;
mod players;
mod refusals;
mod requests;
mod results;
mod round;
mod ticks;
mod updates;

pub use admin::{AdminReply, AdminRequest, PlayerSummary};
pub use datagrams::{ClientDatagram, MapRequest, RoundProgress, ServerDatagram, SlotChange, Steering};
pub use directory::{DirectoryRequest, Listing, ModePresets, Password, RoomId, RoomInfo, ServerInfo};
pub use peer_identity::{Ban, PeerIdentity};
pub use players::{Driver, MemberId, Os, PlayerGroup, PlayerId, PlayerInfo, Profile};
pub use refusals::{DisconnectReason, Refusal};
pub use requests::{EntryRequest, GamemasterRequest, JoinRequest, RejoinToken, Request};
pub use results::{GameResult, Results, Standing};
pub use round::{Entrant, RoundHeader, Snapshot};
pub use ticks::Ticks;
pub use updates::{AccessInfo, Applicant, News, Stage, Update};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The protocol's version. Raise it with any change to a message, or to what the engine makes of the same keys.
/// tests/net/wire.rs pins each version's bytes.
pub const VERSION: u32 = 4;
/// How many players one computer can have.
pub const LOCAL_PLAYERS_MAX: usize = 8;
/// How many maps a game can have.
pub const PLAYLIST_MAX: usize = 16;
/// How many maps can be chosen, for all modes together.
pub const MAPS_CHOSEN_MAX: usize = PLAYLIST_MAX + 8;
/// How long a lost player keeps their seat.
pub const SEAT_HELD_FOR: Duration = Duration::from_secs(60);
/// Each side shows "Reconnecting" after this much silence.
pub const QUIET_MAX: Duration = Duration::from_millis(1800);
/// A connection is given up after this much silence. A seated client has reconnected long before.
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

/// The encoded bytes of one message or datagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// A message arrives once, whole and in order.
    Message(Bytes),
    /// A datagram may be lost, doubled or overtaken.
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
    /// The connection ends. If it was lost, there is no reason.
    Close(Option<DisconnectReason>),
}

//! The reasons that a server gives for saying no. Their sentences are in `wording`.

use crate::engine::rules::Unplayable;
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};

/// Why someone is kept out of a room, turned out of one, or disconnected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DisconnectReason {
    /// This variant stays first and unchanged, so that every version can read it.
    OtherVersion {
        version: u32,
    },
    OtherGame,
    /// The gamemaster turned down the request to join.
    Refused,
    RoomFull,
    NameTaken(Name),
    /// Too many are trying to join just now.
    Busy,
    ServerFull,
    TooManyFromAddress,
    PasswordNeeded,
    WrongPassword,
    TooManyGuesses,
    LoginNeeded,
    /// The name belongs to an account.
    NameReserved(Name),
    Kicked(Option<ChatLine>),
    Banned(Option<ChatLine>),
    RoomClosed(Option<ChatLine>),
    /// The room's code panicked, and the room was closed.
    RoomFault,
    GamemasterLeft,
    ServerStopped,
    SeatGone,
    /// Another connection has rejoined the same seat.
    Replaced,
    NoJoinRequest,
    /// The connection carried something that the protocol does not allow.
    Misbehaved,
    Left,
}

impl DisconnectReason {
    /// Whether fewer players might have got in.
    pub fn is_capacity_limit(&self) -> bool {
        matches!(self, DisconnectReason::RoomFull | DisconnectReason::ServerFull | DisconnectReason::TooManyFromAddress)
    }
}

/// Why a request had no effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    NotGamemaster,
    GameRunning,
    NobodyReady,
    OneTeam,
    MayNotPause,
    TooFast,
    WrongLogin,
    NotAdmin,
    TooManyRooms,
    TooManyBots,
    RoomNameTaken(Name),
    NoSuchRoom(Name),
    NoSuchPreset(Name),
    NoSuchPlayer(Name),
    SeveralPlayers(Name),
    NotBanned,
    TooManyBans,
    /// The client may not enter the room, or was turned out of it, but stays connected.
    KeptOut(DisconnectReason),
    Unplayable(Unplayable),
}

impl From<DisconnectReason> for Refusal {
    fn from(reason: DisconnectReason) -> Refusal {
        Refusal::KeptOut(reason)
    }
}

impl From<Unplayable> for Refusal {
    fn from(cause: Unplayable) -> Refusal {
        Refusal::Unplayable(cause)
    }
}

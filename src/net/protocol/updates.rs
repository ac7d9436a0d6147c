//! The messages that a server sends.

use super::{
    AdminReply, DisconnectReason, Entrant, Listing, MemberId, PlayerGroup, PlayerId, PlayerInfo, Profile, Refusal,
    RejoinToken, Results, RoomId, ServerInfo, Snapshot,
};
use crate::engine::Side;
use crate::engine::rules::Rules;
use crate::map::{MapId, MapInfo};
use crate::net::time::{Pace, ServerTime};
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::net::SocketAddr;

/// Any message of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Update {
    /// The answer to [`Hello`](super::Hello).
    Greeting {
        game_running: bool,
        server: ServerInfo,
    },
    /// The client is in no room. There is a reason unless that is of its own doing.
    Outside(Option<DisconnectReason>),
    Listing(Listing),
    LoggedIn(Name),
    Admin(AdminReply),
    /// The gamemaster has been asked whether the client may join.
    Waiting {
        game_running: bool,
    },
    /// The client is in. The room's whole state follows.
    Welcome {
        token: RejoinToken,
        member: MemberId,
        room: (RoomId, Name),
        now: ServerTime,
    },
    /// A player has come or changed, or with `None` has gone.
    Player(PlayerId, Option<PlayerInfo>),
    PingsMs(Vec<(PlayerId, u16)>),
    Rules(Rules),
    /// The maps that the gamemaster can choose from.
    Catalogue(Vec<MapInfo>),
    /// The maps of the running game, or of the next one.
    Playlist(Vec<MapInfo>),
    /// Some of a map's packed bytes, starting at the offset `from`.
    MapPiece {
        map: MapId,
        from: u32,
        bytes: Vec<u8>,
    },
    Stage(Stage),
    Round(Box<Snapshot>),
    Pace(Pace),
    /// A worm is added to the round that has this id.
    DropIn {
        round: u8,
        entrant: Entrant,
        side: Side,
    },
    GameOver(Results),
    News(News),
    Refused(Refusal),
    /// Only the gamemaster is sent this.
    Access(AccessInfo),
    /// Only the host is sent this.
    Addresses(Vec<(MemberId, SocketAddr)>),
    /// This many more of the client's edits were made or refused. The updates before this one show their effect.
    EditsHandled(u32),
}

/// Whether a room is between games or in one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// A room without a gamemaster says when it will start.
    Lobby {
        starts_at: Option<ServerTime>,
    },
    Playing {
        paused_by: Option<Name>,
    },
}

/// Something that happened in a room, for its members' message log. `wording::news` gives the sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    Joined(Profile),
    Left(Profile),
    Kicked(Profile),
    /// The player's seat was held, and they did not come back.
    Lost(Profile),
    Chat(Profile, ChatLine),
    /// The game was ended before it had a result.
    EndedEarly,
    NewGamemaster(Profile),
    /// The server's operator has said something.
    Operator(ChatLine),
}

impl News {
    /// The player whom the news is about.
    pub fn subject(&self) -> Option<&Profile> {
        match self {
            News::Joined(player)
            | News::Left(player)
            | News::Kicked(player)
            | News::Lost(player)
            | News::Chat(player, _)
            | News::NewGamemaster(player) => Some(player),
            News::Operator(_) | News::EndedEarly => None,
        }
    }
}

/// A client that waits for the gamemaster to let it in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Applicant {
    pub id: MemberId,
    pub players: PlayerGroup,
    /// Only the host is told the address.
    pub address: Option<SocketAddr>,
}

/// What the gamemaster is told about who may enter the room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessInfo {
    pub applicants: Vec<Applicant>,
    /// Whether the gamemaster is asked before anyone joins.
    pub asks_first: bool,
    /// Whether the room has a password.
    pub is_locked: bool,
    /// How many bans the room has.
    pub bans: u16,
}

//! The messages that a client sends after its hello.

use super::{DirectoryRequest, MemberId, Os, Password, PlayerGroup, PlayerId};
use crate::engine::Side;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};

/// The secret with which a member takes its seat again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejoinToken(pub [u8; 16]);

/// What a client brings to a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinRequest {
    pub players: PlayerGroup,
    pub os: Os,
    pub always_ready: bool,
}

/// A client's second message, which says where it wants to go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryRequest {
    /// Enter the room if there is only one, and otherwise go to the list of rooms.
    Join(JoinRequest),
    /// Go to the list of rooms. An operator brings no players.
    Browse(Option<JoinRequest>),
    /// Take a seat again.
    Rejoin(RejoinToken),
}

/// Any later message of a client. No request names its sender, because the server knows who it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Ready(bool),
    AlwaysReady(bool),
    /// Replace the players at this computer.
    Players(PlayerGroup),
    Team(PlayerId, Side),
    Chat(ChatLine),
    Pause,
    Resume,
    /// Send a snapshot, because a checksum did not match.
    Repair,
    Gamemaster(GamemasterRequest),
    Directory(DirectoryRequest),
}

impl Request {
    /// Whether the request changes something that a control shows. The server answers each such request with
    /// [`Update::EditsHandled`](super::Update::EditsHandled), and until then the client shows the change as made.
    pub fn is_edit(&self) -> bool {
        matches!(
            self,
            Request::Ready(_)
                | Request::Team(..)
                | Request::Pause
                | Request::Resume
                | Request::Gamemaster(
                    GamemasterRequest::Maps(_) | GamemasterRequest::AskFirst(_) | GamemasterRequest::Decide { .. }
                )
        )
    }

    pub fn has_password(&self) -> bool {
        matches!(
            self,
            Request::Gamemaster(GamemasterRequest::Password(Some(_)))
                | Request::Directory(
                    DirectoryRequest::LogIn { .. }
                        | DirectoryRequest::Enter { password: Some(_), .. }
                        | DirectoryRequest::Create { password: Some(_), .. }
                )
        )
    }
}

/// What only the gamemaster may ask.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GamemasterRequest {
    Rules(Rules),
    /// Play these maps in this order. If none is for the room's mode, that mode's shipped maps are played.
    Maps(Vec<Name>),
    Start,
    EndGame,
    /// Turn a player out. A ban keeps their address out for as long as the room lasts.
    Kick {
        player: PlayerId,
        reason: Option<ChatLine>,
        ban: bool,
    },
    LiftBans,
    Password(Option<Password>),
    AddBot(Level),
    /// Set whether the gamemaster is asked before anyone joins.
    AskFirst(bool),
    Decide {
        applicant: MemberId,
        accept: bool,
    },
}

//! What the client reports: single events as they happen, and a copy of all that the screens show.

use super::{DirectoryView, LinkStats, MapStatus, RoomView, Status};
use crate::engine::{LogEvent, TrainingResult};
use crate::map::{Map, MapId};
use crate::net::play_event::PlayEvent;
use crate::net::protocol::{News, PlayerId, Refusal, RejoinToken, RoundHeader};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

/// Something that has happened, from [`super::Client::poll_event`].
#[derive(Clone, Debug)]
pub enum ClientEvent {
    /// The client has a new seat. Coming back to a held seat does not count.
    EnteredRoom,
    /// The client is connected, and in no room.
    LeftRoom,
    /// A game has stopped, whether or not it was finished.
    ReturnedToLobby,
    /// A game was played to its end. [`RoomView::results`] says how it went.
    GameOver,
    /// Someone has asked to be let in. Only the gamemaster hears of it.
    ApplicantArrived,
    News(News),
    Refused(Refusal),
    /// A crash, a kill or the like, in the round with this header.
    InRound(Arc<RoundHeader>, LogEvent),
    /// What a recorder needs to play the round again.
    Play(PlayEvent),
    /// The answer to [`crate::net::transport::ClientThread::ask_for_link_stats`].
    Link(LinkStats),
    /// The client's thread sends this before the events that came with the change.
    StateChanged(Box<ClientState>),
}

/// All that the screens show of the server and the room, apart from the moving worms.
#[derive(Clone, Debug, Default)]
pub struct ClientState {
    pub status: Status,
    pub directory: DirectoryView,
    /// The room as it will be once the server has made the client's edits.
    pub room: RoomView,
    /// How many calls of [`super::Client::request`] this state takes into account.
    pub requests_taken: u64,
    pub token: Option<RejoinToken>,
    /// When a room without a gamemaster will start its game.
    pub game_starts_at: Option<Instant>,
    /// How far each map that the room offers or plays has come.
    pub maps: BTreeMap<MapId, MapStatus>,
    pub round: Option<RoundStatus>,
}

/// How the present round stands, as far as the server has confirmed it.
#[derive(Clone, Debug)]
pub struct RoundStatus {
    pub header: Arc<RoundHeader>,
    pub map: Option<Arc<Map>>,
    /// The players whose worms are out of the round.
    pub crashed: Vec<PlayerId>,
    /// The result so far, if a player at this computer is playing with no opponent.
    pub own_training: Option<TrainingResult>,
    pub is_over: bool,
}

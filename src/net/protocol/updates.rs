//! What travels on the reliable stream.

use super::{
    AdminReply, DirectoryRequest, DisconnectReason, LOCAL_PLAYERS_MAX, Listing, Password, Refusal, RoomId, ServerInfo,
};
use super::{Entrant, Snapshot};
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::engine::{Side, TrainingResult};
use crate::map::{MapId, MapInfo};
use crate::net::colour::Colour;
use crate::net::time::{Pace, ServerTime};
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};
use std::net::SocketAddr;

/// A player's number in the room: the lowest that was free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// One computer in the room, with its local players. It outlasts a lost connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub u64);

/// The secret with which a member takes its seat again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejoinToken(pub [u8; 16]);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub name: Name,
    pub colour: Colour,
}

/// The players at one computer: at least one, and at most [`LOCAL_PLAYERS_MAX`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Profile>")]
pub struct PlayerGroup(Vec<Profile>);

impl PlayerGroup {
    pub fn of_one(profile: Profile) -> PlayerGroup {
        PlayerGroup(vec![profile])
    }

    pub fn profiles(&self) -> &[Profile] {
        &self.0
    }
}

impl TryFrom<Vec<Profile>> for PlayerGroup {
    type Error = &'static str;
    fn try_from(profiles: Vec<Profile>) -> Result<PlayerGroup, &'static str> {
        if (1..=LOCAL_PLAYERS_MAX).contains(&profiles.len()) {
            Ok(PlayerGroup(profiles))
        } else {
            Err("a computer has 1 to 8 players")
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Os {
    Windows,
    MacOs,
    Linux,
    Other,
}

impl Os {
    pub fn ours() -> Os {
        match std::env::consts::OS {
            "windows" => Os::Windows,
            "macos" => Os::MacOs,
            "linux" => Os::Linux,
            _ => Os::Other,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinRequest {
    pub players: PlayerGroup,
    pub os: Os,
    pub always_ready: bool,
}

/// A client's second message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryRequest {
    /// Into the room if there is only one, and else to the list of rooms.
    Join(JoinRequest),
    /// To the list of rooms. An operator brings no players.
    Browse(Option<JoinRequest>),
    Rejoin(RejoinToken),
}

/// All later messages of a client. None names its sender: the server knows who it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Ready(bool),
    AlwaysReady(bool),
    Players(PlayerGroup),
    Team(PlayerId, Side),
    Chat(ChatLine),
    Pause,
    Resume,
    /// A checksum did not match; send a snapshot.
    Repair,
    Gamemaster(GamemasterRequest),
    Directory(DirectoryRequest),
}

impl Request {
    /// Whether it changes something that a control shows. The server answers each such request with
    /// [`Update::EditsHandled`], and until then the client shows the change as if it were made.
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
    /// In the order that they are played. With none for the mode, its shipped maps are.
    Maps(Vec<Name>),
    Start,
    EndGame,
    /// A ban keeps their address out for as long as the room lasts.
    Kick {
        player: PlayerId,
        reason: Option<ChatLine>,
        ban: bool,
    },
    LiftBans,
    Password(Option<Password>),
    AddBot(Level),
    AskFirst(bool),
    Decide {
        applicant: MemberId,
        accept: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Update {
    /// The answer to [`super::Hello`].
    Greeting {
        game_running: bool,
        server: ServerInfo,
    },
    /// You are in no room, for this reason if it is not of your own doing.
    Outside(Option<DisconnectReason>),
    Listing(Listing),
    LoggedIn(Name),
    Admin(AdminReply),
    /// The gamemaster has been asked.
    Waiting {
        game_running: bool,
    },
    /// You are in. The room's whole state follows.
    Welcome {
        token: RejoinToken,
        member: MemberId,
        room: (RoomId, Name),
        now: ServerTime,
    },
    Player(PlayerId, Option<PlayerInfo>),
    PingsMs(Vec<(PlayerId, u16)>),
    Rules(Rules),
    /// The maps that the gamemaster can choose from.
    Catalogue(Vec<MapInfo>),
    Playlist(Vec<MapInfo>),
    MapPiece {
        map: MapId,
        from: u32,
        bytes: Vec<u8>,
    },
    Stage(Stage),
    Round(Box<Snapshot>),
    Pace(Pace),
    /// A worm is added to that round.
    DropIn {
        round: u8,
        entrant: Entrant,
        side: Side,
    },
    GameOver(Results),
    News(News),
    Refused(Refusal),
    /// To the gamemaster only.
    Access(AccessInfo),
    /// To the host only.
    Addresses(Vec<(MemberId, SocketAddr)>),
    /// This many more of the client's edits were made or refused. The updates before this one show their effect.
    EditsHandled(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    /// `slot` counts the member's local players.
    Person {
        member: MemberId,
        slot: u8,
        os: Os,
    },
    Bot(Level),
}

impl Driver {
    pub fn member(self) -> Option<MemberId> {
        match self {
            Driver::Person { member, .. } => Some(member),
            Driver::Bot(_) => None,
        }
    }

    pub fn slot(self) -> Option<usize> {
        if let Driver::Person { slot, .. } = self { Some(slot.into()) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub profile: Profile,
    pub driver: Driver,
    pub team: Option<Side>,
    pub gamemaster: bool,
    pub ready: bool,
    pub in_game: bool,
    pub reconnecting: bool,
    /// How much of a map has reached them, while they lack one.
    pub loading_percent: Option<u8>,
}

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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub profile: Profile,
    pub team: Option<Side>,
    /// The total before the first round and after each; a long game gives only some.
    pub scores: Vec<u32>,
    /// The place of the player's side, counted from 1. Sides that are level share one.
    pub place: u32,
    pub won: bool,
    /// The player left, was kicked out or was lost before the game was decided.
    pub has_left: bool,
}

impl Standing {
    pub fn total(&self) -> u32 {
        self.scores.last().copied().unwrap_or(0)
    }

    /// The name of the player's team, or without teams their own.
    pub fn side_name(&self) -> String {
        match self.team {
            Some(team) => format!("Team {}", Colour::team_name(team)),
            None => self.profile.name.to_string(),
        }
    }
}

/// How a game ended. The room decides it, and the window and the replay both show that decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    /// Best first, with the players of a team together.
    pub standings: Vec<Standing>,
    pub rounds: u32,
    /// The winner's opponents have all left.
    pub is_forfeit: bool,
}

impl GameResult {
    /// The winner, or the first player of the winning team.
    pub fn winner(&self) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.won)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Results {
    Game(GameResult),
    Training { by: Driver, solo: TrainingResult },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    Joined(Profile),
    Left(Profile),
    Kicked(Profile),
    /// Their seat was held, and they did not come back.
    Lost(Profile),
    Chat(Profile, ChatLine),
    EndedEarly,
    NewGamemaster(Profile),
    Operator(ChatLine),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Applicant {
    pub id: MemberId,
    pub players: PlayerGroup,
    /// For the host only.
    pub address: Option<SocketAddr>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessInfo {
    pub applicants: Vec<Applicant>,
    pub asks_first: bool,
    pub is_locked: bool,
    pub bans: u16,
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

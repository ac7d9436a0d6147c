//! What a screen or a dialog can ask for. Only `update` carries it out.

use super::input::KeyCapture;
use crate::engine::Mode;
use crate::engine::rules::Rules;
use crate::net::address::Address;
use crate::net::protocol::{DirectoryRequest, GamemasterRequest, MemberId, Request, RoomId};
use crate::render::{SoundCue, export};
use crate::storage::Settings;
use crate::text::Name;
use std::net::IpAddr;
use std::path::PathBuf;

/// One thing that the player wants done.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// Starts a game against bots at once, with no lobby.
    PlayBots(Mode),
    /// Opens a lobby that nobody else can join.
    PlayLocally,
    /// A port of None is the one in the settings.
    Host {
        bind: Option<IpAddr>,
        port: Option<u16>,
    },
    Join(Address),
    Leave,
    Quit,
    ToggleFullScreen,

    /// Sends a request to the server.
    Request(Request),
    /// Accepts the server's key, and sends the request that was waiting for that.
    TrustServer(Request),
    SetRules(Rules),
    SetMaps(Vec<Name>),
    /// Reads the host's own maps from their folder again.
    ReloadMaps,
    OpenToInternet(bool),
    AskForLinkStats,
    /// Goes on from the results to the lobby.
    CloseResults,

    ChangeSettings(Box<Settings>),
    PlaySound(SoundCue),
    SavePreset {
        name: String,
        rules: Rules,
    },
    DeletePreset(String),

    OpenDialog(DialogKind),
    CloseDialog,
    DismissNotice,
    CaptureKeys(KeyCapture),
    /// Stops asking for keys. A new player is added if they have enough keys to steer.
    StopCapture,

    OpenReplay(PathBuf),
    CloseReplay,
    /// Saves a picture of the round that the replay is at.
    ExportRound(export::Format),
    /// Reads the summary and the thumbnail of a replay in the list.
    DescribeReplay(PathBuf),
    RenameReplay {
        path: PathBuf,
        name: String,
    },
    DeleteReplay(PathBuf),
}

/// The dialogs that a screen can open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogKind {
    Join,
    Replays,
    MySettings,
    Help,
    Menu,
    GameSettings,
    AskToPlay,
    AskToLeave,
    Invite,
    Rooms,
    CreateRoom,
    RoomPassword(RoomId),
    LogIn,
    Kick(MemberId),
}

impl From<Request> for Intent {
    fn from(request: Request) -> Intent {
        Intent::Request(request)
    }
}

impl From<GamemasterRequest> for Intent {
    fn from(request: GamemasterRequest) -> Intent {
        Intent::Request(Request::Gamemaster(request))
    }
}

impl From<DirectoryRequest> for Intent {
    fn from(request: DirectoryRequest) -> Intent {
        Intent::Request(Request::Directory(request))
    }
}

impl From<DialogKind> for Intent {
    fn from(kind: DialogKind) -> Intent {
        Intent::OpenDialog(kind)
    }
}

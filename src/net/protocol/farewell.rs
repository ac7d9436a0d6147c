//! The ways to be told no, in the words that a player reads.

use super::VERSION;
use crate::engine::rules::Unplayable;
use crate::net::text::Name;
use serde::{Deserialize, Serialize};

/// Why a connection is closed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Farewell {
    /// Stays first and unchanged, so that every version can read it.
    #[error(
        "The host runs {} version of Net Worm Race (protocol {version}, yours is {VERSION}). You both need the same one.",
        if *version > VERSION { "a newer" } else { "an older" }
    )]
    OtherVersion { version: u32 },
    #[error("Something answered at that address, but it is not Net Worm Race.")]
    OtherGame,
    #[error("The gamemaster refused your request.")]
    Refused,
    #[error("The room is full.")]
    RoomFull,
    #[error("The name \u{201c}{0}\u{201d} is taken. Choose another in My settings.")]
    NameTaken(Name),
    #[error("Too many players are trying to join just now. Try again in a moment.")]
    Busy,
    #[error("The gamemaster kicked you out.")]
    Kicked,
    #[error("The gamemaster left, so the game has ended.")]
    GamemasterLeft,
    #[error("The server was stopped.")]
    ServerStopped,
    #[error("Your seat is no longer held. Join again to play.")]
    SeatGone,
    #[error("You rejoined from another window.")]
    Replaced,
    #[error("The connection was closed because no join request came in time.")]
    NoJoinRequest,
    #[error("The connection was closed because it carried something that the protocol does not allow.")]
    Misbehaved,
    #[error("You left the game.")]
    Left,
}

/// Why a request had no effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Refusal {
    #[error("Only the gamemaster may do that.")]
    NotGamemaster,
    #[error("That cannot change during a game.")]
    GameRunning,
    #[error("Nobody is ready yet.")]
    NobodyReady,
    #[error("All the ready players are in one team.")]
    OneTeam,
    #[error("The room is full.")]
    RoomFull,
    #[error("The name \u{201c}{0}\u{201d} is taken.")]
    NameTaken(Name),
    #[error("The rules do not let you pause.")]
    MayNotPause,
    #[error("That was too quick. Wait a moment.")]
    TooFast,
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
}

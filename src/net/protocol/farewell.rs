//! The ways to be told no, in the words that a player reads.

use super::VERSION;
use crate::engine::rules::Unplayable;
use crate::text::{ChatLine, Name};
use serde::{Deserialize, Serialize};

fn because(reason: &Option<ChatLine>) -> String {
    reason.as_ref().map_or(".".into(), |reason| format!(": {reason}"))
}

/// Why someone is kept out of a room, turned out of one, or disconnected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum DisconnectReason {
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
    #[error("The server is full.")]
    ServerFull,
    #[error("Too many players are connected from your address.")]
    TooManyFromAddress,
    #[error("This room has a password.")]
    PasswordNeeded,
    #[error("That password is wrong.")]
    WrongPassword,
    #[error("Too many wrong passwords came from your address. Try again in a minute.")]
    TooManyGuesses,
    #[error("On this server that needs an account. Log in first.")]
    LoginNeeded,
    #[error("The name \u{201c}{0}\u{201d} belongs to an account. Log in, or choose another in My settings.")]
    NameReserved(Name),
    #[error("You were kicked out{}", because(.0))]
    Kicked(Option<ChatLine>),
    #[error("You are banned{}", because(.0))]
    Banned(Option<ChatLine>),
    #[error("The room was closed{}", because(.0))]
    RoomClosed(Option<ChatLine>),
    #[error("The room was closed after a fault in the server.")]
    RoomFault,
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

impl DisconnectReason {
    /// Whether fewer players might have got in.
    pub fn is_about_numbers(&self) -> bool {
        matches!(self, DisconnectReason::RoomFull | DisconnectReason::ServerFull | DisconnectReason::TooManyFromAddress)
    }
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
    #[error("The rules do not let you pause.")]
    MayNotPause,
    #[error("That was too quick. Wait a moment.")]
    TooFast,
    #[error("The name or the password is wrong.")]
    WrongLogin,
    #[error("That needs an admin account. Log in with --user.")]
    NotAdmin,
    #[error("No more rooms can be opened here.")]
    TooManyRooms,
    #[error("This server takes no more bots.")]
    TooManyBots,
    #[error("There is already a room named \u{201c}{0}\u{201d}.")]
    RoomNameTaken(Name),
    #[error("There is no room \u{201c}{0}\u{201d}.")]
    NoSuchRoom(Name),
    #[error("There is no preset \u{201c}{0}\u{201d}.")]
    NoSuchPreset(Name),
    #[error("There is no player \u{201c}{0}\u{201d}.")]
    NoSuchPlayer(Name),
    #[error("Several rooms have a player \u{201c}{0}\u{201d}. Name the room.")]
    SeveralPlayers(Name),
    #[error("That address is not banned.")]
    NotBanned,
    #[error("There are 256 bans already. Lift one first.")]
    TooManyBans,
    #[error(transparent)]
    KeptOut(#[from] DisconnectReason),
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
}

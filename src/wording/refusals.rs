//! The sentences for being disconnected and for a refused request.

use crate::net::protocol::{DisconnectReason, Refusal, VERSION};

/// Why someone was kept out of a room, turned out of one, or disconnected.
pub fn disconnect_reason(reason: &DisconnectReason) -> String {
    match reason {
        DisconnectReason::OtherVersion { version } if *version > VERSION => format!(
            "The host runs a newer version of Net Worm Race (protocol {version}, yours is {VERSION}). \
             You both need the same one."
        ),
        DisconnectReason::OtherVersion { version } => format!(
            "The host runs an older version of Net Worm Race (protocol {version}, yours is {VERSION}). \
             You both need the same one."
        ),
        DisconnectReason::Kicked(None) => "You were kicked out.".into(),
        DisconnectReason::Kicked(Some(why)) => format!("You were kicked out: {why}"),
        DisconnectReason::Banned(None) => "You are banned.".into(),
        DisconnectReason::Banned(Some(why)) => format!("You are banned: {why}"),
        DisconnectReason::RoomClosed(None) => "The room was closed.".into(),
        DisconnectReason::RoomClosed(Some(why)) => format!("The room was closed: {why}"),
        DisconnectReason::OtherGame => "Something answered at that address, but it is not Net Worm Race.".into(),
        DisconnectReason::Refused => "The gamemaster refused your request.".into(),
        DisconnectReason::RoomFull => "The room is full.".into(),
        DisconnectReason::NameTaken(name) => {
            format!("The name \u{201c}{name}\u{201d} is taken. Choose another in My settings.")
        }
        DisconnectReason::Busy => "Too many players are trying to join just now. Try again in a moment.".into(),
        DisconnectReason::ServerFull => "The server is full.".into(),
        DisconnectReason::TooManyFromAddress => "Too many players are connected from your address.".into(),
        DisconnectReason::PasswordNeeded => "This room has a password.".into(),
        DisconnectReason::WrongPassword => "That password is wrong.".into(),
        DisconnectReason::TooManyGuesses => {
            "Too many wrong passwords came from your address. Try again in a minute.".into()
        }
        DisconnectReason::LoginNeeded => "On this server that needs an account. Log in first.".into(),
        DisconnectReason::NameReserved(name) => {
            format!("The name \u{201c}{name}\u{201d} belongs to an account. Log in, or choose another in My settings.")
        }
        DisconnectReason::RoomFault => "The room was closed after a fault in the server.".into(),
        DisconnectReason::GamemasterLeft => "The gamemaster left, so the game has ended.".into(),
        DisconnectReason::ServerStopped => "The server was stopped.".into(),
        DisconnectReason::SeatGone => "Your seat is no longer held. Join again to play.".into(),
        DisconnectReason::Replaced => "You rejoined from another window.".into(),
        DisconnectReason::NoJoinRequest => "The connection was closed because no join request came in time.".into(),
        DisconnectReason::Misbehaved => {
            "The connection was closed because it carried something that the protocol does not allow.".into()
        }
        DisconnectReason::Left => "You left the game.".into(),
    }
}

/// Why a request had no effect.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::NotGamemaster => "Only the gamemaster may do that.".into(),
        Refusal::GameRunning => "That cannot change during a game.".into(),
        Refusal::NobodyReady => "Nobody is ready yet.".into(),
        Refusal::OneTeam => "All the ready players are in one team.".into(),
        Refusal::MayNotPause => "The rules do not let you pause.".into(),
        Refusal::TooFast => "That was too quick. Wait a moment.".into(),
        Refusal::WrongLogin => "The name or the password is wrong.".into(),
        Refusal::NotAdmin => "That needs an admin account. Log in with --user.".into(),
        Refusal::TooManyRooms => "No more rooms can be opened here.".into(),
        Refusal::TooManyBots => "This server takes no more bots.".into(),
        Refusal::RoomNameTaken(name) => format!("There is already a room named \u{201c}{name}\u{201d}."),
        Refusal::NoSuchRoom(name) => format!("There is no room \u{201c}{name}\u{201d}."),
        Refusal::NoSuchPreset(name) => format!("There is no preset \u{201c}{name}\u{201d}."),
        Refusal::NoSuchPlayer(name) => format!("There is no player \u{201c}{name}\u{201d}."),
        Refusal::SeveralPlayers(name) => format!("Several rooms have a player \u{201c}{name}\u{201d}. Name the room."),
        Refusal::NotBanned => "That address is not banned.".into(),
        Refusal::TooManyBans => "There are 256 bans already. Lift one first.".into(),
        Refusal::KeptOut(reason) => disconnect_reason(reason),
        Refusal::Unplayable(cause) => super::unplayable(cause),
    }
}

//! Prints a server's reply to an admin request, as a table or as one line of JSON.
//!
//! `modes` and `rooms` get the same reply, so `lists_modes` says which half of it to print.

use crate::cli::CliError;
use crate::cli::terminal::print_table;
use crate::net::protocol::{AdminReply, Ban, ModePresets, PlayerSummary, RoomInfo};
use crate::text::Name;
use crate::wording;
use serde_json::{json, to_value};
use std::io::{self, Write};
use std::net::IpAddr;

pub fn print_json(reply: &AdminReply, lists_modes: bool) -> Result<(), CliError> {
    let value = match reply {
        AdminReply::Done => json!({ "done": true }),
        AdminReply::Created(room) => json!({ "room": room }),
        AdminReply::Rooms(listing) if lists_modes => to_value(&listing.modes)?,
        AdminReply::Rooms(listing) => to_value(&listing.rooms)?,
        AdminReply::Players(players) => to_value(players)?,
        AdminReply::Bans(bans) => to_value(bans)?,
    };
    Ok(writeln!(io::stdout(), "{value}")?)
}

pub fn print_text(reply: &AdminReply, lists_modes: bool) -> io::Result<()> {
    match reply {
        AdminReply::Done => writeln!(io::stdout(), "Done."),
        AdminReply::Created(room) => print_table(["NEW ROOM"], std::iter::once([room.0.to_string()])),
        AdminReply::Rooms(listing) if lists_modes => print_modes(&listing.modes),
        AdminReply::Rooms(listing) => print_rooms(&listing.rooms),
        AdminReply::Players(players) => print_players(players),
        AdminReply::Bans(bans) => print_bans(bans),
    }
}

fn print_modes(modes: &[ModePresets]) -> io::Result<()> {
    let rows = modes.iter().map(|entry| {
        let presets: Vec<&str> = entry.presets.iter().map(Name::as_str).collect();
        [entry.mode.name().to_owned(), presets.join(", ")]
    });
    print_table(["MODE", "PRESETS"], rows)
}

fn print_rooms(rooms: &[RoomInfo]) -> io::Result<()> {
    let rows = rooms.iter().map(|room| {
        [
            room.id.0.to_string(),
            room.name.to_string(),
            room.mode.name().to_owned(),
            or_dash(room.preset.as_ref()),
            format!("{}/{}", room.players, room.limit),
            yes_or_no(room.running),
            yes_or_no(room.locked),
            yes_or_no(room.permanent),
        ]
    });
    print_table(["ROOM", "NAME", "MODE", "PRESET", "PLAYERS", "RUNNING", "PASSWORD", "PERMANENT"], rows)
}

fn print_players(players: &[PlayerSummary]) -> io::Result<()> {
    let rows = players.iter().map(|player| {
        [
            player.room.0.to_string(),
            player.name.to_string(),
            yes_or_no(player.gamemaster),
            player.os.map_or("bot", wording::os_name).to_owned(),
            or_dash(player.ping_ms.map(|ms| format!("{ms} ms"))),
            or_dash(player.address),
        ]
    });
    print_table(["ROOM", "NAME", "GAMEMASTER", "SYSTEM", "PING", "ADDRESS"], rows)
}

fn print_bans(bans: &[Ban]) -> io::Result<()> {
    let rows = bans
        .iter()
        .map(|ban| [IpAddr::from(ban.peer).to_string(), or_dash(ban.player.as_ref()), or_dash(ban.reason.as_ref())]);
    print_table(["ADDRESS", "PLAYER", "REASON"], rows)
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}

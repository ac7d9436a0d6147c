//! `networmrace admin`: the operator's client.

use super::{Failure, terminal};
use crate::net::address::Address;
use crate::net::client::{ClientEvent, ClientState, Status};
use crate::net::protocol::*;
use crate::net::transport::{ClientOptions, ClientThread, Destination, Fingerprint};
use crate::storage::{KeyTrust, Store};
use crate::text::{ChatLine, Name};
use crate::wording;
use std::io::{IsTerminal, Write};
use std::net::IpAddr;
use std::path::Path;
use std::time::{Duration, Instant};

const ANSWER_WITHIN: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Options {
    /// An IP address or host name, with an optional port
    address: Address,
    /// Log in to this account. Its password is asked for, or read from standard input
    #[arg(long, global = true, value_name = "NAME")]
    user: Option<Name>,
    /// Log in without asking, even though the server's key is new or has changed
    #[arg(long, global = true)]
    trust_new_key: bool,
    /// Print one line of JSON instead of a table
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the modes and their presets
    Modes,
    /// List the rooms
    Rooms,
    /// List the players, and for an admin their addresses
    Players,
    /// Open a room with no gamemaster, which lasts until it is closed or the server stops
    Create {
        name: Name,
        /// One of those that `modes` lists
        #[arg(long, value_name = "NAME", default_value = "classic")]
        preset: Name,
    },
    /// Close a room, given by its number or name
    Close {
        room: Name,
        /// What its players are told
        #[arg(long, value_name = "TEXT")]
        reason: Option<ChatLine>,
    },
    /// Turn a player out of their room
    Kick {
        player: Name,
        #[command(flatten)]
        details: Details,
    },
    /// Turn out a player or an IP address, and keep that address out of every room
    Ban {
        player_or_address: String,
        #[command(flatten)]
        details: Details,
    },
    /// List the bans
    Bans,
    /// Lift a ban
    Unban { ip: IpAddr },
    /// Say something in every room, or in one
    Say {
        text: ChatLine,
        /// By its number or name
        #[arg(long)]
        room: Option<Name>,
    },
}

#[derive(clap::Args)]
struct Details {
    /// Needed if several rooms have a player of that name
    #[arg(long)]
    room: Option<Name>,
    /// What the player is told
    #[arg(long, value_name = "TEXT")]
    reason: Option<ChatLine>,
}

impl Command {
    fn request(self) -> Result<AdminRequest, Failure> {
        Ok(match self {
            Command::Modes | Command::Rooms => AdminRequest::Rooms,
            Command::Players => AdminRequest::Players,
            Command::Bans => AdminRequest::Bans,
            Command::Create { name, preset } => AdminRequest::Create { name, preset },
            Command::Close { room, reason } => AdminRequest::Close { room, reason },
            Command::Kick { player, details: Details { room, reason } } => {
                AdminRequest::Kick { player, room, reason, ban: false }
            }
            // With a room it is a name, even if a player has made theirs look like an address.
            Command::Ban { player_or_address, details: Details { room, reason } } => match player_or_address.parse() {
                Ok(address) if room.is_none() => AdminRequest::BanAddress { address, reason },
                _ => AdminRequest::Kick { player: player_or_address.parse()?, room, reason, ban: true },
            },
            Command::Unban { ip } => AdminRequest::Unban(ip),
            Command::Say { text, room } => AdminRequest::Say { room, line: text },
        })
    }
}

/// A connection to the server, on which one request is made at a time.
struct Call {
    client: ClientThread,
    state: ClientState,
}

impl Call {
    fn ask(&self, request: DirectoryRequest) {
        self.client.send(Request::Directory(request));
    }

    /// Waits until `find` finds something in the client's state. Any refusal ends the wait.
    fn wait<T>(&mut self, find: impl Fn(&ClientState) -> Option<T>) -> Result<T, Failure> {
        let deadline = Instant::now() + ANSWER_WITHIN;
        loop {
            if let Some(found) = find(&self.state) {
                return Ok(found);
            }
            match self.client.events().recv_deadline(deadline) {
                Ok(ClientEvent::StateChanged(state)) => self.state = *state,
                Ok(ClientEvent::Refused(refusal)) => return Err(wording::refusal(&refusal).into()),
                Ok(_) => {}
                Err(_) => {
                    let ending = self.client.ending().ok_or("The server did not answer the request.")?;
                    return Err(wording::ending(&ending, self.client.address()).into());
                }
            }
        }
    }
}

pub fn run(folder: &Path, Options { address, user, trust_new_key, json, command }: Options) -> Result<(), Failure> {
    let (wants_modes, request) = (matches!(command, Command::Modes), command.request()?);
    let options = ClientOptions { on_events: Some(Box::new(|| {})), ..ClientOptions::default() };
    let client = ClientThread::start(Destination::Remote(address.clone()), EntryRequest::Browse(None), options)?;
    let mut call = Call { client, state: ClientState::default() };
    call.wait(|state| (state.status == Status::Outside).then_some(()))?;

    let (mut store, key) = (Store::open(folder), call.client.fingerprint().ok_or("The server showed no key.")?);
    let trust = store.settings.meet_server(&address, &key);
    if let Some(name) = user {
        // Without its memory of keys, any key would pass for a first meeting.
        store.load_fault().map_or(Ok(()), Err)?;
        if ask_about_key(&address, &key, trust, trust_new_key)? {
            store.settings.confirm_server(&address, key);
        }
        // Saved now, since the wait for the password may end with Ctrl-C.
        store.commit();
        call.ask(DirectoryRequest::LogIn { password: terminal::password(&format!("Password for {name}: "))?, name });
        call.wait(|state| state.directory.account.clone())?;
    }
    call.ask(DirectoryRequest::Admin(request));
    print(&*call.wait(|state| state.directory.reply.clone())?, wants_modes, json)
}

/// Shows a key that is new or has changed, and fails unless the password may go to it. True if the
/// operator has accepted the key. A script has nobody to ask, and takes the first key that it meets.
fn ask_about_key(address: &Address, key: &Fingerprint, trust: KeyTrust, trust_new_key: bool) -> Result<bool, Failure> {
    let (question, refusal) = match trust {
        KeyTrust::Confirmed => return Ok(true),
        KeyTrust::Unconfirmed => {
            if !std::io::stdin().is_terminal() {
                return Ok(trust_new_key);
            }
            eprintln!("The key of {address} is {key}. The server logs its key when it starts.");
            ("Is that its key?", "No password was sent.")
        }
        KeyTrust::Changed => {
            eprintln!(
                "The key of {address} has changed to {key}. Either the server was set up anew, or this is not that server."
            );
            (
                "Send it your password all the same?",
                "No password was sent. If you expected the change, add --trust-new-key.",
            )
        }
    };
    if trust_new_key || terminal::confirm(question)? { Ok(true) } else { Err(refusal.into()) }
}

fn print(reply: &AdminReply, wants_modes: bool, json: bool) -> Result<(), Failure> {
    let or_blank = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let yes = |is: bool| if is { "yes" } else { "no" }.to_owned();
    let (value, header, rows): (_, &[&str], Vec<Vec<String>>) = match reply {
        AdminReply::Done => (serde_json::json!({ "done": true }), &[], Vec::new()),
        AdminReply::Created(room) => {
            (serde_json::json!({ "room": room }), &["NEW ROOM"], vec![vec![room.0.to_string()]])
        }
        AdminReply::Rooms(Listing { modes, .. }) if wants_modes => {
            let row = |mode: &ModePresets| {
                vec![mode.mode.name().to_string(), mode.presets.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")]
            };
            (serde_json::to_value(modes)?, &["MODE", "PRESETS"], modes.iter().map(row).collect())
        }
        AdminReply::Rooms(Listing { rooms, .. }) => {
            let row = |room: &RoomInfo| {
                let (preset, players) =
                    (or_blank(room.preset.as_ref().map(Name::to_string)), format!("{}/{}", room.players, room.limit));
                vec![
                    room.id.0.to_string(),
                    room.name.to_string(),
                    room.mode.name().to_string(),
                    preset,
                    players,
                    yes(room.running),
                    yes(room.locked),
                    yes(room.permanent),
                ]
            };
            (
                serde_json::to_value(rooms)?,
                &["ROOM", "NAME", "MODE", "PRESET", "PLAYERS", "RUNNING", "PASSWORD", "PERMANENT"],
                rooms.iter().map(row).collect(),
            )
        }
        AdminReply::Players(players) => {
            let row = |player: &PlayerSummary| {
                let system = player.os.map_or("bot".into(), |os| wording::os_name(os).to_owned());
                let (ping, address) =
                    (player.ping_ms.map(|ms| format!("{ms} ms")), player.address.map(|address| address.to_string()));
                vec![
                    player.room.0.to_string(),
                    player.name.to_string(),
                    yes(player.gamemaster),
                    system,
                    or_blank(ping),
                    or_blank(address),
                ]
            };
            (
                serde_json::to_value(players)?,
                &["ROOM", "NAME", "GAMEMASTER", "SYSTEM", "PING", "ADDRESS"],
                players.iter().map(row).collect(),
            )
        }
        AdminReply::Bans(bans) => {
            let row = |ban: &Ban| {
                vec![
                    IpAddr::from(ban.peer).to_string(),
                    or_blank(ban.player.as_ref().map(Name::to_string)),
                    or_blank(ban.reason.as_ref().map(ChatLine::to_string)),
                ]
            };
            (serde_json::to_value(bans)?, &["ADDRESS", "PLAYER", "REASON"], bans.iter().map(row).collect())
        }
    };
    match (json, header) {
        (true, _) => Ok(writeln!(std::io::stdout(), "{value}")?),
        (false, []) => Ok(writeln!(std::io::stdout(), "Done.")?),
        (false, _) => terminal::table(header, rows.into_iter()),
    }
}

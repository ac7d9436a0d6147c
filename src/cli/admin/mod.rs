//! `networmrace admin`: sends one request to a running server, after logging in if asked to, and prints the reply.

mod connection;
mod output;

use super::{CliError, terminal};
use crate::net::address::Address;
use crate::net::protocol::AdminRequest;
use crate::net::transport::Fingerprint;
use crate::storage::{KeyTrust, Store};
use crate::text::{ChatLine, Name};
use connection::AdminConnection;
use std::io::IsTerminal;
use std::net::IpAddr;
use std::path::Path;

/// The arguments of `networmrace admin`.
#[derive(clap::Args)]
pub struct AdminOptions {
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
    command: AdminCommand,
}

/// The commands that follow `networmrace admin ADDRESS`.
#[derive(clap::Subcommand)]
enum AdminCommand {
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
        options: KickOptions,
    },
    /// Turn out a player or an IP address, and keep that address out of every room
    Ban {
        player_or_address: String,
        #[command(flatten)]
        options: KickOptions,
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

/// The arguments that `kick` and `ban` share.
#[derive(clap::Args)]
struct KickOptions {
    /// Needed if several rooms have a player of that name
    #[arg(long)]
    room: Option<Name>,
    /// What the player is told
    #[arg(long, value_name = "TEXT")]
    reason: Option<ChatLine>,
}

impl AdminCommand {
    fn into_request(self) -> Result<AdminRequest, CliError> {
        Ok(match self {
            AdminCommand::Modes | AdminCommand::Rooms => AdminRequest::Rooms,
            AdminCommand::Players => AdminRequest::Players,
            AdminCommand::Bans => AdminRequest::Bans,
            AdminCommand::Create { name, preset } => AdminRequest::Create { name, preset },
            AdminCommand::Close { room, reason } => AdminRequest::Close { room, reason },
            AdminCommand::Kick { player, options: KickOptions { room, reason } } => {
                AdminRequest::Kick { player, room, reason, ban: false }
            }
            // If a room is given, the target is a player, even one whose name looks like an address.
            AdminCommand::Ban { player_or_address, options: KickOptions { room, reason } } => {
                match player_or_address.parse() {
                    Ok(address) if room.is_none() => AdminRequest::BanAddress { address, reason },
                    _ => AdminRequest::Kick { player: player_or_address.parse()?, room, reason, ban: true },
                }
            }
            AdminCommand::Unban { ip } => AdminRequest::Unban(ip),
            AdminCommand::Say { text, room } => AdminRequest::Say { room, line: text },
        })
    }
}

pub fn run(config_dir: &Path, options: AdminOptions) -> Result<(), CliError> {
    let AdminOptions { address, user, trust_new_key, json, command } = options;
    let lists_modes = matches!(command, AdminCommand::Modes);
    let request = command.into_request()?;
    let mut connection = AdminConnection::open(&address)?;

    let key = connection.server_key().ok_or("The server showed no key.")?;
    let mut store = Store::open(config_dir);
    let trust = store.trusted_keys_mut().check_and_remember(&address, &key);
    if let Some(name) = user {
        // If the known keys could not be loaded, a changed key would pass for one that is seen for the first time.
        if let Some(fault) = store.load_fault() {
            return Err(fault.into());
        }
        if check_key(&address, &key, trust, trust_new_key)? == KeyDecision::Confirm {
            store.trusted_keys_mut().confirm(&address, key);
        }
        // The key is saved now, since the wait for the password may end with Ctrl-C.
        store.commit();
        let password = terminal::read_password(&format!("Password for {name}: "))?;
        connection.log_in(name, password)?;
    }

    let reply = connection.request(request)?;
    if json { output::print_json(&reply, lists_modes) } else { Ok(output::print_text(&reply, lists_modes)?) }
}

/// How a server's key is to be remembered, once a password may be sent to it.
#[derive(PartialEq, Eq)]
enum KeyDecision {
    /// The operator has accepted the key.
    Confirm,
    /// A script has nobody to ask, and goes on with the first key that it sees.
    LeaveUnconfirmed,
}

/// Asks the operator about a key that is new or has changed. Fails unless a password may be sent to it.
fn check_key(
    address: &Address,
    key: &Fingerprint,
    trust: KeyTrust,
    trust_new_key: bool,
) -> Result<KeyDecision, CliError> {
    let confirm_or_fail = |question: &str, refusal: &str| -> Result<KeyDecision, CliError> {
        if trust_new_key || terminal::confirm(question)? { Ok(KeyDecision::Confirm) } else { Err(refusal.into()) }
    };
    match trust {
        KeyTrust::Confirmed => Ok(KeyDecision::Confirm),
        KeyTrust::Unconfirmed if !std::io::stdin().is_terminal() => {
            Ok(if trust_new_key { KeyDecision::Confirm } else { KeyDecision::LeaveUnconfirmed })
        }
        KeyTrust::Unconfirmed => {
            eprintln!("The key of {address} is {key}. The server logs its key when it starts.");
            confirm_or_fail("Is that its key?", "No password was sent.")
        }
        KeyTrust::Changed => {
            eprintln!(
                "The key of {address} has changed to {key}. Either the server was set up anew, or this is not that server."
            );
            confirm_or_fail(
                "Send it your password all the same?",
                "No password was sent. If you expected the change, add --trust-new-key.",
            )
        }
    }
}

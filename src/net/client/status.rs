//! How the client's connection stands, and why it has ended.

use crate::net::protocol::DisconnectReason;
use std::io;
use std::net::SocketAddr;

/// Where the client is on its way into a room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Connecting,
    /// The client is connected, but in no room.
    Outside,
    /// The gamemaster has been asked to let the client in.
    Waiting {
        game_running: bool,
    },
    Joined,
    /// The server has gone quiet, and the client's seat is held.
    Reconnecting,
    Ended(Ending),
}

/// Why a client has stopped for good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// One side closed the connection, and said why.
    Closed(DisconnectReason),
    /// The server never answered.
    NoAnswer,
    /// The server stopped answering.
    Lost,
    /// The host name could not be looked up.
    NameNotFound,
    /// This computer's own system refused to send to the server.
    CannotSend { server: SocketAddr, kind: io::ErrorKind, system_message: String },
    /// The client's thread panicked.
    Crashed,
}

impl Ending {
    pub fn cannot_send(server: SocketAddr, error: &io::Error) -> Ending {
        Ending::CannotSend { server, kind: error.kind(), system_message: error.to_string() }
    }
}

//! A client's way to its server, whatever carries it.

use super::Fingerprint;
use super::host::{Command, Host};
use super::pipe::{Bell, Pipe, Sleeper};
use crate::net::client::Ending;
use crate::net::protocol::Traffic;
use crossbeam_channel::{Receiver, TryRecvError};
use std::time::Instant;

/// Carries one client's messages and datagrams. No call may block: a transport wakes the client's
/// thread when it has something.
pub(super) trait ClientTransport: Send {
    /// Drops the connection, if any, and opens a new one. What is sent meanwhile waits for it.
    fn dial(&mut self, now: Instant);

    fn send(&mut self, now: Instant, traffic: Traffic);

    /// What has arrived since the last call, or why there will never be a connection.
    fn receive(&mut self, now: Instant, sleeper: &Sleeper) -> Result<Vec<Traffic>, Ending>;

    /// Sends what is waiting, and returns when to call it again at the latest.
    fn flush(&mut self, _now: Instant) -> Option<Instant> {
        None
    }

    /// The server's key, once it has shown one.
    fn server_key(&self) -> Option<&Fingerprint> {
        None
    }

    /// The bytes received and sent on the network since the last call.
    fn take_bytes(&mut self) -> [u64; 2] {
        [0, 0]
    }
}

/// The host's own channel to the server in the same process.
pub(super) struct InProcessClient {
    server: Pipe<Command>,
    inbox: Receiver<Traffic>,
}

impl InProcessClient {
    pub fn connect(host: &Host, bell: Bell) -> InProcessClient {
        let (pipe, inbox) = Pipe::to(bell);
        host.commands.send(Command::Attach(pipe));
        InProcessClient { server: host.commands.clone(), inbox }
    }
}

impl ClientTransport for InProcessClient {
    /// The channel is open from the start, and cannot be lost.
    fn dial(&mut self, _: Instant) {}

    fn send(&mut self, _: Instant, traffic: Traffic) {
        self.server.send(Command::Local(traffic));
    }

    fn receive(&mut self, _: Instant, _: &Sleeper) -> Result<Vec<Traffic>, Ending> {
        let mut arrived = Vec::new();
        loop {
            match self.inbox.try_recv() {
                Ok(traffic) => arrived.push(traffic),
                Err(TryRecvError::Empty) => return Ok(arrived),
                Err(TryRecvError::Disconnected) => {
                    arrived.push(Traffic::Close(None));
                    return Ok(arrived);
                }
            }
        }
    }
}

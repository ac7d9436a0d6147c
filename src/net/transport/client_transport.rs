//! A client's way to its server, whatever carries it.

use super::Fingerprint;
use super::poller::Poller;
use crate::net::client::Ending;
use crate::net::protocol::Traffic;
use std::time::Instant;

/// Carries one client's messages and datagrams. No call may block: a transport wakes the client's
/// thread when it has something.
pub(super) trait ClientTransport: Send {
    /// Drops the connection, if any, and opens a new one. What is sent meanwhile waits for it.
    fn connect(&mut self, now: Instant);

    fn send(&mut self, now: Instant, traffic: Traffic);

    /// What has arrived since the last call, or why there will never be a connection.
    fn receive(&mut self, now: Instant, poller: &Poller) -> Result<Vec<Traffic>, Ending>;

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

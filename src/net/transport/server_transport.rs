//! What the server thread needs of a transport, and the set of transports that it serves.

use super::Poller;
use crate::net::origin::Origin;
use crate::net::protocol::Traffic;
use crate::net::server::ConnectionId;
use std::io;
use std::time::Instant;

/// What has happened on one connection.
#[derive(Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// The connection is ready. The transport vouches for the origin's identity.
    Connected(Origin),
    /// The peer's packets now come from elsewhere, which is not proved yet.
    Moved(Origin),
    /// A message or a datagram has arrived, or the connection has closed.
    Traffic(Traffic),
}

/// A way for clients to reach a server. No method may block.
///
/// A transport numbers its own connections by counting up, and never uses a number twice.
pub trait ServerTransport: Send {
    /// Arranges for `poller` to wake when something arrives. This is called once, before any other method.
    fn register(&mut self, poller: &Poller) -> io::Result<()>;

    /// Reads what has arrived, for [`ServerTransport::poll_event`] to return.
    fn receive(&mut self, now: Instant);

    fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)>;

    /// Queues a message or a datagram, or closes the connection. A connection that is gone is ignored.
    fn send(&mut self, now: Instant, to: ConnectionId, traffic: Traffic);

    /// Sends what is queued, and returns when the transport next needs to be called.
    fn flush(&mut self, now: Instant) -> Option<Instant>;

    /// Whether reading once a tick is too seldom at the moment.
    fn is_under_load(&self, _now: Instant) -> bool {
        false
    }
}

/// Several transports, whose connections are given ids that do not clash.
pub(super) struct TransportSet {
    transports: Vec<Box<dyn ServerTransport>>,
}

impl TransportSet {
    pub fn new(mut transports: Vec<Box<dyn ServerTransport>>, poller: &Poller) -> io::Result<TransportSet> {
        for transport in &mut transports {
            transport.register(poller)?;
        }
        Ok(TransportSet { transports })
    }

    pub fn len(&self) -> usize {
        self.transports.len()
    }

    pub fn receive(&mut self, index: usize, now: Instant) {
        self.transports[index].receive(now);
    }

    /// The next event of one transport. The id interleaves the transports' own numbers, which `send` undoes.
    pub fn poll_event(&mut self, index: usize) -> Option<(ConnectionId, TransportEvent)> {
        let (ConnectionId(own_number), event) = self.transports[index].poll_event()?;
        Some((ConnectionId(own_number * self.len() as u64 + index as u64), event))
    }

    pub fn send(&mut self, now: Instant, ConnectionId(id): ConnectionId, traffic: Traffic) {
        let count = self.len() as u64;
        self.transports[(id % count) as usize].send(now, ConnectionId(id / count), traffic);
    }

    /// Flushes every transport, and returns when the first of them next needs to be called.
    pub fn flush(&mut self, now: Instant) -> Option<Instant> {
        self.transports.iter_mut().filter_map(|transport| transport.flush(now)).min()
    }

    pub fn is_under_load(&self, now: Instant) -> bool {
        self.transports.iter().any(|transport| transport.is_under_load(now))
    }
}

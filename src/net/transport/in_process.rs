//! The transport between a host's own client and its server: two channels, and no socket.

use super::client_transport::ClientTransport;
use super::poller::{Poller, Waker, WakingSender};
use super::{ServerTransport, TransportEvent};
use crate::net::client::Ending;
use crate::net::origin::Origin;
use crate::net::protocol::Traffic;
use crate::net::server::ConnectionId;
use crossbeam_channel::{Receiver, TryRecvError};
use std::io;
use std::time::Instant;

const ONLY_CONNECTION: ConnectionId = ConnectionId(0);

enum ToServer {
    Connect(WakingSender<Traffic>),
    Traffic(Traffic),
}

/// The server's end. It has at most one connection, whose origin is [`Origin::Host`].
pub struct InProcessTransport {
    from_client: Receiver<ToServer>,
    to_client: Option<WakingSender<Traffic>>,
}

impl InProcessTransport {
    pub fn new(server_waker: Waker) -> (InProcessTransport, InProcessConnector) {
        let (to_server, from_client) = WakingSender::channel(server_waker);
        (InProcessTransport { from_client, to_client: None }, InProcessConnector { to_server })
    }
}

impl ServerTransport for InProcessTransport {
    fn register(&mut self, _: &Poller) -> io::Result<()> {
        Ok(())
    }

    fn receive(&mut self, _: Instant) {}

    fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)> {
        let event = match self.from_client.try_recv().ok()? {
            ToServer::Connect(to_client) => {
                self.to_client = Some(to_client);
                TransportEvent::Connected(Origin::Host)
            }
            ToServer::Traffic(traffic) => TransportEvent::Traffic(traffic),
        };
        Some((ONLY_CONNECTION, event))
    }

    fn send(&mut self, _: Instant, _: ConnectionId, traffic: Traffic) {
        if let Some(to_client) = &self.to_client {
            to_client.send(traffic);
        }
    }

    fn flush(&mut self, _: Instant) -> Option<Instant> {
        None
    }
}

/// Opens the connection to an [`InProcessTransport`].
pub struct InProcessConnector {
    to_server: WakingSender<ToServer>,
}

impl InProcessConnector {
    pub fn connect(&self, client_waker: Waker) -> InProcessConnection {
        let (to_client, from_server) = WakingSender::channel(client_waker);
        self.to_server.send(ToServer::Connect(to_client));
        InProcessConnection { to_server: self.to_server.clone(), from_server }
    }
}

/// The client's end. Closing it stops the server.
pub struct InProcessConnection {
    to_server: WakingSender<ToServer>,
    from_server: Receiver<Traffic>,
}

impl ClientTransport for InProcessConnection {
    /// The channel is open from the start, and cannot be lost.
    fn connect(&mut self, _: Instant) {}

    fn send(&mut self, _: Instant, traffic: Traffic) {
        self.to_server.send(ToServer::Traffic(traffic));
    }

    /// Takes all that has arrived. If the server thread has ended, the last item is a close.
    fn receive(&mut self, _: Instant, _: &Poller) -> Result<Vec<Traffic>, Ending> {
        let mut arrived = Vec::new();
        loop {
            match self.from_server.try_recv() {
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

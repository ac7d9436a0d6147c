//! One UDP socket and its QUIC connections.

use super::admission::{AdmissionDecision, HandshakeAdmission};
use super::poller::Poller;
use super::quic_connection::QuicConnection;
use super::socket::{ByteCounts, Socket, ip_packet_bytes};
use super::{Fingerprint, ServerKey, ServerTransport, TransportEvent, quic_config};
use crate::net::protocol::{Packet, PeerIdentity, Traffic};
use crate::net::server::ConnectionId;
use crate::net::time::ServerTime;
use bytes::BytesMut;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint, Incoming, Transmit};
use quinn_udp::RecvMeta;
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Each player may have two connections, while one replaces the other. These are for operators, and for saying no.
const SPARE_CONNECTIONS: usize = 128;
/// More datagrams than this in one reading, beyond one a connection, are a flood. The system's
/// buffer holds only about two hundred by default, and what overflows it is anyone's.
const FLOOD_FROM: usize = 48;
const FLOOD_LINGERS: Duration = Duration::from_secs(2);
/// A flood cannot keep the thread from its tick for longer than this many reads take.
const READS_MAX: usize = 128;
/// The system may join datagrams into one buffer of up to this size.
const BUFFER_BYTES: usize = 64 << 10;
const SERVER_BUFFERS: usize = 16;
const CLIENT_BUFFERS: usize = 4;
const SERVER_SOCKET_BUFFER_BYTES: usize = 2 << 20;
const CLIENT_SOCKET_BUFFER_BYTES: usize = 256 << 10;
/// The packet that closes a connection is sent several times, because nobody is left to repeat it if it is lost.
const CLOSE_PACKET_COPIES: usize = 3;

/// A server's listening socket with all its connections, or a client's socket with its one connection.
pub struct QuicEndpoint {
    socket: Socket,
    endpoint: Endpoint,
    is_server: bool,
    connections_max: usize,
    connections: BTreeMap<ConnectionHandle, QuicConnection>,
    handles: BTreeMap<ConnectionId, ConnectionHandle>,
    connections_made: u64,
    buffers: Vec<u8>,
    /// Whether the last reading stopped before the socket was empty.
    has_unread: bool,
    flooded_until: Instant,
    admission: HandshakeAdmission,
    started: Instant,
    events: VecDeque<(ConnectionId, TransportEvent)>,
}

impl QuicEndpoint {
    pub fn listen(address: SocketAddr, key: &ServerKey, players_max: usize) -> io::Result<QuicEndpoint> {
        Ok(QuicEndpoint {
            connections_max: 2 * players_max + SPARE_CONNECTIONS,
            ..QuicEndpoint::bind(address, Some(key))?
        })
    }

    pub fn connect(now: Instant, server: SocketAddr) -> io::Result<(QuicEndpoint, ConnectionId)> {
        let local = match server {
            SocketAddr::V4(_) if server.ip().is_loopback() => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) if server.ip().is_loopback() => Ipv6Addr::LOCALHOST.into(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut quic = QuicEndpoint::bind(SocketAddr::new(local, 0), None)?;
        let (handle, quinn) =
            quic.endpoint.connect(now, quic_config::client(), server, quic_config::NAME).map_err(io::Error::other)?;
        let id = quic.add_connection(now, handle, quinn);
        Ok((quic, id))
    }

    fn bind(address: SocketAddr, key: Option<&ServerKey>) -> io::Result<QuicEndpoint> {
        let is_server = key.is_some();
        Ok(QuicEndpoint {
            socket: Socket::bind(
                address,
                if is_server { SERVER_SOCKET_BUFFER_BYTES } else { CLIENT_SOCKET_BUFFER_BYTES },
            )?,
            endpoint: Endpoint::new(
                quic_config::endpoint(is_server),
                key.map(|key| Arc::new(quic_config::server(key))),
                false,
                None,
            ),
            is_server,
            connections_max: 1,
            connections: BTreeMap::new(),
            handles: BTreeMap::new(),
            connections_made: 0,
            buffers: vec![0; if is_server { SERVER_BUFFERS } else { CLIENT_BUFFERS } * BUFFER_BYTES],
            has_unread: false,
            flooded_until: Instant::now(),
            admission: HandshakeAdmission::default(),
            started: Instant::now(),
            events: VecDeque::new(),
        })
    }

    pub(super) fn register(&mut self, poller: &Poller) -> io::Result<()> {
        poller.register(&mut self.socket.udp)
    }

    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.socket.udp.local_addr()
    }

    /// Where the last packet was to go and why the system refused it, if it did.
    pub(super) fn send_failure(&self) -> Option<&(SocketAddr, io::Error)> {
        self.socket.send_failure.as_ref()
    }

    /// The bytes received and sent since the last call.
    pub(super) fn take_byte_counts(&mut self) -> ByteCounts {
        std::mem::take(&mut self.socket.byte_counts)
    }

    /// The fingerprint of the key that the server at the other end has shown.
    pub fn fingerprint(&self, of: ConnectionId) -> Option<Fingerprint> {
        let chain = self.connections.get(self.handles.get(&of)?)?.quinn.crypto_session().peer_identity()?;
        Fingerprint::of(chain.downcast_ref::<Vec<rustls::pki_types::CertificateDer>>()?.first()?)
    }

    pub fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)> {
        self.events.pop_front()
    }

    /// Reads the socket. What arrives comes out of [`QuicEndpoint::poll_event`].
    pub fn receive(&mut self, now: Instant) {
        let mut buffers = std::mem::take(&mut self.buffers);
        let mut metas = [RecvMeta::default(); SERVER_BUFFERS];
        self.has_unread = true;
        let mut datagrams = 0;
        for _ in 0..READS_MAX {
            let mut slices: Vec<IoSliceMut> = buffers.chunks_mut(BUFFER_BYTES).map(IoSliceMut::new).collect();
            let count = match self.socket.receive(&mut slices, &mut metas) {
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.has_unread = false;
                    break;
                }
                // Windows reports an earlier packet's bounce here.
                Err(_) => continue,
            };
            for (meta, buffer) in metas.iter().zip(&slices).take(count) {
                for datagram in buffer[..meta.len].chunks(meta.stride.max(1)) {
                    self.handle_datagram(now, meta, datagram);
                    datagrams += 1;
                }
            }
        }
        self.buffers = buffers;
        if datagrams > FLOOD_FROM + self.connections.len() {
            self.flooded_until = now + FLOOD_LINGERS;
        }
        for connection in self.connections.values_mut().filter(|connection| connection.has_work) {
            connection.read(now, &mut self.events);
        }
    }

    pub fn send(&mut self, now: Instant, to: ConnectionId, traffic: Traffic) {
        let Some(connection) = self.handles.get(&to).and_then(|handle| self.connections.get_mut(handle)) else {
            return;
        };
        connection.has_work = true;
        match traffic {
            Traffic::Packet(Packet::Message(message)) => {
                if connection.writer.push(message).is_err() {
                    connection.fail(now, None, &mut self.events);
                }
            }
            Traffic::Packet(Packet::Datagram(datagram)) => {
                // Sending fails only on a connection that is not up yet, or whose peer takes no datagrams.
                _ = connection.quinn.datagrams().send(datagram, true);
            }
            Traffic::Close(reason) => connection.close(now, reason.as_ref()),
        }
    }

    /// Sends what there is to send, and returns when to come back.
    pub fn flush(&mut self, now: Instant) -> Option<Instant> {
        self.connections.retain(|&handle, connection| {
            if connection.timer.is_some_and(|due| due <= now) {
                connection.handle_timeout(now);
                connection.read(now, &mut self.events);
            } else if !connection.has_work {
                return true;
            }
            connection.has_work = false;
            connection.write(now);
            while let Some(event) = connection.quinn.poll_endpoint_events() {
                if let Some(answer) = self.endpoint.handle_event(handle, event) {
                    connection.quinn.handle_event(answer);
                }
            }
            while let Some(transmit) = connection.quinn.poll_transmit(now, 1, &mut self.socket.outgoing) {
                self.socket.send(&transmit, if connection.quinn.is_closed() { CLOSE_PACKET_COPIES } else { 1 });
            }
            self.socket.outgoing.clear();
            connection.update_timer();
            let is_drained = connection.quinn.is_drained();
            if is_drained {
                self.handles.remove(&connection.id);
            }
            !is_drained
        });
        let next_timer = self.connections.values().filter_map(|connection| connection.timer).min();
        let has_more_to_read = self.has_unread || !self.events.is_empty();
        if has_more_to_read { Some(next_timer.map_or(now, |timer| timer.min(now))) } else { next_timer }
    }

    fn handle_datagram(&mut self, now: Instant, meta: &RecvMeta, datagram: &[u8]) {
        self.socket.byte_counts.received += ip_packet_bytes(datagram.len(), meta.addr);
        let local_ip = meta.dst_ip.filter(|_| self.is_server);
        let answer = match self.endpoint.handle(
            now,
            meta.addr,
            local_ip,
            None,
            BytesMut::from(datagram),
            &mut self.socket.outgoing,
        ) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(connection) = self.connections.get_mut(&handle) {
                    connection.quinn.handle_event(event);
                    connection.has_work = true;
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(now, incoming),
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            None => None,
        };
        if let Some(transmit) = answer {
            self.socket.send(&transmit, 1);
        }
    }

    fn decide_on(&mut self, now: Instant, incoming: &Incoming) -> AdmissionDecision {
        if self.connections.len() >= self.connections_max {
            return AdmissionDecision::Refuse;
        }
        let handshaking = self.connections.values().filter(|connection| connection.quinn.is_handshaking());
        let under_way: Vec<PeerIdentity> =
            handshaking.map(|connection| connection.quinn.remote_address().ip().into()).collect();
        let time = ServerTime(0) + (now - self.started);
        let from = incoming.remote_address().ip().into();
        self.admission.decide(time, from, incoming.remote_address_validated(), &under_way)
    }

    /// Deals with the first packet of a connection, and returns the packet to answer with, if any.
    fn accept(&mut self, now: Instant, incoming: Incoming) -> Option<Transmit> {
        let decision = self.decide_on(now, &incoming);
        let endpoint = &mut self.endpoint;
        let outgoing = &mut self.socket.outgoing;
        match decision {
            AdmissionDecision::Refuse => Some(endpoint.refuse(incoming, outgoing)),
            AdmissionDecision::AskForProof => match endpoint.retry(incoming, outgoing) {
                Ok(transmit) => Some(transmit),
                Err(error) => {
                    endpoint.ignore(error.into_incoming());
                    None
                }
            },
            AdmissionDecision::Ignore => {
                endpoint.ignore(incoming);
                None
            }
            AdmissionDecision::Accept => match endpoint.accept(incoming, now, outgoing, None) {
                Ok((handle, quinn)) => {
                    self.add_connection(now, handle, quinn);
                    None
                }
                Err(error) => error.response,
            },
        }
    }

    fn add_connection(&mut self, now: Instant, handle: ConnectionHandle, quinn: Connection) -> ConnectionId {
        self.connections_made += 1;
        let id = ConnectionId(self.connections_made);
        self.connections.insert(handle, QuicConnection::new(now, id, quinn));
        self.handles.insert(id, handle);
        id
    }
}

impl ServerTransport for QuicEndpoint {
    fn register(&mut self, poller: &Poller) -> io::Result<()> {
        QuicEndpoint::register(self, poller)
    }

    fn receive(&mut self, now: Instant) {
        QuicEndpoint::receive(self, now);
    }

    fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)> {
        QuicEndpoint::poll_event(self)
    }

    fn send(&mut self, now: Instant, to: ConnectionId, traffic: Traffic) {
        QuicEndpoint::send(self, now, to, traffic);
    }

    fn flush(&mut self, now: Instant) -> Option<Instant> {
        QuicEndpoint::flush(self, now)
    }

    /// The endpoint is under load in a flood, and while a map or a snapshot is on its way.
    fn is_under_load(&self, now: Instant) -> bool {
        now < self.flooded_until || self.connections.values().any(|connection| connection.is_sending_bulk(now))
    }
}

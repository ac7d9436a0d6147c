//! One UDP socket and its QUIC connections.

use super::admission::{Admission, Verdict};
use super::poller::Poller;
use super::quic_connection::Link;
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

/// Beyond two for each player, who may be replacing one: for operators, and for saying no.
const SPARE_CONNECTIONS: usize = 128;
/// More datagrams than this in one reading, beyond one a connection, are a flood. The system's
/// buffer holds only about two hundred by default, and what overflows it is anyone's.
const FLOOD_FROM: usize = 48;
const FLOOD_LINGERS: Duration = Duration::from_secs(2);
/// A flood cannot keep the thread from its tick for longer than this many reads take.
const READS_MAX: usize = 128;
/// The system may join datagrams into one buffer of up to this size.
const BUFFER_BYTES: usize = 64 << 10;
const BUFFERS: usize = 16;
/// Nobody is left to repeat a last word that gets lost.
const LAST_WORD_COPIES: usize = 3;

pub struct QuicEndpoint {
    socket: Socket,
    endpoint: Endpoint,
    is_server: bool,
    connections_max: usize,
    links: BTreeMap<ConnectionHandle, Link>,
    handles: BTreeMap<ConnectionId, ConnectionHandle>,
    links_made: u64,
    buffers: Vec<u8>,
    has_unread: bool,
    flooded_until: Instant,
    admission: Admission,
    epoch: Instant,
    events: VecDeque<(ConnectionId, TransportEvent)>,
}

impl QuicEndpoint {
    pub fn listen(address: SocketAddr, identity: &ServerKey, players_max: usize) -> io::Result<QuicEndpoint> {
        Ok(QuicEndpoint {
            connections_max: 2 * players_max + SPARE_CONNECTIONS,
            ..QuicEndpoint::bind(address, Some(identity))?
        })
    }

    pub fn dial(now: Instant, server: SocketAddr) -> io::Result<(QuicEndpoint, ConnectionId)> {
        let local = match server {
            _ if server.ip().is_loopback() => {
                if server.is_ipv4() {
                    Ipv4Addr::LOCALHOST.into()
                } else {
                    Ipv6Addr::LOCALHOST.into()
                }
            }
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut quic = QuicEndpoint::bind(SocketAddr::new(local, 0), None)?;
        let (handle, connection) =
            quic.endpoint.connect(now, quic_config::client(), server, quic_config::NAME).map_err(io::Error::other)?;
        let id = quic.add_link(now, handle, connection);
        Ok((quic, id))
    }

    fn bind(address: SocketAddr, identity: Option<&ServerKey>) -> io::Result<QuicEndpoint> {
        let is_server = identity.is_some();
        Ok(QuicEndpoint {
            socket: Socket::bind(address, if is_server { 2 << 20 } else { 256 << 10 })?,
            endpoint: Endpoint::new(
                quic_config::endpoint(is_server),
                identity.map(|identity| Arc::new(quic_config::server(identity))),
                false,
                None,
            ),
            is_server,
            connections_max: 1,
            links: BTreeMap::new(),
            handles: BTreeMap::new(),
            links_made: 0,
            buffers: vec![0; if is_server { BUFFERS } else { 4 } * BUFFER_BYTES],
            has_unread: false,
            flooded_until: Instant::now(),
            admission: Admission::default(),
            epoch: Instant::now(),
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

    pub fn fingerprint(&self, of: ConnectionId) -> Option<Fingerprint> {
        let chain = self.links.get(self.handles.get(&of)?)?.connection.crypto_session().peer_identity()?;
        Fingerprint::of(chain.downcast_ref::<Vec<rustls::pki_types::CertificateDer>>()?.first()?)
    }

    pub fn poll_event(&mut self) -> Option<(ConnectionId, TransportEvent)> {
        self.events.pop_front()
    }

    pub fn receive(&mut self, now: Instant) {
        let mut buffers = std::mem::take(&mut self.buffers);
        let mut metas = [RecvMeta::default(); BUFFERS];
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
                    self.take_datagram(now, meta, datagram);
                    datagrams += 1;
                }
            }
        }
        self.buffers = buffers;
        if datagrams > FLOOD_FROM + self.links.len() {
            self.flooded_until = now + FLOOD_LINGERS;
        }
        for link in self.links.values_mut().filter(|link| link.stirred) {
            link.read(now, &mut self.events);
        }
    }

    pub fn send(&mut self, now: Instant, to: ConnectionId, traffic: Traffic) {
        let Some(link) = self.handles.get(&to).and_then(|handle| self.links.get_mut(handle)) else { return };
        link.stirred = true;
        match traffic {
            Traffic::Packet(Packet::Message(message)) => {
                if link.writer.push(message).is_err() {
                    link.fail(now, None, &mut self.events);
                }
            }
            // Fails only on a connection that is not up yet, or whose peer takes no datagrams.
            Traffic::Packet(Packet::Datagram(datagram)) => drop(link.connection.datagrams().send(datagram, true)),
            Traffic::Close(farewell) => link.close(now, farewell.as_ref()),
        }
    }

    /// Sends what there is to send, and returns when to come back.
    pub fn flush(&mut self, now: Instant) -> Option<Instant> {
        self.links.retain(|&handle, link| {
            if link.timer.is_some_and(|due| due <= now) {
                link.handle_timeout(now);
                link.read(now, &mut self.events);
            } else if !link.stirred {
                return true;
            }
            link.stirred = false;
            link.write(now);
            while let Some(event) = link.connection.poll_endpoint_events() {
                if let Some(answer) = self.endpoint.handle_event(handle, event) {
                    link.connection.handle_event(answer);
                }
            }
            while let Some(transmit) = link.connection.poll_transmit(now, 1, &mut self.socket.outgoing) {
                self.socket.send(&transmit, if link.connection.is_closed() { LAST_WORD_COPIES } else { 1 });
            }
            self.socket.outgoing.clear();
            link.set_timer();
            !link.connection.is_drained() || self.handles.remove(&link.id).is_none()
        });
        let is_busy = self.has_unread || !self.events.is_empty();
        self.links.values().filter_map(|link| link.timer).chain(is_busy.then_some(now)).min()
    }

    fn take_datagram(&mut self, now: Instant, meta: &RecvMeta, datagram: &[u8]) {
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
                if let Some(link) = self.links.get_mut(&handle) {
                    link.connection.handle_event(event);
                    link.stirred = true;
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(now, incoming),
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            None => None,
        };
        answer.inspect(|transmit| self.socket.send(transmit, 1));
    }

    fn accept(&mut self, now: Instant, incoming: Incoming) -> Option<Transmit> {
        let shaking = self.links.values().filter(|link| link.connection.is_handshaking());
        let under_way: Vec<PeerIdentity> = shaking.map(|link| link.connection.remote_address().ip().into()).collect();
        let (moment, from) = (ServerTime(0) + (now - self.epoch), incoming.remote_address().ip().into());
        let verdict = match self.links.len() < self.connections_max {
            true => self.admission.judge(moment, from, incoming.remote_address_validated(), &under_way),
            false => Verdict::Refuse,
        };
        let (endpoint, outgoing) = (&mut self.endpoint, &mut self.socket.outgoing);
        match verdict {
            Verdict::Refuse => Some(endpoint.refuse(incoming, outgoing)),
            Verdict::AskForProof => {
                endpoint.retry(incoming, outgoing).map_err(|error| endpoint.ignore(error.into_incoming())).ok()
            }
            Verdict::Ignore => {
                endpoint.ignore(incoming);
                None
            }
            Verdict::Accept => match endpoint.accept(incoming, now, outgoing, None) {
                Ok((handle, connection)) => {
                    self.add_link(now, handle, connection);
                    None
                }
                Err(error) => error.response,
            },
        }
    }

    fn add_link(&mut self, now: Instant, handle: ConnectionHandle, connection: Connection) -> ConnectionId {
        self.links_made += 1;
        let id = ConnectionId(self.links_made);
        self.links.insert(handle, Link::new(now, id, connection));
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
        now < self.flooded_until || self.links.values().any(|link| link.is_hurried(now))
    }
}

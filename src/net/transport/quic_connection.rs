//! One QUIC connection, carrying one stream of messages and datagrams.

use super::TransportEvent;
use super::framing::{FrameReader, FrameWriter, Oversized};
use crate::net::origin::Origin;
use crate::net::protocol::{DisconnectReason, Packet, Traffic, codec};
use crate::net::server::ConnectionId;
use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, Dir, Event, StreamId, TransportErrorCode};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// Both sides run their timers this much late, so that a game datagram usually comes along to carry an
/// acknowledgement. On a fast link quinn would otherwise acknowledge within 25 ms, mostly in packets of their own.
const TIMER_SLACK: Duration = Duration::from_millis(90);
/// A message larger than this is a snapshot or a piece of a map.
const BULK_BYTES: usize = 4 << 10;
const BULK_TRANSFER_LASTS: Duration = Duration::from_secs(1);
/// A client has given up its handshake by this time. Left to QUIC, a handshake could be kept open for ever.
const HANDSHAKE_WITHIN: Duration = Duration::from_secs(6);

/// One of quinn's connections, with the game's framing and timers.
pub struct QuicConnection {
    pub id: ConnectionId,
    /// This is boxed, so that going through hundreds of connections to find the few with work stays in the cache.
    pub quinn: Box<Connection>,
    pub timer: Option<Instant>,
    opened_at: Instant,
    address: SocketAddr,
    stream: Option<StreamId>,
    /// A bulk transfer needs its timers on time, for its pacing and its repeats.
    bulk_transfer_until: Option<Instant>,
    reader: FrameReader,
    pub writer: FrameWriter,
    /// Whether anything has arrived or been queued since the last flush.
    pub has_work: bool,
}

impl QuicConnection {
    pub fn new(now: Instant, id: ConnectionId, quinn: Connection) -> QuicConnection {
        let reader =
            FrameReader::new(if quinn.side().is_server() { codec::REQUEST_BYTES_MAX } else { codec::UPDATE_BYTES_MAX });
        QuicConnection {
            id,
            address: quinn.remote_address(),
            quinn: Box::new(quinn),
            timer: None,
            opened_at: now,
            stream: None,
            bulk_transfer_until: None,
            reader,
            writer: FrameWriter::default(),
            has_work: true,
        }
    }

    pub fn update_timer(&mut self) {
        let quinn_timer = self.quinn.poll_timeout().map(|due| {
            let must_be_on_time = self.quinn.is_handshaking() || self.is_sending_bulk(due);
            if must_be_on_time { due } else { due + TIMER_SLACK }
        });
        self.timer = quinn_timer.into_iter().chain(self.handshake_deadline()).min();
    }

    pub fn is_sending_bulk(&self, at: Instant) -> bool {
        self.bulk_transfer_until.is_some_and(|until| at < until)
    }

    fn handshake_deadline(&self) -> Option<Instant> {
        (self.quinn.is_handshaking() && self.quinn.side().is_server()).then(|| self.opened_at + HANDSHAKE_WITHIN)
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        self.quinn.handle_timeout(now);
        if self.handshake_deadline().is_some_and(|deadline| deadline <= now) {
            self.close(now, None);
        }
    }

    /// Adds all that has happened on the connection to `events`.
    pub fn read(&mut self, now: Instant, events: &mut VecDeque<(ConnectionId, TransportEvent)>) {
        let mut lost = None;
        while let Some(event) = self.quinn.poll() {
            match event {
                Event::Connected => events.push_back((self.id, TransportEvent::Connected(self.origin()))),
                Event::ConnectionLost { reason } => lost = Some(reason),
                _ => {}
            }
        }
        if self.quinn.remote_address() != self.address {
            self.address = self.quinn.remote_address();
            events.push_back((self.id, TransportEvent::Moved(self.origin())));
        }
        let id = self.id;
        let mut deliver = |traffic| events.push_back((id, TransportEvent::Traffic(traffic)));
        let read = self.read_stream(|message| deliver(Traffic::Packet(Packet::Message(message))));
        while let Some(datagram) = self.quinn.datagrams().recv() {
            deliver(Traffic::Packet(Packet::Datagram(datagram)));
        }
        if let Some(reason) = lost {
            deliver(Traffic::Close(disconnect_reason_in(reason)));
        } else if read.is_err() {
            self.fail(now, Some(DisconnectReason::Misbehaved), events);
        }
    }

    /// A dual-stack socket shows an IPv4 peer as an IPv6 address, which is turned back here.
    fn origin(&self) -> Origin {
        Origin::from_address(SocketAddr::new(self.address.ip().to_canonical(), self.address.port()))
    }

    fn read_stream(&mut self, mut deliver: impl FnMut(Bytes)) -> Result<(), Oversized> {
        if self.stream.is_none() && self.quinn.side().is_server() && !self.quinn.is_handshaking() {
            self.stream = self.quinn.streams().accept(Dir::Bi);
        }
        if let Some(stream) = self.stream
            && let Ok(mut chunks) = self.quinn.recv_stream(stream).read(true)
        {
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                self.reader.push(&chunk.bytes);
            }
            // The connection is flushed anyway.
            let _ = chunks.finalize();
        }
        while let Some(message) = self.reader.pop()? {
            deliver(message);
        }
        Ok(())
    }

    /// Hands quinn as much of the waiting messages as it takes.
    pub fn write(&mut self, now: Instant) {
        if self.stream.is_none() && self.quinn.side().is_client() && !self.quinn.is_handshaking() {
            self.stream = self.quinn.streams().open(Dir::Bi);
        }
        if let Some(stream) = self.stream {
            self.writer.drain(|bytes| {
                if bytes.len() > BULK_BYTES {
                    self.bulk_transfer_until = Some(now + BULK_TRANSFER_LASTS);
                }
                self.quinn.send_stream(stream).write(bytes).ok()
            });
        }
    }

    pub fn close(&mut self, now: Instant, reason: Option<&DisconnectReason>) {
        let error_code = u32::from(reason.is_some());
        self.quinn.close(now, error_code.into(), reason.map(codec::encode).unwrap_or_default());
    }

    /// Closes the connection, and reports that to our own side as well.
    pub fn fail(
        &mut self,
        now: Instant,
        reason: Option<DisconnectReason>,
        events: &mut VecDeque<(ConnectionId, TransportEvent)>,
    ) {
        if !self.quinn.is_closed() {
            self.close(now, reason.as_ref());
            events.push_back((self.id, TransportEvent::Traffic(Traffic::Close(reason))));
        }
    }
}

/// The game's reason for a closed connection. A lost link has none.
fn disconnect_reason_in(error: ConnectionError) -> Option<DisconnectReason> {
    /// The TLS alert of a server that speaks another application protocol.
    const NO_APPLICATION_PROTOCOL: u8 = 120;
    match error {
        ConnectionError::ApplicationClosed(close) => codec::decode(&close.reason).ok(),
        ConnectionError::ConnectionClosed(close) if close.error_code == TransportErrorCode::CONNECTION_REFUSED => {
            Some(DisconnectReason::Busy)
        }
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::crypto(NO_APPLICATION_PROTOCOL) =>
        {
            Some(DisconnectReason::OtherGame)
        }
        ConnectionError::VersionMismatch => Some(DisconnectReason::OtherGame),
        _ => None,
    }
}

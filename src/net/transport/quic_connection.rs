//! One QUIC connection, carrying one stream of messages and datagrams.

use super::TransportEvent;
use super::framing::{Oversized, Reader, Writer};
use crate::net::origin::Origin;
use crate::net::protocol::{DisconnectReason, Packet, Traffic, codec};
use crate::net::server::ConnectionId;
use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, Dir, Event, StreamId, TransportErrorCode};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// On a fast link quinn would acknowledge within 25 ms, mostly in packets of their own. With both
/// sides' timers this much late, a game datagram usually comes along to carry the acknowledgement.
const TIMER_SLACK: Duration = Duration::from_millis(90);
const BULK_BYTES: usize = 4 << 10;
/// A client has given up by then. Left to QUIC, a handshake could be kept open for ever.
const HANDSHAKE_WITHIN: Duration = Duration::from_secs(6);

pub struct Link {
    pub id: ConnectionId,
    /// Boxed, so that going through hundreds of links to find the few with work stays in the cache.
    pub connection: Box<Connection>,
    pub timer: Option<Instant>,
    began: Instant,
    address: SocketAddr,
    stream: Option<StreamId>,
    /// A snapshot is on its way, whose pacing and repeats need their timers on time.
    hurry_until: Option<Instant>,
    reader: Reader,
    pub writer: Writer,
    /// Something came, or is to go, since it was last driven.
    pub stirred: bool,
}

impl Link {
    pub fn new(now: Instant, id: ConnectionId, connection: Connection) -> Link {
        let reader =
            Reader::new(if connection.side().is_server() { codec::REQUEST_BYTES_MAX } else { codec::UPDATE_BYTES_MAX });
        Link {
            id,
            address: connection.remote_address(),
            connection: Box::new(connection),
            timer: None,
            began: now,
            stream: None,
            hurry_until: None,
            reader,
            writer: Writer::default(),
            stirred: true,
        }
    }

    pub fn set_timer(&mut self) {
        let due = self.connection.poll_timeout();
        let is_hurried = |due| self.connection.is_handshaking() || self.is_hurried(due);
        self.timer = due.map(|due| if is_hurried(due) { due } else { due + TIMER_SLACK });
        self.timer = self.timer.into_iter().chain(self.handshake_deadline()).min();
    }

    pub fn is_hurried(&self, at: Instant) -> bool {
        self.hurry_until.is_some_and(|until| at < until)
    }

    fn handshake_deadline(&self) -> Option<Instant> {
        (self.connection.is_handshaking() && self.connection.side().is_server()).then(|| self.began + HANDSHAKE_WITHIN)
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        self.connection.handle_timeout(now);
        if self.handshake_deadline().is_some_and(|deadline| deadline <= now) {
            self.close(now, None);
        }
    }

    pub fn read(&mut self, now: Instant, events: &mut VecDeque<(ConnectionId, TransportEvent)>) {
        let canonical =
            |address: SocketAddr| Origin::from_address(SocketAddr::new(address.ip().to_canonical(), address.port()));
        let mut lost = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => events.push_back((self.id, TransportEvent::Connected(canonical(self.address)))),
                Event::ConnectionLost { reason } => lost = Some(reason),
                _ => {}
            }
        }
        if self.connection.remote_address() != self.address {
            self.address = self.connection.remote_address();
            events.push_back((self.id, TransportEvent::Moved(canonical(self.address))));
        }
        let id = self.id;
        let mut deliver = |traffic| events.push_back((id, TransportEvent::Traffic(traffic)));
        let read = self.read_stream(|message| deliver(Traffic::Packet(Packet::Message(message))));
        while let Some(datagram) = self.connection.datagrams().recv() {
            deliver(Traffic::Packet(Packet::Datagram(datagram)));
        }
        if let Some(reason) = lost {
            deliver(Traffic::Close(farewell_in(reason)));
        } else if read.is_err() {
            self.fail(now, Some(DisconnectReason::Misbehaved), events);
        }
    }

    fn read_stream(&mut self, mut deliver: impl FnMut(Bytes)) -> Result<(), Oversized> {
        if self.stream.is_none() && self.connection.side().is_server() && !self.connection.is_handshaking() {
            self.stream = self.connection.streams().accept(Dir::Bi);
        }
        if let Some(stream) = self.stream
            && let Ok(mut chunks) = self.connection.recv_stream(stream).read(true)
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

    pub fn write(&mut self, now: Instant) {
        if self.stream.is_none() && self.connection.side().is_client() && !self.connection.is_handshaking() {
            self.stream = self.connection.streams().open(Dir::Bi);
        }
        if let Some(stream) = self.stream {
            self.writer.drain(|bytes| {
                if bytes.len() > BULK_BYTES {
                    self.hurry_until = Some(now + Duration::from_secs(1));
                }
                self.connection.send_stream(stream).write(bytes).ok()
            });
        }
    }

    pub fn close(&mut self, now: Instant, farewell: Option<&DisconnectReason>) {
        self.connection.close(
            now,
            u32::from(farewell.is_some()).into(),
            farewell.map(codec::encode).unwrap_or_default(),
        );
    }

    /// Closes it and tells our own side as well.
    pub fn fail(
        &mut self,
        now: Instant,
        farewell: Option<DisconnectReason>,
        events: &mut VecDeque<(ConnectionId, TransportEvent)>,
    ) {
        if !self.connection.is_closed() {
            self.close(now, farewell.as_ref());
            events.push_back((self.id, TransportEvent::Traffic(Traffic::Close(farewell))));
        }
    }
}

fn farewell_in(reason: ConnectionError) -> Option<DisconnectReason> {
    const NO_APPLICATION_PROTOCOL: u8 = 120;
    match reason {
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

//! A client's way to a remote server over QUIC: looking up its name, connecting, and reconnecting.

use super::Fingerprint;
use super::client_transport::ClientTransport;
use super::poller::{Poller, Waker, WakingSender};
use super::{QuicEndpoint, TransportEvent};
use crate::net::address::Address;
use crate::net::client::Ending;
use crate::net::protocol::{DisconnectReason, Traffic};
use crate::net::server::ConnectionId;
use crossbeam_channel::Receiver;
use std::net::SocketAddr;
use std::time::Instant;
use std::{io, thread};

/// This many of a host name's addresses are tried at once, and the first to answer is kept.
const ADDRESSES_MAX: usize = 4;

/// The transport to a server that is given by its address.
pub(super) struct QuicClient {
    lookup: Receiver<io::Result<Vec<SocketAddr>>>,
    /// Empty until the look-up has answered.
    addresses: Vec<SocketAddr>,
    wants_to_dial: bool,
    /// The key that the first connection must show, if it is known beforehand.
    pinned_key: Option<Fingerprint>,
    /// The key that the first connection showed. Every later one must show the same.
    server_key: Option<Fingerprint>,
    /// One for each address that is being tried, and then only the one that answered.
    attempts: Vec<Attempt>,
    /// What waits for a connection. None once there is one.
    unsent: Option<Vec<Traffic>>,
}

/// A socket with its one connection.
struct Attempt {
    quic: QuicEndpoint,
    id: ConnectionId,
}

impl QuicClient {
    pub fn new(address: Address, pinned_key: Option<Fingerprint>, waker: Waker) -> io::Result<QuicClient> {
        // A look-up cannot be cancelled, so it gets a thread that nobody waits for.
        let (pipe, lookup) = WakingSender::channel(waker);
        thread::Builder::new().name("look-up".into()).spawn(move || pipe.send(address.resolve()))?;
        Ok(QuicClient {
            lookup,
            addresses: Vec::new(),
            wants_to_dial: false,
            pinned_key,
            server_key: None,
            attempts: Vec::new(),
            unsent: None,
        })
    }

    fn can_dial(&self) -> bool {
        self.wants_to_dial && !self.addresses.is_empty()
    }

    /// Failing is final only before the first connection. Later, the network may just be down for a moment.
    fn start_attempts(&mut self, now: Instant, poller: &Poller) -> Result<(), Ending> {
        self.wants_to_dial = false;
        let mut failure = None;
        for &server in self.addresses.iter().take(ADDRESSES_MAX) {
            match Attempt::start(now, server, poller) {
                Ok(attempt) => self.attempts.push(attempt),
                Err(error) => failure = Some(Ending::cannot_send(server, &error)),
            }
        }
        match failure {
            Some(ending) if self.attempts.is_empty() && self.server_key.is_none() => Err(ending),
            _ => Ok(()),
        }
    }

    /// Gives up if there has been no connection yet, and the system refuses to send to every address.
    fn check_sending(&self) -> Result<(), Ending> {
        let mut failures = self.attempts.iter().map(|attempt| attempt.quic.send_failure());
        match failures.next().flatten() {
            Some((server, error)) if self.server_key.is_none() && failures.all(|failure| failure.is_some()) => {
                Err(Ending::cannot_send(*server, error))
            }
            _ => Ok(()),
        }
    }

    /// Keeps the attempt that has connected, and closes the others. Fails if the server's key is not
    /// the expected one, since another server must not be shown the rejoin token.
    fn keep_attempt(&mut self, now: Instant, index: usize) -> Result<(), DisconnectReason> {
        let mut attempt = self.attempts.swap_remove(index);
        self.close_attempts(now);
        let shown_key = attempt.quic.fingerprint(attempt.id).ok_or(DisconnectReason::OtherGame)?;
        if self.server_key.as_ref().or(self.pinned_key.as_ref()).is_some_and(|expected| *expected != shown_key) {
            return Err(DisconnectReason::SeatGone);
        }
        self.server_key = Some(shown_key);
        for traffic in self.unsent.take().unwrap_or_default() {
            attempt.quic.send(now, attempt.id, traffic);
        }
        self.attempts.push(attempt);
        Ok(())
    }

    fn close_attempts(&mut self, now: Instant) {
        for mut attempt in self.attempts.drain(..) {
            attempt.quic.send(now, attempt.id, Traffic::Close(None));
            attempt.quic.flush(now);
        }
    }
}

impl Attempt {
    fn start(now: Instant, server: SocketAddr, poller: &Poller) -> io::Result<Attempt> {
        let (mut quic, id) = QuicEndpoint::connect(now, server)?;
        quic.register(poller)?;
        Ok(Attempt { quic, id })
    }
}

impl ClientTransport for QuicClient {
    fn connect(&mut self, now: Instant) {
        self.close_attempts(now);
        self.wants_to_dial = true;
        self.unsent = Some(Vec::new());
    }

    fn send(&mut self, now: Instant, traffic: Traffic) {
        if let (Traffic::Packet(_), Some(unsent)) = (&traffic, &mut self.unsent) {
            return unsent.push(traffic);
        }
        for attempt in &mut self.attempts {
            attempt.quic.send(now, attempt.id, traffic.clone());
        }
    }

    fn receive(&mut self, now: Instant, poller: &Poller) -> Result<Vec<Traffic>, Ending> {
        if let Ok(found) = self.lookup.try_recv() {
            self.addresses = found.or(Err(Ending::NameNotFound))?;
        }
        if self.can_dial() {
            self.start_attempts(now, poller)?;
        }
        self.check_sending()?;

        let mut arrived = Vec::new();
        let mut first_connected = None;
        let has_several = self.attempts.len() > 1;
        for (index, attempt) in self.attempts.iter_mut().enumerate() {
            attempt.quic.receive(now);
            while let Some((_, event)) = attempt.quic.poll_event() {
                match event {
                    TransportEvent::Connected(_) => first_connected = first_connected.or(Some(index)),
                    // Another of the addresses may still lead to the game.
                    TransportEvent::Traffic(Traffic::Close(None | Some(DisconnectReason::OtherGame)))
                        if has_several => {}
                    TransportEvent::Traffic(traffic) => arrived.push(traffic),
                    TransportEvent::Moved(_) => {}
                }
            }
        }
        if let Some(index) = first_connected {
            self.keep_attempt(now, index).map_err(Ending::Closed)?;
        }
        Ok(arrived)
    }

    fn flush(&mut self, now: Instant) -> Option<Instant> {
        let next_timer = self.attempts.iter_mut().filter_map(|attempt| attempt.quic.flush(now)).min();
        if self.can_dial() { Some(now) } else { next_timer }
    }

    fn server_key(&self) -> Option<&Fingerprint> {
        self.server_key.as_ref()
    }

    fn take_bytes(&mut self) -> [u64; 2] {
        let mut total = [0, 0];
        for attempt in &mut self.attempts {
            let super::socket::ByteCounts { received, sent } = attempt.quic.take_byte_counts();
            total = [total[0] + received, total[1] + sent];
        }
        total
    }
}

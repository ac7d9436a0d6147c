//! A client's way to a remote server: looking up its name, dialling, and dialling again.

use super::pipe::{Bell, Pipe, Sleeper};
use super::quic::{Quic, QuicEvent};
use super::{Fingerprint, send_failure};
use crate::net::address::Address;
use crate::net::client::Action;
use crate::net::protocol::{DisconnectReason, Traffic};
use crate::net::server::PeerId;
use crossbeam_channel::Receiver;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{io, thread};

/// Of a host name's addresses, this many are dialled at once, and the first to answer wins.
const ADDRESSES_MAX: usize = 4;

pub struct Network {
    address: Address,
    lookup: Receiver<io::Result<Vec<SocketAddr>>>,
    found: Vec<SocketAddr>,
    wants_dial: bool,
    /// From the first connection on. It cannot change within a session.
    pub fingerprint: Option<Fingerprint>,
    /// The key that the first connection must show, if it is known beforehand.
    pinned: Option<Fingerprint>,
    /// Several while they race.
    attempts: Vec<(Quic, PeerId)>,
    /// What waits for the winner; none once there is one.
    unsent: Option<Vec<Traffic>>,
}

impl Network {
    pub fn new(address: Address, pinned: Option<Fingerprint>, bell: Bell) -> io::Result<Network> {
        // A look-up cannot be cancelled, so it gets a thread that nobody waits for.
        let ((pipe, lookup), name) = (Pipe::to(bell), address.clone());
        thread::Builder::new().name("look-up".into()).spawn(move || pipe.send(name.resolve()))?;
        Ok(Network {
            address,
            lookup,
            found: Vec::new(),
            wants_dial: false,
            fingerprint: None,
            pinned,
            attempts: Vec::new(),
            unsent: None,
        })
    }

    pub fn receive(&mut self, now: Instant, sleeper: &Sleeper) -> Result<Vec<Traffic>, String> {
        if let Ok(found) = self.lookup.try_recv() {
            self.found = found.map_err(|_| {
                format!(
                    "No computer named \u{201c}{}\u{201d} was found. Check the spelling, and that you are online.",
                    self.address.host()
                )
            })?;
        }
        if self.wants_dial && !self.found.is_empty() {
            self.dial(now, sleeper)?;
        }
        self.check_sending()?;
        let mut arrived = Vec::new();
        let mut winner = None;
        let is_racing = self.attempts.len() > 1;
        for (index, (quic, _)) in self.attempts.iter_mut().enumerate() {
            quic.receive(now);
            while let Some((_, event)) = quic.poll_event() {
                match event {
                    QuicEvent::Connected(_) => winner = winner.or(Some(index)),
                    QuicEvent::Traffic(Traffic::Close(None | Some(DisconnectReason::OtherGame))) if is_racing => {}
                    QuicEvent::Traffic(traffic) => arrived.push(traffic),
                    QuicEvent::Moved(_) => {}
                }
            }
        }
        if let Some(index) = winner {
            let (mut quic, id) = self.attempts.swap_remove(index);
            self.hang_up(now);
            // Another key is another server, which must not be shown the token.
            let shown = quic.fingerprint(id).ok_or("The server showed no key.")?;
            if self.fingerprint.as_ref().or(self.pinned.as_ref()).is_some_and(|expected| *expected != shown) {
                return Ok(vec![Traffic::Close(Some(DisconnectReason::SeatGone))]);
            }
            self.fingerprint = Some(shown);
            self.unsent.take().into_iter().flatten().for_each(|traffic| quic.send(now, id, traffic));
            self.attempts = vec![(quic, id)];
        }
        Ok(arrived)
    }

    /// Before the first connection, gives up if the system refuses to send to every one of the addresses.
    fn check_sending(&self) -> Result<(), String> {
        let mut failures = self.attempts.iter().map(|(quic, _)| quic.send_failure());
        match failures.next().flatten() {
            Some((server, error)) if self.fingerprint.is_none() && failures.all(|failure| failure.is_some()) => {
                Err(send_failure::explain(*server, error))
            }
            _ => Ok(()),
        }
    }

    /// Failing is final only at first: later the network may just be down for a moment.
    fn dial(&mut self, now: Instant, sleeper: &Sleeper) -> Result<(), String> {
        self.wants_dial = false;
        let mut failure = None;
        for &server in self.found.iter().take(ADDRESSES_MAX) {
            match Quic::dial(now, server).and_then(|(mut quic, id)| quic.wake(sleeper).map(|()| (quic, id))) {
                Ok(attempt) => self.attempts.push(attempt),
                Err(error) => failure = Some(send_failure::explain(server, &error)),
            }
        }
        failure.filter(|_| self.attempts.is_empty() && self.fingerprint.is_none()).map_or(Ok(()), Err)
    }

    fn hang_up(&mut self, now: Instant) {
        for (mut quic, id) in self.attempts.drain(..) {
            quic.send(now, id, Traffic::Close(None));
            quic.flush(now);
        }
    }

    pub fn act(&mut self, now: Instant, action: Action) {
        match (action, &mut self.unsent) {
            (Action::Dial, _) => {
                self.hang_up(now);
                (self.wants_dial, self.unsent) = (true, Some(Vec::new()));
            }
            (Action::Send(traffic @ Traffic::Packet(_)), Some(unsent)) => unsent.push(traffic),
            (Action::Send(traffic), _) => {
                self.attempts.iter_mut().for_each(|(quic, id)| quic.send(now, *id, traffic.clone()))
            }
        }
    }

    pub fn flush(&mut self, now: Instant, bytes: &[AtomicU64; 2]) -> Option<Instant> {
        let dial = (self.wants_dial && !self.found.is_empty()).then_some(now);
        let wakes = self.attempts.iter_mut().filter_map(|(quic, _)| {
            let wake = quic.flush(now);
            bytes.iter().zip(quic.take_bytes()).for_each(|(total, more)| _ = total.fetch_add(more, Ordering::Relaxed));
            wake
        });
        wakes.chain(dial).min()
    }
}

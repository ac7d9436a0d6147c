//! The server thread's loop.

use super::chores::{self, Records};
use super::host::Command;
use super::pipe::{Pipe, Sleeper};
use super::quic::{Quic, QuicEvent};
use crate::net::discovery::{Advert, Announcer};
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::{Packet, Traffic};
use crate::net::room::{Origin, Room};
use crate::net::server::{Account, Chore, PeerId, Server};
use crate::net::time::ServerTime;
use crate::worker::Worker;
use crossbeam_channel::Receiver;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// The in-process channel. QUIC's connections count from 1.
const LOCAL: PeerId = PeerId(0);
/// With a tick this near, the thread sleeps through packets and reads them all at once.
const TICK_IS_NEAR: Duration = Duration::from_millis(18);
const ADVERT_EVERY: Duration = Duration::from_secs(1);

type ChangedAccounts = Box<dyn FnMut() -> Option<Vec<Account>> + Send>;

pub struct Serving {
    server: Server,
    quic: Option<Quic>,
    local: Option<Pipe<Traffic>>,
    inbox: Receiver<Command>,
    keeping: Option<(ChangedAccounts, Worker<Chore>)>,
    /// With when to look whether its advert is still true, if anything has happened.
    announcer: Option<(Announcer, Option<Instant>)>,
    recorder: Option<PlayEventListener>,
    lateness: Lateness,
    epoch: Instant,
}

impl Serving {
    pub fn new(
        server: Server,
        quic: Option<Quic>,
        records: Option<Records>,
        recorder: Option<PlayEventListener>,
        commands: &Pipe<Command>,
        inbox: Receiver<Command>,
    ) -> Serving {
        let keeping =
            records.map(|records| (records.changed_accounts, chores::start(records.save_bans, commands.clone())));
        Serving {
            server,
            quic,
            local: None,
            inbox,
            keeping,
            announcer: None,
            recorder,
            lateness: Lateness::default(),
            epoch: Instant::now(),
        }
    }

    pub fn run(mut self, mut sleeper: Sleeper) {
        let mut tick_due = None;
        while self.take_in(Instant::now()).is_continue() {
            let now = Instant::now();
            self.server.advance(self.moment(now));
            let quic_wake = self.send_out(now);
            tick_due.take().inspect(|&due| self.lateness.record(self.moment(Instant::now()) - due));
            self.server.think();
            let advert_wake = self.advertise(now);

            let now = Instant::now();
            let until = |moment: ServerTime| moment - self.moment(now);
            let is_pressed = self.quic.as_ref().is_some_and(|quic| quic.is_pressed(now));
            let near = if is_pressed { Duration::from_millis(1) } else { TICK_IS_NEAR };
            match self.server.next_tick() {
                Some(due) if until(due) <= near => {
                    tick_due = Some(due);
                    std::thread::sleep(until(due));
                }
                tick => {
                    // Waiting on a socket can end a whole timer period late, which on Windows is 16 ms.
                    let approach = tick.map(|due| until(due) - near);
                    let others = [quic_wake, advert_wake].into_iter().flatten().map(|wake| wake - now);
                    sleeper.sleep(self.server.next_wake().map(until).into_iter().chain(approach).chain(others).min());
                }
            }
        }
        self.server.stop();
        self.send_out(Instant::now());
        self.lateness.report();
    }

    fn moment(&self, now: Instant) -> ServerTime {
        ServerTime(0) + (now - self.epoch)
    }

    fn take_in(&mut self, now: Instant) -> ControlFlow<()> {
        let moment = self.moment(now);
        for command in self.inbox.try_iter() {
            match command {
                Command::Attach(pipe) => {
                    self.local = Some(pipe);
                    self.server.connect(moment, LOCAL, Origin::Host);
                }
                Command::Local(Traffic::Close(_)) | Command::Stop => return ControlFlow::Break(()),
                Command::Local(traffic) => self.server.receive(moment, LOCAL, traffic),
                Command::Verified(verification, is_right) => self.server.verified(verification, is_right),
                Command::Library(library) => self.server.set_library(library),
                Command::Announce(announces) => {
                    let address = self.quic.as_ref().and_then(|quic| quic.local_address().ok()).filter(|_| announces);
                    self.announcer = address.and_then(Announcer::start).map(|announcer| (announcer, Some(now)));
                }
            }
        }
        if let Some(quic) = self.quic.as_mut().filter(|_| self.server.rooms().all(Room::is_open)) {
            quic.receive(now);
            let mut changed_accounts = self.keeping.as_mut().map(|(changed_accounts, _)| changed_accounts);
            while let Some((peer, event)) = quic.poll_event() {
                // Accounts matter only to messages, so their file is looked at once for a batch with any.
                if let QuicEvent::Traffic(Traffic::Packet(Packet::Message(_))) = event
                    && let Some(accounts) = changed_accounts.take().and_then(|changed_accounts| changed_accounts())
                {
                    self.server.set_accounts(accounts);
                }
                match event {
                    QuicEvent::Connected(address) => self.server.connect(moment, peer, Origin::Remote(address)),
                    QuicEvent::Moved(address) => self.server.moved(peer, Origin::Remote(address)),
                    QuicEvent::Traffic(traffic) => self.server.receive(moment, peer, traffic),
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn send_out(&mut self, now: Instant) -> Option<Instant> {
        if let Some(recorder) = &self.recorder {
            self.server.takes().into_iter().for_each(|(room, take)| recorder(room, take));
        }
        while let Some(chore) = self.server.poll_chore() {
            if let Some((_, worker)) = &self.keeping {
                worker.give(chore);
            }
        }
        while let Some((peer, traffic)) = self.server.poll_outgoing() {
            match (peer, &self.local, &mut self.quic) {
                (LOCAL, Some(local), _) => local.send(traffic),
                (_, _, Some(quic)) => quic.send(now, peer, traffic),
                _ => {}
            }
        }
        self.quic.as_mut()?.flush(now)
    }

    fn advertise(&mut self, now: Instant) -> Option<Instant> {
        let (announcer, due) = self.announcer.as_mut()?;
        if due.take_if(|due| *due <= now).is_none() {
            return Some(*due.get_or_insert(now + ADVERT_EVERY));
        }
        announcer.announce(Advert::of(self.server.info(), &self.server.listing()));
        None
    }
}

/// How long after a tick was due its last packet had left, counted in tenths of a millisecond.
struct Lateness([u64; 500]);

impl Default for Lateness {
    fn default() -> Lateness {
        Lateness([0; 500])
    }
}

impl Lateness {
    fn record(&mut self, late: Duration) {
        self.0[(late.as_micros() as usize / 100).min(self.0.len() - 1)] += 1;
    }

    fn report(&self) {
        let total: u64 = self.0.iter().sum();
        let [usual, p99] = [50, 99].map(|percent| {
            let mut seen = 0;
            self.0.iter().take_while(|&&count| (seen += count, seen * 100 < total * percent).1).count() as f32 / 10.0
                + 0.1
        });
        if total > 0 {
            log::info!("Ticks were sent {usual:.1} ms late at the median, and {p99:.1} ms at p99");
        }
    }
}

//! The server thread's loop: read the transports, advance the server, send, and wait.

use super::TransportEvent;
use super::poller::{Poller, WakingSender};
use super::server_jobs::{self, ChangedAccounts, ServerStorage};
use super::server_transport::TransportSet;
use super::tick_lateness::TickLateness;
use crate::map::Library;
use crate::net::discovery::{Advert, Announcer};
use crate::net::origin::Origin;
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::{Packet, Traffic};
use crate::net::room::Room;
use crate::net::server::{ConnectionId, PasswordCheck, Server, ServerEvent, ServerEventListener, ServerJob};
use crate::net::time::ServerTime;
use crate::worker::Worker;
use crossbeam_channel::Receiver;
use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// The place of the in-process transport in the [`TransportSet`].
const IN_PROCESS: usize = 0;
/// When a tick is this near, the thread sleeps through packets and then reads them all at once.
const TICK_IS_NEAR: Duration = Duration::from_millis(18);
const TICK_IS_NEAR_UNDER_LOAD: Duration = Duration::from_millis(1);
const ADVERT_EVERY: Duration = Duration::from_secs(1);

/// What other threads ask of the server thread.
pub enum ServerCommand {
    FinishLogin {
        check: PasswordCheck,
        is_right: bool,
    },
    /// Announces this address on the local network, or with `None` stops announcing.
    Announce(Option<SocketAddr>),
    SetLibrary(Library),
    Stop,
}

/// A [`Server`] with its clock, its transports and its listeners.
pub struct ServerLoop {
    server: Server,
    transports: TransportSet,
    /// The host's own connection, whose closing stops the server.
    host: Option<ConnectionId>,
    commands: Receiver<ServerCommand>,
    changed_accounts: Option<ChangedAccounts>,
    jobs: Option<Worker<ServerJob>>,
    announcer: Option<Announcer>,
    /// When to check that the advert is still true. This is `None` until the thread wakes for another reason.
    advert_due: Option<Instant>,
    recorder: Option<PlayEventListener>,
    on_event: Option<ServerEventListener>,
    lateness: TickLateness,
    started: Instant,
}

impl ServerLoop {
    pub fn new(
        server: Server,
        transports: TransportSet,
        commands: Receiver<ServerCommand>,
        recorder: Option<PlayEventListener>,
        on_event: Option<ServerEventListener>,
    ) -> ServerLoop {
        ServerLoop {
            server,
            transports,
            host: None,
            commands,
            changed_accounts: None,
            jobs: None,
            announcer: None,
            advert_due: None,
            recorder,
            on_event,
            lateness: TickLateness::new(),
            started: Instant::now(),
        }
    }

    /// Starts the thread for slow jobs, which answers through `commands`.
    pub fn attach_storage(&mut self, storage: ServerStorage, commands: WakingSender<ServerCommand>) {
        let on_checked = move |check, is_right| commands.send(ServerCommand::FinishLogin { check, is_right });
        self.changed_accounts = Some(storage.changed_accounts);
        self.jobs = Some(server_jobs::start(storage.save_bans, on_checked));
    }

    pub fn run(mut self, mut poller: Poller) {
        let mut awaited_tick = None;
        while self.receive(Instant::now()).is_continue() {
            let now = Instant::now();
            self.server.advance(self.server_time(now));
            let transport_wake = self.send(now);
            if let Some(due) = awaited_tick {
                self.lateness.record(self.server_time(Instant::now()) - due);
            }
            self.pass_on_events();
            self.server.plan_bot_moves();
            self.update_advert(now);
            let other_wake = [transport_wake, self.advert_due].into_iter().flatten().min();
            awaited_tick = self.wait(&mut poller, other_wake);
        }
        self.server.stop();
        self.send(Instant::now());
        self.pass_on_events();
        if let Some(summary) = self.lateness.summary() {
            self.report(&summary);
        }
    }

    fn server_time(&self, now: Instant) -> ServerTime {
        ServerTime(0) + (now - self.started)
    }

    /// Waits until there is something to do. If it slept right up to a tick, it returns when that tick was due.
    fn wait(&self, poller: &mut Poller, other_wake: Option<Instant>) -> Option<ServerTime> {
        let now = Instant::now();
        let time_until = |time: ServerTime| time - self.server_time(now);
        let near = if self.transports.is_under_load(now) { TICK_IS_NEAR_UNDER_LOAD } else { TICK_IS_NEAR };
        let next_tick = self.server.next_tick();
        if let Some(due) = next_tick
            && time_until(due) <= near
        {
            std::thread::sleep(time_until(due));
            return Some(due);
        }
        let timeouts = [
            // Waiting on a socket can end a whole timer period late, which on Windows is 16 ms.
            next_tick.map(|due| time_until(due) - near),
            self.server.next_wake().map(time_until),
            other_wake.map(|wake| wake - now),
        ];
        poller.wait(timeouts.into_iter().flatten().min());
        None
    }

    /// Hands the server all that has arrived, and breaks if it is to stop.
    fn receive(&mut self, now: Instant) -> ControlFlow<()> {
        self.carry_out_commands(now)?;
        self.read_transport(IN_PROCESS, now)?;
        if !self.server.rooms().any(Room::awaits_host) {
            for index in IN_PROCESS + 1..self.transports.len() {
                self.read_transport(index, now)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn carry_out_commands(&mut self, now: Instant) -> ControlFlow<()> {
        for command in self.commands.try_iter() {
            match command {
                ServerCommand::FinishLogin { check, is_right } => self.server.finish_login(check, is_right),
                ServerCommand::SetLibrary(library) => self.server.set_library(library),
                ServerCommand::Announce(address) => {
                    self.announcer = address.and_then(Announcer::start);
                    self.advert_due = self.announcer.is_some().then_some(now);
                }
                ServerCommand::Stop => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }

    fn read_transport(&mut self, index: usize, now: Instant) -> ControlFlow<()> {
        let time = self.server_time(now);
        let mut has_reloaded_accounts = false;
        self.transports.receive(index, now);
        while let Some((connection, event)) = self.transports.poll_event(index) {
            match event {
                TransportEvent::Connected(origin) => {
                    if origin == Origin::Host {
                        self.host = Some(connection);
                    }
                    self.server.connect(time, connection, origin);
                }
                TransportEvent::Moved(origin) => self.server.update_origin(connection, origin),
                TransportEvent::Traffic(Traffic::Close(_)) if self.host == Some(connection) => {
                    return ControlFlow::Break(());
                }
                TransportEvent::Traffic(traffic) => {
                    // Accounts matter only to messages, so their file is looked at once for a batch that has any.
                    if !has_reloaded_accounts && matches!(traffic, Traffic::Packet(Packet::Message(_))) {
                        has_reloaded_accounts = true;
                        self.reload_accounts();
                    }
                    self.server.receive(time, connection, traffic);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn reload_accounts(&mut self) {
        if let Some(changed_accounts) = &mut self.changed_accounts
            && let Some(accounts) = changed_accounts()
        {
            self.server.set_accounts(accounts);
        }
    }

    /// Starts the server's jobs and sends its packets. Returns when a transport next needs to be called.
    fn send(&mut self, now: Instant) -> Option<Instant> {
        while let Some(job) = self.server.poll_job() {
            if let Some(jobs) = &self.jobs {
                jobs.send(job);
            }
        }
        while let Some((connection, traffic)) = self.server.poll_outgoing() {
            self.transports.send(now, connection, traffic);
        }
        self.transports.flush(now)
    }

    /// Gives the server's events to their listeners. Events that nobody listens to are dropped.
    fn pass_on_events(&mut self) {
        while let Some((room, event)) = self.server.poll_play_event() {
            if let Some(recorder) = &self.recorder {
                recorder(room, event);
            }
        }
        while let Some(event) = self.server.poll_event() {
            self.report(&event);
        }
    }

    fn report(&self, event: &ServerEvent) {
        if let Some(on_event) = &self.on_event {
            on_event(event);
        }
    }

    fn update_advert(&mut self, now: Instant) {
        let Some(announcer) = &mut self.announcer else { return };
        match self.advert_due {
            None => self.advert_due = Some(now + ADVERT_EVERY),
            Some(due) if due <= now => {
                announcer.announce(Advert::of(self.server.info(), &self.server.listing()));
                self.advert_due = None;
            }
            Some(_) => {}
        }
    }
}

//! Runs a [`Client`] on a thread of its own, so that the link stays alive however the window is doing.
//!
//! Requests go to the thread and events come back on crossbeam channels. Only steering and a frame's
//! prediction take the client's lock, since neither can wait for a round trip between threads.

use super::Fingerprint;
use super::ServerThread;
use super::client_transport::ClientTransport;
use super::poller::{Poller, Waker, WakingSender};
use super::quic_client::QuicClient;
use crate::map::{Cache, Library};
use crate::net::address::Address;
use crate::net::client::{Action, Client, ClientEvent, Ending, MapJobResult, Status};
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::{EntryRequest, Request, RoomId};
use crossbeam_channel::{Receiver, Sender};
use parking_lot::{Mutex, MutexGuard};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Instant;

/// Further events are dropped while this many have not been taken.
const EVENTS_WAITING_MAX: usize = 1024;
/// While this many events wait, the state is held back, so that its copies leave room for other events.
const STATE_HELD_BACK_AT: usize = 128;

/// The server that a client connects to.
pub enum Destination<'a> {
    /// The server that this process hosts.
    Own(&'a ServerThread),
    Remote(Address),
    /// The server at that address, but only if it has this key. Any other is sent nothing.
    Pinned(Address, Fingerprint),
}

/// What a client's thread does besides playing. By default it does none of it.
#[derive(Default)]
pub struct ClientOptions {
    /// Where maps from servers are kept.
    pub map_cache: Option<Cache>,
    pub recorder: Option<PlayEventListener>,
    /// Called from the thread after it has sent events. With it, they include [`ClientEvent::StateChanged`].
    pub on_events: Option<Box<dyn Fn() + Send>>,
}

/// What the client's thread is asked to do.
enum ClientCommand {
    Send(Request),
    SetLocalMaps(Library),
    FinishMapJob(MapJobResult),
    ReportLinkStats,
    Leave,
}

/// What both threads can reach.
struct SharedClient {
    client: Mutex<Client>,
    server_key: OnceLock<Fingerprint>,
    ending: OnceLock<Ending>,
    /// The bytes received and sent, at IP level.
    bytes: [AtomicU64; 2],
}

/// The handle to a client on its own thread. Dropping it leaves the game.
pub struct ClientThread {
    shared: Arc<SharedClient>,
    commands: WakingSender<ClientCommand>,
    events: Receiver<ClientEvent>,
    waker: Waker,
    address: Option<Address>,
    thread: Option<JoinHandle<()>>,
}

impl ClientThread {
    pub fn start(destination: Destination, entry: EntryRequest, options: ClientOptions) -> io::Result<ClientThread> {
        let poller = Poller::new()?;
        let waker = poller.waker();
        let address = match &destination {
            Destination::Own(_) => None,
            Destination::Remote(address) | Destination::Pinned(address, _) => Some(address.clone()),
        };
        let transport: Box<dyn ClientTransport> = match destination {
            Destination::Own(host) => Box::new(host.connect_in_process(waker.clone())),
            Destination::Remote(address) => Box::new(QuicClient::new(address, None, waker.clone())?),
            Destination::Pinned(address, key) => Box::new(QuicClient::new(address, Some(key), waker.clone())?),
        };
        let shared = Arc::new(SharedClient {
            client: Mutex::new(Client::new(Instant::now(), entry, address.is_none())),
            server_key: OnceLock::new(),
            ending: OnceLock::new(),
            bytes: Default::default(),
        });
        let (commands, command_inbox) = WakingSender::channel(waker.clone());
        let (event_sender, events) = crossbeam_channel::unbounded();
        let client_loop = ClientLoop {
            shared: shared.clone(),
            transport,
            poller,
            commands: command_inbox,
            own_commands: commands.clone(),
            events: event_sender,
            options,
            reported_revision: 0,
        };
        let thread = thread::Builder::new().name("client".into()).spawn(move || client_loop.run())?;
        Ok(ClientThread { shared, commands, events, waker, address, thread: Some(thread) })
    }

    pub fn send(&self, request: Request) {
        self.commands.send(ClientCommand::Send(request));
    }

    /// Gives the client the host's own maps, so that it need not fetch them from its own server.
    pub fn set_local_maps(&self, library: Library) {
        self.commands.send(ClientCommand::SetLocalMaps(library));
    }

    /// The answer is a [`ClientEvent::Link`].
    pub fn ask_for_link_stats(&self) {
        self.commands.send(ClientCommand::ReportLinkStats);
    }

    pub fn events(&self) -> &Receiver<ClientEvent> {
        &self.events
    }

    /// Locks the client, for a frame's prediction. The thread waits meanwhile, so `read` must be brief.
    pub fn with_client<R>(&self, read: impl FnOnce(&mut Client) -> R) -> R {
        read(&mut self.shared.client.lock())
    }

    /// Locks the client to change its keys. If `steer` returns true, wakes the thread to send them at once.
    pub fn steer(&self, steer: impl FnOnce(&mut Client) -> bool) {
        if self.with_client(steer) {
            self.waker.wake();
        }
    }

    /// None for the host's own client.
    pub fn address(&self) -> Option<&Address> {
        self.address.as_ref()
    }

    /// The key of a remote server, once it is connected.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.shared.server_key.get().cloned()
    }

    /// The bytes received and sent so far, at IP level.
    pub fn bytes(&self) -> [u64; 2] {
        self.shared.bytes.each_ref().map(|bytes| bytes.load(Ordering::Relaxed))
    }

    /// Why the client has stopped, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let has_stopped = self.thread.as_ref().is_some_and(JoinHandle::is_finished);
        self.shared.ending.get().cloned().or(has_stopped.then_some(Ending::Crashed))
    }
}

impl Drop for ClientThread {
    fn drop(&mut self) {
        self.commands.send(ClientCommand::Leave);
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            log::error!("The client had crashed");
        }
    }
}

/// What the client's thread owns.
struct ClientLoop {
    shared: Arc<SharedClient>,
    transport: Box<dyn ClientTransport>,
    poller: Poller,
    commands: Receiver<ClientCommand>,
    /// Map jobs send their results here.
    own_commands: WakingSender<ClientCommand>,
    events: Sender<ClientEvent>,
    options: ClientOptions,
    /// The client's revision when its state was last sent.
    reported_revision: u64,
}

impl ClientLoop {
    fn run(mut self) {
        let shared = self.shared.clone();
        loop {
            let now = Instant::now();
            self.receive(now);

            let mut client = shared.client.lock();
            let mut events = self.obey_commands(&mut client);
            self.start_map_job(&mut client);
            client.advance(Instant::now());
            let actions: Vec<Action> = std::iter::from_fn(|| client.poll_action()).collect();
            events.extend(std::iter::from_fn(|| client.poll_event()));
            if let Some(state) = self.changed_state(&client) {
                events.insert(0, state);
            }
            if let Status::Ended(ending) = client.status() {
                shared.ending.get_or_init(|| ending.clone());
            }
            let client_wake = client.next_wake(now);
            // While it loads a snapshot the loop comes straight back, and a waiting window must get in between.
            MutexGuard::unlock_fair(client);

            let transport_wake = self.send(now, actions);
            self.report(events);
            if shared.ending.get().is_some() {
                return;
            }
            let wake = transport_wake.map_or(client_wake, |wake| wake.min(client_wake));
            self.poller.wait(Some(wake.saturating_duration_since(Instant::now())));
        }
    }

    fn receive(&mut self, now: Instant) {
        let arrived = self.transport.receive(now, &self.poller);
        if let Some(key) = self.transport.server_key() {
            self.shared.server_key.get_or_init(|| key.clone());
        }
        match arrived {
            Ok(arrived) => {
                // The lock is taken for each packet, so that a frame never waits for a whole burst.
                for traffic in arrived {
                    self.shared.client.lock().receive(now, traffic);
                }
            }
            Err(ending) => self.shared.client.lock().end(ending),
        }
    }

    /// Returns the events that answer the commands.
    fn obey_commands(&self, client: &mut Client) -> Vec<ClientEvent> {
        let mut answers = Vec::new();
        for command in self.commands.try_iter() {
            match command {
                ClientCommand::Send(request) => client.request(&request),
                ClientCommand::SetLocalMaps(library) => client.set_local_maps(library),
                ClientCommand::FinishMapJob(result) => client.finish_map_job(result),
                ClientCommand::ReportLinkStats => answers.push(ClientEvent::Link(client.link_stats())),
                ClientCommand::Leave => client.leave(),
            }
        }
        answers
    }

    fn start_map_job(&self, client: &mut Client) {
        let Some(job) = client.maps.poll_job() else { return };
        let cache = self.options.map_cache.clone();
        let commands = self.own_commands.clone();
        thread::spawn(move || commands.send(ClientCommand::FinishMapJob(job.run(cache.as_ref()))));
    }

    fn changed_state(&mut self, client: &Client) -> Option<ClientEvent> {
        let is_wanted = self.options.on_events.is_some() && self.events.len() < STATE_HELD_BACK_AT;
        if !is_wanted || self.reported_revision == client.revision() {
            return None;
        }
        self.reported_revision = client.revision();
        Some(ClientEvent::StateChanged(Box::new(client.state(Instant::now()))))
    }

    /// Returns when the transport must be flushed again.
    fn send(&mut self, now: Instant, actions: Vec<Action>) -> Option<Instant> {
        for action in actions {
            match action {
                Action::Connect => self.transport.connect(now),
                Action::Send(traffic) => self.transport.send(now, traffic),
            }
        }
        let wake = self.transport.flush(now);
        for (total, more) in self.shared.bytes.iter().zip(self.transport.take_bytes()) {
            total.fetch_add(more, Ordering::Relaxed);
        }
        wake
    }

    /// Passes the round's events to the recorder, and all others to whoever holds the handle.
    fn report(&self, events: Vec<ClientEvent>) {
        let mut has_news = self.shared.ending.get().is_some();
        for event in events {
            if let ClientEvent::Play(event) = event {
                if let Some(recorder) = &self.options.recorder {
                    recorder(RoomId(0), event);
                }
            } else if self.events.len() < EVENTS_WAITING_MAX {
                _ = self.events.send(event);
                has_news = true;
            }
        }
        if has_news && let Some(on_events) = &self.options.on_events {
            on_events();
        }
    }
}

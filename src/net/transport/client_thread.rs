//! The client's thread. It keeps the link alive however the window is doing.

use super::Fingerprint;
use super::host::{Command, Host};
use super::network::Network;
use super::pipe::{Bell, Pipe, Sleeper};
use crate::map::Cache;
use crate::net::address::Address;
use crate::net::client::{Action, Client, Ending, Status};
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::{Entry, RoomId, Traffic};
use crossbeam_channel::{Receiver, TryRecvError};
use parking_lot::{Mutex, MutexGuard};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Instant;

pub enum Destination<'a> {
    Own(&'a Host),
    Remote(Address),
    /// The server at that address, but only if it has this key. Any other is sent nothing.
    Pinned(Address, Fingerprint),
}

/// What a client keeps of its games.
#[derive(Default)]
pub struct Keeping {
    pub maps: Option<Cache>,
    pub recorder: Option<PlayEventListener>,
}

struct Shared {
    client: Mutex<Client>,
    keeping: Keeping,
    bell: Bell,
    fingerprint: OnceLock<Fingerprint>,
    /// Received and sent, at IP level.
    bytes: [AtomicU64; 2],
}

impl Shared {
    fn client(&self) -> MutexGuard<'_, Client> {
        self.client.lock()
    }
}

/// A client on its own thread. Dropping it leaves the game.
pub struct ClientThread {
    shared: Arc<Shared>,
    address: Option<Address>,
    thread: Option<JoinHandle<()>>,
}

impl ClientThread {
    /// `on_news` is called from the thread whenever there is something new to show.
    pub fn start(
        destination: Destination,
        entry: Entry,
        keeping: Keeping,
        on_news: impl Fn() + Send + 'static,
    ) -> io::Result<ClientThread> {
        let (sleeper, bell) = Sleeper::new()?;
        let (route, address) = match destination {
            Destination::Own(host) => {
                let (pipe, inbox) = Pipe::to(bell.clone());
                host.commands.send(Command::Attach(pipe));
                (Route::InProcess { server: host.commands.clone(), inbox }, None)
            }
            Destination::Remote(address) => {
                (Route::Network(Box::new(Network::new(address.clone(), None, bell.clone())?)), Some(address))
            }
            Destination::Pinned(address, key) => {
                (Route::Network(Box::new(Network::new(address.clone(), Some(key), bell.clone())?)), Some(address))
            }
        };
        let mut client = Client::new(Instant::now(), entry, address.is_none());
        client.takes = keeping.recorder.as_ref().map(|_| Vec::new());
        let client = Mutex::new(client);
        let shared =
            Arc::new(Shared { client, keeping, bell, fingerprint: OnceLock::new(), bytes: Default::default() });
        let for_thread = shared.clone();
        let thread =
            thread::Builder::new().name("client".into()).spawn(move || run(&for_thread, route, sleeper, on_news))?;
        Ok(ClientThread { shared, address, thread: Some(thread) })
    }

    /// For reading. The thread waits meanwhile, so `look` should be brief.
    pub fn look<R>(&self, look: impl FnOnce(&mut Client) -> R) -> R {
        look(&mut self.shared.client())
    }

    /// For anything that sends.
    pub fn act(&self, act: impl FnOnce(&mut Client)) {
        self.look(act);
        self.shared.bell.ring();
    }

    /// None for the host's own.
    pub fn address(&self) -> Option<&Address> {
        self.address.as_ref()
    }

    /// Of a remote server's key, once connected.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.shared.fingerprint.get().cloned()
    }

    /// Received and sent so far, at IP level.
    pub fn bytes(&self) -> [u64; 2] {
        self.shared.bytes.each_ref().map(|bytes| bytes.load(Ordering::Relaxed))
    }

    /// Why it has ended, in words for the player.
    pub fn ending(&self) -> Option<String> {
        let has_stopped = self.thread.as_ref().is_some_and(JoinHandle::is_finished);
        let Status::Ended(ending) = self.look(|client| client.status().clone()) else {
            return has_stopped.then(|| "The game's connection stopped after a fault of its own.".into());
        };
        Some(match (ending, &self.address) {
            (Ending::DisconnectReason(farewell), _) => farewell.to_string(),
            (Ending::Unreachable(reason), _) => reason,
            (Ending::NoAnswer, Some(address)) => format!(
                "No answer from {} on UDP port {}. Check the address, that the game is hosted, and that the host's \
                 firewall and router let UDP port {1} through.",
                address.host(),
                address.port
            ),
            (Ending::NoAnswer | Ending::Lost, _) => "The connection to the host was lost.".into(),
        })
    }
}

impl Drop for ClientThread {
    fn drop(&mut self) {
        self.act(Client::leave);
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            log::error!("The client had crashed");
        }
    }
}

enum Route {
    InProcess { server: Pipe<Command>, inbox: Receiver<Traffic> },
    Network(Box<Network>),
}

fn run(shared: &Arc<Shared>, mut route: Route, mut sleeper: Sleeper, on_news: impl Fn()) {
    let mut shown = 0;
    loop {
        let now = Instant::now();
        let arrived = match &mut route {
            Route::InProcess { inbox, .. } => {
                let mut arrived: Vec<Traffic> = inbox.try_iter().collect();
                match inbox.try_recv() {
                    Err(TryRecvError::Empty) => {}
                    last => arrived.push(last.unwrap_or(Traffic::Close(None))),
                }
                Ok(arrived)
            }
            Route::Network(network) => network.receive(now, &sleeper).inspect(|_| {
                network.fingerprint.as_ref().map(|shown| shared.fingerprint.get_or_init(|| shown.clone()));
            }),
        };
        match arrived {
            Ok(arrived) => arrived.into_iter().for_each(|traffic| shared.client().receive(now, traffic)),
            Err(reason) => shared.client().end(Ending::Unreachable(reason)),
        }
        let mut client = shared.client();
        if let Some(chore) = client.maps.poll_chore() {
            let shared = shared.clone();
            thread::spawn(move || {
                let done = chore.work(shared.keeping.maps.as_ref());
                shared.client().map_chore_done(done);
                shared.bell.ring();
            });
        }
        client.advance(Instant::now());
        let actions: Vec<Action> = std::iter::from_fn(|| client.poll_action()).collect();
        let (mut wake, revision, has_ended) = (client.next_wake(now), client.revision(), client.has_ended());
        if let Some((recorder, takes)) = shared.keeping.recorder.as_ref().zip(client.takes.as_mut()) {
            takes.drain(..).for_each(|take| recorder(RoomId(0), take));
        }
        // With a snapshot to play it comes straight back, and a window that waits must get in between.
        MutexGuard::unlock_fair(client);

        for action in actions {
            match (&mut route, action) {
                (Route::InProcess { server, .. }, Action::Send(traffic)) => server.send(Command::Local(traffic)),
                (Route::InProcess { .. }, Action::Dial) => {}
                (Route::Network(network), action) => network.act(now, action),
            }
        }
        if let Route::Network(network) = &mut route {
            wake = network.flush(now, &shared.bytes).map_or(wake, |due| due.min(wake));
        }
        if std::mem::replace(&mut shown, revision) != revision {
            on_news();
        }
        if has_ended {
            return;
        }
        sleeper.sleep(Some(wake.saturating_duration_since(Instant::now())));
    }
}

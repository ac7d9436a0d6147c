//! Starting a server on its own thread, controlling it, and stopping it.

use super::in_process::{InProcessConnection, InProcessConnector, InProcessTransport};
use super::poller::{Poller, Waker, WakingSender};
use super::server_loop::{ServerCommand, ServerLoop};
use super::server_transport::TransportSet;
use super::{QuicEndpoint, ServerKey, ServerStorage, ServerTransport};
use crate::map::Library;
use crate::net::play_event::PlayEventListener;
use crate::net::server::{Server, ServerConfig, ServerEventListener};
use crossbeam_channel::Receiver;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::thread::{self, JoinHandle};

/// What connects a server to the world outside its thread.
#[derive(Default)]
pub struct ServerThreadOptions {
    /// Where to listen for QUIC. If this is `None`, no socket is opened.
    pub listen: Option<ListenAddress>,
    /// The key that QUIC shows. If this is `None`, a new key is made.
    pub key: Option<ServerKey>,
    /// Transports to serve beside QUIC and the host's in-process channel.
    pub other_transports: Vec<Box<dyn ServerTransport>>,
    pub storage: Option<ServerStorage>,
    pub recorder: Option<PlayEventListener>,
    pub on_event: Option<ServerEventListener>,
}

/// The UDP address that a server listens on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListenAddress {
    /// `None` stands for every address, IPv4 and IPv6.
    pub ip: Option<IpAddr>,
    pub port: u16,
}

/// Why a server could not start. `wording::server_start_error` gives the sentence.
#[derive(Debug)]
pub enum ServerStartError {
    PortInUse(u16),
    Listen(SocketAddr, io::Error),
    /// The key's file could not be used, for the reason that this sentence gives.
    Key(String),
    System(io::Error),
}

impl From<io::Error> for ServerStartError {
    fn from(error: io::Error) -> ServerStartError {
        ServerStartError::System(error)
    }
}

/// A running server. Dropping it tells the players why it ends, and frees the port.
pub struct ServerThread {
    commands: WakingSender<ServerCommand>,
    in_process: InProcessConnector,
    address: Option<SocketAddr>,
    ended: Receiver<()>,
    thread: Option<JoinHandle<()>>,
}

impl ServerThread {
    pub fn start(config: ServerConfig, options: ServerThreadOptions) -> Result<ServerThread, ServerStartError> {
        let poller = Poller::new()?;
        let (in_process_transport, in_process) = InProcessTransport::new(poller.waker());
        // The loop relies on the in-process transport being the first.
        let mut transports: Vec<Box<dyn ServerTransport>> = vec![Box::new(in_process_transport)];
        let mut address = None;
        if let Some(listen) = options.listen {
            let key = options.key.unwrap_or_else(ServerKey::generate);
            let quic = bind(listen, &key, config.limits.players.into())?;
            address = Some(quic.local_address()?);
            transports.push(Box::new(quic));
        }
        transports.extend(options.other_transports);
        let transports = TransportSet::new(transports, &poller)?;

        let (commands, command_receiver) = WakingSender::channel(poller.waker());
        let server = Server::new(config, rand::random());
        let mut server_loop = ServerLoop::new(server, transports, command_receiver, options.recorder, options.on_event);
        if let Some(storage) = options.storage {
            server_loop.attach_storage(storage, commands.clone());
        }

        let (until_ended, ended) = crossbeam_channel::bounded(0);
        let thread = thread::Builder::new().name("server".into()).spawn(move || {
            let _until_ended = until_ended;
            server_loop.run(poller);
        })?;
        Ok(ServerThread { commands, in_process, address, ended, thread: Some(thread) })
    }

    /// Connects the host's own client, whose thread `client_waker` wakes.
    pub(super) fn connect_in_process(&self, client_waker: Waker) -> InProcessConnection {
        self.in_process.connect(client_waker)
    }

    /// Switches the announcement on the local network on or off. It starts switched off.
    pub fn announce(&self, is_announced: bool) {
        self.commands.send(ServerCommand::Announce(self.address.filter(|_| is_announced)));
    }

    pub fn set_library(&self, library: Library) {
        self.commands.send(ServerCommand::SetLibrary(library));
    }

    /// The address that QUIC listens on, if it does.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// A channel that disconnects when the thread ends. A dedicated server ends by itself only after a fault.
    pub fn ended(&self) -> &Receiver<()> {
        &self.ended
    }
}

impl Drop for ServerThread {
    fn drop(&mut self) {
        self.commands.send(ServerCommand::Stop);
        if let Some(thread) = self.thread.take()
            && thread.join().is_err()
        {
            log::error!("The server had crashed");
        }
    }
}

fn bind(listen: ListenAddress, key: &ServerKey, players_max: usize) -> Result<QuicEndpoint, ServerStartError> {
    let bind_to = |ip: IpAddr| {
        let address = SocketAddr::new(ip, listen.port);
        QuicEndpoint::listen(address, key, players_max).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => ServerStartError::PortInUse(listen.port),
            _ => ServerStartError::Listen(address, error),
        })
    };
    match bind_to(listen.ip.unwrap_or(Ipv6Addr::UNSPECIFIED.into())) {
        // Some systems have IPv6 switched off.
        Err(ServerStartError::Listen(..)) if listen.ip.is_none() => bind_to(Ipv4Addr::UNSPECIFIED.into()),
        bound => bound,
    }
}

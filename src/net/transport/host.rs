//! Starting and stopping a server.

use super::pipe::{Pipe, Sleeper};
use super::quic::Quic;
use super::serving::Serving;
use super::{Identity, Records};
use crate::map::Library;
use crate::net::play_event::PlayEventListener;
use crate::net::protocol::Traffic;
use crate::net::server::{Config, Server, Verification};
use crossbeam_channel::Receiver;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub struct HostOptions {
    /// Without it no socket is opened, and only the host's own client can join.
    pub listen: Option<Listen>,
    /// Without one, a new key is made.
    pub identity: Option<Identity>,
    pub records: Option<Records>,
    pub recorder: Option<PlayEventListener>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listen {
    /// None is every address, IPv4 and IPv6.
    pub ip: Option<IpAddr>,
    pub port: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error("UDP port {0} is in use, perhaps by another copy of the game. Close that, or choose another port.")]
    PortInUse(u16),
    #[error("Could not listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}")]
    Key(String),
    #[error("Could not start the server: {0}")]
    System(#[from] io::Error),
}

pub(super) enum Command {
    /// The host's own client connects.
    Attach(Pipe<Traffic>),
    Local(Traffic),
    Verified(Verification, bool),
    Announce(bool),
    Library(Library),
    Stop,
}

/// A running server. Dropping it tells the players why it ends, and frees the port.
pub struct Host {
    pub(super) commands: Pipe<Command>,
    address: Option<SocketAddr>,
    ended: Receiver<()>,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    pub fn start(
        config: Config,
        HostOptions { listen, identity, records, recorder }: HostOptions,
    ) -> Result<Host, HostError> {
        let (sleeper, bell) = Sleeper::new()?;
        let players_max = config.limits.players.into();
        let mut quic =
            listen.map(|listen| bind(listen, &identity.unwrap_or_else(Identity::generate), players_max)).transpose()?;
        quic.as_mut().map(|quic| quic.wake(&sleeper)).transpose()?;
        let address = quic.as_ref().map(Quic::local_address).transpose()?;
        let ((commands, inbox), (until_ended, ended)) = (Pipe::to(bell), crossbeam_channel::bounded(0));
        let serving = Serving::new(Server::new(config, rand::random()), quic, records, recorder, &commands, inbox);
        let thread = thread::Builder::new().name("server".into()).spawn(move || {
            let _until_ended = until_ended;
            serving.run(sleeper);
        })?;
        Ok(Host { commands, address, ended, thread: Some(thread) })
    }

    /// On the local network. It starts switched off.
    pub fn announce(&self, announces: bool) {
        self.commands.send(Command::Announce(announces));
    }

    pub fn set_library(&self, library: Library) {
        self.commands.send(Command::Library(library));
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Disconnects if the server stops by itself, which it does only after a fault.
    pub fn ended(&self) -> &Receiver<()> {
        &self.ended
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.commands.send(Command::Stop);
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            log::error!("The server had crashed");
        }
    }
}

fn bind(Listen { ip, port }: Listen, identity: &Identity, players_max: usize) -> Result<Quic, HostError> {
    let on = |ip: IpAddr| {
        Quic::listen((ip, port).into(), identity, players_max).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => HostError::PortInUse(port),
            _ => HostError::Listen((ip, port).into(), error),
        })
    };
    match on(ip.unwrap_or(Ipv6Addr::UNSPECIFIED.into())) {
        // Some systems have IPv6 switched off.
        Err(HostError::Listen(..)) if ip.is_none() => on(Ipv4Addr::UNSPECIFIED.into()),
        bound => bound,
    }
}

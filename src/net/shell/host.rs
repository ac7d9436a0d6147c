//! The server's thread.

use super::pipe::{Pipe, Sleeper};
use super::quic::{Quic, QuicEvent};
use crate::engine::rules::Rules;
use crate::net::protocol::{Farewell, Traffic};
use crate::net::room::{Hosting, Origin, Room};
use crate::net::server::{PeerId, Server};
use crate::net::time::Moment;
use crossbeam_channel::Receiver;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::ControlFlow;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The in-process channel. QUIC's connections count from 1.
const LOCAL: PeerId = PeerId(0);
/// With a tick this near, the thread sleeps through packets and reads them all at once.
const TICK_IS_NEAR: Duration = Duration::from_millis(18);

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
    #[error("Could not start the server: {0}")]
    System(#[from] io::Error),
}

pub(super) enum Command {
    /// The host's own client connects.
    Attach(Pipe<Traffic>),
    Local(Traffic),
    Stop,
}

/// A running server. Dropping it tells the players why it ends, and frees the port.
pub struct Host {
    pub(super) commands: Pipe<Command>,
    address: Option<SocketAddr>,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    /// Without `listen` no socket is opened, and only the host's own client can join.
    pub fn start(listen: Option<Listen>, hosting: Hosting, rules: Rules) -> Result<Host, HostError> {
        let (sleeper, bell) = Sleeper::new()?;
        let mut quic = listen.map(bind).transpose()?;
        quic.as_mut().map(|quic| quic.wake(&sleeper)).transpose()?;
        let address = quic.as_ref().map(Quic::local_address).transpose()?;
        let (commands, inbox) = Pipe::to(bell);
        let server = Server::new(Room::new(hosting, rules, rand::random()), rand::random());
        let farewell = if hosting == Hosting::Open { Farewell::ServerStopped } else { Farewell::GamemasterLeft };
        let shell = Shell { server, quic, local: None, inbox, epoch: Instant::now() };
        let thread = thread::Builder::new().name("server".into()).spawn(move || shell.run(sleeper, &farewell))?;
        Ok(Host { commands, address, thread: Some(thread) })
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// False only after a fault.
    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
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

fn bind(Listen { ip, port }: Listen) -> Result<Quic, HostError> {
    let on = |ip: IpAddr| {
        Quic::listen((ip, port).into()).map_err(|error| match error.kind() {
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

struct Shell {
    server: Server,
    quic: Option<Quic>,
    local: Option<Pipe<Traffic>>,
    inbox: Receiver<Command>,
    epoch: Instant,
}

impl Shell {
    fn run(mut self, mut sleeper: Sleeper, farewell: &Farewell) {
        loop {
            let now = Instant::now();
            if self.take_in(now).is_break() {
                self.server.stop(farewell);
                self.send_out(now);
                return;
            }
            self.server.advance(self.moment(now));
            let quic_wake = self.send_out(now);
            self.server.think();

            let now = Instant::now();
            let until = |moment: Moment| moment - self.moment(now);
            match self.server.room().next_wake().map(until) {
                Some(tick) if tick <= TICK_IS_NEAR => thread::sleep(tick),
                _ => sleeper.sleep(
                    self.server.next_wake().map(until).into_iter().chain(quic_wake.map(|wake| wake - now)).min(),
                ),
            }
        }
    }

    fn moment(&self, now: Instant) -> Moment {
        Moment(0) + (now - self.epoch)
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
            }
        }
        if let Some(quic) = self.quic.as_mut().filter(|_| self.server.room().is_open()) {
            quic.receive(now);
            while let Some((peer, event)) = quic.poll_event() {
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
        while let Some((peer, traffic)) = self.server.poll_outgoing() {
            match (peer, &self.local, &mut self.quic) {
                (LOCAL, Some(local), _) => local.send(traffic),
                (_, _, Some(quic)) => quic.send(now, peer, traffic),
                _ => {}
            }
        }
        self.quic.as_mut()?.flush(now)
    }
}

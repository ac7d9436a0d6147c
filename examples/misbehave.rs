//! A client that breaks the rules until it is stopped, for `scripts/fault-test` to try our own server with.

use clap::{Parser, ValueEnum};
use networmrace::engine::keys::Keys;
use networmrace::net::colour::Colour;
use networmrace::net::protocol::*;
use networmrace::net::server::ConnectionId;
use networmrace::net::transport::{QuicEndpoint, TransportEvent};
use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Misbehaviour {
    /// Takes seats, and sends datagrams and requests as fast as it can
    Flood,
    /// Sends 100,000 packets a second that are no QUIC
    Junk,
    /// Takes seats, asks for snapshots and reads nothing
    Stall,
    /// Begins handshakes, proves its address, and never ends them
    HalfConnect,
    /// Takes seats, and sends keys for ticks far ahead
    Future,
    /// Guesses tokens, steers seats that are not its own, and makes the gamemaster's requests
    Impersonate,
    /// Joins and leaves as fast as it can
    Churn,
}

#[derive(Parser)]
struct Options {
    server: SocketAddr,
    misbehaviour: Misbehaviour,
}

/// One connection to the server.
struct BadClient {
    quic: QuicEndpoint,
    id: ConnectionId,
    round: u8,
    is_seated: bool,
    is_closed: bool,
}

fn random_player() -> PlayerGroup {
    PlayerGroup::of_one(Profile {
        name: format!("Pest {}", rand::random::<u32>()).parse().expect("it is short"),
        colour: Colour::PALETTE[0],
    })
}

impl BadClient {
    fn connect(server: SocketAddr, entry: &EntryRequest) -> io::Result<BadClient> {
        let (quic, id) = QuicEndpoint::connect(Instant::now(), server)?;
        let mut client = BadClient { quic, id, round: 0, is_seated: false, is_closed: false };
        client.send(Packet::message(&Hello::OURS));
        client.send(Packet::message(entry));
        Ok(client)
    }

    fn send(&mut self, packet: Packet) {
        self.quic.send(Instant::now(), self.id, Traffic::Packet(packet));
        self.quic.flush(Instant::now());
    }

    /// Reads what has arrived. Returns true if the handshake now lacks only this side's last packet.
    fn read(&mut self) -> bool {
        self.quic.receive(Instant::now());
        let mut is_connected = false;
        while let Some((_, event)) = self.quic.poll_event() {
            match event {
                TransportEvent::Connected(_) => is_connected = true,
                TransportEvent::Traffic(Traffic::Close(_)) => self.is_closed = true,
                TransportEvent::Traffic(Traffic::Packet(Packet::Message(bytes))) => match codec::decode(&bytes) {
                    Ok(Update::Round(snapshot)) => self.round = snapshot.header.id,
                    Ok(Update::Welcome { .. }) => self.is_seated = true,
                    _ => {}
                },
                _ => {}
            }
        }
        is_connected
    }

    fn steer(&mut self, tick: u32, slot: u8) {
        let changes = (0..90).map(|_| SlotChange { tick, slot, keys: Keys::from(rand::random::<u8>() & 31) }).collect();
        let skipped = rand::random_range(0..4000);
        let steering = Some(Steering { round: self.round, confirmed: 0, missing: true, skipped, changes });
        self.send(Packet::datagram(&ClientDatagram {
            number: rand::random(),
            stamp_ms: Some(i64::MAX),
            ping_ms: 0,
            steering,
            map_request: None,
        }));
    }

    fn misbehave(&mut self, misbehaviour: Misbehaviour) {
        let is_stalling = misbehaviour == Misbehaviour::Stall && self.is_seated;
        if !is_stalling {
            let is_about_to_connect = self.read();
            if is_about_to_connect && misbehaviour == Misbehaviour::HalfConnect {
                self.is_closed = true;
                return;
            }
        }
        self.quic.flush(Instant::now());
        match misbehaviour {
            _ if !self.is_seated => {}
            Misbehaviour::Flood => {
                for _ in 0..20 {
                    self.steer(0, 0);
                }
                self.send(Packet::message(&Request::Players(random_player())));
            }
            Misbehaviour::Stall if rand::random_bool(0.01) => self.send(Packet::message(&Request::Repair)),
            Misbehaviour::Future => self.steer(u32::MAX - 9, 0),
            Misbehaviour::Impersonate if rand::random_bool(0.01) => {
                self.send(Packet::message(&Request::Gamemaster(GamemasterRequest::EndGame)))
            }
            Misbehaviour::Impersonate => self.steer(0, rand::random()),
            Misbehaviour::Churn => {
                self.quic.send(Instant::now(), self.id, Traffic::Close(Some(DisconnectReason::Left)));
                if self.quic.flush(Instant::now()).is_some() {
                    self.is_closed = true;
                }
            }
            Misbehaviour::Stall | Misbehaviour::Junk | Misbehaviour::HalfConnect => {}
        }
    }
}

fn main() -> io::Result<()> {
    let Options { server, misbehaviour } = Options::parse();
    let socket = UdpSocket::bind((server.ip(), 0))?;
    let mut clients = VecDeque::<BadClient>::new();
    loop {
        sleep(Duration::from_millis(2));
        if misbehaviour == Misbehaviour::Junk {
            for nth in 0..220 {
                _ = socket.send_to(&[nth; 1200], server);
            }
            continue;
        }
        clients.retain(|client| !client.is_closed);
        if clients.len() > 100 {
            clients.pop_front();
        }
        if clients.len() < 8 || misbehaviour == Misbehaviour::HalfConnect {
            let entry = if misbehaviour == Misbehaviour::Impersonate && rand::random() {
                EntryRequest::Rejoin(RejoinToken(rand::random()))
            } else {
                EntryRequest::Join(JoinRequest { players: random_player(), os: Os::Other, always_ready: true })
            };
            clients.push_back(BadClient::connect(server, &entry)?);
        }
        for client in &mut clients {
            client.misbehave(misbehaviour);
        }
    }
}

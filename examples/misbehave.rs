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
enum Trick {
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
    /// Guesses tokens, steers seats that are not its own, and gives orders
    Impersonate,
    /// Joins and leaves as fast as it can
    Churn,
}

#[derive(Parser)]
struct Options {
    server: SocketAddr,
    trick: Trick,
}

struct Line {
    quic: QuicEndpoint,
    id: ConnectionId,
    round: u8,
    is_in: bool,
    is_closed: bool,
}

fn party() -> PlayerGroup {
    PlayerGroup::of_one(Profile {
        name: format!("Pest {}", rand::random::<u32>()).parse().expect("it is short"),
        colour: Colour::PALETTE[0],
    })
}

impl Line {
    fn dial(server: SocketAddr, entry: &EntryRequest) -> io::Result<Line> {
        let (quic, id) = QuicEndpoint::dial(Instant::now(), server)?;
        let mut line = Line { quic, id, round: 0, is_in: false, is_closed: false };
        [Packet::message(&Hello::OURS), Packet::message(entry)].into_iter().for_each(|packet| line.send(packet));
        Ok(line)
    }

    fn send(&mut self, packet: Packet) {
        self.quic.send(Instant::now(), self.id, Traffic::Packet(packet));
        self.quic.flush(Instant::now());
    }

    /// True once the handshake has only our last word to go.
    fn read(&mut self) -> bool {
        self.quic.receive(Instant::now());
        let mut is_connected = false;
        while let Some((_, event)) = self.quic.poll_event() {
            match event {
                TransportEvent::Connected(_) => is_connected = true,
                TransportEvent::Traffic(Traffic::Close(_)) => self.is_closed = true,
                TransportEvent::Traffic(Traffic::Packet(Packet::Message(bytes))) => match codec::decode(&bytes) {
                    Ok(Update::Round(snapshot)) => self.round = snapshot.header.id,
                    Ok(Update::Welcome { .. }) => self.is_in = true,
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

    fn play(&mut self, trick: Trick) {
        if (trick != Trick::Stall || !self.is_in) && self.read() && trick == Trick::HalfConnect {
            return self.is_closed = true;
        }
        self.quic.flush(Instant::now());
        match trick {
            _ if !self.is_in => {}
            Trick::Flood => {
                (0..20).for_each(|_| self.steer(0, 0));
                self.send(Packet::message(&Request::Players(party())));
            }
            Trick::Stall if rand::random_bool(0.01) => self.send(Packet::message(&Request::Repair)),
            Trick::Future => self.steer(u32::MAX - 9, 0),
            Trick::Impersonate if rand::random_bool(0.01) => {
                self.send(Packet::message(&Request::Gamemaster(GamemasterRequest::EndGame)))
            }
            Trick::Impersonate => self.steer(0, rand::random()),
            Trick::Churn => self.quic.send(Instant::now(), self.id, Traffic::Close(Some(DisconnectReason::Left))),
            Trick::Stall | Trick::Junk | Trick::HalfConnect => {}
        }
        self.is_closed |= trick == Trick::Churn && self.is_in && self.quic.flush(Instant::now()).is_some();
    }
}

fn main() -> io::Result<()> {
    let Options { server, trick } = Options::parse();
    let (socket, mut lines) = (UdpSocket::bind((server.ip(), 0))?, VecDeque::<Line>::new());
    loop {
        sleep(Duration::from_millis(2));
        if trick == Trick::Junk {
            (0..220).for_each(|nth| _ = socket.send_to(&[nth; 1200], server));
            continue;
        }
        lines.retain(|line| !line.is_closed);
        lines.drain(..usize::from(lines.len() > 100));
        if lines.len() < 8 || trick == Trick::HalfConnect {
            let entry = match trick == Trick::Impersonate && rand::random() {
                true => EntryRequest::Rejoin(RejoinToken(rand::random())),
                false => EntryRequest::Join(JoinRequest { players: party(), os: Os::Other, always_ready: true }),
            };
            lines.push_back(Line::dial(server, &entry)?);
        }
        lines.iter_mut().for_each(|line| line.play(trick));
    }
}

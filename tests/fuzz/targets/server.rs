//! Gives a server any sequence of requests, datagrams, raw bytes and lost links from four clients.

use super::{decode_steps, encode_steps, join_request, name, raw_packet};
use networmrace::engine::Side;
use networmrace::engine::bots::Level;
use networmrace::engine::keys::Keys;
use networmrace::engine::rules::{Preset, Rules};
use networmrace::net::origin::Origin;
use networmrace::net::protocol::*;
use networmrace::net::room::RoomKind;
use networmrace::net::server::{Account, ConnectionId, Server, ServerConfig, ServerJob};
use networmrace::net::time::ServerTime;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const CLIENTS: usize = 4;
/// Ten seconds of play are enough for a round to end, and keep a run short.
const TIME_LIMIT: ServerTime = ServerTime(10_000_000);

/// One thing that happens to the server. Any number is valid as `client`, modulo [`CLIENTS`].
#[derive(Serialize, Deserialize)]
enum Step {
    Wait {
        tenths: u8,
    },
    Request {
        client: u8,
        request: Request,
    },
    Datagram {
        client: u8,
        datagram: ClientDatagram,
    },
    Raw {
        client: u8,
        is_message: bool,
        bytes: Vec<u8>,
    },
    Close {
        client: u8,
        gives_reason: bool,
    },
    /// A client that has no `entry` rejoins with its last token.
    Connect {
        client: u8,
        entry: Option<EntryRequest>,
    },
}

fn index_of(client: u8) -> usize {
    usize::from(client) % CLIENTS
}

/// A server, its clock, and what its clients need to talk to it.
pub struct ServerHarness {
    server: Server,
    now: ServerTime,
    is_embedded: bool,
    connections: [ConnectionId; CLIENTS],
    tokens: [RejoinToken; CLIENTS],
    connections_made: u64,
    pub sent_to_second_client: Vec<Packet>,
}

impl ServerHarness {
    /// A server with one room, which three clients have joined.
    fn new(is_embedded: bool) -> ServerHarness {
        let kind = if is_embedded { RoomKind::Embedded { ask_first: false } } else { RoomKind::Open };
        let config = ServerConfig::with_room(name("Room"), kind, Rules { countdown_s: 1, ..Rules::default() });
        let mut server = Server::new(config, [0; 32]);
        server.set_accounts(vec![Account { name: name("Root"), hash: String::new(), admin: true }]);
        let mut harness = ServerHarness {
            server,
            now: ServerTime(0),
            is_embedded,
            connections: [ConnectionId(0); CLIENTS],
            tokens: [RejoinToken([0; 16]); CLIENTS],
            connections_made: 0,
            sent_to_second_client: Vec::new(),
        };
        for (client, nickname) in (0..).zip(["Ann", "Bob", "Cat"]) {
            harness.apply(Step::Connect { client, entry: Some(join_request(nickname)) });
        }
        harness
    }

    fn apply(&mut self, step: Step) {
        match step {
            Step::Wait { tenths } => {
                for _ in 0..tenths % 32 {
                    self.wait_a_tenth();
                }
            }
            Step::Request { client, request } => self.send(client, Packet::message(&request)),
            Step::Datagram { client, mut datagram } => {
                // This makes round 0 mean the current round, whose id the fuzzer cannot know.
                if let Some(steering) = &mut datagram.steering
                    && let Some(live) = self.server.rooms().find_map(|room| room.live())
                {
                    steering.round ^= live.header().id;
                }
                self.send(client, Packet::datagram(&datagram));
            }
            Step::Raw { client, is_message, bytes } => self.send(client, raw_packet(is_message, bytes)),
            // An embedded server ends with its host, so the host connects once and never closes.
            Step::Close { client, .. } | Step::Connect { client, .. }
                if self.is_host(client) && self.connections_made > 0 => {}
            Step::Close { client, gives_reason } => {
                let reason = gives_reason.then_some(DisconnectReason::Left);
                self.server.receive(self.now, self.connections[index_of(client)], Traffic::Close(reason));
            }
            Step::Connect { client, entry } => self.connect(client, entry),
        }
        self.check_output();
    }

    fn is_host(&self, client: u8) -> bool {
        self.is_embedded && index_of(client) == 0
    }

    fn send(&mut self, client: u8, packet: Packet) {
        self.server.receive(self.now, self.connections[index_of(client)], Traffic::Packet(packet));
    }

    fn connect(&mut self, client: u8, entry: Option<EntryRequest>) {
        self.connections_made += 1;
        let connection = ConnectionId(self.connections_made);
        self.connections[index_of(client)] = connection;
        let origin =
            if self.is_host(client) { Origin::Host } else { Origin::from_address(([192, 0, 2, client], 1).into()) };
        self.server.connect(self.now, connection, origin);
        self.send(client, Packet::message(&Hello::OURS));
        let entry = entry.unwrap_or(EntryRequest::Rejoin(self.tokens[index_of(client)]));
        self.send(client, Packet::message(&entry));
    }

    /// Advances the clock. The first three clients keep their links alive, and the fourth falls silent.
    fn wait_a_tenth(&mut self) {
        self.now = self.now + Duration::from_millis(100);
        let stamp_ms = Some(self.now.millis());
        let keep_alive = ClientDatagram { number: 0, stamp_ms, ping_ms: 0, steering: None, map_request: None };
        for client in 0..3 {
            self.send(client, Packet::datagram(&keep_alive));
        }
        self.server.advance(self.now);
        self.server.plan_bot_moves();
    }

    /// Accepts every password, and checks that all that the server sends decodes and that no room has crashed.
    fn check_output(&mut self) {
        while let Some(job) = self.server.poll_job() {
            if let ServerJob::CheckPassword(login) = job {
                self.server.finish_login(login, true);
            }
        }
        while let Some((connection, traffic)) = self.server.poll_outgoing() {
            assert_ne!(traffic, Traffic::Close(Some(DisconnectReason::RoomFault)));
            let Traffic::Packet(packet) = traffic else { continue };
            let index = self.connections.iter().position(|&other| other == connection);
            match &packet {
                Packet::Datagram(bytes) => drop(codec::decode::<ServerDatagram>(bytes).unwrap()),
                Packet::Message(bytes) => match (codec::decode(bytes).unwrap(), index) {
                    (Update::Welcome { token, .. }, Some(index)) => self.tokens[index] = token,
                    (update, _) => assert_ne!(update, Update::Outside(Some(DisconnectReason::RoomFault))),
                },
            }
            if index == Some(1) {
                self.sent_to_second_client.push(packet);
            }
        }
    }
}

/// Runs one input. An even first byte chooses an embedded server, and the other bytes are steps.
pub fn play(bytes: &[u8]) -> ServerHarness {
    let (first, rest) = bytes.split_first().unwrap_or((&0, &[]));
    let mut harness = ServerHarness::new(first % 2 == 0);
    for step in decode_steps(rest).take(200) {
        if harness.now < TIME_LIMIT || !matches!(step, Step::Wait { .. }) {
            harness.apply(step);
        }
    }
    harness
}

pub fn run(bytes: &[u8]) {
    play(bytes).server.stop();
}

pub fn seeds() -> Vec<Vec<u8>> {
    Preset::shipped().iter().flat_map(|preset| [game_seed(preset, true), game_seed(preset, false)]).collect()
}

/// A short game that uses most kinds of request.
fn game_seed(preset: &Preset, is_embedded: bool) -> Vec<u8> {
    let request = |client, request| Step::Request { client, request };
    let gamemaster = |order| request(0, Request::Gamemaster(order));
    let directory = |client, query| request(client, Request::Directory(query));
    let password = || Password::try_from("p".to_owned()).unwrap();
    let rules = Rules { countdown_s: 1, latecomers_play: true, field_width_px: 480, ..preset.rules };
    let changes = vec![SlotChange { tick: 9, slot: 0, keys: Keys::LEFT.with(Keys::FIRE) }];
    let steering = Some(Steering { round: 0, confirmed: 0, missing: true, skipped: 0, changes });
    let datagram = ClientDatagram { number: 1, stamp_ms: Some(0), ping_ms: 9, steering, map_request: None };
    let steps = [
        directory(0, DirectoryRequest::Create { name: name("Own"), preset: name("party"), password: None }),
        directory(1, DirectoryRequest::Enter { room: RoomId(2), password: Some(password()) }),
        gamemaster(GamemasterRequest::Rules(rules)),
        gamemaster(GamemasterRequest::Maps(vec![name("Shuffle"), name("Meadow")])),
        gamemaster(GamemasterRequest::AddBot(Level::Easy)),
        request(1, Request::Team(PlayerId(1), Side(1))),
        gamemaster(GamemasterRequest::Start),
        Step::Wait { tenths: 12 },
        Step::Datagram { client: 1, datagram: datagram.clone() },
        Step::Connect { client: 3, entry: Some(join_request("Dee")) },
        Step::Datagram { client: 3, datagram },
        request(1, Request::Chat("hi".parse().unwrap())),
        Step::Wait { tenths: 9 },
        Step::Close { client: 2, gives_reason: false },
        Step::Connect { client: 2, entry: None },
        request(0, Request::Pause),
        request(0, Request::Resume),
        request(1, Request::Repair),
        gamemaster(GamemasterRequest::Kick { player: PlayerId(2), reason: None, ban: true }),
        Step::Wait { tenths: 20 },
        gamemaster(GamemasterRequest::EndGame),
        directory(1, DirectoryRequest::LogIn { name: name("Root"), password: password() }),
        directory(1, DirectoryRequest::Watch(true)),
        directory(1, DirectoryRequest::Admin(AdminRequest::Players)),
        Step::Raw { client: 1, is_message: true, bytes: vec![0, 1] },
    ];
    [vec![u8::from(!is_embedded)], encode_steps(steps)].concat()
}

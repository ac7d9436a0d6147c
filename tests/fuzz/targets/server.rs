//! Any sequence of requests, datagrams, raw bytes and lost links, from four clients.

use super::{encoded, entry, name, steps};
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

#[derive(Serialize, Deserialize)]
enum Step {
    /// In tenths of a second.
    Wait(u8),
    Ask(u8, Request),
    Steer(u8, ClientDatagram),
    Raw(u8, bool, Vec<u8>),
    Close(u8, bool),
    /// With none, it rejoins.
    Dial(u8, Option<EntryRequest>),
}

pub struct Table {
    server: Server,
    now: ServerTime,
    is_embedded: bool,
    peers: [ConnectionId; 4],
    tokens: [RejoinToken; 4],
    dials: u64,
    /// All that the second client was sent.
    pub heard: Vec<Packet>,
}

impl Table {
    fn new(is_embedded: bool) -> Table {
        let hosting = if is_embedded { RoomKind::Embedded { ask_first: false } } else { RoomKind::Open };
        let config = ServerConfig::with_room(name("Room"), hosting, Rules { countdown_s: 1, ..Rules::default() });
        let mut server = Server::new(config, [0; 32]);
        server.set_accounts(vec![Account { name: name("Root"), hash: String::new(), admin: true }]);
        let (peers, tokens) = ([ConnectionId(0); 4], [RejoinToken([0; 16]); 4]);
        let mut table = Table { server, now: ServerTime(0), is_embedded, peers, tokens, dials: 0, heard: Vec::new() };
        for (client, nickname) in (0..).zip(["Ann", "Bob", "Cat"]) {
            table.take(Step::Dial(client, Some(entry(nickname))));
        }
        table
    }

    fn send(&mut self, client: u8, packet: Packet) {
        self.server.receive(self.now, self.peers[usize::from(client % 4)], Traffic::Packet(packet));
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Wait(tenths) => (0..tenths % 32).for_each(|_| self.wait()),
            Step::Ask(client, request) => self.send(client, Packet::message(&request)),
            Step::Steer(client, mut up) => {
                let live = self.server.rooms().find_map(|room| room.live());
                up.steering.iter_mut().zip(live).for_each(|(steering, live)| steering.round ^= live.header().id);
                self.send(client, Packet::datagram(&up));
            }
            Step::Raw(client, is_message, bytes) => {
                self.send(client, [Packet::Datagram, Packet::Message][usize::from(is_message)](bytes.into()))
            }
            // A server ends with its host, who is its first client and never another.
            Step::Close(client, _) | Step::Dial(client, _) if self.is_embedded && client % 4 == 0 && self.dials > 0 => {
            }
            Step::Close(client, says_so) => {
                let farewell = says_so.then_some(DisconnectReason::Left);
                self.server.receive(self.now, self.peers[usize::from(client % 4)], Traffic::Close(farewell));
            }
            Step::Dial(client, entry) => {
                let (slot, remote) = (usize::from(client % 4), Origin::from_address(([192, 0, 2, client], 1).into()));
                self.dials += 1;
                self.peers[slot] = ConnectionId(self.dials);
                self.server.connect(
                    self.now,
                    self.peers[slot],
                    if self.is_embedded && slot == 0 { Origin::Host } else { remote },
                );
                self.send(client, Packet::message(&Hello::OURS));
                self.send(client, Packet::message(&entry.unwrap_or(EntryRequest::Rejoin(self.tokens[slot]))));
            }
        }
        self.collect();
    }

    fn wait(&mut self) {
        self.now = self.now + Duration::from_millis(100);
        for client in 0..3 {
            let up = ClientDatagram {
                number: 0,
                stamp_ms: Some(self.now.millis()),
                ping_ms: 0,
                steering: None,
                map_request: None,
            };
            self.send(client, Packet::datagram(&up));
        }
        self.server.advance(self.now);
        self.server.plan_bot_moves();
    }

    fn collect(&mut self) {
        while let Some(chore) = self.server.poll_job() {
            if let ServerJob::CheckPassword(verification) = chore {
                self.server.finish_login(verification, true);
            }
        }
        while let Some((peer, traffic)) = self.server.poll_outgoing() {
            assert_ne!(traffic, Traffic::Close(Some(DisconnectReason::RoomFault)));
            let Traffic::Packet(packet) = traffic else { continue };
            let slot = self.peers.iter().position(|&other| other == peer);
            match &packet {
                Packet::Datagram(bytes) => drop(codec::decode::<ServerDatagram>(bytes).unwrap()),
                Packet::Message(bytes) => match (codec::decode(bytes).unwrap(), slot) {
                    (Update::Welcome { token, .. }, Some(slot)) => self.tokens[slot] = token,
                    (update, _) => assert_ne!(update, Update::Outside(Some(DisconnectReason::RoomFault))),
                },
            }
            self.heard.extend((slot == Some(1)).then_some(packet));
        }
    }
}

pub fn play(bytes: &[u8]) -> Table {
    let (first, rest) = bytes.split_first().unwrap_or((&0, &[]));
    let mut table = Table::new(first % 2 == 0);
    // Ten seconds of play are enough for a round to end, and keep a run short.
    for step in steps(rest).take(200) {
        if table.now < ServerTime(10_000_000) || !matches!(step, Step::Wait(_)) {
            table.take(step);
        }
    }
    table
}

pub fn run(bytes: &[u8]) {
    play(bytes).server.stop();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let game = |preset: &Preset, is_embedded: bool| {
        let (order, hall) = (
            |order| Step::Ask(0, Request::Gamemaster(order)),
            |client, hall| Step::Ask(client, Request::Directory(hall)),
        );
        let password = || Password::try_from("p".to_owned()).unwrap();
        let changes = vec![SlotChange { tick: 9, slot: 0, keys: Keys::LEFT.with(Keys::FIRE) }];
        let steering = Some(Steering { round: 0, confirmed: 0, missing: true, skipped: 0, changes });
        let up = ClientDatagram { number: 1, stamp_ms: Some(0), ping_ms: 9, steering, map_request: None };
        let steps = [
            hall(0, DirectoryRequest::Create { name: name("Own"), preset: name("party"), password: None }),
            hall(1, DirectoryRequest::Enter { room: RoomId(2), password: Some(password()) }),
            order(GamemasterRequest::Rules(Rules {
                countdown_s: 1,
                latecomers_play: true,
                field_width_px: 480,
                ..preset.rules
            })),
            order(GamemasterRequest::Maps(vec![name("Shuffle"), name("Meadow")])),
            order(GamemasterRequest::AddBot(Level::Easy)),
            Step::Ask(1, Request::Team(PlayerId(1), Side(1))),
            order(GamemasterRequest::Start),
            Step::Wait(12),
            Step::Steer(1, up.clone()),
            Step::Dial(3, Some(entry("Dee"))),
            Step::Steer(3, up),
            Step::Ask(1, Request::Chat("hi".parse().unwrap())),
            Step::Wait(9),
            Step::Close(2, false),
            Step::Dial(2, None),
            Step::Ask(0, Request::Pause),
            Step::Ask(0, Request::Resume),
            Step::Ask(1, Request::Repair),
            order(GamemasterRequest::Kick { player: PlayerId(2), reason: None, ban: true }),
            Step::Wait(20),
            order(GamemasterRequest::EndGame),
            hall(1, DirectoryRequest::LogIn { name: name("Root"), password: password() }),
            hall(1, DirectoryRequest::Watch(true)),
            hall(1, DirectoryRequest::Admin(AdminRequest::Players)),
            Step::Raw(1, true, vec![0, 1]),
        ];
        [vec![u8::from(!is_embedded)], encoded(steps)].concat()
    };
    Preset::shipped().iter().flat_map(|preset| [game(preset, true), game(preset, false)]).collect()
}

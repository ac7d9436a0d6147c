//! The real server and clients in virtual time, joined by links whose faults are drawn from a seed.

use networmrace::engine::keys::Keys;
use networmrace::engine::rules::Rules;
use networmrace::engine::survival::Round;
use networmrace::map::{Cache, Files, Map, Png};
use networmrace::net::client::{
    Action, Autopilot, Client, ClientEvent, Ending, LogEntry, MessageLog, RoomView, Status,
};
use networmrace::net::colour::Colour;
use networmrace::net::origin::Origin;
use networmrace::net::play_event::PlayEvent;
use networmrace::net::protocol::*;
use networmrace::net::room::{Room, RoomKind};
use networmrace::net::server::{ConnectionId, Server, ServerConfig, ServerJob};
use networmrace::net::time::ServerTime;
use networmrace::text::Name;
use networmrace::wording;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

const STEP: Duration = Duration::from_millis(4);
pub const HOST: usize = 0;

/// The delay and the faults of one client's link.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkQuality {
    pub round_trip_ms: u64,
    /// Each packet is up to this much earlier or later, which reorders datagrams.
    pub jitter_ms: u64,
    pub loss: f64,
    /// The share of datagrams that arrive twice.
    pub doubling: f64,
}

/// One direction of a connection.
#[derive(Default)]
struct OneWayLink {
    stream: VecDeque<(ServerTime, Traffic)>,
    datagrams: Vec<(ServerTime, Traffic)>,
}

struct Connection {
    node: usize,
    is_up: bool,
    up: OneWayLink,
    down: OneWayLink,
}

/// One simulated computer with its client.
pub struct Node {
    pub client: Client,
    pub log: MessageLog,
    /// What a recorder would have been given, if the test asks for it.
    pub play_events: Option<Vec<PlayEvent>>,
    pub quality: LinkQuality,
    pub autopilot: Option<Autopilot>,
    /// The link carries nothing until this time.
    pub cut_until: ServerTime,
    /// The client does not run until this time, like a stopped process or a sleeping laptop.
    pub frozen_until: ServerTime,
    /// Whether the client's clock also stands still while it is frozen.
    pub sleeps: bool,
    /// How many parts per million the client's clock runs fast.
    pub drift_ppm: i64,
    pub now: Instant,
    pub origin: Origin,
    pub cache: Option<Cache>,
    /// The total size of the messages that the client has been sent.
    pub message_bytes: usize,
    peer: Option<ConnectionId>,
}

/// A server and its clients.
pub struct Sim {
    pub server: Server,
    pub nodes: Vec<Node>,
    pub now: ServerTime,
    pub server_frozen_until: ServerTime,
    pub rng: Pcg32,
    /// What a recorder on the server would have been given.
    pub server_play_events: Vec<PlayEvent>,
    /// The lines that `serve` would have logged.
    pub server_log: Vec<String>,
    connections: BTreeMap<ConnectionId, Connection>,
    connections_opened: u64,
}

pub fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

pub fn group(names: &[&str]) -> PlayerGroup {
    let profile = |name: &&str| Profile { name: Name::new(name).unwrap(), colour: Colour::PALETTE[2] };
    names.iter().map(profile).collect::<Vec<_>>().try_into().unwrap()
}

pub fn entry(names: &[&str]) -> EntryRequest {
    EntryRequest::Join(JoinRequest { players: group(names), os: Os::Linux, always_ready: false })
}

/// A game that is over in a few seconds.
pub fn quick_rules() -> Rules {
    Rules { field_width_px: 640, countdown_s: 1, target_score: 2, ..Rules::default() }
}

/// A round that lasts most of a minute with nobody steering.
pub fn slow_rules() -> Rules {
    Rules { min_speed_px_s: 10, field_width_px: 4096, start_area_percent: 50, ..quick_rules() }
}

/// Makes a track that is not shipped, with noise for a background so that it has about this size.
pub fn own_map(kilobytes: u32) -> Arc<Map> {
    let mut rng = Pcg32::seed_from_u64(0);
    let mut png = std::io::Cursor::new(Vec::new());
    let noise =
        image::GrayImage::from_fn(1000, 1000, |_, y| image::Luma([if y < kilobytes { rng.random() } else { 0 }]));
    noise.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let toml = "name = '../own'\nline = [[500, 850], [850, 500], [500, 150], [150, 500]]".into();
    let background = Some(Png { name: "background.png", bytes: png.into_inner().into() });
    Map::new(&Files { toml, background, ..Files::default() }).unwrap()
}

impl OneWayLink {
    fn send(&mut self, now: ServerTime, traffic: Traffic, quality: LinkQuality, rng: &mut Pcg32) {
        let delay = |rng: &mut Pcg32| {
            Duration::from_millis(
                (quality.round_trip_ms / 2 + rng.random_range(0..=2 * quality.jitter_ms))
                    .saturating_sub(quality.jitter_ms),
            )
        };
        let copies = match traffic {
            Traffic::Packet(Packet::Message(_)) => {
                let mut due = now + delay(rng);
                while rng.random_bool(quality.loss) {
                    due = due + Duration::from_millis(quality.round_trip_ms + 30);
                }
                self.stream.push_back((due, traffic));
                return;
            }
            Traffic::Packet(Packet::Datagram(_)) => 1 + usize::from(rng.random_bool(quality.doubling)),
            Traffic::Close(_) => 3,
        };
        for _ in 0..copies {
            if !rng.random_bool(quality.loss) {
                self.datagrams.push((now + delay(rng), traffic.clone()));
            }
        }
    }

    /// Takes what has arrived by `now`. A cut loses datagrams, and holds the stream up.
    fn take_arrivals(&mut self, now: ServerTime, is_cut: bool) -> Vec<Traffic> {
        let mut arrived = Vec::new();
        while !is_cut && let Some((_, traffic)) = self.stream.pop_front_if(|(due, _)| *due <= now) {
            arrived.push(traffic);
        }
        for (_, traffic) in self.datagrams.extract_if(.., |(due, _)| *due <= now) {
            if !is_cut {
                arrived.push(traffic);
            }
        }
        arrived
    }
}

impl Sim {
    pub fn new(kind: RoomKind, rules: Rules, seed: u64) -> Sim {
        Sim::with(ServerConfig::with_room(name("Room"), kind, rules), seed)
    }

    pub fn with(config: ServerConfig, seed: u64) -> Sim {
        let mut rng = Pcg32::seed_from_u64(seed);
        let is_dedicated = config.info.is_dedicated;
        let server = Server::new(config, rng.random());
        let mut sim = Sim {
            server,
            nodes: Vec::new(),
            now: ServerTime(0),
            server_frozen_until: ServerTime(0),
            rng,
            server_play_events: Vec::new(),
            server_log: Vec::new(),
            connections: BTreeMap::new(),
            connections_opened: 0,
        };
        if !is_dedicated {
            sim.add(entry(&["Host"]), Origin::Host, LinkQuality::default());
            sim.run(0.1);
        }
        sim
    }

    /// A host and `guests`, all in and ready.
    pub fn lobby(rules: Rules, guests: &[&str]) -> Sim {
        let mut sim = Sim::new(RoomKind::Embedded { ask_first: false }, rules, 1);
        for guest in guests {
            sim.join(&[guest]);
        }
        for node in 0..=guests.len() {
            sim.ask(node, Request::Ready(true));
        }
        sim
    }

    /// A host and `guests`, half a second into the first round.
    pub fn playing(rules: Rules, guests: &[&str]) -> Sim {
        let mut sim = Sim::lobby(rules, guests);
        sim.ask_as_host(GamemasterRequest::Start);
        sim.run(f64::from(rules.countdown_s) + 0.4);
        sim
    }

    pub fn add(&mut self, entry: EntryRequest, origin: Origin, quality: LinkQuality) -> usize {
        let now = Instant::now();
        let never = ServerTime(0);
        let client = Client::new(now, entry, origin == Origin::Host);
        self.nodes.push(Node {
            client,
            log: MessageLog::default(),
            play_events: None,
            quality,
            autopilot: None,
            cut_until: never,
            frozen_until: never,
            sleeps: false,
            drift_ppm: 0,
            now,
            origin,
            peer: None,
            cache: None,
            message_bytes: 0,
        });
        self.nodes.len() - 1
    }

    pub fn add_remote(&mut self, entry: EntryRequest, quality: LinkQuality) -> usize {
        self.add(
            entry,
            Origin::from_address(SocketAddr::from(([192, 0, 2, (self.nodes.len() % 250) as u8], 4000))),
            quality,
        )
    }

    pub fn join(&mut self, names: &[&str]) -> usize {
        let node = self.add_remote(entry(names), LinkQuality::default());
        self.run(0.1);
        node
    }

    /// Sends a request from `node`, and runs long enough for it to be answered over a good link.
    pub fn ask(&mut self, node: usize, request: Request) {
        self.nodes[node].client.request(&request);
        self.run(0.1);
    }

    pub fn ask_as_host(&mut self, request: GamemasterRequest) {
        self.ask(HOST, Request::Gamemaster(request));
    }

    pub fn hold(&mut self, node: usize, keys: Keys) {
        let Node { client, now, .. } = &mut self.nodes[node];
        client.hold(*now, 0, keys);
    }

    /// Hands the server a packet as if `node`'s client had sent it.
    pub fn forge(&mut self, node: usize, packet: Packet) {
        self.server.receive(self.now, self.nodes[node].peer.unwrap(), Traffic::Packet(packet));
    }

    pub fn after(&self, seconds: f64) -> ServerTime {
        self.now + Duration::from_secs_f64(seconds)
    }

    pub fn view(&self, node: usize) -> &RoomView {
        self.nodes[node].client.view()
    }

    pub fn status(&self, node: usize) -> &Status {
        self.nodes[node].client.status()
    }

    pub fn disconnect_reason(&self, node: usize) -> Option<&DisconnectReason> {
        if let Status::Ended(Ending::Closed(disconnect_reason)) = self.status(node) {
            Some(disconnect_reason)
        } else {
            None
        }
    }

    /// The Survival round as `node` has it.
    pub fn round_at(&self, node: usize) -> &Round {
        self.nodes[node].client.active_round().expect("a round").round().survival().unwrap()
    }

    /// The server's first room.
    pub fn room(&self) -> &Room {
        self.server.rooms().next().expect("a room")
    }

    /// The Survival round as the server has it.
    pub fn round(&self) -> &Round {
        self.room().live().expect("a round").round().survival().unwrap()
    }

    /// `node`'s list of players, as "number name".
    pub fn names(&self, node: usize, which: impl Fn(&PlayerInfo) -> bool) -> Vec<String> {
        let players = self.view(node).players.iter().filter(|(_, player)| which(player));
        players.map(|(id, player)| format!("{} {}", id.0, player.profile.name)).collect()
    }

    pub fn log(&self, node: usize) -> Vec<String> {
        let words = |entry: &LogEntry| match entry {
            LogEntry::News(news) => Some(wording::news(news)),
            LogEntry::Refused(refusal) => Some(wording::refusal(refusal)),
            LogEntry::InRound(..) => None,
        };
        self.nodes[node].log.entries().filter_map(words).collect()
    }

    pub fn last_line(&self, node: usize) -> String {
        self.log(node).pop().unwrap_or_default()
    }

    pub fn run(&mut self, seconds: f64) {
        let end = self.after(seconds);
        while self.now < end {
            self.step();
        }
    }

    /// Runs until `is_done` holds, and returns how many seconds that took.
    #[track_caller]
    pub fn run_until(&mut self, seconds_max: f64, mut is_done: impl FnMut(&mut Sim) -> bool) -> f64 {
        let start = self.now;
        let end = self.after(seconds_max);
        while !is_done(self) {
            assert!(self.now < end, "not within {seconds_max} s");
            self.step();
        }
        (self.now - start).as_secs_f64()
    }

    fn step(&mut self) {
        self.now = self.now + STEP;
        for node in 0..self.nodes.len() {
            self.step_client(node);
        }
        if self.now >= self.server_frozen_until {
            self.step_server();
        }
    }

    fn step_client(&mut self, index: usize) {
        let now = self.now;
        let node = &mut self.nodes[index];
        let is_frozen = now < node.frozen_until;
        if !(is_frozen && node.sleeps) {
            node.now += Duration::from_nanos((STEP.as_micros() as i64 * (1_000_000 + node.drift_ppm) / 1000) as u64);
        }
        if let Some(connection) = node.peer.and_then(|peer| self.connections.get_mut(&peer)) {
            let arrivals = connection.down.take_arrivals(now, now < node.cut_until || is_frozen);
            for traffic in arrivals {
                node.client.receive(node.now, traffic);
            }
        }
        if is_frozen {
            return;
        }
        if let Some(autopilot) = node.autopilot.as_mut().filter(|_| now.millis() % 16 == 0) {
            autopilot.steer(node.now, &mut node.client);
        }
        if let Some(job) = node.client.maps.poll_job() {
            node.client.finish_map_job(job.run(node.cache.as_ref()));
        }
        node.client.advance(node.now);
        while let Some(event) = node.client.poll_event() {
            node.log.apply(&event);
            if let (ClientEvent::Play(event), Some(play_events)) = (event, &mut node.play_events) {
                play_events.push(event);
            }
        }
        while let Some(action) = node.client.poll_action() {
            match (action, node.peer.and_then(|peer| self.connections.get_mut(&peer))) {
                (Action::Connect, old) => {
                    if let Some(old) = old {
                        old.up.stream.clear();
                    }
                    self.connections_opened += 1;
                    node.peer = Some(ConnectionId(self.connections_opened));
                    self.connections.insert(
                        ConnectionId(self.connections_opened),
                        Connection {
                            node: index,
                            is_up: false,
                            up: OneWayLink::default(),
                            down: OneWayLink::default(),
                        },
                    );
                }
                (Action::Send(traffic), Some(connection)) => {
                    let handshake =
                        Duration::from_millis(if connection.is_up { 0 } else { node.quality.round_trip_ms });
                    connection.up.send(now + handshake, traffic, node.quality, &mut self.rng);
                }
                (Action::Send(_), None) => {}
            }
        }
    }

    fn step_server(&mut self) {
        for (&peer, connection) in &mut self.connections {
            let node = &self.nodes[connection.node];
            for traffic in connection.up.take_arrivals(self.now, self.now < node.cut_until) {
                if !connection.is_up {
                    connection.is_up = true;
                    self.server.connect(self.now, peer, node.origin);
                }
                self.server.receive(self.now, peer, traffic);
            }
        }
        self.server.advance(self.now);
        while let Some((peer, traffic)) = self.server.poll_outgoing() {
            if let Some(connection) = self.connections.get_mut(&peer) {
                if let Traffic::Packet(Packet::Message(bytes)) = &traffic {
                    self.nodes[connection.node].message_bytes += bytes.len();
                }
                connection.down.send(self.now, traffic, self.nodes[connection.node].quality, &mut self.rng);
            }
        }
        self.server.plan_bot_moves();
        while let Some((_, event)) = self.server.poll_play_event() {
            self.server_play_events.push(event);
        }
        while let Some(event) = self.server.poll_event() {
            self.server_log.push(wording::server_event(&event));
        }
        // Here an account's hash is its password.
        while let Some(job) = self.server.poll_job() {
            if let ServerJob::CheckPassword(check) = job {
                let is_right = check.account.hash == check.password.reveal();
                self.server.finish_login(check, is_right);
            }
        }
    }
}

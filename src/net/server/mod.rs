//! The server: takes connections through the handshake, and passes each message on stamped with its
//! true sender.

mod admin;
mod config;
mod courier;
mod events;
mod feed;
mod hall;
mod logins;
mod peer;
mod rooms;
mod seats;

pub use config::{Account, Limits, ServerConfig};
pub use events::{ServerEvent, ServerEventListener};
pub use logins::PasswordCheck;
pub use peer::ConnectionId;

use super::origin::Origin;
use super::play_event::PlayEvent;
use super::protocol::*;
use super::rate_limiter::RateLimiter;
use super::room::{Room, RoomConfig};
use super::time::ServerTime;
use super::token_bucket::Rate;
use crate::map::Library;
use feed::Feed;
use peer::{ConnectionState, Peer, Seat};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rooms::Rooms;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

const REQUESTS: Rate = Rate { burst: 200, every: Duration::from_millis(25) };
const DATAGRAMS: Rate = Rate { burst: 400, every: Duration::from_millis(3) };
/// An order this soon after leaving a room was meant for that room.
const ORDERS_IN_FLIGHT_FOR: Duration = Duration::from_secs(5);
/// Timeouts and the list of rooms are looked at no more often, however many ticks there are.
const HOUSEKEEPING_EVERY: Duration = Duration::from_millis(100);

/// Work too slow for the thread that plays the ticks.
#[derive(Debug, PartialEq, Eq)]
pub enum ServerJob {
    /// Answer with [`Server::finish_login`].
    CheckPassword(PasswordCheck),
    SaveBans(Vec<Ban>),
}

pub struct Server {
    config: ServerConfig,
    accounts: Vec<Account>,
    rooms: Rooms,
    peers: BTreeMap<ConnectionId, Peer>,
    /// Of applicants too.
    seats: BTreeMap<MemberId, Seat>,
    members_seen: u64,
    joins: RateLimiter,
    knocks: RateLimiter,
    messages: RateLimiter,
    lists: RateLimiter,
    guesses: RateLimiter,
    verifying: usize,
    /// As last sent to those who watch it, and when.
    listed: (Listing, ServerTime),
    last_housekeeping: ServerTime,
    secrets: StdRng,
    outbox: VecDeque<(ConnectionId, Traffic)>,
    chores: VecDeque<ServerJob>,
}

impl Server {
    /// Tokens and rounds are drawn from `secret_seed`.
    pub fn new(config: ServerConfig, secret_seed: [u8; 32]) -> Server {
        let (mut secrets, mut rooms) = (StdRng::from_seed(secret_seed), Rooms::default());
        rooms.set_library(config.library.clone());
        config.rooms.iter().for_each(|plan| _ = rooms.open(plan.clone(), None, secrets.random()));
        Server {
            config,
            accounts: Vec::new(),
            rooms,
            peers: BTreeMap::new(),
            seats: BTreeMap::new(),
            members_seen: 0,
            joins: RateLimiter::joins(),
            knocks: RateLimiter::knocks(),
            messages: RateLimiter::messages(),
            lists: RateLimiter::lists(),
            guesses: RateLimiter::guesses(),
            verifying: 0,
            listed: Default::default(),
            last_housekeeping: ServerTime(0),
            secrets,
            outbox: VecDeque::new(),
            chores: VecDeque::new(),
        }
    }

    pub fn info(&self) -> &ServerInfo {
        &self.config.info
    }

    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.rooms.iter().map(|(_, room)| room)
    }

    pub fn listing(&self) -> Listing {
        self.rooms.listing(&self.config.presets)
    }

    pub fn set_library(&mut self, library: Library) {
        self.rooms.set_library(library);
    }

    pub fn poll_outgoing(&mut self) -> Option<(ConnectionId, Traffic)> {
        self.outbox.pop_front()
    }

    /// What has been played since the last call. Nothing is kept for a recorder until the first.
    pub fn takes(&mut self) -> Vec<(RoomId, PlayEvent)> {
        self.rooms.takes.replace(Vec::new()).unwrap_or_default()
    }

    pub fn poll_job(&mut self) -> Option<ServerJob> {
        self.chores.pop_front()
    }

    pub fn connect(&mut self, now: ServerTime, id: ConnectionId, origin: Origin) {
        // Connections that say nothing must not crowd others out, but a rejoin needs a little room
        // even when its address is at its limit.
        let is_silent = |peer: &&Peer| !peer.has_entered() && peer.origin.identity() == origin.identity();
        let is_limited = origin.limited_identity().is_some();
        if is_limited
            && self.peers.values().filter(is_silent).count()
                >= self.config.limits.connections_per_address.max(16).into()
        {
            return self.outbox.push_back((id, Traffic::Close(Some(DisconnectReason::Busy))));
        }
        self.peers.insert(id, Peer::new(now, origin));
    }

    /// A new address is not proved yet, so it cannot change whose limits and bans apply.
    pub fn update_origin(&mut self, id: ConnectionId, origin: Origin) {
        if let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.origin.identity() == origin.identity()) {
            peer.origin = origin;
        }
    }

    pub fn receive(&mut self, now: ServerTime, from: ConnectionId, traffic: Traffic) {
        let result = match traffic {
            Traffic::Close(farewell) => {
                self.forget(from, farewell.is_some());
                Ok(())
            }
            Traffic::Packet(Packet::Message(bytes)) => self.read_message(now, from, &bytes),
            Traffic::Packet(Packet::Datagram(bytes)) => self.read_datagram(now, from, &bytes),
        };
        if let Err(farewell) = result {
            self.dismiss(from, farewell);
        }
        self.deliver_mail(now);
    }

    /// Plays what is due by `now`, and sends what members need to hear.
    pub fn advance(&mut self, now: ServerTime) {
        if now - self.last_housekeeping >= HOUSEKEEPING_EVERY {
            self.last_housekeeping = now;
            self.expire(now);
            self.update_watchers(now);
        }
        self.rooms.each(|room| room.advance(now));
        self.deliver_mail(now);
        for (&id, peer) in &mut self.peers {
            if peer.edits_unanswered > 0 {
                let answer = Update::EditsHandled(std::mem::take(&mut peer.edits_unanswered));
                self.outbox.push_back((id, Traffic::Packet(Packet::message(&answer))));
            }
            if let ConnectionState::Seated(room, member, feed) = &mut peer.standing {
                let downs = self.rooms.with(*room, |room| feed.poll(now, room.live(), *member)).unwrap_or_default();
                self.outbox.extend(downs.iter().map(|down| (id, Traffic::Packet(Packet::datagram(down)))));
                while let Some(piece) = self.rooms.get(*room).and_then(|room| feed.poll_piece(now, room)) {
                    self.outbox.push_back((id, Traffic::Packet(Packet::message(&piece))));
                }
            }
        }
    }

    /// Work that can wait until the outgoing packets have left.
    pub fn plan_bot_moves(&mut self) {
        self.rooms.each(Room::think);
    }

    /// When a room next has something to play.
    pub fn next_tick(&self) -> Option<ServerTime> {
        self.rooms.next_wake()
    }

    pub fn next_wake(&self) -> Option<ServerTime> {
        let housekeeping = self.next_expiry().map(|due| due.max(self.last_housekeeping + HOUSEKEEPING_EVERY));
        housekeeping.into_iter().chain(self.next_tick()).min()
    }

    pub fn stop(&mut self) {
        self.rooms.each(|room| room.wrap_film(None));
        let farewell = if self.config.info.is_dedicated {
            DisconnectReason::ServerStopped
        } else {
            DisconnectReason::GamemasterLeft
        };
        self.outbox
            .extend(std::mem::take(&mut self.peers).into_keys().map(|id| (id, Traffic::Close(Some(farewell.clone())))));
    }

    fn read_message(&mut self, now: ServerTime, from: ConnectionId, bytes: &[u8]) -> Result<(), DisconnectReason> {
        let Some(peer) = self.peers.get_mut(&from) else { return Ok(()) };
        if peer.origin != Origin::Host && !peer.requests.take(REQUESTS, now) {
            return Err(DisconnectReason::Misbehaved);
        }
        match peer.standing {
            ConnectionState::AwaitsHello => match codec::decode(bytes) {
                Ok(Hello::OURS) => {
                    peer.standing = ConnectionState::AwaitsEntry;
                    let game_running = self.rooms().any(|room| room.live().is_some());
                    self.send(from, &Update::Greeting { game_running, server: self.config.info.clone() });
                    Ok(())
                }
                Ok(Hello { game, .. }) if game == Hello::OURS.game => {
                    Err(DisconnectReason::OtherVersion { version: VERSION })
                }
                _ => Err(DisconnectReason::OtherGame),
            },
            ConnectionState::AwaitsEntry => {
                peer.last_heard = now;
                match codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))? {
                    EntryRequest::Join(application) => self.arrive(now, from, Some(application), true),
                    EntryRequest::Browse(application) => self.arrive(now, from, application, false),
                    EntryRequest::Rejoin(token) => self.rejoin(now, from, token),
                }
            }
            _ => {
                let request: Request = codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))?;
                peer.edits_unanswered += u32::from(request.is_edit());
                let has_just_switched = peer.left_room.is_some_and(|left| now - left < ORDERS_IN_FLIGHT_FOR);
                let is_allowed = self.messages.take(now, peer.origin.identity());
                match if is_allowed { self.handle(now, from, request) } else { Err(Refusal::TooFast) } {
                    Ok(()) => {}
                    Err(Refusal::NotGamemaster) if has_just_switched => {}
                    Err(Refusal::NotGamemaster) => return Err(DisconnectReason::Misbehaved),
                    Err(refusal) => self.send(from, &Update::Refused(refusal)),
                }
                Ok(())
            }
        }
    }

    /// A room's request from someone who is in none is merely late.
    fn handle(&mut self, now: ServerTime, from: ConnectionId, request: Request) -> Result<(), Refusal> {
        match &request {
            Request::Directory(request) => return self.handle_hall(now, from, request.clone()),
            Request::Gamemaster(GamemasterRequest::AddBot(_)) => self.check_bots(from)?,
            Request::Players(party) => {
                self.check_numbers(from, party)?;
                self.peers[&from].place().map_or(Ok(()), |_| self.check_names(from, party))?;
            }
            _ => {}
        }
        if let ConnectionState::Seated(room, member, _) = self.peers[&from].standing {
            self.rooms.with(room, |room| room.handle(now, member, request.clone())).transpose()?;
        }
        // What it will bring to its next room.
        match (request, self.peers.get_mut(&from).and_then(|peer| peer.visitor.application.as_mut())) {
            (Request::Players(party), Some(application)) => application.players = party,
            (Request::AlwaysReady(always), Some(application)) => application.always_ready = always,
            _ => {}
        }
        Ok(())
    }

    fn read_datagram(&mut self, now: ServerTime, from: ConnectionId, bytes: &[u8]) -> Result<(), DisconnectReason> {
        let Some(peer) = self.peers.get_mut(&from).filter(|peer| peer.has_entered()) else { return Ok(()) };
        if !peer.datagrams.take(DATAGRAMS, now) {
            return Ok(());
        }
        let up: ClientDatagram = codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))?;
        peer.last_heard = now;
        match &mut peer.standing {
            ConnectionState::Seated(room, member, feed) => {
                self.rooms.with(*room, |room| {
                    feed.hear(now, &up, room.live());
                    room.hear(*member, peer.origin, &up);
                });
            }
            // It learns from the answer that the server is still there.
            _ => self.outbox.push_back((from, Traffic::Packet(Packet::datagram(&Feed::default().down(now, None))))),
        }
        Ok(())
    }

    fn dismiss(&mut self, id: ConnectionId, farewell: DisconnectReason) {
        self.outbox.push_back((id, Traffic::Close(Some(farewell))));
        self.forget(id, true);
    }

    fn send(&mut self, to: ConnectionId, update: &Update) {
        self.outbox.push_back((to, Traffic::Packet(Packet::message(update))));
    }
}

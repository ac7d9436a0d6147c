//! The server: takes connections through the handshake, holds the seats of lost members, and
//! passes each message to the room stamped with its true sender.

mod feed;

use super::bucket::{Bucket, Rate};
use super::protocol::*;
use super::room::{Departure, Notice, Origin, Room};
use super::time::Moment;
use feed::Feed;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

const JOIN_REQUEST_WITHIN: Duration = Duration::from_secs(5);
const REQUESTS: Rate = Rate { burst: 100, every: Duration::from_millis(40) };
const DATAGRAMS: Rate = Rate { burst: 400, every: Duration::from_millis(3) };

/// One connection. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(pub u64);

enum Standing {
    AwaitsHello,
    AwaitsEntry,
    Applied(MemberId),
    Seated(MemberId, Feed),
}

struct Peer {
    origin: Origin,
    standing: Standing,
    /// Before the join request, when it connected.
    last_heard: Moment,
    requests: Bucket,
    datagrams: Bucket,
}

impl Peer {
    fn member(&self) -> Option<MemberId> {
        match self.standing {
            Standing::Applied(member) | Standing::Seated(member, _) => Some(member),
            Standing::AwaitsHello | Standing::AwaitsEntry => None,
        }
    }

    /// The host's channel cannot be lost.
    fn deadline(&self) -> Option<Moment> {
        let patience = if self.member().is_some() { SILENCE_MAX } else { JOIN_REQUEST_WITHIN };
        (self.origin != Origin::Host).then_some(self.last_heard + patience)
    }
}

struct Seat {
    token: Token,
    holder: Holder,
}

#[derive(Clone, Copy)]
enum Holder {
    Peer(PeerId),
    NobodyUntil(Moment),
}

pub struct Server {
    room: Room,
    peers: BTreeMap<PeerId, Peer>,
    /// Of applicants too.
    seats: BTreeMap<MemberId, Seat>,
    members_seen: u64,
    secrets: StdRng,
    outbox: VecDeque<(PeerId, Traffic)>,
    now: Moment,
}

impl Server {
    /// Tokens are drawn from `secret_seed`.
    pub fn new(room: Room, secret_seed: [u8; 32]) -> Server {
        let secrets = StdRng::from_seed(secret_seed);
        Server {
            room,
            peers: BTreeMap::new(),
            seats: BTreeMap::new(),
            members_seen: 0,
            secrets,
            outbox: VecDeque::new(),
            now: Moment(0),
        }
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    pub fn poll_outgoing(&mut self) -> Option<(PeerId, Traffic)> {
        self.outbox.pop_front()
    }

    pub fn connect(&mut self, now: Moment, id: PeerId, origin: Origin) {
        let fresh = Peer {
            origin,
            standing: Standing::AwaitsHello,
            last_heard: now,
            requests: Bucket::default(),
            datagrams: Bucket::default(),
        };
        self.peers.insert(id, fresh);
    }

    pub fn moved(&mut self, id: PeerId, origin: Origin) {
        self.peers.entry(id).and_modify(|peer| peer.origin = origin);
    }

    pub fn receive(&mut self, now: Moment, from: PeerId, traffic: Traffic) {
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
        self.deliver_notices(now);
    }

    /// Plays what is due by `now`, and sends what members need to hear.
    pub fn advance(&mut self, now: Moment) {
        self.now = now;
        self.expire(now);
        self.room.advance(now);
        self.deliver_notices(now);
        for (&id, peer) in &mut self.peers {
            if let Standing::Seated(member, feed) = &mut peer.standing {
                let downs = feed.poll(now, self.room.live(), *member);
                self.outbox.extend(downs.iter().map(|down| (id, Traffic::Packet(Packet::datagram(down)))));
            }
        }
    }

    /// Work that can wait until the outgoing packets have left.
    pub fn think(&mut self) {
        self.room.think();
    }

    pub fn next_wake(&self) -> Option<Moment> {
        let remote = self.peers.values().filter(|peer| peer.origin != Origin::Host);
        let going_quiet = remote.map(|peer| peer.last_heard + QUIET_MAX).filter(|&at| at > self.now);
        let held = self
            .seats
            .values()
            .filter_map(|seat| if let Holder::NobodyUntil(until) = seat.holder { Some(until) } else { None });
        self.peers.values().filter_map(Peer::deadline).chain(going_quiet).chain(held).chain(self.room.next_wake()).min()
    }

    pub fn stop(&mut self, farewell: &Farewell) {
        self.outbox
            .extend(std::mem::take(&mut self.peers).into_keys().map(|id| (id, Traffic::Close(Some(farewell.clone())))));
    }

    fn read_message(&mut self, now: Moment, from: PeerId, bytes: &[u8]) -> Result<(), Farewell> {
        let Some(peer) = self.peers.get_mut(&from) else { return Ok(()) };
        if peer.origin != Origin::Host && !peer.requests.take(REQUESTS, now) {
            return Err(Farewell::Misbehaved);
        }
        match peer.standing {
            Standing::AwaitsHello => match codec::decode(bytes) {
                Ok(Hello::OURS) => {
                    peer.standing = Standing::AwaitsEntry;
                    self.send(from, &Update::Greeting { game_running: self.room.live().is_some() });
                    Ok(())
                }
                Ok(Hello { game, .. }) if game == Hello::OURS.game => Err(Farewell::OtherVersion { version: VERSION }),
                _ => Err(Farewell::OtherGame),
            },
            Standing::AwaitsEntry => self.enter(now, from, codec::decode(bytes).or(Err(Farewell::Misbehaved))?),
            Standing::Applied(_) => Err(Farewell::Misbehaved),
            Standing::Seated(member, _) => {
                match self.room.handle(now, member, codec::decode(bytes).or(Err(Farewell::Misbehaved))?) {
                    Ok(()) => Ok(()),
                    Err(Refusal::NotGamemaster) => Err(Farewell::Misbehaved),
                    Err(refusal) => {
                        self.send(from, &Update::Refused(refusal));
                        Ok(())
                    }
                }
            }
        }
    }

    fn read_datagram(&mut self, now: Moment, from: PeerId, bytes: &[u8]) -> Result<(), Farewell> {
        let Some(peer) = self.peers.get_mut(&from).filter(|peer| peer.member().is_some()) else { return Ok(()) };
        if !peer.datagrams.take(DATAGRAMS, now) {
            return Ok(());
        }
        let up: Up = codec::decode(bytes).or(Err(Farewell::Misbehaved))?;
        peer.last_heard = now;
        match &mut peer.standing {
            Standing::Seated(member, feed) => {
                feed.hear(now, &up, self.room.live());
                self.room.hear(*member, peer.origin, &up);
            }
            // An applicant learns from the answer that the host is still there.
            _ => self.outbox.push_back((from, Traffic::Packet(Packet::datagram(&Feed::default().down(now, None))))),
        }
        Ok(())
    }

    fn enter(&mut self, now: Moment, from: PeerId, entry: Entry) -> Result<(), Farewell> {
        let peer = self.peers.get_mut(&from).expect("it sent the entry");
        peer.last_heard = now;
        match entry {
            Entry::Join(application) => {
                self.members_seen += 1;
                let member = MemberId(self.members_seen);
                peer.standing = Standing::Applied(member);
                self.seats.insert(member, Seat { token: Token(self.secrets.random()), holder: Holder::Peer(from) });
                self.room.apply(member, peer.origin, application);
            }
            Entry::Rejoin(token) => {
                let (&member, seat) =
                    self.seats.iter_mut().find(|(_, seat)| seat.token == token).ok_or(Farewell::SeatGone)?;
                if let Holder::Peer(old) = std::mem::replace(&mut seat.holder, Holder::Peer(from)) {
                    self.peers.remove(&old);
                    self.outbox.push_back((old, Traffic::Close(Some(Farewell::Replaced))));
                }
                self.welcome(now, member);
            }
        }
        Ok(())
    }

    fn welcome(&mut self, now: Moment, member: MemberId) {
        let Some(&Seat { token, holder: Holder::Peer(id) }) = self.seats.get(&member) else { return };
        let Some(peer) = self.peers.get_mut(&id) else { return };
        peer.standing = Standing::Seated(member, Feed::default());
        self.room.attach(member, peer.origin);
        self.send(id, &Update::Welcome { token, member, now });
    }

    fn deliver_notices(&mut self, now: Moment) {
        while let Some((member, notice)) = self.room.poll_notice() {
            match (notice, self.seats.get(&member).map(|seat| seat.holder)) {
                (Notice::Admitted, _) => self.welcome(now, member),
                (Notice::Update(update), Some(Holder::Peer(id))) => self.send(id, &update),
                (Notice::Update(_), _) => {}
                (Notice::Dismissed(farewell), Some(Holder::Peer(id))) => self.dismiss(id, farewell),
                (Notice::Dismissed(_), _) => drop(self.seats.remove(&member)),
            }
        }
    }

    fn expire(&mut self, now: Moment) {
        let overdue = self.peers.iter().filter(|(_, peer)| peer.deadline().is_some_and(|deadline| deadline <= now));
        for (id, has_entered) in overdue.map(|(&id, peer)| (id, peer.member().is_some())).collect::<Vec<_>>() {
            self.outbox.push_back((id, Traffic::Close((!has_entered).then_some(Farewell::NoJoinRequest))));
            self.forget(id, false);
        }
        for peer in self.peers.values().filter(|peer| peer.origin != Origin::Host) {
            peer.member().inspect(|&member| self.room.set_reconnecting(member, now - peer.last_heard >= QUIET_MAX));
        }
        self.seats.retain(|&member, seat| {
            let is_expired = matches!(seat.holder, Holder::NobodyUntil(until) if until <= now);
            if is_expired {
                self.room.remove(member, Departure::Lost);
            }
            !is_expired
        });
    }

    fn dismiss(&mut self, id: PeerId, farewell: Farewell) {
        self.outbox.push_back((id, Traffic::Close(Some(farewell))));
        self.forget(id, true);
    }

    /// A member's seat is held unless it has gone `for_good`.
    fn forget(&mut self, id: PeerId, for_good: bool) {
        let Some(peer) = self.peers.remove(&id) else { return };
        let Some(member) = peer.member() else { return };
        if for_good || matches!(peer.standing, Standing::Applied(_)) {
            self.seats.remove(&member);
            self.room.remove(member, Departure::Left);
        } else {
            self.seats
                .entry(member)
                .and_modify(|seat| seat.holder = Holder::NobodyUntil(peer.last_heard + SEAT_HELD_FOR));
            self.room.set_reconnecting(member, true);
        }
    }

    fn send(&mut self, to: PeerId, update: &Update) {
        self.outbox.push_back((to, Traffic::Packet(Packet::message(update))));
    }
}

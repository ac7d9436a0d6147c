//! What the server knows of one connection, and of a seat that outlasts it.

use super::Account;
use super::feed::Feed;
use crate::net::origin::Origin;
use crate::net::protocol::*;
use crate::net::token_bucket::TokenBucket;

use crate::net::time::ServerTime;
use std::time::Duration;

const JOIN_REQUEST_WITHIN: Duration = Duration::from_secs(5);

/// One connection. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

pub enum ConnectionState {
    AwaitsHello,
    AwaitsEntry,
    Outside,
    Applied(RoomId, MemberId),
    Seated(RoomId, MemberId, Feed),
}

/// Who is at the other end. It passes to the new connection of a rejoin.
#[derive(Clone, Default)]
pub struct Visitor {
    /// An operator has none.
    pub application: Option<JoinRequest>,
    /// As it was at the login.
    pub account: Option<Account>,
    /// It knows the list of rooms, so it can go back there rather than be disconnected.
    pub browses: bool,
    pub watches: bool,
    /// The same in every room, so that a link lost while switching still leads back to a seat.
    pub token: Option<RejoinToken>,
}

pub struct Peer {
    pub origin: Origin,
    pub standing: ConnectionState,
    pub visitor: Visitor,
    /// Before the join request, when it connected.
    pub last_heard: ServerTime,
    pub left_room: Option<ServerTime>,
    pub requests: TokenBucket,
    pub datagrams: TokenBucket,
    /// How many edits have come since the last [`Update::EditsHandled`].
    pub edits_unanswered: u32,
}

impl Peer {
    pub fn new(now: ServerTime, origin: Origin) -> Peer {
        let (requests, datagrams) = Default::default();
        Peer {
            origin,
            standing: ConnectionState::AwaitsHello,
            visitor: Visitor::default(),
            last_heard: now,
            left_room: None,
            requests,
            datagrams,
            edits_unanswered: 0,
        }
    }

    pub fn has_entered(&self) -> bool {
        !matches!(self.standing, ConnectionState::AwaitsHello | ConnectionState::AwaitsEntry)
    }

    /// As a member or an applicant.
    pub fn place(&self) -> Option<(RoomId, MemberId)> {
        match self.standing {
            ConnectionState::Applied(room, member) | ConnectionState::Seated(room, member, _) => Some((room, member)),
            ConnectionState::AwaitsHello | ConnectionState::AwaitsEntry | ConnectionState::Outside => None,
        }
    }

    /// The host's channel cannot be lost.
    pub fn deadline(&self) -> Option<ServerTime> {
        let patience = if self.has_entered() { SILENCE_MAX } else { JOIN_REQUEST_WITHIN };
        (self.origin != Origin::Host).then_some(self.last_heard + patience)
    }
}

pub struct Seat {
    pub room: RoomId,
    pub token: RejoinToken,
    pub holder: Holder,
}

pub enum Holder {
    Peer(ConnectionId),
    Nobody { until: ServerTime, visitor: Visitor },
}

//! What the server knows of one connection, and of a seat that outlasts it.

use super::Account;
use super::feed::Feed;
use crate::net::bucket::Bucket;
use crate::net::protocol::*;
use crate::net::room::Origin;

use crate::net::time::ServerTime;
use std::time::Duration;

const JOIN_REQUEST_WITHIN: Duration = Duration::from_secs(5);

/// One connection. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(pub u64);

pub enum Standing {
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
    pub standing: Standing,
    pub visitor: Visitor,
    /// Before the join request, when it connected.
    pub last_heard: ServerTime,
    pub left_room: Option<ServerTime>,
    pub requests: Bucket,
    pub datagrams: Bucket,
    /// How many edits have come since the last [`Update::EditsHandled`].
    pub edits_unanswered: u32,
}

impl Peer {
    pub fn new(now: ServerTime, origin: Origin) -> Peer {
        let (requests, datagrams) = Default::default();
        Peer {
            origin,
            standing: Standing::AwaitsHello,
            visitor: Visitor::default(),
            last_heard: now,
            left_room: None,
            requests,
            datagrams,
            edits_unanswered: 0,
        }
    }

    pub fn has_entered(&self) -> bool {
        !matches!(self.standing, Standing::AwaitsHello | Standing::AwaitsEntry)
    }

    /// As a member or an applicant.
    pub fn place(&self) -> Option<(RoomId, MemberId)> {
        match self.standing {
            Standing::Applied(room, member) | Standing::Seated(room, member, _) => Some((room, member)),
            Standing::AwaitsHello | Standing::AwaitsEntry | Standing::Outside => None,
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
    Peer(PeerId),
    Nobody { until: ServerTime, visitor: Visitor },
}

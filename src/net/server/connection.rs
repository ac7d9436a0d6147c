//! What the server knows of one connection.

use super::Account;
use super::feed::Feed;
use crate::net::origin::Origin;
use crate::net::protocol::{JoinRequest, MemberId, RejoinToken, RoomId, SILENCE_MAX};
use crate::net::time::ServerTime;
use crate::net::token_bucket::{Rate, TokenBucket};
use std::time::Duration;

const ENTRY_REQUEST_WITHIN: Duration = Duration::from_secs(5);
const MESSAGES: Rate = Rate { burst: 200, every: Duration::from_millis(25) };
const DATAGRAMS: Rate = Rate { burst: 400, every: Duration::from_millis(3) };
/// A request that comes this soon after leaving a room may have been meant for that room.
const REQUESTS_IN_FLIGHT_FOR: Duration = Duration::from_secs(5);

/// Names one connection. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// A room, and the id that a client has there as a member or an applicant.
#[derive(Clone, Copy)]
pub struct Membership {
    pub room: RoomId,
    pub member: MemberId,
}

/// How far a connection has come.
pub enum ConnectionState {
    AwaitsHello,
    AwaitsEntryRequest,
    /// The client is in no room.
    Outside,
    /// The client has asked to join a room, and is not in yet.
    Applied(Membership),
    Seated(Membership, Feed),
}

/// What the server knows of a client, apart from its connection. A rejoin passes it to the new connection.
#[derive(Clone, Default)]
pub struct ClientRecord {
    /// The players that the client brings to its next room. An operator has none.
    pub join_request: Option<JoinRequest>,
    /// The account as it was at the login.
    pub account: Option<Account>,
    /// A client that knows the list of rooms can be sent back there rather than be disconnected.
    pub knows_listing: bool,
    pub watches_listing: bool,
    /// The token is the same in every room, so that a link lost while switching still leads back to a seat.
    pub token: Option<RejoinToken>,
}

impl ClientRecord {
    pub fn player_count(&self) -> usize {
        self.join_request.as_ref().map_or(0, |request| request.players.profiles().len())
    }
}

/// The server's side of one connection.
pub struct Connection {
    pub origin: Origin,
    pub state: ConnectionState,
    pub client: ClientRecord,
    /// When the last datagram or the entry request came. Before those, when the connection opened.
    pub last_heard: ServerTime,
    pub left_room_at: Option<ServerTime>,
    /// How many edits have come since the last `Update::EditsHandled`.
    pub edits_unanswered: u32,
    messages: TokenBucket,
    datagrams: TokenBucket,
}

impl Connection {
    pub fn new(now: ServerTime, origin: Origin) -> Connection {
        Connection {
            origin,
            state: ConnectionState::AwaitsHello,
            client: ClientRecord::default(),
            last_heard: now,
            left_room_at: None,
            edits_unanswered: 0,
            messages: TokenBucket::default(),
            datagrams: TokenBucket::default(),
        }
    }

    /// Whether the hello and the entry request have both been accepted.
    pub fn has_entered(&self) -> bool {
        !matches!(self.state, ConnectionState::AwaitsHello | ConnectionState::AwaitsEntryRequest)
    }

    pub fn is_applicant(&self) -> bool {
        matches!(self.state, ConnectionState::Applied(_))
    }

    pub fn membership(&self) -> Option<Membership> {
        match self.state {
            ConnectionState::Applied(membership) | ConnectionState::Seated(membership, _) => Some(membership),
            ConnectionState::AwaitsHello | ConnectionState::AwaitsEntryRequest | ConnectionState::Outside => None,
        }
    }

    pub fn has_just_left_a_room(&self, now: ServerTime) -> bool {
        self.left_room_at.is_some_and(|left| now - left < REQUESTS_IN_FLIGHT_FOR)
    }

    /// When the connection is given up unless something comes. The host's channel cannot be lost, and has no deadline.
    pub fn deadline(&self) -> Option<ServerTime> {
        let timeout = if self.has_entered() { SILENCE_MAX } else { ENTRY_REQUEST_WITHIN };
        (self.origin != Origin::Host).then_some(self.last_heard + timeout)
    }

    /// Counts a message, and returns whether it is within the connection's limit.
    pub fn try_take_message(&mut self, now: ServerTime) -> bool {
        self.origin == Origin::Host || self.messages.try_take(MESSAGES, now)
    }

    /// Counts a datagram, and returns whether it is within the connection's limit.
    pub fn try_take_datagram(&mut self, now: ServerTime) -> bool {
        self.datagrams.try_take(DATAGRAMS, now)
    }
}

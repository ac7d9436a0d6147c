//! Seats in rooms, which outlast a lost connection for a while.

use super::connection::{ClientRecord, ConnectionId, Membership};
use crate::net::protocol::{MemberId, RejoinToken, RoomId};
use crate::net::time::ServerTime;
use std::collections::BTreeMap;

/// The place of one member or applicant.
pub struct Seat {
    pub room: RoomId,
    pub token: RejoinToken,
    pub occupant: Occupant,
}

/// Who has a seat.
pub enum Occupant {
    Connected(ConnectionId),
    /// The connection was lost, and the seat is held for a rejoin.
    Absent {
        until: ServerTime,
        client: ClientRecord,
    },
}

/// The seats of all rooms.
#[derive(Default)]
pub struct Seats {
    seats: BTreeMap<MemberId, Seat>,
    ids_given: u64,
}

impl Seats {
    /// Adds a seat under a new member id.
    pub fn add(&mut self, room: RoomId, token: RejoinToken, connection: ConnectionId) -> MemberId {
        self.ids_given += 1;
        let member = MemberId(self.ids_given);
        self.seats.insert(member, Seat { room, token, occupant: Occupant::Connected(connection) });
        member
    }

    pub fn remove(&mut self, member: MemberId) {
        self.seats.remove(&member);
    }

    pub fn get(&self, member: MemberId) -> Option<&Seat> {
        self.seats.get(&member)
    }

    pub fn connection_of(&self, member: MemberId) -> Option<ConnectionId> {
        match self.get(member)?.occupant {
            Occupant::Connected(connection) => Some(connection),
            Occupant::Absent { .. } => None,
        }
    }

    pub fn with_token(&self, token: RejoinToken) -> impl Iterator<Item = MemberId> {
        self.seats.iter().filter(move |(_, seat)| seat.token == token).map(|(&member, _)| member)
    }

    pub fn in_room(&self, room: RoomId) -> Vec<MemberId> {
        self.seats.iter().filter(|(_, seat)| seat.room == room).map(|(&member, _)| member).collect()
    }

    /// Gives a seat a new occupant, and returns the old one if there is such a seat.
    pub fn replace_occupant(&mut self, member: MemberId, occupant: Occupant) -> Option<Occupant> {
        Some(std::mem::replace(&mut self.seats.get_mut(&member)?.occupant, occupant))
    }

    /// How many players the held seats are for.
    pub fn absent_player_count(&self) -> usize {
        self.absent().map(|(_, client)| client.player_count()).sum()
    }

    /// When the next held seat is to be freed.
    pub fn next_expiry(&self) -> Option<ServerTime> {
        self.absent().map(|(until, _)| until).min()
    }

    /// Frees the seats that have been held long enough, and returns whose they were.
    pub fn remove_expired(&mut self, now: ServerTime) -> Vec<Membership> {
        let expired = self
            .seats
            .extract_if(.., |_, seat| matches!(seat.occupant, Occupant::Absent { until, .. } if until <= now));
        expired.map(|(member, seat)| Membership { room: seat.room, member }).collect()
    }

    fn absent(&self) -> impl Iterator<Item = (ServerTime, &ClientRecord)> {
        self.seats.values().filter_map(|seat| match &seat.occupant {
            Occupant::Absent { until, client } => Some((*until, client)),
            Occupant::Connected(_) => None,
        })
    }
}

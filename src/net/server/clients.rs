//! The server's clients: moving connections into and out of seats, and carrying traffic between them and their rooms.

use super::connection::{Connection, ConnectionId, ConnectionState, Membership};
use super::directory::{DirectoryEvent, RoomDirectory};
use super::feed::Feed;
use super::outbox::Outbox;
use super::seats::{Occupant, Seat, Seats};
use crate::net::origin::Origin;
use crate::net::protocol::*;
use crate::net::room::{Departure, MemberEvent};
use crate::net::time::ServerTime;
use rand::RngExt;
use rand::rngs::StdRng;
use std::collections::BTreeMap;

/// All connections and seats. Its methods keep the two in step with each other and with the rooms.
pub struct Clients {
    connections: BTreeMap<ConnectionId, Connection>,
    seats: Seats,
    pub outbox: Outbox,
    /// Only a dedicated server has a list of rooms to which it can send a client back.
    is_dedicated: bool,
}

impl Clients {
    pub fn new(is_dedicated: bool) -> Clients {
        Clients { connections: BTreeMap::new(), seats: Seats::default(), outbox: Outbox::default(), is_dedicated }
    }

    /// A connection that is known to be open.
    pub fn connection(&self, id: ConnectionId) -> &Connection {
        &self.connections[&id]
    }

    pub fn find_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.connections.get_mut(&id)
    }

    /// The connections that have the same identity as `origin`.
    pub fn connections_from(&self, origin: Origin) -> impl Iterator<Item = &Connection> {
        self.connections.values().filter(move |connection| connection.origin.identity() == origin.identity())
    }

    pub fn listing_watchers(&self) -> Vec<ConnectionId> {
        self.connections.iter().filter(|(_, connection)| connection.client.watches_listing).map(|(&id, _)| id).collect()
    }

    /// How many people are on the server, counting those whose seats are held.
    pub fn player_count(&self) -> usize {
        let connected: usize = self.connections.values().map(|connection| connection.client.player_count()).sum();
        connected + self.seats.absent_player_count()
    }

    pub fn add(&mut self, now: ServerTime, id: ConnectionId, origin: Origin) {
        self.connections.insert(id, Connection::new(now, origin));
    }

    /// Leaves the present room, if any, and asks to be let into `room`. A new rejoin token is drawn from `secrets`.
    pub fn join_room(
        &mut self,
        id: ConnectionId,
        room: RoomId,
        request: JoinRequest,
        rooms: &mut RoomDirectory,
        secrets: &mut StdRng,
    ) {
        if self.connection(id).membership().is_some() {
            self.move_outside(id, None, rooms);
        }
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let token = *connection.client.token.get_or_insert_with(|| RejoinToken(secrets.random()));
        let member = self.seats.add(room, token, id);
        connection.state = ConnectionState::Applied(Membership { room, member });
        rooms.update(room, |room| room.join(member, connection.origin, request));
    }

    /// Gives a connection the seat that has this token. No limit applies, because the seat is already counted.
    pub fn rejoin(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        token: RejoinToken,
        rooms: &mut RoomDirectory,
    ) -> Result<(), DisconnectReason> {
        let member = self.seats.with_token(token).find(|&member| !self.is_applicant(member));
        let member = member.ok_or(DisconnectReason::SeatGone)?;
        let client = match self.seats.replace_occupant(member, Occupant::Connected(id)) {
            Some(Occupant::Absent { client, .. }) => client,
            Some(Occupant::Connected(old)) => {
                self.outbox.close(old, Some(DisconnectReason::Replaced));
                self.connections.remove(&old).map(|connection| connection.client).unwrap_or_default()
            }
            None => return Err(DisconnectReason::SeatGone),
        };
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.client = client;
        }
        self.welcome(now, member, rooms);
        Ok(())
    }

    /// Gives up a connection's seat, if it has one, but keeps the connection.
    pub fn move_outside(&mut self, id: ConnectionId, reason: Option<DisconnectReason>, rooms: &mut RoomDirectory) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        if let Some(Membership { room, member }) = connection.membership() {
            self.seats.remove(member);
            rooms.update(room, |room| room.remove_member(member, Departure::Left));
            connection.left_room_at = Some(connection.last_heard);
        }
        connection.state = ConnectionState::Outside;
        connection.client.knows_listing = true;
        self.outbox.send(id, &Update::Outside(reason));
    }

    /// Closes a connection for good, and frees its seat.
    pub fn disconnect(&mut self, id: ConnectionId, reason: DisconnectReason, rooms: &mut RoomDirectory) {
        self.outbox.close(id, Some(reason));
        self.remove(id, rooms);
    }

    /// Closes every connection, because the server stops.
    pub fn disconnect_all(&mut self, reason: &DisconnectReason) {
        for id in std::mem::take(&mut self.connections).into_keys() {
            self.outbox.close(id, Some(reason.clone()));
        }
    }

    /// Forgets a connection that has closed for good, and frees its seat.
    pub fn remove(&mut self, id: ConnectionId, rooms: &mut RoomDirectory) {
        if let Some(connection) = self.connections.remove(&id)
            && let Some(Membership { room, member }) = connection.membership()
        {
            self.seats.remove(member);
            rooms.update(room, |room| room.remove_member(member, Departure::Left));
        }
    }

    /// Forgets a connection that was lost. A member's seat is held for a rejoin, but an applicant's is not.
    pub fn remove_lost(&mut self, id: ConnectionId, rooms: &mut RoomDirectory) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let ConnectionState::Seated(Membership { room, member }, _) = connection.state else {
            self.remove(id, rooms);
            return;
        };
        let until = connection.last_heard + SEAT_HELD_FOR;
        let client = std::mem::take(&mut connection.client);
        self.connections.remove(&id);
        if self.seats.replace_occupant(member, Occupant::Absent { until, client }).is_some() {
            rooms.update(room, |room| room.set_reconnecting(member, true));
        }
    }

    /// Closes silent connections, marks quiet ones as reconnecting, and frees the seats that were held long enough.
    pub fn handle_timeouts(&mut self, now: ServerTime, rooms: &mut RoomDirectory) {
        let is_overdue = |id: &ConnectionId| self.connection(*id).deadline().is_some_and(|deadline| deadline <= now);
        let overdue: Vec<ConnectionId> = self.connections.keys().copied().filter(is_overdue).collect();
        for id in overdue {
            let reason = if self.connection(id).has_entered() { None } else { Some(DisconnectReason::NoJoinRequest) };
            self.outbox.close(id, reason);
            self.remove_lost(id, rooms);
        }
        for connection in self.remote_connections() {
            if let Some(Membership { room, member }) = connection.membership() {
                let is_quiet = now - connection.last_heard >= QUIET_MAX;
                rooms.update(room, |room| room.set_reconnecting(member, is_quiet));
            }
        }
        for Membership { room, member } in self.seats.remove_expired(now) {
            rooms.update(room, |room| room.remove_member(member, Departure::Lost));
        }
    }

    /// When [`Clients::handle_timeouts`] next has something to do, given when it last ran.
    pub fn next_timeout(&self, last_run: ServerTime) -> Option<ServerTime> {
        let deadlines = self.connections.values().filter_map(Connection::deadline);
        let going_quiet = self.remote_connections().map(|connection| connection.last_heard + QUIET_MAX);
        deadlines.chain(going_quiet.filter(|&time| time > last_run)).chain(self.seats.next_expiry()).min()
    }

    pub fn handle_datagram(
        &mut self,
        now: ServerTime,
        from: ConnectionId,
        bytes: &[u8],
        rooms: &mut RoomDirectory,
    ) -> Result<(), DisconnectReason> {
        let Some(connection) = self.connections.get_mut(&from) else { return Ok(()) };
        if !connection.has_entered() || !connection.try_take_datagram(now) {
            return Ok(());
        }
        let datagram: ClientDatagram = codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))?;
        connection.last_heard = now;
        if let ConnectionState::Seated(membership, feed) = &mut connection.state {
            rooms.update(membership.room, |room| {
                feed.handle_datagram(now, &datagram, room.live());
                room.handle_datagram(membership.member, connection.origin, &datagram);
            });
        } else {
            // A client in no room learns from the answer that the server is still there.
            self.outbox.send_datagram(from, &Feed::default().next_datagram(now, None));
        }
        Ok(())
    }

    /// Acts on all that the rooms have had to say to their members.
    pub fn handle_room_events(&mut self, now: ServerTime, rooms: &mut RoomDirectory) {
        while let Some(event) = rooms.poll_event() {
            match event {
                DirectoryEvent::Member(member, MemberEvent::Admitted) => self.welcome(now, member, rooms),
                DirectoryEvent::Member(member, MemberEvent::Send(update)) => {
                    if let Some(id) = self.seats.connection_of(member) {
                        self.outbox.send(id, &update);
                    }
                }
                DirectoryEvent::Member(member, MemberEvent::Dismissed(reason)) => self.turn_out(member, reason, rooms),
                DirectoryEvent::RoomClosed(room, reason) => {
                    for member in self.seats.in_room(room) {
                        self.turn_out(member, reason.clone(), rooms);
                    }
                }
            }
        }
    }

    /// Sends each client what is due: the answer to its edits, confirmed ticks, and pieces of a map.
    pub fn send_due(&mut self, now: ServerTime, rooms: &mut RoomDirectory) {
        for (&id, connection) in &mut self.connections {
            if connection.edits_unanswered > 0 {
                self.outbox.send(id, &Update::EditsHandled(connection.edits_unanswered));
                connection.edits_unanswered = 0;
            }
            if let ConnectionState::Seated(membership, feed) = &mut connection.state {
                rooms.update(membership.room, |room| {
                    for datagram in feed.poll_datagrams(now, room.live(), membership.member) {
                        self.outbox.send_datagram(id, &datagram);
                    }
                    while let Some(piece) = feed.poll_map_piece(now, room) {
                        self.outbox.send(id, &piece);
                    }
                });
            }
        }
    }

    fn remote_connections(&self) -> impl Iterator<Item = &Connection> {
        self.connections.values().filter(|connection| connection.origin != Origin::Host)
    }

    fn is_applicant(&self, member: MemberId) -> bool {
        self.seats.connection_of(member).and_then(|id| self.connections.get(&id)).is_some_and(Connection::is_applicant)
    }

    /// Tells a member that it is in. The room's state follows, as events of the room.
    fn welcome(&mut self, now: ServerTime, member: MemberId, rooms: &mut RoomDirectory) {
        let Some(&Seat { room, token, occupant: Occupant::Connected(id) }) = self.seats.get(member) else { return };
        let Some(connection) = self.connections.get_mut(&id) else { return };
        connection.state = ConnectionState::Seated(Membership { room, member }, Feed::default());
        let room_name = rooms.update(room, |room| {
            room.attach(member, connection.origin);
            room.name().clone()
        });
        if let Some(name) = room_name {
            self.outbox.send(id, &Update::Welcome { token, member, room: (room, name), now });
        }
    }

    /// Sends a member back to the list of rooms if it knows that list, and otherwise disconnects it.
    fn turn_out(&mut self, member: MemberId, reason: DisconnectReason, rooms: &mut RoomDirectory) {
        let Some(id) = self.seats.connection_of(member) else {
            self.seats.remove(member);
            return;
        };
        if self.is_dedicated && self.connections.get(&id).is_some_and(|connection| connection.client.knows_listing) {
            self.move_outside(id, Some(reason), rooms);
        } else {
            self.disconnect(id, reason, rooms);
        }
    }
}

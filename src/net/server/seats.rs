//! Seats: giving them out, holding them for lost members, and giving them back.

use super::Server;
use super::feed::Feed;
use super::peer::{ConnectionId, ConnectionState, Holder, Peer, Seat};
use super::rooms::Mail;
use crate::net::origin::Origin;
use crate::net::protocol::*;
use crate::net::room::{Departure, Notice};
use crate::net::time::ServerTime;
use rand::RngExt;

impl Server {
    /// Leaves the present room, if any, and asks to be let into `room`.
    pub(super) fn apply(&mut self, id: ConnectionId, room: RoomId, application: JoinRequest) {
        if self.peers[&id].place().is_some() {
            self.step_outside(id, None);
        }
        let Some(peer) = self.peers.get_mut(&id) else { return };
        self.members_seen += 1;
        let member = MemberId(self.members_seen);
        peer.standing = ConnectionState::Applied(room, member);
        let token = *peer.visitor.token.get_or_insert_with(|| RejoinToken(self.secrets.random()));
        self.seats.insert(member, Seat { room, token, holder: Holder::Peer(id) });
        self.rooms.with(room, |room| room.apply(member, peer.origin, application));
    }

    /// No limit applies: the seat is already counted.
    pub(super) fn rejoin(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        token: RejoinToken,
    ) -> Result<(), DisconnectReason> {
        let has_applied =
            |id| self.peers.get(&id).is_some_and(|peer| matches!(peer.standing, ConnectionState::Applied(..)));
        let is_applicant = |seat: &Seat| matches!(seat.holder, Holder::Peer(old) if has_applied(old));
        let found = self.seats.iter_mut().find(|(_, seat)| seat.token == token && !is_applicant(seat));
        let (&member, seat) = found.ok_or(DisconnectReason::SeatGone)?;
        let visitor = match std::mem::replace(&mut seat.holder, Holder::Peer(id)) {
            Holder::Nobody { visitor, .. } => visitor,
            Holder::Peer(old) => {
                self.outbox.push_back((old, Traffic::Close(Some(DisconnectReason::Replaced))));
                self.peers.remove(&old).map(|peer| peer.visitor).unwrap_or_default()
            }
        };
        self.peers.entry(id).and_modify(|peer| peer.visitor = visitor);
        self.welcome(now, member);
        Ok(())
    }

    /// Gives up the seat but keeps the connection.
    pub(super) fn step_outside(&mut self, id: ConnectionId, why: Option<DisconnectReason>) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        if let Some((room, member)) = peer.place() {
            self.seats.remove(&member);
            self.rooms.with(room, |room| room.remove(member, Departure::Left));
            peer.left_room = Some(peer.last_heard);
        }
        (peer.standing, peer.visitor.browses) = (ConnectionState::Outside, true);
        self.send(id, &Update::Outside(why));
    }

    /// A member's seat is held unless it has gone `for_good`.
    pub(super) fn forget(&mut self, id: ConnectionId, for_good: bool) {
        let Some(peer) = self.peers.remove(&id) else { return };
        let Some((room, member)) = peer.place() else { return };
        if for_good || matches!(peer.standing, ConnectionState::Applied(..)) {
            self.seats.remove(&member);
            self.rooms.with(room, |room| room.remove(member, Departure::Left));
        } else if let Some(seat) = self.seats.get_mut(&member) {
            seat.holder = Holder::Nobody { until: peer.last_heard + SEAT_HELD_FOR, visitor: peer.visitor };
            self.rooms.with(room, |room| room.set_reconnecting(member, true));
        }
    }

    pub(super) fn deliver_mail(&mut self, now: ServerTime) {
        while let Some(mail) = self.rooms.poll_mail() {
            match mail {
                Mail::To(member, Notice::Admitted) => self.welcome(now, member),
                Mail::To(member, Notice::Update(update)) => {
                    self.holder_of(member).into_iter().for_each(|id| self.send(id, &update))
                }
                Mail::To(member, Notice::Dismissed(farewell)) => self.turn_out(member, farewell),
                Mail::Closed(room, farewell) => {
                    let members: Vec<MemberId> =
                        self.seats.iter().filter(|(_, seat)| seat.room == room).map(|(&member, _)| member).collect();
                    members.into_iter().for_each(|member| self.turn_out(member, farewell.clone()));
                }
            }
        }
    }

    pub(super) fn expire(&mut self, now: ServerTime) {
        let overdue = self.peers.iter().filter(|(_, peer)| peer.deadline().is_some_and(|deadline| deadline <= now));
        for (id, has_entered) in overdue.map(|(&id, peer)| (id, peer.has_entered())).collect::<Vec<_>>() {
            self.outbox.push_back((id, Traffic::Close((!has_entered).then_some(DisconnectReason::NoJoinRequest))));
            self.forget(id, false);
        }
        for peer in self.peers.values().filter(|peer| peer.origin != Origin::Host) {
            if let Some((room, member)) = peer.place() {
                self.rooms.with(room, |room| room.set_reconnecting(member, now - peer.last_heard >= QUIET_MAX));
            }
        }
        for (member, seat) in
            self.seats.extract_if(.., |_, seat| matches!(seat.holder, Holder::Nobody { until, .. } if until <= now))
        {
            self.rooms.with(seat.room, |room| room.remove(member, Departure::Lost));
        }
    }

    pub(super) fn next_expiry(&self) -> Option<ServerTime> {
        let remote = self.peers.values().filter(|peer| peer.origin != Origin::Host);
        let going_quiet = remote.map(|peer| peer.last_heard + QUIET_MAX).filter(|&at| at > self.last_housekeeping);
        let held = self
            .seats
            .values()
            .filter_map(|seat| if let Holder::Nobody { until, .. } = seat.holder { Some(until) } else { None });
        self.peers.values().filter_map(Peer::deadline).chain(going_quiet).chain(held).min()
    }

    fn holder_of(&self, member: MemberId) -> Option<ConnectionId> {
        if let Holder::Peer(id) = self.seats.get(&member)?.holder { Some(id) } else { None }
    }

    fn welcome(&mut self, now: ServerTime, member: MemberId) {
        let Some(&Seat { room, token, holder: Holder::Peer(id) }) = self.seats.get(&member) else { return };
        let Some(peer) = self.peers.get_mut(&id) else { return };
        peer.standing = ConnectionState::Seated(room, member, Feed::default());
        let name = self.rooms.with(room, |room| {
            room.attach(member, peer.origin);
            room.name().clone()
        });
        name.into_iter().for_each(|name| self.send(id, &Update::Welcome { token, member, room: (room, name), now }));
    }

    /// Back to the list of rooms, for one who came from there.
    fn turn_out(&mut self, member: MemberId, farewell: DisconnectReason) {
        match self.holder_of(member) {
            Some(id)
                if self.config.info.is_dedicated && self.peers.get(&id).is_some_and(|peer| peer.visitor.browses) =>
            {
                self.step_outside(id, Some(farewell))
            }
            Some(id) => self.dismiss(id, farewell),
            None => drop(self.seats.remove(&member)),
        }
    }
}

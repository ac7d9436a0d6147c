//! What a room has for the server to do or pass on.

use super::roster::Roster;
use crate::net::play_event::PlayEvent;
use crate::net::protocol::{DisconnectReason, MemberId, News, Update};
use std::collections::VecDeque;

/// What [`Room::poll_event`](super::Room::poll_event) returns.
#[derive(Debug)]
pub enum RoomEvent {
    Member(MemberId, MemberEvent),
    /// News other than chat has been announced to the members.
    News(News),
    Play(PlayEvent),
}

/// Something that concerns one member or applicant.
#[derive(Debug)]
pub enum MemberEvent {
    /// The member is in. The server should now call [`Room::attach`](super::Room::attach).
    Admitted,
    Send(Update),
    Dismissed(DisconnectReason),
}

/// A room's events, in the order in which they happened.
#[derive(Default)]
pub struct RoomEvents {
    queue: VecDeque<RoomEvent>,
}

impl RoomEvents {
    pub fn pop(&mut self) -> Option<RoomEvent> {
        self.queue.pop_front()
    }

    pub fn admit(&mut self, member: MemberId) {
        self.queue.push_back(RoomEvent::Member(member, MemberEvent::Admitted));
    }

    pub fn dismiss(&mut self, member: MemberId, reason: DisconnectReason) {
        self.queue.push_back(RoomEvent::Member(member, MemberEvent::Dismissed(reason)));
    }

    pub fn send(&mut self, member: MemberId, update: Update) {
        self.queue.push_back(RoomEvent::Member(member, MemberEvent::Send(update)));
    }

    /// Sends an update to every member that has been sent the room's state.
    pub fn broadcast(&mut self, roster: &Roster, update: &Update) {
        for member in roster.attached_members() {
            self.send(member, update.clone());
        }
    }

    pub fn announce(&mut self, roster: &Roster, news: News) {
        if !matches!(news, News::Chat(..)) {
            self.queue.push_back(RoomEvent::News(news.clone()));
        }
        self.broadcast(roster, &Update::News(news));
    }

    pub fn report_play(&mut self, event: PlayEvent) {
        self.queue.push_back(RoomEvent::Play(event));
    }
}

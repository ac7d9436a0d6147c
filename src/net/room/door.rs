//! Who gets into a room: its password, its bans, and the gamemaster's say.

use super::{Departure, Notice, Origin, Room, RoomKind};
use crate::net::protocol::*;
use crate::text::ChatLine;
use std::collections::BTreeMap;
use std::net::SocketAddr;

/// More Request popups than this would bury the gamemaster.
const APPLICANTS_MAX: usize = 16;
/// So that one address cannot take all their places.
const APPLICANTS_AN_ADDRESS_MAX: usize = 4;
/// Past this many, the oldest is forgotten.
const BANS_MAX: usize = 256;

#[derive(Default)]
pub struct Door {
    pub password: Option<Password>,
    pub applicants: BTreeMap<MemberId, (JoinRequest, SocketAddr)>,
    /// They last as long as the room.
    pub bans: Vec<Ban>,
}

impl Room {
    pub fn is_locked(&self) -> bool {
        self.door.password.is_some()
    }

    pub fn opens_with(&self, password: &Password) -> bool {
        self.door.password.as_ref() == Some(password)
    }

    /// Whether an application would get as far as the gamemaster.
    pub fn check(&self, origin: Origin, application: &JoinRequest) -> Result<(), DisconnectReason> {
        origin.check_bans(&self.door.bans)?;
        self.check_party(&application.players, None)?;
        let neighbours =
            self.door.applicants.values().filter(|(_, address)| origin.limited_identity() == Some(address.ip().into()));
        let is_crowded =
            self.door.applicants.len() >= APPLICANTS_MAX || neighbours.count() >= APPLICANTS_AN_ADDRESS_MAX;
        if self.asks_first() && is_crowded { Err(DisconnectReason::Busy) } else { Ok(()) }
    }

    /// After [`Room::check`].
    pub fn apply(&mut self, member: MemberId, origin: Origin, application: JoinRequest) {
        match origin {
            Origin::Remote { address: Some(address), .. } if self.asks_first() => {
                self.door.applicants.insert(member, (application, address));
                self.outbox
                    .push_back((member, Notice::Update(Update::Waiting { game_running: self.live().is_some() })));
            }
            _ => self.admit(member, origin, application),
        }
        self.board.touch();
    }

    /// A person goes with all the players at their computer.
    pub fn expel(&mut self, player: PlayerId, farewell: DisconnectReason) {
        match self.roster.players.get(&player).map(|player| player.driver) {
            Some(Driver::Bot(_)) => self.remove_player(player, Departure::Left),
            Some(Driver::Person { member, .. }) => {
                self.outbox.push_back((member, Notice::Dismissed(farewell)));
                self.remove(member, Departure::Kicked);
            }
            None => {}
        }
        self.board.touch();
    }

    /// Everyone at the banned address.
    pub fn expel_all(&mut self, ban: &Ban) {
        self.refuse_applicants(ban);
        let there = self.roster.members.values().filter(|member| member.origin.identity() == Some(ban.peer));
        for player in there.map(|member| member.players[0]).collect::<Vec<_>>() {
            self.expel(player, DisconnectReason::Banned(ban.reason.clone()));
        }
    }

    fn refuse_applicants(&mut self, ban: &Ban) {
        let banned = self.door.applicants.extract_if(.., |_, (_, address)| ban.peer == address.ip().into());
        self.outbox.extend(
            banned.map(|(member, _)| (member, Notice::Dismissed(DisconnectReason::Banned(ban.reason.clone())))),
        );
        self.board.touch();
    }

    /// Others at a banned address who are already in stay: at a LAN party, that is everyone.
    pub(super) fn kick(&mut self, id: PlayerId, reason: Option<ChatLine>, bans: bool) {
        let Some(player) =
            self.roster.players.get(&id).filter(|player| player.driver.member() != self.roster.gamemaster)
        else {
            return;
        };
        if let Some(address) =
            self.roster.member_of(player).and_then(|member| member.origin.identity()).filter(|_| bans)
        {
            self.door.bans.drain(..(self.door.bans.len() + 1).saturating_sub(BANS_MAX));
            let ban = Ban { peer: address, player: Some(player.profile.name.clone()), reason: reason.clone() };
            self.refuse_applicants(&ban);
            self.door.bans.push(ban);
        }
        self.expel(id, if bans { DisconnectReason::Banned(reason) } else { DisconnectReason::Kicked(reason) });
    }

    pub(super) fn decide(&mut self, applicant: MemberId, accept: bool) {
        match self.door.applicants.remove(&applicant) {
            Some((application, address)) if accept => self.admit(applicant, Origin::from_address(address), application),
            Some(_) => self.outbox.push_back((applicant, Notice::Dismissed(DisconnectReason::Refused))),
            None => {}
        }
    }

    pub fn asks_first(&self) -> bool {
        matches!(self.hosting, RoomKind::Embedded { ask_first: true } | RoomKind::Created { ask_first: true })
    }

    fn admit(&mut self, member: MemberId, origin: Origin, application: JoinRequest) {
        // The room may have filled while the gamemaster was deciding.
        if let Err(farewell) = self.check_party(&application.players, None) {
            return self.outbox.push_back((member, Notice::Dismissed(farewell)));
        }
        self.make_way_for(&application.players, None);
        self.outbox.push_back((member, Notice::Admitted));
        if origin == Origin::Host || matches!(self.hosting, RoomKind::Created { .. }) {
            self.roster.gamemaster.get_or_insert(member);
        }
        for player in self.roster.add_member(member, origin, &application, &self.rules) {
            self.announce(News::Joined(self.roster.players[&player].profile.clone()));
        }
    }
}

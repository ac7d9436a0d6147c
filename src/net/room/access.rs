//! Who gets into a room: its password, its bans, and the applicants who wait for the gamemaster.

use crate::net::origin::Origin;
use crate::net::protocol::{AccessInfo, Applicant, Ban, DisconnectReason, JoinRequest, MemberId, Password};
use std::collections::BTreeMap;

/// More Request popups than this would bury the gamemaster.
const APPLICANTS_MAX: usize = 16;
/// This limit keeps one peer from taking all the places.
const APPLICANTS_PER_PEER_MAX: usize = 4;
/// Past this many bans, the oldest is forgotten.
const BANS_MAX: usize = 256;

/// A request to join, and where it came from.
pub struct Application {
    pub request: JoinRequest,
    pub origin: Origin,
}

/// The state that decides who may enter one room.
pub struct AccessControl {
    password: Option<Password>,
    asks_first: bool,
    waiting: BTreeMap<MemberId, Application>,
    /// The bans last as long as the room.
    bans: Vec<Ban>,
}

impl AccessControl {
    pub(super) fn new(password: Option<Password>, asks_first: bool) -> AccessControl {
        AccessControl { password, asks_first, waiting: BTreeMap::new(), bans: Vec::new() }
    }

    pub fn is_locked(&self) -> bool {
        self.password.is_some()
    }

    pub fn opens_with(&self, password: &Password) -> bool {
        self.password.as_ref() == Some(password)
    }

    /// Whether the gamemaster is asked before anyone joins.
    pub fn asks_first(&self) -> bool {
        self.asks_first
    }

    pub(super) fn set_password(&mut self, password: Option<Password>) {
        self.password = password;
    }

    pub(super) fn set_asks_first(&mut self, asks_first: bool) {
        self.asks_first = asks_first;
    }

    pub(super) fn check_bans(&self, origin: Origin) -> Result<(), DisconnectReason> {
        origin.check_bans(&self.bans)
    }

    /// Fails if `origin` would have to wait for the gamemaster, and too many are waiting already.
    pub(super) fn check_queue(&self, origin: Origin) -> Result<(), DisconnectReason> {
        let from_same_peer = origin.limited_identity().map_or(0, |peer| {
            self.waiting.values().filter(|application| application.origin.identity() == Some(peer)).count()
        });
        let is_crowded = self.waiting.len() >= APPLICANTS_MAX || from_same_peer >= APPLICANTS_PER_PEER_MAX;
        if self.asks_first && is_crowded { Err(DisconnectReason::Busy) } else { Ok(()) }
    }

    pub(super) fn add_applicant(&mut self, member: MemberId, application: Application) {
        self.waiting.insert(member, application);
    }

    pub(super) fn remove_applicant(&mut self, member: MemberId) -> Option<Application> {
        self.waiting.remove(&member)
    }

    /// Removes and returns the applicants whom `ban` is against.
    pub(super) fn remove_banned_applicants(&mut self, ban: &Ban) -> Vec<MemberId> {
        let banned = self.waiting.extract_if(.., |_, application| application.origin.identity() == Some(ban.peer));
        banned.map(|(member, _)| member).collect()
    }

    pub(super) fn add_ban(&mut self, ban: Ban) {
        if self.bans.len() >= BANS_MAX {
            self.bans.remove(0);
        }
        self.bans.push(ban);
    }

    pub(super) fn lift_bans(&mut self) {
        self.bans.clear();
    }

    /// What the gamemaster is shown.
    pub(super) fn info(&self, shows_addresses: bool) -> AccessInfo {
        let applicants = self.waiting.iter().map(|(&id, application)| Applicant {
            id,
            players: application.request.players.clone(),
            address: application.origin.address().filter(|_| shows_addresses),
        });
        AccessInfo {
            applicants: applicants.collect(),
            asks_first: self.asks_first,
            is_locked: self.is_locked(),
            bans: self.bans.len() as u16,
        }
    }
}

//! Outside the rooms: arriving, choosing or creating a room, and who may do that.

use super::peer::{ConnectionId, ConnectionState, Holder, Visitor};
use super::{RoomConfig, Server};
use crate::engine::rules::Rules;
use crate::net::protocol::*;
use crate::net::room::RoomKind;
use crate::net::time::ServerTime;
use crate::text::Name;
use rand::RngExt;
use std::time::Duration;

const LISTING_EVERY: Duration = Duration::from_secs(1);
/// An operator still gets in when the server is full of players.
const OPERATORS_MAX: usize = 16;
/// On average, so that one address cannot fill the server with parties of eight.
const PLAYERS_A_CONNECTION: usize = 2;

impl Server {
    /// With `goes_in`, the only room there is is entered at once, unless that needs a password.
    pub(super) fn arrive(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        application: Option<JoinRequest>,
        goes_in: bool,
    ) -> Result<(), DisconnectReason> {
        let (limits, household) = (self.config.limits, self.peers[&id].origin.identity());
        let entered = || self.peers.values().filter(|peer| peer.has_entered());
        if self.peers[&id].origin.limited_identity().is_some()
            && entered().filter(|peer| peer.origin.identity() == household).count()
                >= limits.connections_per_address.into()
        {
            return Err(DisconnectReason::TooManyFromAddress);
        }
        match &application {
            Some(application) => {
                self.check_ban(id)?;
                self.check_numbers(id, &application.players)?;
            }
            None => {
                let operators =
                    entered().filter(|peer| peer.visitor.application.is_none() && peer.origin.identity() == household);
                if operators.count() >= OPERATORS_MAX {
                    return Err(DisconnectReason::TooManyFromAddress);
                }
            }
        }
        let is_player = application.is_some();
        self.peers
            .entry(id)
            .and_modify(|peer| (peer.standing, peer.visitor.application) = (ConnectionState::Outside, application));

        let only_room = self.rooms.iter().next().map(|(room, _)| room).filter(|_| goes_in && self.rooms.count() == 1);
        let why = match only_room.map(|room| self.enter(now, id, room, None)) {
            Some(Ok(())) => return Ok(()),
            Some(Err(
                why @ (DisconnectReason::PasswordNeeded
                | DisconnectReason::LoginNeeded
                | DisconnectReason::NameReserved(_)),
            )) => Some(why),
            Some(Err(farewell)) => return Err(farewell),
            None => None,
        };
        self.watch(id, is_player);
        self.step_outside(id, why);
        Ok(())
    }

    pub(super) fn handle_hall(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        request: DirectoryRequest,
    ) -> Result<(), Refusal> {
        let is_admin = self.account_of(id).is_some_and(|account| account.admin);
        let asks_for_a_list =
            matches!(request, DirectoryRequest::Watch(true) | DirectoryRequest::Admin(_)) && !is_admin;
        if asks_for_a_list && !self.lists.take(now, self.peers[&id].origin.identity()) {
            return Err(Refusal::TooFast);
        }
        match request {
            DirectoryRequest::Watch(watches) => self.watch(id, watches),
            DirectoryRequest::Enter { room, password } => self.enter(now, id, room, password)?,
            DirectoryRequest::Create { name, preset, password } => self.create(now, id, name, &preset, password)?,
            DirectoryRequest::LeaveRoom if self.config.info.is_dedicated => self.step_outside(id, None),
            DirectoryRequest::LeaveRoom => {}
            DirectoryRequest::LogIn { name, password } => self.log_in(now, id, &name, password)?,
            DirectoryRequest::Admin(request) => {
                let reply = self.operate(id, request)?;
                self.send(id, &Update::Admin(reply));
            }
        }
        Ok(())
    }

    pub(super) fn update_watchers(&mut self, now: ServerTime) {
        let watchers: Vec<ConnectionId> =
            self.peers.iter().filter(|(_, peer)| peer.visitor.watches).map(|(&id, _)| id).collect();
        if watchers.is_empty() || now - self.listed.1 < LISTING_EVERY {
            return;
        }
        let listing = self.listing();
        if std::mem::replace(&mut self.listed, (listing.clone(), now)).0 != listing {
            let packet = Packet::message(&Update::Listing(listing));
            self.outbox.extend(watchers.into_iter().map(|id| (id, Traffic::Packet(packet.clone()))));
        }
    }

    /// An account's nickname is for whoever is logged in to it.
    pub(super) fn check_names(&self, id: ConnectionId, party: &PlayerGroup) -> Result<(), DisconnectReason> {
        let own = self.account_of(id).map(|account| &account.name);
        let is_reserved = |name: &&Name| {
            self.accounts.iter().any(|account| account.name.reads_like(name) && Some(&account.name) != own)
        };
        let reserved = party.profiles().iter().map(|profile| &profile.name).find(is_reserved);
        reserved.map_or(Ok(()), |name| Err(DisconnectReason::NameReserved(name.clone())))
    }

    /// Whether there is room for `party` in place of those that `id` has brought so far.
    pub(super) fn check_numbers(&self, id: ConnectionId, party: &PlayerGroup) -> Result<(), DisconnectReason> {
        let size = |visitor: &Visitor| {
            visitor.application.as_ref().map_or(0, |application| application.players.profiles().len())
        };
        let (peer, limits) = (&self.peers[&id], self.config.limits);
        let more = party.profiles().len().saturating_sub(size(&peer.visitor));
        let held = self
            .seats
            .values()
            .filter_map(|seat| if let Holder::Nobody { visitor, .. } = &seat.holder { Some(visitor) } else { None });
        let everyone: usize = self.peers.values().map(|peer| &peer.visitor).chain(held).map(size).sum();
        let neighbours = self.peers.values().filter(|other| {
            other.origin.limited_identity().is_some_and(|theirs| Some(theirs) == peer.origin.identity())
        });
        match more {
            0 => Ok(()),
            _ if everyone + more > limits.players.into() => Err(DisconnectReason::ServerFull),
            _ if neighbours.map(|other| size(&other.visitor)).sum::<usize>() + more
                > PLAYERS_A_CONNECTION * usize::from(limits.connections_per_address).max(LOCAL_PLAYERS_MAX) =>
            {
                Err(DisconnectReason::TooManyFromAddress)
            }
            _ => Ok(()),
        }
    }

    /// What keeps someone out of every room, and from seeing who is in them.
    pub(super) fn check_standing(&self, id: ConnectionId) -> Result<(), DisconnectReason> {
        self.check_ban(id)?;
        if self.config.guests_may_join || self.account_of(id).is_some() {
            Ok(())
        } else {
            Err(DisconnectReason::LoginNeeded)
        }
    }

    /// Bots think on the thread that plays every room. A host's own are the host's affair.
    pub(super) fn check_bots(&self, id: ConnectionId) -> Result<(), Refusal> {
        let (limits, household) = (self.config.limits, self.peers[&id].origin.limited_identity());
        let is_full = self.rooms.guests_bots(None) >= limits.bots.into()
            || household.is_some() && self.rooms.guests_bots(household) >= limits.bots_per_address.into();
        if is_full { Err(Refusal::TooManyBots) } else { Ok(()) }
    }

    fn check_ban(&self, id: ConnectionId) -> Result<(), DisconnectReason> {
        self.peers[&id].origin.check_bans(&self.config.bans)
    }

    pub(super) fn check_new_room(&self, name: &Name, preset: &Name) -> Result<Rules, Refusal> {
        if !self.config.info.is_dedicated || self.rooms.count() >= self.config.limits.rooms.into() {
            return Err(Refusal::TooManyRooms);
        }
        if self.rooms.named(name).is_some() {
            return Err(Refusal::RoomNameTaken(name.clone()));
        }
        let known =
            self.config.presets.iter().find(|known| Name::new(&known.name).is_ok_and(|known| known.reads_like(preset)));
        known.map(|preset| preset.rules).ok_or_else(|| Refusal::NoSuchPreset(preset.clone()))
    }

    fn watch(&mut self, id: ConnectionId, watches: bool) {
        let Some(visitor) = self.peers.get_mut(&id).map(|peer| &mut peer.visitor) else { return };
        visitor.browses |= watches;
        if !std::mem::replace(&mut visitor.watches, watches) && watches {
            // The next change is news to this one even if it undoes one that the others missed.
            self.listed.0 = Listing::default();
            self.send(id, &Update::Listing(self.listing()));
        }
    }

    /// What holds for any room.
    fn check_visitor(&mut self, now: ServerTime, id: ConnectionId) -> Result<JoinRequest, DisconnectReason> {
        let peer = &self.peers[&id];
        let (application, household) =
            (peer.visitor.application.clone().ok_or(DisconnectReason::Misbehaved)?, peer.origin.identity());
        self.check_standing(id)?;
        self.check_names(id, &application.players)?;
        if self.joins.take(now, household) { Ok(application) } else { Err(DisconnectReason::Busy) }
    }

    fn enter(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        room_id: RoomId,
        password: Option<Password>,
    ) -> Result<(), DisconnectReason> {
        let (origin, place) = (self.peers[&id].origin, self.peers[&id].place());
        if place.is_some_and(|(present, _)| present == room_id) {
            return Ok(());
        }
        let application = self.check_visitor(now, id)?;
        let room = self.rooms.get(room_id).ok_or(DisconnectReason::RoomClosed(None))?;
        if room.is_locked() && origin.identity().is_some() {
            let password = password.ok_or(DisconnectReason::PasswordNeeded)?;
            if !self.guesses.take(now, origin.identity()) {
                return Err(DisconnectReason::TooManyGuesses);
            }
            if !room.opens_with(&password) {
                return Err(DisconnectReason::WrongPassword);
            }
            self.guesses.give_back(origin.identity());
        }
        room.check(origin, &application)?;
        if room.asks_first() && !self.knocks.take(now, origin.identity()) {
            return Err(DisconnectReason::Busy);
        }
        self.apply(id, room_id, application);
        Ok(())
    }

    fn create(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        name: Name,
        preset: &Name,
        password: Option<Password>,
    ) -> Result<(), Refusal> {
        let application = self.check_visitor(now, id)?;
        if !self.config.guests_may_create_rooms && self.account_of(id).is_none() {
            return Err(DisconnectReason::LoginNeeded.into());
        }
        let rules = self.check_new_room(&name, preset)?;
        let household = self.peers[&id].origin.identity().ok_or(Refusal::TooManyRooms)?;
        if !household.is_loopback() && self.rooms.count_from(household) >= self.config.limits.rooms_per_address.into() {
            return Err(Refusal::TooManyRooms);
        }
        let plan = RoomConfig { password, ..RoomConfig::new(name, RoomKind::Created { ask_first: false }, rules) };
        let room = self.rooms.open(plan, Some(household), self.secrets.random());
        self.apply(id, room, application);
        Ok(())
    }
}

//! The server: it takes connections through the handshake, decides who may enter which room, and passes each request
//! on with its true sender.
//!
//! [`Server`] reads the messages and coordinates its parts, each of which owns its own data.

mod accounts;
mod admin;
mod bans;
mod clients;
mod config;
mod connection;
mod directory;
mod events;
mod feed;
mod limits;
mod listing_publisher;
mod map_sender;
mod outbox;
mod rate_limits;
mod seats;

pub use accounts::{Account, PasswordCheck};
pub use config::ServerConfig;
pub use connection::ConnectionId;
pub use events::{ServerEvent, ServerEventListener};
pub use limits::Limits;

use super::origin::Origin;
use super::play_event::PlayEvent;
use super::protocol::*;
use super::room::{Room, RoomConfig, RoomKind};
use super::time::ServerTime;
use crate::map::Library;
use crate::text::Name;
use accounts::Accounts;
use admin::AdminHandler;
use bans::BanList;
use clients::Clients;
use connection::{Connection, ConnectionState, Membership};
use directory::RoomDirectory;
use listing_publisher::ListingPublisher;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rate_limits::RateLimits;
use std::collections::VecDeque;
use std::time::Duration;

/// Timeouts and the list of rooms are looked at no more often than this, however many ticks there are.
const PERIODIC_WORK_EVERY: Duration = Duration::from_millis(100);

/// Work that is too slow for the thread that plays the ticks.
#[derive(Debug, PartialEq, Eq)]
pub enum ServerJob {
    /// The answer goes to [`Server::finish_login`].
    CheckPassword(PasswordCheck),
    SaveBans(Vec<Ban>),
}

/// A server with no I/O and no clock of its own.
///
/// The caller passes in what arrives, calls [`Server::advance`], and then calls each `poll_` method until it is empty.
pub struct Server {
    info: ServerInfo,
    limits: Limits,
    guests_may_join: bool,
    guests_may_create_rooms: bool,
    clients: Clients,
    rooms: RoomDirectory,
    accounts: Accounts,
    bans: BanList,
    rate_limits: RateLimits,
    listing_publisher: ListingPublisher,
    last_periodic_work: ServerTime,
    /// The source of rejoin tokens and of the rooms' seeds.
    secrets: StdRng,
    password_checks: VecDeque<PasswordCheck>,
    events: VecDeque<ServerEvent>,
}

impl Server {
    /// Rejoin tokens and rounds are drawn from `secret_seed`.
    pub fn new(config: ServerConfig, secret_seed: [u8; 32]) -> Server {
        let mut secrets = StdRng::from_seed(secret_seed);
        // An embedded server opens no room beyond the host's.
        let rooms_max = if config.info.is_dedicated { config.limits.rooms.into() } else { 0 };
        let mut rooms = RoomDirectory::new(rooms_max, config.presets, config.library);
        for room in config.rooms {
            rooms.open(room, None, secrets.random());
        }
        Server {
            clients: Clients::new(config.info.is_dedicated),
            info: config.info,
            limits: config.limits,
            guests_may_join: config.guests_may_join,
            guests_may_create_rooms: config.guests_may_create_rooms,
            rooms,
            accounts: Accounts::default(),
            bans: BanList::new(config.bans),
            rate_limits: RateLimits::default(),
            listing_publisher: ListingPublisher::default(),
            last_periodic_work: ServerTime(0),
            secrets,
            password_checks: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub fn info(&self) -> &ServerInfo {
        &self.info
    }

    pub fn rooms(&self) -> impl Iterator<Item = &Room> {
        self.rooms.iter().map(|(_, room)| room)
    }

    pub fn listing(&self) -> Listing {
        self.rooms.listing()
    }

    pub fn set_library(&mut self, library: Library) {
        self.rooms.set_library(library);
    }

    /// Replaces the accounts. Whoever is logged in to one that is gone, or has a new password, is a guest again.
    pub fn set_accounts(&mut self, accounts: Vec<Account>) {
        self.accounts.replace(accounts);
    }

    pub fn connect(&mut self, now: ServerTime, id: ConnectionId, origin: Origin) {
        match self.limits.check_handshakes(&self.clients, origin) {
            Ok(()) => self.clients.add(now, id, origin),
            Err(reason) => self.clients.outbox.close(id, Some(reason)),
        }
    }

    /// Notes a connection's new address. That is not proved yet, so it cannot change whose limits and bans apply.
    pub fn update_origin(&mut self, id: ConnectionId, origin: Origin) {
        if let Some(connection) = self.clients.find_mut(id)
            && connection.origin.identity() == origin.identity()
        {
            connection.origin = origin;
        }
    }

    pub fn receive(&mut self, now: ServerTime, from: ConnectionId, traffic: Traffic) {
        match traffic {
            Traffic::Close(Some(_)) => self.clients.remove(from, &mut self.rooms),
            Traffic::Close(None) => self.clients.remove_lost(from, &mut self.rooms),
            Traffic::Packet(packet) => {
                let handled = match packet {
                    Packet::Message(bytes) => self.handle_message(now, from, &bytes),
                    Packet::Datagram(bytes) => self.clients.handle_datagram(now, from, &bytes, &mut self.rooms),
                };
                if let Err(reason) = handled {
                    self.clients.disconnect(from, reason, &mut self.rooms);
                }
            }
        }
        self.clients.handle_room_events(now, &mut self.rooms);
    }

    /// Takes the answer to a [`ServerJob::CheckPassword`].
    pub fn finish_login(&mut self, check: PasswordCheck, is_right: bool) {
        self.accounts.end_check();
        let Some(connection) = self.clients.find_mut(check.connection) else { return };
        let name = check.account.name.clone();
        if is_right {
            connection.client.account = Some(check.account);
            self.rate_limits.passwords.give_back(check.peer);
            self.clients.outbox.send(check.connection, &Update::LoggedIn(name));
        } else {
            self.report(ServerEvent::WrongPassword { account: name });
            self.clients.outbox.send(check.connection, &Update::Refused(Refusal::WrongLogin));
        }
    }

    /// Plays what is due by `now`, and queues what the clients need to hear.
    pub fn advance(&mut self, now: ServerTime) {
        if now - self.last_periodic_work >= PERIODIC_WORK_EVERY {
            self.last_periodic_work = now;
            self.clients.handle_timeouts(now, &mut self.rooms);
            self.listing_publisher.publish(now, &mut self.clients, &self.rooms);
        }
        self.rooms.update_all(|room| room.advance(now));
        self.clients.handle_room_events(now, &mut self.rooms);
        self.clients.send_due(now, &mut self.rooms);
    }

    /// Lets the bots choose their keys for the next tick. This can wait until the outgoing packets have left.
    pub fn plan_bot_moves(&mut self) {
        self.rooms.update_all(Room::plan_bot_moves);
    }

    /// Ends every game and closes every connection.
    pub fn stop(&mut self) {
        self.rooms.update_all(Room::shut_down);
        let reason =
            if self.info.is_dedicated { DisconnectReason::ServerStopped } else { DisconnectReason::GamemasterLeft };
        self.clients.disconnect_all(&reason);
    }

    /// When a room next has something to play.
    pub fn next_tick(&self) -> Option<ServerTime> {
        self.rooms.next_wake()
    }

    /// When [`Server::advance`] must next be called, if nothing arrives before.
    pub fn next_wake(&self) -> Option<ServerTime> {
        let earliest = self.last_periodic_work + PERIODIC_WORK_EVERY;
        let timeout = self.clients.next_timeout(self.last_periodic_work).map(|due| due.max(earliest));
        timeout.into_iter().chain(self.next_tick()).min()
    }

    pub fn poll_outgoing(&mut self) -> Option<(ConnectionId, Traffic)> {
        self.clients.outbox.pop()
    }

    pub fn poll_job(&mut self) -> Option<ServerJob> {
        match self.password_checks.pop_front() {
            Some(check) => Some(ServerJob::CheckPassword(check)),
            None => self.bans.take_unsaved().map(ServerJob::SaveBans),
        }
    }

    /// The next event for the operator's log.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front().or_else(|| self.rooms.poll_server_event())
    }

    /// The next event of the games that are being played.
    pub fn poll_play_event(&mut self) -> Option<(RoomId, PlayEvent)> {
        self.rooms.poll_play_event()
    }

    /// Queues an event for the operator, behind the rooms' events that came before it.
    fn report(&mut self, event: ServerEvent) {
        while let Some(earlier) = self.rooms.poll_server_event() {
            self.events.push_back(earlier);
        }
        self.events.push_back(event);
    }
}

// The handshake. An error from one of these methods closes the connection.
impl Server {
    fn handle_message(&mut self, now: ServerTime, from: ConnectionId, bytes: &[u8]) -> Result<(), DisconnectReason> {
        let Some(connection) = self.clients.find_mut(from) else { return Ok(()) };
        if !connection.try_take_message(now) {
            return Err(DisconnectReason::Misbehaved);
        }
        match connection.state {
            ConnectionState::AwaitsHello => {
                check_hello(bytes)?;
                connection.state = ConnectionState::AwaitsEntryRequest;
                let game_running = self.rooms().any(|room| room.live().is_some());
                self.clients.outbox.send(from, &Update::Greeting { game_running, server: self.info.clone() });
                Ok(())
            }
            ConnectionState::AwaitsEntryRequest => {
                connection.last_heard = now;
                let request = codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))?;
                self.handle_entry_request(now, from, request)
            }
            _ => {
                let request: Request = codec::decode(bytes).or(Err(DisconnectReason::Misbehaved))?;
                if request.is_edit() {
                    connection.edits_unanswered += 1;
                }
                let has_just_left_a_room = connection.has_just_left_a_room(now);
                match self.handle_request(now, from, request) {
                    Ok(()) => {}
                    Err(Refusal::NotGamemaster) if has_just_left_a_room => {}
                    Err(Refusal::NotGamemaster) => return Err(DisconnectReason::Misbehaved),
                    Err(refusal) => self.clients.outbox.send(from, &Update::Refused(refusal)),
                }
                Ok(())
            }
        }
    }

    fn handle_entry_request(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        request: EntryRequest,
    ) -> Result<(), DisconnectReason> {
        let (join_request, only_room) = match request {
            EntryRequest::Rejoin(token) => return self.clients.rejoin(now, id, token, &mut self.rooms),
            EntryRequest::Join(join_request) => (Some(join_request), self.rooms.only_room()),
            EntryRequest::Browse(join_request) => (join_request, None),
        };
        let has_players = join_request.is_some();
        self.accept_client(id, join_request)?;
        let mut obstacle = None;
        if let Some(room) = only_room {
            match self.enter_room(now, id, room, None) {
                Ok(()) => return Ok(()),
                // The player can mend these from the list of rooms.
                Err(
                    reason @ (DisconnectReason::PasswordNeeded
                    | DisconnectReason::LoginNeeded
                    | DisconnectReason::NameReserved(_)),
                ) => obstacle = Some(reason),
                Err(reason) => return Err(reason),
            }
        }
        self.listing_publisher.set_watching(id, has_players, &mut self.clients, &self.rooms);
        self.clients.move_outside(id, obstacle, &mut self.rooms);
        Ok(())
    }

    /// Lets a client onto the server, if the limits allow it. An operator has no `join_request`.
    fn accept_client(&mut self, id: ConnectionId, join_request: Option<JoinRequest>) -> Result<(), DisconnectReason> {
        let connection = self.clients.connection(id);
        self.limits.check_connections(&self.clients, connection.origin)?;
        if let Some(request) = &join_request {
            self.bans.check(connection.origin)?;
            self.limits.check_players(&self.clients, connection, &request.players)?;
        } else {
            self.limits.check_operators(&self.clients, connection.origin)?;
        }
        if let Some(connection) = self.clients.find_mut(id) {
            connection.state = ConnectionState::Outside;
            connection.client.join_request = join_request;
        }
        Ok(())
    }
}

fn check_hello(bytes: &[u8]) -> Result<(), DisconnectReason> {
    match codec::decode(bytes) {
        Ok(Hello::OURS) => Ok(()),
        Ok(Hello { game, .. }) if game == Hello::OURS.game => Err(DisconnectReason::OtherVersion { version: VERSION }),
        _ => Err(DisconnectReason::OtherGame),
    }
}

// Requests after the handshake.
impl Server {
    /// A request for a room from a client that is in none is merely late, and is not refused.
    fn handle_request(&mut self, now: ServerTime, from: ConnectionId, request: Request) -> Result<(), Refusal> {
        let connection = self.clients.connection(from);
        if !self.rate_limits.messages.try_take(now, connection.origin.identity()) {
            return Err(Refusal::TooFast);
        }
        match &request {
            Request::Directory(request) => return self.handle_directory_request(now, from, request.clone()),
            Request::Gamemaster(GamemasterRequest::AddBot(_)) => {
                self.limits.check_bots(&self.rooms, connection.origin)?
            }
            Request::Players(group) => {
                self.limits.check_players(&self.clients, connection, group)?;
                if connection.membership().is_some() {
                    self.accounts.check_names(connection, group)?;
                }
            }
            _ => {}
        }
        if let ConnectionState::Seated(Membership { room, member }, _) = connection.state {
            self.rooms.update(room, |room| room.handle_request(now, member, request.clone())).transpose()?;
        }
        // The client brings its players and its readiness to its next room.
        if let Some(connection) = self.clients.find_mut(from)
            && let Some(join_request) = &mut connection.client.join_request
        {
            match request {
                Request::Players(group) => join_request.players = group,
                Request::AlwaysReady(is_always_ready) => join_request.always_ready = is_always_ready,
                _ => {}
            }
        }
        Ok(())
    }

    fn handle_directory_request(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        request: DirectoryRequest,
    ) -> Result<(), Refusal> {
        let connection = self.clients.connection(id);
        let asks_for_a_list = matches!(request, DirectoryRequest::Watch(true) | DirectoryRequest::Admin(_));
        let is_admin = self.accounts.logged_in_admin(connection).is_some();
        if asks_for_a_list && !is_admin && !self.rate_limits.lists.try_take(now, connection.origin.identity()) {
            return Err(Refusal::TooFast);
        }
        match request {
            DirectoryRequest::Watch(watches) => {
                self.listing_publisher.set_watching(id, watches, &mut self.clients, &self.rooms);
            }
            DirectoryRequest::Enter { room, password } => self.enter_room(now, id, room, password)?,
            DirectoryRequest::Create { name, preset, password } => {
                self.create_room(now, id, name, &preset, password)?
            }
            DirectoryRequest::LeaveRoom if self.info.is_dedicated => {
                self.clients.move_outside(id, None, &mut self.rooms)
            }
            DirectoryRequest::LeaveRoom => {}
            DirectoryRequest::LogIn { name, password } => self.begin_login(now, id, &name, password)?,
            DirectoryRequest::Admin(request) => {
                let reply = self.handle_admin_request(id, request)?;
                self.clients.outbox.send(id, &Update::Admin(reply));
            }
        }
        Ok(())
    }

    /// Checks what keeps someone out of every room, and from seeing who is in them.
    fn check_ban_and_login(&self, connection: &Connection) -> Result<(), DisconnectReason> {
        self.bans.check(connection.origin)?;
        let may_join = self.guests_may_join || self.accounts.logged_in(connection).is_some();
        if may_join { Ok(()) } else { Err(DisconnectReason::LoginNeeded) }
    }

    /// Makes the checks that hold for any room, counts the attempt, and returns the client's request to join.
    fn begin_join(&mut self, now: ServerTime, id: ConnectionId) -> Result<JoinRequest, DisconnectReason> {
        let connection = self.clients.connection(id);
        let request = connection.client.join_request.clone().ok_or(DisconnectReason::Misbehaved)?;
        self.check_ban_and_login(connection)?;
        self.accounts.check_names(connection, &request.players)?;
        if !self.rate_limits.joins.try_take(now, connection.origin.identity()) {
            return Err(DisconnectReason::Busy);
        }
        Ok(request)
    }

    fn enter_room(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        room_id: RoomId,
        password: Option<Password>,
    ) -> Result<(), DisconnectReason> {
        let connection = self.clients.connection(id);
        if connection.membership().is_some_and(|present| present.room == room_id) {
            return Ok(());
        }
        let origin = connection.origin;
        let request = self.begin_join(now, id)?;
        let room = self.rooms.get(room_id).ok_or(DisconnectReason::RoomClosed(None))?;
        if room.access().is_locked() && origin != Origin::Host {
            let password = password.ok_or(DisconnectReason::PasswordNeeded)?;
            if !self.rate_limits.passwords.try_take(now, origin.identity()) {
                return Err(DisconnectReason::TooManyGuesses);
            }
            if !room.access().opens_with(&password) {
                return Err(DisconnectReason::WrongPassword);
            }
            self.rate_limits.passwords.give_back(origin.identity());
        }
        room.check_join(origin, &request)?;
        if room.access().asks_first() && !self.rate_limits.applications.try_take(now, origin.identity()) {
            return Err(DisconnectReason::Busy);
        }
        self.clients.join_room(id, room_id, request, &mut self.rooms, &mut self.secrets);
        Ok(())
    }

    fn create_room(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        name: Name,
        preset: &Name,
        password: Option<Password>,
    ) -> Result<(), Refusal> {
        let request = self.begin_join(now, id)?;
        let connection = self.clients.connection(id);
        if !self.guests_may_create_rooms && self.accounts.logged_in(connection).is_none() {
            return Err(DisconnectReason::LoginNeeded.into());
        }
        let rules = self.rooms.check_new_room(&name, preset)?;
        let creator = connection.origin.identity().ok_or(Refusal::TooManyRooms)?;
        self.limits.check_rooms_of_peer(&self.rooms, connection.origin)?;
        let config = RoomConfig { password, ..RoomConfig::new(name, RoomKind::Created { ask_first: false }, rules) };
        let room = self.rooms.open(config, Some(creator), self.secrets.random());
        self.clients.join_room(id, room, request, &mut self.rooms, &mut self.secrets);
        Ok(())
    }

    fn begin_login(
        &mut self,
        now: ServerTime,
        id: ConnectionId,
        name: &Name,
        password: Password,
    ) -> Result<(), Refusal> {
        let peer = self.clients.connection(id).origin.identity();
        if self.accounts.has_too_many_checks_pending() {
            return Err(Refusal::TooFast);
        }
        if !self.rate_limits.passwords.try_take(now, peer) {
            return Err(DisconnectReason::TooManyGuesses.into());
        }
        let account = self.accounts.begin_check(name)?;
        self.password_checks.push_back(PasswordCheck { connection: id, peer, account, password });
        Ok(())
    }

    /// Whatever changes anything, or shows an address, needs an admin account.
    fn handle_admin_request(&mut self, id: ConnectionId, request: AdminRequest) -> Result<AdminReply, Refusal> {
        let connection = self.clients.connection(id);
        let admin = self.accounts.logged_in_admin(connection).map(|account| account.name.clone());
        if admin.is_none() {
            match request {
                AdminRequest::Rooms => {}
                AdminRequest::Players => self.check_ban_and_login(connection)?,
                _ => return Err(Refusal::NotAdmin),
            }
        }
        let mut handler = AdminHandler {
            rooms: &mut self.rooms,
            bans: &mut self.bans,
            secrets: &mut self.secrets,
            is_admin: admin.is_some(),
        };
        let result = handler.carry_out(request.clone());
        let only_reads = matches!(request, AdminRequest::Rooms | AdminRequest::Players | AdminRequest::Bans);
        if !only_reads && let Some(admin) = admin {
            self.report(ServerEvent::AdminRequest { admin, request, refusal: result.as_ref().err().cloned() });
        }
        result
    }
}

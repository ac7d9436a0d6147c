//! One connection to a server, as host or as guest, from connecting to leaving.

mod embedded_server;
mod local_players;
mod personal_bests;
mod rejoin;
mod rules_draft;

pub use embedded_server::{ClosingPorts, EmbeddedServer};

use super::keep_awake::KeepAwake;
use crate::engine::bots::Level;
use crate::engine::rules::Rules;
use crate::map::Cache;
use crate::net::address::Address;
use crate::net::client::{ClientState, DirectoryView, LinkStats, MessageLog, RoomView, Status};
use crate::net::protocol::{
    DirectoryRequest, EntryRequest, GamemasterRequest, Refusal, Request, RoomId, RoundHeader, Stage,
};
use crate::net::transport::{ClientOptions, ClientThread, Destination, ListenAddress, ServerStartError};
use crate::replay::{Ghost, RecordedRound, Recorder};
use crate::storage::{self, RejoinTicket, Settings, Store};
use crate::ui::widgets;
use egui::Context;
use local_players::LocalPlayers;
use personal_bests::PersonalBests;
use rejoin::Rejoining;
use rules_draft::RulesDraft;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// What any session is started with.
pub struct SessionSetup<'a> {
    pub context: &'a Context,
    pub store: &'a Store,
    pub recorder: &'a Recorder,
}

/// What kind of game this computer is to host.
#[derive(Clone, Copy)]
pub enum HostingPlan {
    /// A lobby with the rules and maps of the settings. Without `listen`, nobody else can join.
    Lobby { listen: Option<ListenAddress> },
    /// A game that starts at once, for the first local player alone.
    AgainstBots { rules: Rules, bots: &'static [Level] },
}

/// Where a session is, which decides its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Connecting,
    RoomList,
    Lobby,
    Round,
}

/// The client, the embedded server if this computer hosts, and what the window knows of both.
pub struct GameSession {
    /// Declared before the server so that it drops first, and can say goodbye.
    pub client: Arc<ClientThread>,
    pub server: Option<EmbeddedServer>,
    /// The client's latest state.
    pub state: ClientState,
    pub log: MessageLog,
    pub link_stats: LinkStats,
    /// The server's last refusal, and when it came.
    pub last_refusal: Option<(Refusal, Instant)>,
    pub personal_bests: PersonalBests,
    /// The recording of the last round that was decided, with that round's header.
    pub decided_round: Option<(Arc<RoundHeader>, Arc<RecordedRound>)>,
    /// The best lap to race against, in a time trial.
    pub ghost: Option<Arc<Ghost>>,
    pub has_asked_for_fire_key: bool,
    room_last_tried: Option<RoomId>,
    requests_sent: u64,
    /// The edits that the client's thread may not have taken yet, each after its number among the requests.
    recent_edits: Vec<(u64, Request)>,
    /// These are sent as soon as the client has a seat.
    first_requests: Vec<Request>,
    rules_draft: RulesDraft,
    local_players: LocalPlayers,
    rejoining: Rejoining,
    /// Whether the server was last asked to send the list of rooms. None if it has not been told.
    watches_room_list: Option<bool>,
    is_paused_for_dialog: bool,
    keep_awake: Option<KeepAwake>,
}

impl GameSession {
    pub fn host(setup: &SessionSetup, plan: HostingPlan) -> Result<GameSession, ServerStartError> {
        let settings = setup.store.settings();
        let server = match plan {
            HostingPlan::Lobby { listen } => {
                EmbeddedServer::start(setup, listen, settings.rules, settings.maps.clone())?
            }
            HostingPlan::AgainstBots { rules, .. } => EmbeddedServer::start(setup, None, rules, Vec::new())?,
        };
        // With no lobby to pass through, remembered players who are not here could not be left out.
        let local_players = LocalPlayers::new(matches!(plan, HostingPlan::AgainstBots { .. }));
        let entry = EntryRequest::Join(local_players.join_request(settings));
        let mut session = GameSession::start(setup, Destination::Own(&server.thread), entry, local_players)?;
        session.server = Some(server);
        if let HostingPlan::AgainstBots { bots, .. } = plan {
            let add_bots = bots.iter().map(|&level| Request::Gamemaster(GamemasterRequest::AddBot(level)));
            let start = [Request::Ready(true), Request::Gamemaster(GamemasterRequest::Start)];
            session.first_requests = add_bots.chain(start).collect();
        }
        Ok(session)
    }

    /// Joins the server at `address`, in the seat that `ticket` names if there is one.
    pub fn join(setup: &SessionSetup, address: Address, ticket: Option<RejoinTicket>) -> io::Result<GameSession> {
        let local_players = LocalPlayers::new(false);
        let (destination, entry) = match &ticket {
            Some(ticket) => (Destination::Pinned(address, ticket.key.clone()), EntryRequest::Rejoin(ticket.token)),
            None => {
                (Destination::Remote(address), EntryRequest::Join(local_players.join_request(setup.store.settings())))
            }
        };
        let mut session = GameSession::start(setup, destination, entry, local_players)?;
        session.rejoining.old_ticket = ticket;
        Ok(session)
    }

    fn start(
        setup: &SessionSetup,
        destination: Destination,
        entry: EntryRequest,
        local_players: LocalPlayers,
    ) -> io::Result<GameSession> {
        let context = setup.context.clone();
        let options = ClientOptions {
            map_cache: Some(Cache(storage::map_cache_folder(setup.store.folder()))),
            recorder: Some(setup.recorder.listener()),
            on_events: Some(Box::new(move || widgets::keep_animating(&context))),
        };
        Ok(GameSession {
            client: Arc::new(ClientThread::start(destination, entry, options)?),
            server: None,
            state: ClientState::default(),
            log: MessageLog::default(),
            link_stats: LinkStats::default(),
            last_refusal: None,
            personal_bests: PersonalBests::default(),
            decided_round: None,
            ghost: None,
            has_asked_for_fire_key: false,
            room_last_tried: None,
            requests_sent: 0,
            recent_edits: Vec::new(),
            first_requests: Vec::new(),
            rules_draft: RulesDraft::default(),
            local_players,
            rejoining: Rejoining::default(),
            watches_room_list: None,
            is_paused_for_dialog: false,
            keep_awake: None,
        })
    }

    pub fn room(&self) -> &RoomView {
        &self.state.room
    }

    pub fn directory(&self) -> &DirectoryView {
        &self.state.directory
    }

    pub fn place(&self) -> Place {
        match self.state.status {
            Status::Outside => Place::RoomList,
            Status::Waiting { .. } => Place::Connecting,
            _ if !self.has_seat() => Place::Connecting,
            _ if self.state.round.is_some() => Place::Round,
            _ => Place::Lobby,
        }
    }

    pub fn has_seat(&self) -> bool {
        self.room().my_players().next().is_some()
    }

    /// True for a game on this computer alone, which has no socket.
    pub fn is_local(&self) -> bool {
        self.server.as_ref().is_some_and(|server| server.thread.address().is_none())
    }

    pub fn is_on_dedicated_server(&self) -> bool {
        self.directory().server.as_ref().is_some_and(|server| server.is_dedicated)
    }

    /// The room whose password a refusal is about. A server with one room tries that room without being asked.
    pub fn room_last_tried(&self) -> Option<RoomId> {
        self.room_last_tried.or(self.directory().listing.rooms.first().map(|room| room.id))
    }

    /// The rules as the gamemaster last set them here, which the room may not have been sent yet.
    pub fn rules(&self) -> Rules {
        self.rules_draft.rules().unwrap_or(self.room().rules)
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules_draft.set(rules, Instant::now());
    }

    /// Sends the rules if they have changed. See [`RulesDraft::take_unsent`].
    pub fn send_rules(&mut self, is_slider_dragged: bool) {
        if let Some(rules) = self.rules_draft.take_unsent(Instant::now(), is_slider_dragged) {
            self.send_now(Request::Gamemaster(GamemasterRequest::Rules(rules)));
        }
    }

    /// Rules that were set before the request go first, so that a game starts with them.
    pub fn send(&mut self, request: Request) {
        if let Request::Directory(DirectoryRequest::Enter { room, .. }) = &request {
            self.room_last_tried = Some(*room);
        }
        self.send_rules(false);
        self.send_now(request);
    }

    /// Passes on to the room and the embedded server whatever differs between the two.
    pub fn apply_settings(&mut self, before: &Settings, now: &Settings) {
        for request in self.local_players.requests_for_change(before, now) {
            self.send_now(request);
        }
        let Some(server) = &self.server else { return };
        if before.announce_on_lan != now.announce_on_lan {
            server.thread.announce(now.announce_on_lan);
        }
        if before.ask_before_joining != now.ask_before_joining {
            self.send_now(Request::Gamemaster(GamemasterRequest::AskFirst(now.ask_before_joining)));
        }
    }

    /// The server sends the list of rooms only while it is on the screen.
    pub fn watch_room_list(&mut self, is_dialog_open: bool) {
        let watches = is_dialog_open || self.state.status == Status::Outside;
        let is_connected = matches!(self.state.status, Status::Outside | Status::Joined);
        if is_connected && self.watches_room_list != Some(watches) {
            self.watches_room_list = Some(watches);
            self.send_now(Request::Directory(DirectoryRequest::Watch(watches)));
        }
    }

    /// Pauses the game while a dialog covers it, if nobody plays from another computer.
    pub fn pause_for_dialog(&mut self) {
        self.is_paused_for_dialog = self.is_local() && self.room().stage == Stage::Playing { paused_by: None };
        if self.is_paused_for_dialog {
            self.send(Request::Pause);
        }
    }

    pub fn resume_after_dialog(&mut self) {
        if std::mem::take(&mut self.is_paused_for_dialog) {
            self.send(Request::Resume);
        }
    }

    /// Takes the client's new state, and keeps what is worth keeping of it: records, keys and the rejoin ticket.
    pub fn set_state(&mut self, mut state: ClientState, store: &mut Store) {
        // After a reconnection the room has no players until the server sends them again, so the old view stays.
        let is_in_no_room = matches!(state.status, Status::Outside | Status::Waiting { .. });
        if state.room.my_players().next().is_none() && !is_in_no_room {
            state.room = self.room().clone();
        }
        self.recent_edits.retain(|&(number, _)| number > state.requests_taken);
        for (_, edit) in &self.recent_edits {
            state.room.assume_edit(edit);
        }
        let before = std::mem::replace(&mut self.state, state);

        if self.room().member != before.room.member {
            self.rejoining.forget_seat();
            self.rules_draft = RulesDraft::default();
        }
        if let Some(round) = &self.state.round {
            self.rules_draft = RulesDraft::default();
            self.personal_bests.follow(round, store.records_mut());
        }
        for request in self.local_players.requests_to_catch_up(&before, &self.state, store.settings()) {
            self.send_now(request);
        }
        if self.has_seat() {
            for request in std::mem::take(&mut self.first_requests) {
                self.send_now(request);
            }
        }
        self.remember_server(store);
    }

    pub fn note_refusal(&mut self, refusal: &Refusal, settings: &mut Settings) {
        self.last_refusal = Some((refusal.clone(), Instant::now()));
        self.local_players.undo_if_refused(refusal, settings);
    }

    /// Keeps the screen on during a game, if the window `may_ask` the system.
    pub fn keep_screen_on(&mut self, may_ask: bool) {
        if may_ask && self.state.round.is_some() {
            self.keep_awake.get_or_insert_with(KeepAwake::start);
        } else {
            self.keep_awake = None;
        }
    }

    /// Gives the room the host's own maps, which are read once its rules call for maps.
    pub fn offer_own_maps(&mut self) {
        let needs_maps = self.room().rules.mode.info().map_kind.is_some();
        if let Some(library) = self.server.as_mut().and_then(|server| server.poll_maps(needs_maps)) {
            self.client.set_local_maps(library.clone());
            if let Some(server) = &self.server {
                server.thread.set_library(library);
            }
        }
    }

    /// Deletes the ticket that this session began with, once the server has turned it down.
    pub fn discard_old_ticket(&self, config_dir: &Path) {
        if let Some(ticket) = &self.rejoining.old_ticket {
            ticket.discard(config_dir);
        }
    }

    fn send_now(&mut self, request: Request) {
        self.requests_sent += 1;
        if request.is_edit() {
            self.state.room.assume_edit(&request);
            self.recent_edits.push((self.requests_sent, request.clone()));
        }
        self.client.send(request);
    }

    fn remember_server(&mut self, store: &mut Store) {
        let (Some(address), Some(key)) = (self.client.address(), self.client.fingerprint()) else { return };
        if matches!(self.state.status, Status::Joined | Status::Outside) {
            store.trusted_keys_mut().check_and_remember(address, &key);
            store.settings_mut().remember_address(address);
        }
        if let Some(token) = self.state.token.filter(|_| self.has_seat()) {
            self.rejoining.keep_ticket(RejoinTicket { address: address.clone(), key, token }, store.folder());
        }
    }
}

impl Drop for GameSession {
    fn drop(&mut self) {
        // The server cannot be told that we leave, so it goes on holding the seat.
        if self.state.status == Status::Reconnecting && self.client.ending().is_none() {
            self.rejoining.leave_ticket_behind();
        }
    }
}

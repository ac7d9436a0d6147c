//! One stay in a room, as host or guest, from connecting to leaving.

mod hosting;

mod records;

pub use hosting::ClosingPorts;

use crate::app::awake::Awake;
use crate::app::screens::RoomScreens;
use crate::app::sound::Speaker;
use crate::engine::rules::Rules;
use crate::map::Cache;
use crate::net::address::Address;
use crate::net::client::{ClientEvent, ClientState, DirectoryView, LinkStats, MessageLog, RoomView, Status};
use crate::net::discovery::MappingState;
use crate::net::protocol::{DirectoryRequest, EntryRequest, GamemasterRequest, JoinRequest, Os, Refusal, Request};
use crate::net::protocol::{News, Results};
use crate::net::transport::{ClientOptions, ClientThread, Destination, ListenAddress, ServerStartError};
use crate::render::SoundCue;
use crate::replay::Recorder;
use crate::storage::ticket::{Kept, RejoinTicket};
use crate::storage::{Settings, Store};
use egui::Context;
use hosting::Hosting;
use records::{Attempt, Records};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

const RULES_EVERY: Duration = Duration::from_millis(80);

pub struct GameSession {
    /// Before the host, so that it is dropped first.
    pub session: Arc<ClientThread>,
    pub hosting: Option<Hosting>,
    /// What friends can join.
    pub addresses: Vec<Address>,
    pub status: Status,
    pub hall: DirectoryView,
    pub view: RoomView,
    pub state: ClientState,
    pub log: MessageLog,
    pub refusal: Option<(Refusal, Instant)>,
    pub link: LinkStats,
    pub screens: RoomScreens,
    pub records: Records,
    /// The gamemaster's rules as last set, which the room may not have echoed yet.
    own_rules: Option<Rules>,
    rules_unsent_since: Option<Instant>,
    /// Sent once in the room.
    opening: Vec<Request>,
    /// Only the first local player takes part.
    is_solo: bool,
    /// The last local player has been added during this visit, and the room may refuse them.
    has_added_player: bool,
    /// As last told to the server.
    watches: Option<bool>,

    has_round: bool,
    ticket: Option<Kept>,
    /// The ticket of an earlier run that this visit began with.
    pub rejoins_with: Option<RejoinTicket>,
    awake: Option<Awake>,
}

fn application(settings: &Settings, is_solo: bool) -> EntryRequest {
    EntryRequest::Join(JoinRequest {
        players: settings.party(is_solo),
        os: Os::ours(),
        always_ready: settings.always_ready,
    })
}

impl GameSession {
    pub fn host(
        context: &Context,
        listen: Option<ListenAddress>,
        rules: Rules,
        opening: Vec<Request>,
        store: &Store,
        recorder: &Recorder,
    ) -> Result<GameSession, ServerStartError> {
        // With no lobby to pass through, remembered players who are not here could not be left out.
        let is_solo = opening.contains(&Request::Gamemaster(GamemasterRequest::Start));
        let hosting =
            Hosting::start(listen, (rules, if is_solo { Vec::new() } else { store.settings.maps.clone() }), store)?;
        let mut visit = GameSession::start(
            context,
            (store, recorder),
            Destination::Own(&hosting.host),
            application(&store.settings, is_solo),
        )?;
        visit.is_solo = is_solo;
        visit.addresses = hosting.host.address().map(Address::to_share).unwrap_or_default();
        (visit.hosting, visit.own_rules, visit.opening) = (Some(hosting), Some(rules), opening);
        Ok(visit)
    }

    pub fn join(
        context: &Context,
        address: Address,
        ticket: Option<RejoinTicket>,
        store: &Store,
        recorder: &Recorder,
    ) -> io::Result<GameSession> {
        let (destination, entry) = match &ticket {
            Some(ticket) => (Destination::Pinned(address, ticket.key.clone()), EntryRequest::Rejoin(ticket.token)),
            None => (Destination::Remote(address), application(&store.settings, false)),
        };
        let mut visit = GameSession::start(context, (store, recorder), destination, entry)?;
        visit.rejoins_with = ticket;
        Ok(visit)
    }

    fn start(
        context: &Context,
        (store, recorder): (&Store, &Recorder),
        destination: Destination,
        entry: EntryRequest,
    ) -> io::Result<GameSession> {
        let (context, cache) = (context.clone(), Cache(crate::storage::data_folder(store.folder()).join("map-cache")));
        Ok(GameSession {
            session: Arc::new(ClientThread::start(
                destination,
                entry,
                ClientOptions {
                    map_cache: Some(cache),
                    recorder: Some(recorder.listener()),
                    on_events: Some(Box::new(move || crate::ui::widgets::keep_animating(&context))),
                },
            )?),
            hosting: None,
            addresses: Vec::new(),
            status: Status::Connecting,
            hall: DirectoryView::default(),
            view: RoomView::default(),
            state: ClientState::default(),
            log: MessageLog::default(),
            refusal: None,
            link: LinkStats::default(),
            screens: RoomScreens::default(),
            records: Records::default(),
            own_rules: None,
            rules_unsent_since: None,
            opening: Vec::new(),
            is_solo: false,
            has_added_player: false,
            watches: None,

            has_round: false,
            ticket: None,
            rejoins_with: None,
            awake: None,
        })
    }

    /// A game on this computer alone, with no socket.
    pub fn is_local(&self) -> bool {
        self.hosting.as_ref().is_some_and(|hosting| hosting.host.address().is_none())
    }

    pub fn has_rooms(&self) -> bool {
        self.hall.server.as_ref().is_some_and(|server| server.is_dedicated)
    }

    pub fn mapping(&self) -> Option<MappingState> {
        self.hosting.as_ref()?.mapping()
    }

    pub fn has_entered(&self) -> bool {
        self.view.my_players().next().is_some()
    }

    pub fn is_in_round(&self) -> bool {
        self.has_round
    }

    pub fn rules(&self) -> Rules {
        self.own_rules.unwrap_or(self.view.rules)
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.own_rules = Some(rules);
        self.rules_unsent_since.get_or_insert_with(Instant::now);
    }

    /// While a slider `is_dragged`, only now and then, or a server would take it for a flood.
    pub fn send_rules(&mut self, is_dragged: bool) {
        if self.rules_unsent_since.take_if(|since| !is_dragged || since.elapsed() > RULES_EVERY).is_some() {
            self.request(&Request::Gamemaster(GamemasterRequest::Rules(self.rules())));
        }
    }

    /// Passes on to the room whatever differs.
    pub fn apply_settings(&mut self, before: &Settings, now: &Settings) {
        self.has_added_player = now.players().len() > before.players().len()
            || (self.has_added_player && now.players().len() == before.players().len());
        self.is_solo &= !self.has_added_player;
        if let Some(hosting) = self.hosting.as_ref().filter(|_| before.announce_on_lan != now.announce_on_lan) {
            hosting.host.announce(now.announce_on_lan);
        }
        let asks_anew = before.ask_before_joining != now.ask_before_joining && self.hosting.is_some();
        let requests = [
            (before.party(self.is_solo) != now.party(self.is_solo)).then(|| Request::Players(now.party(self.is_solo))),
            (before.always_ready != now.always_ready).then_some(Request::AlwaysReady(now.always_ready)),
            asks_anew.then_some(Request::Gamemaster(GamemasterRequest::AskFirst(now.ask_before_joining))),
        ];
        requests.iter().flatten().for_each(|request| self.request(request));
    }

    /// The list of rooms is sent only while it is on show, as it is outside any room.
    pub fn watch_rooms(&mut self, is_asked_for: bool) {
        let watches = is_asked_for || self.status == Status::Outside;
        if matches!(self.status, Status::Outside | Status::Joined) && self.watches.replace(watches) != Some(watches) {
            self.request(&Request::Directory(DirectoryRequest::Watch(watches)));
        }
    }

    pub fn request(&self, request: &Request) {
        self.session.send(request.clone());
    }

    /// Catches up with the client, and reacts to what is new.
    pub fn follow(&mut self, store: &mut Store, speaker: &Speaker, has_devices: bool) {
        for event in self.session.events().try_iter().collect::<Vec<_>>() {
            self.log.apply(&event);
            match event {
                ClientEvent::StateChanged(state) => self.set_state(*state, store, has_devices),
                ClientEvent::GameOver if matches!(self.view.results.as_deref(), Some(Results::Game(_))) => {
                    speaker.play(SoundCue::Fanfare, 0.0)
                }
                ClientEvent::ApplicantArrived => speaker.play(SoundCue::Knock, 0.0),
                ClientEvent::News(News::Chat(..) | News::Joined(_)) => speaker.play(SoundCue::Message, 0.0),
                ClientEvent::Link(link) => self.link = link,
                ClientEvent::Refused(refusal) => {
                    if self.has_added_player && matches!(&refusal, Refusal::KeptOut(why) if why.is_capacity_limit()) {
                        let mut players = store.settings.players();
                        players.pop();
                        store.settings.set_players(players);
                    }
                    self.refusal = Some((refusal, Instant::now()));
                }
                _ => {}
            }
        }
    }

    fn set_state(&mut self, state: ClientState, store: &mut Store, has_devices: bool) {
        self.state = state.clone();
        let ClientState { status, directory, room: view, token, round, .. } = state;
        self.hall = directory;
        let has_round = round.is_some();
        let attempt = round.and_then(Attempt::of);
        // A new connection's view is empty for a moment; the old one is better until it fills.
        if view.my_players().next().is_some() || matches!(status, Status::Outside | Status::Waiting { .. }) {
            if view.member != self.view.member {
                (self.ticket, self.screens) = Default::default();
                self.own_rules = self.own_rules.filter(|_| self.hosting.is_some());
            }
            let before = std::mem::replace(&mut self.view, view);

            self.reconcile(&before, status == Status::Joined && self.status != status, &mut store.settings);
        }
        (self.status, self.has_round) = (status, has_round);
        self.own_rules = self.own_rules.filter(|_| !has_round);
        self.awake = (has_round && has_devices).then(|| self.awake.take().unwrap_or_else(Awake::begin));
        attempt.into_iter().for_each(|attempt| self.records.follow(attempt, &mut store.settings));
        if let (Some(address), Some(key), Status::Joined | Status::Outside) =
            (self.session.address(), self.session.fingerprint(), &self.status)
        {
            store.settings.meet_server(address, &key);
            store.settings.remember(address);
        }
        if self.has_entered() {
            std::mem::take(&mut self.opening).iter().for_each(|request| self.request(request));
            if let (None, Some(address), Some(key), Some(token)) =
                (&self.ticket, self.session.address(), self.session.fingerprint(), token)
            {
                let ticket = RejoinTicket { address: address.clone(), key, token };
                ticket.discard(store.folder());
                self.ticket = Some(ticket.keep(store.folder()));
            }
        }
    }

    /// Keeps the settings and the room in agreement, when a change was lost with the link, came
    /// during a game, or was refused.
    fn reconcile(&mut self, before: &RoomView, is_back: bool, settings: &mut Settings) {
        self.has_added_player &= self.has_entered() && settings.players().len() > self.view.my_players().count();
        let may_change = (is_back || before.am_in_game()) && !self.view.am_in_game();
        let requests = [
            is_back.then_some(Request::AlwaysReady(settings.always_ready)),
            may_change.then(|| Request::Players(settings.party(self.is_solo))),
        ];
        requests.iter().flatten().for_each(|request| self.request(request));
    }
}

impl Drop for GameSession {
    fn drop(&mut self) {
        let is_cut_off = self.status == Status::Reconnecting;
        if let Some(ticket) = self.ticket.take().filter(|_| is_cut_off) {
            ticket.leave_behind();
        }
    }
}

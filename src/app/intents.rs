//! What the screens can ask for, and carrying it out.

use crate::app::input::Capture;
use crate::app::visit::GameSession;
use crate::app::{App, Notice, Panel};
use crate::engine::Mode;
use crate::engine::bots::Level;
use crate::engine::rules::{Preset, Rules};
use crate::net::address::Address;
use crate::net::client::Ending;
use crate::net::protocol::{DirectoryRequest, DisconnectReason, GamemasterRequest, Refusal, Request, Stage};
use crate::net::transport::{ListenAddress, ServerStartError};
use crate::storage::ticket::RejoinTicket;
use crate::storage::{KeyTrust, Settings};
use crate::text::Name;
use std::net::IpAddr;

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    PlayBots(Mode),
    PlayLocally,
    Host {
        bind: Option<IpAddr>,
        port: Option<u16>,
    },
    Join(Address),
    Leave,
    Quit,
    Request(Request),
    SetRules(Rules),
    SetMaps(Vec<Name>),
    LoadMaps,
    OpenReplay(std::path::PathBuf),
    CloseReplay,
    Show(Option<Panel>),
    Capture(Option<Capture>),
    DismissNotice,
    OpenToInternet(bool),
    /// Sends the password that is being held back from a server whose key is new or has changed.
    Trust,
}

impl From<Request> for Intent {
    fn from(request: Request) -> Intent {
        Intent::Request(request)
    }
}

impl From<GamemasterRequest> for Intent {
    fn from(order: GamemasterRequest) -> Intent {
        Intent::Request(Request::Gamemaster(order))
    }
}

impl From<DirectoryRequest> for Intent {
    fn from(request: DirectoryRequest) -> Intent {
        Intent::Request(Request::Directory(request))
    }
}

impl From<Panel> for Intent {
    fn from(panel: Panel) -> Intent {
        Intent::Show(Some(panel))
    }
}

impl App {
    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::PlayBots(mode) => {
                let party = Rules { target_score: 15, ..Preset::named("party").expect("it is shipped").rules };
                let rules = if mode == party.mode { party } else { Preset::first_of(mode).rules };
                let bots = [Level::Easy, Level::Easy, Level::Normal]
                    .map(|level| Request::Gamemaster(GamemasterRequest::AddBot(level)));
                self.host(
                    None,
                    rules,
                    bots.into_iter()
                        .chain([Request::Ready(true), Request::Gamemaster(GamemasterRequest::Start)])
                        .collect(),
                );
            }
            Intent::PlayLocally => {
                self.host(None, self.store.settings.rules, Vec::new());
            }
            Intent::Host { bind, port } => {
                let settings = &self.store.settings;
                let (listen, rules) =
                    (ListenAddress { ip: bind, port: port.unwrap_or(settings.port.get()) }, settings.rules);
                self.host(Some(listen), rules, Vec::new());
            }
            Intent::Join(address) => {
                let ticket = RejoinTicket::find(self.store.folder())
                    .map(|(ticket, _)| ticket)
                    .filter(|ticket| ticket.address == address);
                self.join(address, ticket);
            }
            Intent::Leave => {
                (self.visit, self.panel, self.capture) = (None, None, None);
                self.ticket = RejoinTicket::find(self.store.folder());
            }
            Intent::Quit => self.context.send_viewport_cmd(egui::ViewportCommand::Close),
            Intent::Request(request) => match self.doubt_about_server(&request) {
                Some(trust) => {
                    self.held_back = Some(request);
                    self.panel = Some(Panel::AskToTrust(trust));
                }
                None => self.request(&request),
            },
            Intent::Trust => {
                let server =
                    self.visit.as_ref().and_then(|visit| visit.session.address().zip(visit.session.fingerprint()));
                if let (Some(request), Some((address, key))) = (self.held_back.take(), server) {
                    self.store.settings.confirm_server(address, key);
                    self.request(&request);
                }
            }
            Intent::OpenToInternet(opens) => {
                if let Some(hosting) = self.visit.as_mut().and_then(|visit| visit.hosting.as_mut()) {
                    hosting.open_to_internet(opens, &self.context, &mut self.closing_ports);
                }
            }
            Intent::SetRules(rules) => {
                self.store.settings.rules = rules;
                self.visit.iter_mut().for_each(|visit| visit.set_rules(rules));
            }
            Intent::SetMaps(names) => {
                self.store.settings.maps.clone_from(&names);
                self.request(&Request::Gamemaster(GamemasterRequest::Maps(names)));
            }
            Intent::OpenReplay(_) if self.visit.is_some() => {
                self.notify(Notice::new("You are in a game", "Leave it to watch a replay."))
            }
            Intent::OpenReplay(path) => self.loading = Some(crate::app::theatre::load(path, &self.context)),
            Intent::CloseReplay => (self.theatre, self.panel) = (None, Some(Panel::Replays)),
            Intent::LoadMaps => {
                let hosting = self.visit.as_mut().and_then(|visit| visit.hosting.as_mut());
                hosting.into_iter().for_each(|hosting| hosting.load_maps(self.store.folder(), &self.context));
            }
            Intent::Show(panel) => self.show_panel(panel),
            Intent::Capture(capture) => self.capture = capture,
            Intent::DismissNotice => _ = self.notices.pop_front(),
        }
    }

    /// Passes on to the devices and the room whatever differs from `before`.
    pub(super) fn apply_settings(&mut self, before: Option<&Settings>) {
        let now = &self.store.settings;
        self.controls.set_maps(now.players().iter().map(|player| player.keys).collect());
        self.recorder.set_replay_folder(now.record_games.then(|| crate::storage::replay_shelf(self.store.folder())));
        self.speaker.volume = if now.muted { 0.0 } else { now.volume_percent.share() };
        if let (Some(before), Some(visit)) = (before, &mut self.visit) {
            visit.apply_settings(before, now);
        }
    }

    pub(super) fn follow_replays(&mut self) {
        if let Some(file) =
            self.context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.carry_out(Intent::OpenReplay(file));
        }
        match self.loading.as_ref().and_then(|loading| loading.try_recv().ok()) {
            Some(Ok(theatre)) => (self.theatre, self.panel) = (Some((theatre, None)), None),
            Some(Err(text)) => self.notify(Notice::new("Could not open the replay", text)),
            None => {}
        }
        for event in self.recorder.take_events() {
            use crate::replay::RecorderEvent;
            match event {
                RecorderEvent::RoundDecided { header, round } => self.recorded.decided = Some((header, round)),
                RecorderEvent::Ghost(ghost) => self.recorded.ghost = ghost,
                RecorderEvent::Failed { path, error } => {
                    let text = format!("Could not record to {}: {error}. Games go on without it.", path.display());
                    self.notify(Notice::new("Not recorded", text));
                }
            }
        }
    }

    pub(super) fn follow_visit(&mut self) {
        let Some(visit) = &mut self.visit else { return };
        let place = |visit: &GameSession| (visit.view.member, visit.is_in_round());
        let (place_before, last_line) = (place(visit), visit.refusal.as_ref().map(|(_, at)| *at));
        let was_playing = visit.view.am_in_game();
        visit.follow(&mut self.store, &self.speaker, self.has_devices);
        if was_playing && !visit.view.am_in_game() {
            self.controls.end_game();
        }
        self.controls.set_rules(&visit.view.rules);
        if let Some(hosting) = &mut visit.hosting {
            hosting.follow_maps(&visit.view.rules, &visit.session, self.store.folder(), &self.context);
        }
        let Some(visit) = &self.visit else { return };
        let is_browsing =
            matches!(self.panel, Some(Panel::Rooms | Panel::CreateRoom | Panel::LogIn | Panel::RoomPassword(_)));
        if place_before != place(visit)
            && !(is_browsing && place_before.0 == visit.view.member && !visit.view.am_in_game())
        {
            // Nothing may hide the countdown, or the results.
            (self.panel, self.capture) = (None, None);
        }
        if let Some((refusal, _)) = visit.refusal.as_ref().filter(|(_, at)| Some(*at) > last_line) {
            use DisconnectReason::{Banned, Kicked, Refused, RoomClosed, RoomFault};
            if let Some(panel) = self.remedy(visit, refusal) {
                (self.panel, self.refusal_to_remedy) = (Some(panel), Some(refusal.clone()));
            } else if let Refusal::KeptOut(why @ (Kicked(_) | Banned(_) | Refused | RoomClosed(_) | RoomFault)) =
                refusal
            {
                self.notices.push_back(Notice::new("You are not in that room", crate::wording::disconnect_reason(why)));
            }
        }
        let Some(ending) = visit.session.ending() else { return };
        let text = crate::wording::ending(&ending, visit.session.address());
        let (has_entered, address) =
            (visit.has_entered() || !visit.hall.listing.modes.is_empty(), visit.session.address().cloned());
        let is_seat_gone = ending == Ending::Closed(DisconnectReason::SeatGone);
        if let Some(ticket) = visit.rejoins_with.as_ref().filter(|_| is_seat_gone) {
            ticket.discard(self.store.folder());
        }
        self.carry_out(Intent::Leave);
        match address {
            Some(address) if is_seat_gone && !has_entered => self.join(address, None),
            _ if has_entered => self.notify(Notice::new("You are out of the game", text)),
            address => {
                self.panel = address.map(|address| self.join.retry(&address)).map(|()| Panel::Join);
                self.notify(Notice::new("Could not join", text));
            }
        }
    }

    fn request(&mut self, request: &Request) {
        if let Request::Directory(DirectoryRequest::Enter { room, .. }) = request {
            self.last_room_tried = Some(*room);
        }
        if let Some(visit) = &mut self.visit {
            visit.send_rules(false);
            visit.request(request);
        }
    }

    /// Why the player must see the server's key before `request` goes, if they must. Any password waits
    /// if the key has changed, and an account's password also if they have never been shown the key.
    fn doubt_about_server(&mut self, request: &Request) -> Option<KeyTrust> {
        let session = &self.visit.as_ref().filter(|_| request.has_password())?.session;
        // One's own server has no address.
        let trust = self.store.settings.meet_server(session.address()?, &session.fingerprint()?);
        let is_login = matches!(request, Request::Directory(DirectoryRequest::LogIn { .. }));
        let must_ask = match trust {
            KeyTrust::Changed => true,
            // Without its memory of keys, the game cannot tell a changed key from a new one.
            KeyTrust::Unconfirmed => is_login || self.store.load_fault().is_some(),
            KeyTrust::Confirmed => false,
        };
        must_ask.then_some(trust)
    }

    /// The dialog that a refusal calls for.
    fn remedy(&self, visit: &GameSession, refusal: &Refusal) -> Option<Panel> {
        match refusal {
            Refusal::KeptOut(DisconnectReason::PasswordNeeded | DisconnectReason::WrongPassword) => {
                self.last_room_tried.or(visit.hall.listing.rooms.first().map(|room| room.id)).map(Panel::RoomPassword)
            }
            Refusal::WrongLogin | Refusal::KeptOut(DisconnectReason::LoginNeeded) => Some(Panel::LogIn),
            _ => None,
        }
    }

    /// With nobody else to keep waiting, the game stands still while anything covers it.
    fn show_panel(&mut self, panel: Option<Panel>) {
        let is_running =
            |visit: &GameSession| visit.is_local() && visit.view.stage == Stage::Playing { paused_by: None };
        if panel.is_some() && self.panel.is_none() {
            self.has_paused = self.visit.as_ref().is_some_and(is_running);
            self.has_paused.then(|| self.request(&Request::Pause));
        } else if panel.is_none() && std::mem::take(&mut self.has_paused) {
            self.request(&Request::Resume);
        }
        self.panel = panel;
    }

    fn host(&mut self, listen: Option<ListenAddress>, rules: Rules, opening: Vec<Request>) {
        match GameSession::host(&self.context, listen, rules, opening, &self.store, &self.recorder) {
            Ok(visit) => self.begin(visit),
            Err(error) => {
                let retry_host = listen
                    .filter(|_| matches!(error, ServerStartError::PortInUse(_) | ServerStartError::Listen(..)))
                    .map(|listen| listen.ip);
                self.notify(Notice {
                    title: "Could not create the game",
                    text: crate::wording::server_start_error(&error),
                    retry_host,
                });
            }
        }
    }

    fn join(&mut self, address: Address, ticket: Option<RejoinTicket>) {
        match GameSession::join(&self.context, address, ticket, &self.store, &self.recorder) {
            Ok(visit) => self.begin(visit),
            Err(error) => self.notify(Notice::new("Could not join", error)),
        }
    }

    fn begin(&mut self, visit: GameSession) {
        self.controls.steer(&visit.session);
        (self.has_asked_for_fire_key, self.loading) = (false, None);
        (self.visit, self.panel, self.last_room_tried, self.held_back) = (Some(visit), None, None, None);
    }
}

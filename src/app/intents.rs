//! What the screens can ask for, and carrying it out.

use super::input::Capture;
use super::store::Settings;
use super::store::ticket::Ticket;
use super::visit::Visit;
use super::{App, Notice, Panel};
use crate::engine::bots::Level;
use crate::engine::rules::{Preset, Rules};
use crate::net::address::Address;
use crate::net::client::{Ending, Status};
use crate::net::protocol::{Farewell, Order, Request, Stage, Token};
use crate::net::shell::{HostError, Listen};
use std::net::IpAddr;

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    PlayBots,
    PlayLocally,
    Host { bind: Option<IpAddr>, port: Option<u16> },
    Join(Address),
    Leave,
    Quit,
    Request(Request),
    SetRules(Rules),
    Show(Option<Panel>),
    Capture(Option<Capture>),
    DismissNotice,
}

impl From<Request> for Intent {
    fn from(request: Request) -> Intent {
        Intent::Request(request)
    }
}

impl From<Order> for Intent {
    fn from(order: Order) -> Intent {
        Intent::Request(Request::Order(order))
    }
}

impl From<Panel> for Intent {
    fn from(panel: Panel) -> Intent {
        Intent::Show(Some(panel))
    }
}

impl App {
    pub(super) fn carry_out(&mut self, intent: Intent) {
        let settings = &mut self.store.settings;
        match intent {
            Intent::PlayBots => {
                let rules = Rules { target_score: 15, ..Preset::named("party").expect("it is shipped").rules };
                let bots = [Level::Easy, Level::Easy, Level::Normal].map(|level| Request::Order(Order::AddBot(level)));
                self.host(
                    None,
                    rules,
                    bots.into_iter().chain([Request::Ready(true), Request::Order(Order::Start)]).collect(),
                );
            }
            Intent::PlayLocally => {
                let rules = settings.rules;
                self.host(None, rules, Vec::new());
            }
            Intent::Host { bind, port } => {
                let (listen, rules) = (Listen { ip: bind, port: port.unwrap_or(settings.port.get()) }, settings.rules);
                self.host(Some(listen), rules, Vec::new());
            }
            Intent::Join(address) => {
                let ticket = Ticket::find(self.store.folder())
                    .map(|(ticket, _)| ticket)
                    .filter(|ticket| ticket.address == address);
                self.join(address, ticket.map(|ticket| ticket.token));
            }
            Intent::Leave => {
                (self.visit, self.panel, self.capture) = (None, None, None);
                self.ticket = Ticket::find(self.store.folder());
            }
            Intent::Quit => self.context.send_viewport_cmd(egui::ViewportCommand::Close),
            Intent::Request(request) => self.request(&request),
            Intent::SetRules(rules) => {
                settings.rules = rules;
                self.visit.iter_mut().for_each(|visit| visit.set_rules(rules));
            }
            Intent::Show(panel) => self.show_panel(panel),
            Intent::Capture(capture) => self.capture = capture,
            Intent::DismissNotice => self.notice = None,
        }
    }

    /// Passes on to the devices and the room whatever differs from `before`.
    pub(super) fn apply_settings(&mut self, before: Option<&Settings>) {
        let now = &self.store.settings;
        self.controls.set_maps(now.players().iter().map(|player| player.keys).collect());
        self.speaker.volume = if now.muted { 0.0 } else { now.volume_percent.share() };
        if let (Some(before), Some(visit)) = (before, &mut self.visit) {
            visit.apply_settings(before, now);
        }
    }

    pub(super) fn follow_visit(&mut self) {
        let Some(visit) = &mut self.visit else { return };
        let was_in_round = visit.is_in_round();
        visit.follow(&mut self.store, &self.speaker, self.has_devices);
        if was_in_round != visit.is_in_round() {
            // Nothing may hide the countdown, or the results.
            (self.panel, self.capture) = (None, None);
        }
        let Some(text) = visit.session.ending() else { return };
        let (has_entered, address) = (visit.has_entered(), visit.session.address().cloned());
        let is_seat_gone = visit.status == Status::Ended(Ending::Farewell(Farewell::SeatGone));
        if let (true, Some(address), Some(token)) =
            (is_seat_gone, address.clone(), visit.session.look(|client| client.token()))
        {
            Ticket { address, token }.discard(self.store.folder());
        }
        self.carry_out(Intent::Leave);
        match address {
            Some(address) if is_seat_gone && !has_entered => self.join(address, None),
            _ if has_entered => self.notice = Some(Notice { title: "You are out of the game", text, retry_host: None }),
            address => {
                self.panel = address.map(|address| self.join.retry(&address)).map(|()| Panel::Join);
                self.notice = Some(Notice { title: "Could not join", text, retry_host: None });
            }
        }
    }

    fn request(&self, request: &Request) {
        self.visit.iter().for_each(|visit| visit.request(request));
    }

    /// With nobody else to keep waiting, the game stands still while anything covers it.
    fn show_panel(&mut self, panel: Option<Panel>) {
        let is_running = |visit: &Visit| visit.is_local() && visit.view.stage == Stage::Playing { paused_by: None };
        if panel.is_some() && self.panel.is_none() {
            self.has_paused = self.visit.as_ref().is_some_and(is_running);
            self.has_paused.then(|| self.request(&Request::Pause));
        } else if panel.is_none() && std::mem::take(&mut self.has_paused) {
            self.request(&Request::Resume);
        }
        self.panel = panel;
    }

    fn host(&mut self, listen: Option<Listen>, rules: Rules, opening: Vec<Request>) {
        match Visit::host(&self.context, listen, rules, opening, &self.store.settings) {
            Ok(visit) => self.begin(visit),
            Err(error) => {
                let retry_host = listen.filter(|_| !matches!(error, HostError::System(_))).map(|listen| listen.ip);
                self.notice = Some(Notice { title: "Could not create the game", text: error.to_string(), retry_host });
            }
        }
    }

    fn join(&mut self, address: Address, token: Option<Token>) {
        match Visit::join(&self.context, address, token, &self.store.settings) {
            Ok(visit) => self.begin(visit),
            Err(error) => {
                self.notice = Some(Notice { title: "Could not join", text: error.to_string(), retry_host: None })
            }
        }
    }

    fn begin(&mut self, visit: Visit) {
        self.controls.steer(&visit.session);
        (self.visit, self.panel) = (Some(visit), None);
    }
}

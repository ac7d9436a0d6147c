//! The window. Screens show state and return intents; no rule of the game lives here.

mod arming;
mod awake;
pub mod crash_report;
pub mod input;
mod intents;
mod native;
mod placement;
pub(crate) mod screens;
pub(crate) mod sound;
mod theatre;
mod visit;

pub use native::run;

use crate::engine;
use crate::net::address::Address;
use crate::net::client::Status;
use crate::net::discovery::LanBrowser;
use crate::net::protocol::{MemberId, Refusal, Request, RoomId};
use crate::replay::{Recorder, RecorderConfig};
use crate::storage::Store;
use crate::storage::ticket::RejoinTicket;
use crate::ui::{theme, widgets};
use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui, ViewportCommand};
use input::{Capture, Controls, Mode};
use intents::Intent;
use screens::Env;
use sound::Speaker;
use std::collections::VecDeque;
use std::net::IpAddr;
use std::path::Path;
use std::time::SystemTime;
use theatre::ReplayViewer;
use visit::GameSession;

/// Where the window starts.
pub enum Launch {
    Title,
    Host { bind: Option<IpAddr>, port: Option<u16> },
    Join(Address),
    Replay(std::path::PathBuf),
}

/// What lies over the screen, if anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Join,
    Replays,
    MySettings,
    Help,
    Menu,
    /// During a game; in the lobby it is the screen itself.
    GameSettings,
    /// The gamemaster starts without being ready.
    AskToPlay,
    /// The gamemaster leaves others in mid-game.
    AskToLeave,
    AskToTrust(crate::storage::KeyTrust),
    Invite,
    Rooms,
    CreateRoom,
    RoomPassword(RoomId),
    LogIn,
    Kick(MemberId),
}

/// Something that the player must acknowledge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    title: &'static str,
    text: String,
    /// Offers to host on another port, at this address.
    retry_host: Option<Option<IpAddr>>,
}

impl Notice {
    fn new(title: &'static str, text: impl ToString) -> Notice {
        let text = text.to_string();
        log::debug!("{title}: {text}");
        Notice { title, text, retry_host: None }
    }
}

pub struct App {
    context: Context,
    store: Store,
    controls: Controls,
    speaker: Speaker,
    gallery: crate::render::map_textures::MapTextures,
    renderer: crate::render::ChaseRenderer,
    /// Whether it may use the sound card and the local network, and keep the screen on.
    has_devices: bool,
    visit: Option<GameSession>,
    /// After the visit, so that it waits for the last of its game to be written.
    recorder: Recorder,
    recorded: screens::Recorded,
    loading: Option<crossbeam_channel::Receiver<Result<ReplayViewer, String>>>,
    /// With its present round.
    theatre: Option<(ReplayViewer, Option<crate::render::ReplayView>)>,
    /// While their panel is open.
    replays: Option<screens::Replays>,
    /// A seat that a crashed copy left, and until when it is held.
    ticket: Option<(RejoinTicket, SystemTime)>,
    /// After the visit, so that it waits for ports that the visit closes.
    closing_ports: visit::ClosingPorts,
    /// While the Join panel is open.
    browser: Option<LanBrowser>,
    /// A request with a password, while the player decides whether to trust the server.
    held_back: Option<Request>,
    last_room_tried: Option<RoomId>,
    /// What the next form is opened for.
    refusal_to_remedy: Option<Refusal>,
    panel: Option<Panel>,
    /// The panel of the last frame.
    panel_shown: Option<Panel>,
    form: screens::Form,
    /// The panel paused the game, and closing it resumes.
    has_paused: bool,
    capture: Option<Capture>,
    /// What waits for a fire key to be chosen.
    after_capture: Vec<Intent>,
    has_asked_for_fire_key: bool,
    help_mode: engine::Mode,
    /// Oldest first.
    notices: VecDeque<Notice>,
    /// False on Wayland, where winit does not report dropped files.
    takes_dropped_files: bool,
    backdrop: crate::render::MenuBackground,
    join: screens::Join,
    my_settings: screens::MySettings,
    stats: screens::Stats,
}

impl App {
    pub fn new(context: &Context, config_dir: &Path, controls: Controls, launch: Launch) -> App {
        theme::install(context);
        let store = Store::open(config_dir);
        let mut notices = VecDeque::new();
        notices.extend(store.load_fault().map(|fault| Notice::new("Playing with default settings", fault)));
        notices.extend(store.value_faults().map(|faults| Notice::new("Check your settings file", faults)));
        let mut app = App {
            context: context.clone(),
            store,
            controls,
            speaker: Speaker::default(),
            has_devices: false,
            gallery: Default::default(),
            renderer: Default::default(),
            after_capture: Vec::new(),
            has_asked_for_fire_key: false,
            help_mode: engine::Mode::ALL[0],
            visit: None,
            recorder: Recorder::start(RecorderConfig {
                replay_folder: None,
                ghost_folder: Some(crate::storage::data_folder(config_dir).join("ghosts")),
            }),
            recorded: Default::default(),
            loading: None,
            theatre: None,
            replays: None,
            ticket: RejoinTicket::find(config_dir),
            closing_ports: Default::default(),
            browser: None,
            held_back: None,
            last_room_tried: None,
            refusal_to_remedy: None,
            panel: None,
            panel_shown: None,
            form: Default::default(),
            has_paused: false,
            capture: None,
            notices,
            takes_dropped_files: true,
            backdrop: Default::default(),
            join: Default::default(),
            my_settings: Default::default(),
            stats: Default::default(),
        };
        app.apply_settings(None);
        match launch {
            Launch::Title => {}
            Launch::Replay(path) => app.carry_out(Intent::OpenReplay(path)),
            Launch::Host { bind, port } => app.carry_out(Intent::Host { bind, port }),
            Launch::Join(address) => app.carry_out(Intent::Join(address)),
        }
        app
    }

    fn with_devices(mut self) -> App {
        self.speaker.connect();
        crate::net::discovery::clear_leftover_ports(self.store.folder());
        self.has_devices = true;
        self
    }

    fn notify(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            self.notices.push_back(notice);
        }
    }

    /// Notices wait while a game runs, since a box would hide the field and take the keys.
    fn shown_notice(&self) -> Option<&Notice> {
        self.notices.front().filter(|_| !self.visit.as_ref().is_some_and(GameSession::is_in_round))
    }

    fn shortcuts(&mut self, context: &Context) {
        let mac = KeyboardShortcut::new(Modifiers::CTRL | Modifiers::MAC_CMD, Key::F);
        if widgets::pressed(context, Key::F11) || context.input_mut(|input| input.consume_shortcut(&mac)) {
            let is_full = context.input(|input| input.viewport().fullscreen.unwrap_or(false));
            context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
        if widgets::pressed(context, Key::F3) {
            self.stats.toggle();
        }
        if widgets::pressed(context, Key::F1) {
            self.carry_out(Intent::Show((self.panel != Some(Panel::Help)).then_some(Panel::Help)));
        }
    }

    fn show(&mut self, ui: &mut Ui) -> Vec<Intent> {
        let context = &ui.ctx().clone();
        let notice = self.shown_notice().cloned();
        let has_dialog = self.capture.is_some() || notice.is_some();
        let env = &mut Env {
            folder: self.store.folder().to_owned(),
            settings: &mut self.store.settings,
            controls: &self.controls,
            speaker: &self.speaker,
            keys_down: self.controls.keys_down(),
            play_sound: &|cue, pan| self.speaker.play(cue, pan),
            gallery: &self.gallery,
            renderer: &self.renderer,
            recorded: &self.recorded,
            is_covered: has_dialog || self.panel.is_some(),
            takes_dropped_files: self.takes_dropped_files,
            intents: Vec::new(),
        };
        // The first frame goes without it, to be on the screen sooner.
        if self.visit.as_ref().is_some_and(GameSession::is_in_round)
            || self.theatre.is_some()
            || context.cumulative_frame_nr() == 0
        {
            self.backdrop.hide();
        } else {
            self.backdrop.show(ui, self.visit.is_none(), env.settings.reduced_motion);
        }
        // egui names controls by their place, so without ids of their own a screen would inherit
        // the focus from whatever stood there before.
        match &mut self.visit {
            Some(visit) if matches!(visit.status, Status::Joined | Status::Reconnecting) && visit.has_entered() => {
                ui.push_id(("room", visit.is_in_round()), |ui| screens::room(ui, env, visit)).inner
            }
            Some(visit) if visit.status == Status::Outside => {
                ui.push_id("outside", |ui| screens::outside(ui, env, visit)).inner
            }
            Some(visit) => screens::connecting(context, env, visit),
            None => match &mut self.theatre {
                Some((theatre, showing)) => ui.push_id("replay", |ui| screens::replay(ui, env, theatre, showing)).inner,
                None => ui.push_id("title", |ui| screens::title(ui, env, self.ticket.as_ref())).inner,
            },
        }

        let is_locked = self.visit.as_ref().is_some_and(|visit| visit.view.am_in_game());
        match (self.panel, &mut self.visit) {
            (Some(Panel::Join), _) => {
                self.join.show(context, env, &self.browser.as_ref().map(LanBrowser::games).unwrap_or_default())
            }
            (Some(Panel::Replays), _) => self.replays.iter_mut().for_each(|replays| replays.show(context, env)),
            (Some(Panel::MySettings), _) => self.my_settings.show(context, env, is_locked),
            (Some(Panel::Help), _) => screens::help(context, env, &mut self.help_mode, self.theatre.is_some()),
            (Some(Panel::Menu), Some(visit)) => screens::menu(context, env, visit),
            (Some(Panel::GameSettings), Some(visit)) => screens::game_settings(context, env, visit),
            (Some(Panel::Invite), Some(visit)) => screens::invite(context, env, visit, &mut self.form),
            (Some(Panel::Rooms), Some(visit)) => screens::rooms(context, env, visit),
            (Some(Panel::CreateRoom), Some(visit)) => self.form.create_room(context, env, visit),
            (Some(Panel::RoomPassword(room)), _) => self.form.room_password(context, env, room),
            (Some(Panel::LogIn), _) => self.form.log_in(context, env),
            (Some(Panel::Kick(member)), Some(visit)) => self.form.kick(context, env, visit, member),
            (Some(Panel::AskToTrust(trust)), Some(visit)) => screens::ask_to_trust(context, env, visit, trust),
            (Some(Panel::AskToPlay), _) => screens::ask_to_play(context, env),
            (Some(Panel::AskToLeave), _) => screens::ask_to_leave(context, env),
            _ => {}
        }
        match (&mut self.capture, &notice) {
            (Some(capture), _) => screens::capture(context, env, capture),
            (None, Some(notice)) => screens::notice(context, env, notice),
            (None, None) if self.panel.is_some() && widgets::pressed(context, Key::Escape) => {
                env.intend(Intent::Show(None))
            }
            (None, None) => {}
        }
        std::mem::take(&mut env.intents)
    }

    /// Starts and stops what only a panel needs.
    fn follow_panel(&mut self) {
        let before = std::mem::replace(&mut self.panel_shown, self.panel);
        if before == self.panel {
            return;
        }
        self.help_mode = self.visit.as_ref().map_or(self.help_mode, |visit| visit.view.rules.mode);
        self.form.start_afresh(self.refusal_to_remedy.take());
        self.held_back = self.held_back.take().filter(|_| matches!(self.panel, Some(Panel::AskToTrust(_))));
        self.replays =
            (self.panel == Some(Panel::Replays)).then(|| screens::Replays::open(self.store.folder(), &self.context));
        let context = self.context.clone();
        self.browser = (self.has_devices && self.panel == Some(Panel::Join))
            .then(|| LanBrowser::start(move || context.request_repaint()));
    }

    fn input_mode(&self, context: &Context) -> Mode {
        let is_driving = self.visit.as_ref().is_some_and(|visit| visit.view.am_in_game())
            && self.panel.is_none()
            && self.shown_notice().is_none();
        match self.capture {
            Some(_) => Mode::Capturing,
            None if context.text_edit_focused() => Mode::Typing,
            None if is_driving => Mode::Driving,
            None => Mode::Menus,
        }
    }
}

impl eframe::App for App {
    /// Runs while the window is hidden too.
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.follow_visit();
        if let Some(text) = crash_report::untold() {
            self.notify(Notice::new("A part of the game has failed", text));
        }
        if let Some(text) = self.store.poll_save_fault() {
            self.notify(Notice::new("Settings not saved", text));
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        theme::fit_zoom(context, self.store.settings.ui_scale_percent.share());
        self.shortcuts(context);
        self.follow_replays();
        let intents = self.show(ui);
        for intent in self.once_armed(intents) {
            self.carry_out(intent);
            context.request_repaint();
        }
        self.follow_panel();
        if let Some(visit) = &mut self.visit {
            visit.send_rules(context.input(|input| input.pointer.any_down()));
            visit.watch_rooms(self.panel == Some(Panel::Rooms));
        }
        let screen = match &self.visit {
            Some(visit) if visit.is_in_round() => "Round",
            Some(_) => "Lobby",
            None if self.theatre.is_some() => "Replay",
            None => "Title",
        };
        let screen = self.panel.map_or_else(|| screen.into(), |panel| format!("{panel:?}"));
        self.stats.show(context, frame.info().cpu_usage, &screen, self.visit.as_ref());
        widgets::paint_focus_ring(context);
        if let Some(before) = self.store.commit() {
            self.apply_settings(Some(&before));
        }
        self.controls.set_mode(self.input_mode(context));
    }

    fn raw_input_hook(&mut self, _: &Context, input: &mut egui::RawInput) {
        let tap = |key| {
            [true, false].map(|pressed| egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            })
        };
        // eframe corrects what winit says of the focus on macOS.
        self.controls.set_focused(input.focused);
        input.events.extend(self.controls.take_menu_keys().into_iter().flat_map(tap));
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKGROUND.to_normalized_gamma_f32()
    }
}

//! Opens the game's window without a display, and works it by its labels.

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use networmrace::app::input::{Controls, Press};
use networmrace::app::{App, Launch};
use networmrace::net::address::Address;
use networmrace::net::client::Client;
use networmrace::net::colour::Colour;
use networmrace::net::protocol::{EntryRequest, JoinRequest, Os, PlayerGroup, Profile};
use networmrace::net::room::RoomKind;
use networmrace::net::server::ServerConfig;
use networmrace::net::transport::{ClientThread, Destination, ListenAddress, ServerThread, ServerThreadOptions};
use networmrace::storage::{Binding, Records, SavedData, Settings, Store};
use networmrace::text::Name;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use winit::keyboard::KeyCode;

pub const HOST: Launch = Launch::Host { bind: Some(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST)), port: Some(0) };
/// Rounds that are over in a few seconds.
pub const QUICK: &str = "[rules]\nfield_width_px = 480\ncountdown_s = 1\nsingle_round = true\n";
/// A round that outlasts any test.
pub const SLOW: &str =
    "[rules]\nfield_width_px = 4096\nstart_area_percent = 30\nmin_speed_px_s = 10\ncountdown_s = 1\n";

pub struct Window {
    pub harness: Harness<'static, App>,
    pub controls: Controls,
    pub folder: TempDir,
}

/// What a window has left on disk, as the next launch reads it.
pub struct Closed {
    pub folder: TempDir,
    pub settings: Settings,
    pub records: Records,
}

/// A config folder whose settings file has this text.
pub fn folder_with(settings: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
    folder
}

pub fn open_server() -> ServerThread {
    server_on(0, ServerConfig::with_room(Name::new("Open room").unwrap(), RoomKind::Open, Default::default()))
}

/// Starts a server on loopback. It has a new key each time.
pub fn server_on(port: u16, config: ServerConfig) -> ServerThread {
    let listen = Some(ListenAddress { ip: Some(Ipv4Addr::LOCALHOST.into()), port });
    ServerThread::start(config, ServerThreadOptions { listen, ..Default::default() }).unwrap()
}

/// Joins as a player who has no window.
pub fn guest(address: &Address, name: &str, always_ready: bool) -> ClientThread {
    let players = PlayerGroup::of_one(Profile { name: Name::new(name).unwrap(), colour: Colour::PALETTE[1] });
    let entry = EntryRequest::Join(JoinRequest { players, os: Os::MacOs, always_ready });
    ClientThread::start(Destination::Remote(address.clone()), entry, Default::default()).unwrap()
}

impl Window {
    /// Opens the window as the player Hal, with `more` in the settings file.
    pub fn open(launch: Launch, more: &str) -> Window {
        Window::in_folder(launch, folder_with(&format!("nickname = 'Hal'\nreduced_motion = true\n{more}")))
    }

    pub fn in_folder(launch: Launch, folder: TempDir) -> Window {
        let controls = Controls::default();
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_accessibility_check(true);
        let mut harness =
            builder.build_eframe(|creation| App::new(&creation.egui_ctx, folder.path(), controls.clone(), launch));
        harness.run_steps(3);
        Window { harness, controls, folder }
    }

    pub fn quit(self) -> Closed {
        drop(self.harness);
        let SavedData { settings, records, .. } = Store::open(self.folder.path()).data().clone();
        Closed { folder: self.folder, settings, records }
    }

    /// Every text that a screen reader would find.
    pub fn texts(&self) -> Vec<String> {
        let text = |node: Node| {
            let is_label = node.accesskit_node().role() == Role::Label;
            node.accesskit_node().label().or(node.value().filter(|_| is_label))
        };
        self.harness.query_all_by(|_| true).filter_map(text).collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    /// Draws frames until `is_done`. The time limit only keeps a failure from hanging.
    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Window) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "the window shows {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn wait_for(&mut self, part: &str) {
        self.wait_until(|window| window.shows(part));
    }

    #[track_caller]
    pub fn wait_for_client(&mut self, session: &ClientThread, is_done: impl Fn(&Client) -> bool) {
        self.wait_until(|_| session.with_client(|client| is_done(client)));
    }

    /// The last control with that name, which is the one on top.
    #[track_caller]
    pub fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let is_control =
            |node: &Node| ![Role::Label, Role::Window, Role::Dialog].contains(&node.accesskit_node().role());
        self.harness
            .query_all_by_label(label)
            .rfind(is_control)
            .unwrap_or_else(|| panic!("no {label:?} in {:?}", self.texts()))
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.wait_for(label);
        self.control(label).click();
        self.harness.run_steps(4);
    }

    #[track_caller]
    pub fn click_each(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    /// Presses and releases a key as the menus see it.
    pub fn key(&mut self, key: egui::Key) {
        self.harness.key_press(key);
        self.harness.run_steps(4);
    }

    /// Replaces the text of a field.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.control(label).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.control(label).type_text(text);
        self.harness.run_steps(3);
    }

    /// Presses a physical key. Returns true if the game took it, so that the menus would not see it.
    pub fn press(&mut self, code: KeyCode) -> bool {
        let is_used_up = self.controls.press(Press { binding: Binding::Key(code), character: None });
        self.harness.run_steps(3);
        is_used_up
    }

    pub fn tap(&mut self, code: KeyCode) {
        self.press(code);
        self.controls.release(|_| true);
    }

    pub fn shared_address(&mut self) -> Address {
        self.wait_for("Friends join at");
        self.texts().iter().find_map(|text| text.strip_prefix("Copy ")?.parse().ok()).unwrap()
    }
}

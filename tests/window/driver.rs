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
use networmrace::storage::Binding;
use networmrace::storage::{Settings, Store};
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

pub fn folder_with(settings: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
    folder
}

pub fn open_server() -> ServerThread {
    server_on(0, ServerConfig::with_room(Name::new("Open room").unwrap(), RoomKind::Open, Default::default()))
}

/// With a new key each time.
pub fn server_on(port: u16, config: ServerConfig) -> ServerThread {
    ServerThread::start(
        config,
        ServerThreadOptions {
            listen: Some(ListenAddress { ip: Some(Ipv4Addr::LOCALHOST.into()), port }),
            ..Default::default()
        },
    )
    .unwrap()
}

pub fn guest(address: &Address, name: &str, always_ready: bool) -> ClientThread {
    let party = PlayerGroup::of_one(Profile { name: Name::new(name).unwrap(), colour: Colour::PALETTE[1] });
    ClientThread::start(
        Destination::Remote(address.clone()),
        EntryRequest::Join(JoinRequest { players: party, os: Os::MacOs, always_ready }),
        Default::default(),
    )
    .unwrap()
}

impl Window {
    /// As the player Hal, with `more` in the settings file.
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

    /// Quits, and returns the folder with the settings as the next launch reads them.
    pub fn quit(self) -> (TempDir, Settings) {
        drop(self.harness);
        let settings = Store::open(self.folder.path()).settings.clone();
        (self.folder, settings)
    }

    pub fn texts(&self) -> Vec<String> {
        let text = |node: Node| {
            node.accesskit_node().label().or(node.value().filter(|_| node.accesskit_node().role() == Role::Label))
        };
        self.harness.query_all_by(|_| true).filter_map(text).collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    /// The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Window) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "the window shows {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn sees(&mut self, part: &str) {
        self.until(|window| window.shows(part));
    }

    #[track_caller]
    pub fn until_client(&mut self, session: &ClientThread, is_done: impl Fn(&Client) -> bool) {
        self.until(|_| session.look(|client| is_done(client)));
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
        self.sees(label);
        self.control(label).click();
        self.harness.run_steps(4);
    }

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

    /// A physical key goes down. True if the menus would not see it.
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
        self.sees("Friends join at");
        self.texts().iter().find_map(|text| text.strip_prefix("Copy ")?.parse().ok()).unwrap()
    }
}

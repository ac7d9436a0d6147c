//! The files, devices and threads that last for as long as the window does.

use super::input::Controls;
use super::session::ClosingPorts;
use super::sound::Speaker;
use crate::net::discovery;
use crate::replay::{Recorder, RecorderConfig};
use crate::storage::{self, Store};
use egui::Context;
use std::path::Path;

/// All that the window uses outside itself.
pub struct Services {
    pub context: Context,
    pub store: Store,
    pub controls: Controls,
    pub speaker: Speaker,
    pub recorder: Recorder,
    pub closing_ports: ClosingPorts,
    /// Whether the window may use the sound card and the local network, and keep the screen on.
    pub has_devices: bool,
    /// False on Wayland, where winit does not report dropped files.
    pub takes_dropped_files: bool,
}

impl Services {
    pub fn new(context: &Context, config_dir: &Path, controls: Controls) -> Services {
        let ghost_folder = Some(storage::ghosts_folder(config_dir));
        let mut services = Services {
            context: context.clone(),
            store: Store::open(config_dir),
            controls,
            speaker: Speaker::default(),
            recorder: Recorder::start(RecorderConfig { replay_folder: None, ghost_folder }),
            closing_ports: ClosingPorts::default(),
            has_devices: false,
            takes_dropped_files: true,
        };
        services.apply_settings();
        services
    }

    /// Only the real window calls this, so that tests stay off the sound card and the network.
    pub fn connect_devices(&mut self) {
        self.has_devices = true;
        self.speaker.connect();
        discovery::clear_leftover_ports(self.store.folder());
    }

    /// Passes the settings on to the threads and devices that do not read them for themselves.
    pub fn apply_settings(&mut self) {
        let settings = self.store.settings();
        self.controls.set_key_maps(settings.players().iter().map(|player| player.keys).collect());
        self.recorder.set_replay_folder(settings.record_games.then(|| storage::replay_folder(self.store.folder())));
        self.speaker.volume = if settings.muted { 0.0 } else { settings.volume_percent.share() };
    }
}

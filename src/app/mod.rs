//! The window.
//!
//! Data flows one way. `update` changes the [`State`] in answer to network events, finished jobs and
//! intents. `screens` and `dialogs` draw that state, and return intents. No rule of the game lives here.

pub mod crash_report;
mod dialogs;
pub mod input;
mod intent;
mod keep_awake;
mod native;
mod placement;
mod screens;
mod services;
mod session;
mod sound;
mod state;
mod update;
mod view;

pub use native::run;

use crate::net::address::Address;
use crate::ui::{theme, widgets};
use egui::{Context, Event, Modifiers, Ui};
use input::Controls;
use intent::Intent;
use services::Services;
use state::State;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use view::View;

/// Where the window starts.
pub enum Launch {
    Title,
    Host { bind: Option<IpAddr>, port: Option<u16> },
    Join(Address),
    Replay(PathBuf),
}

/// The whole window, as eframe runs it.
pub struct App {
    /// Declared before the services so that a game ends first. They then finish writing its replay and
    /// closing its port.
    state: State,
    services: Services,
    view: View,
}

impl App {
    /// An app that uses no sound card, gamepad or local network, as tests need it.
    pub fn new(context: &Context, config_dir: &Path, controls: Controls, launch: Launch) -> App {
        theme::install(context);
        let mut services = Services::new(context, config_dir, controls);
        let mut state = update::first_state(&mut services);
        let first_intent = match launch {
            Launch::Title => None,
            Launch::Host { bind, port } => Some(Intent::Host { bind, port }),
            Launch::Join(address) => Some(Intent::Join(address)),
            Launch::Replay(path) => Some(Intent::OpenReplay(path)),
        };
        update::apply_intents(&mut state, &mut services, Vec::from_iter(first_intent));
        App { state, services, view: View::default() }
    }
}

impl eframe::App for App {
    /// eframe calls this before each frame, and also while the window is hidden.
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        update::apply_events(&mut self.state, &mut self.services);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let intents = self.view.show(ui, &mut self.state, &self.services, frame.info().cpu_usage);
        widgets::paint_focus_ring(ui.ctx());
        update::apply_intents(&mut self.state, &mut self.services, intents);
        update::finish_frame(&mut self.state, &mut self.services);
    }

    fn raw_input_hook(&mut self, _: &Context, input: &mut egui::RawInput) {
        // The focus is taken from eframe, which corrects what winit says of it on macOS.
        self.services.controls.set_focused(input.focused);
        for key in self.services.controls.take_menu_keys() {
            for pressed in [true, false] {
                input.events.push(Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: Modifiers::NONE,
                });
            }
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKGROUND.to_normalized_gamma_f32()
    }
}

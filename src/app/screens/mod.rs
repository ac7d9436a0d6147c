//! One file for each thing that a player sees.

mod backdrop;
mod banners;
mod chat;
mod dialogs;
mod forms;
mod game_settings;
mod help;
mod invite;
mod join;
mod lobby;
mod logo;
mod maps;
mod my_settings;
mod play;
mod players;
mod requests;
mod results;
mod rooms;
mod rules;
mod scoreboard;
mod stats;
mod title;

pub use backdrop::Backdrop;
pub use dialogs::{ask_to_leave, ask_to_play, ask_to_trust, capture, connecting, menu, notice};
pub use forms::Form;
pub use game_settings::game_settings;
pub use help::help;
pub use invite::invite;
pub use join::Join;
pub use my_settings::MySettings;
pub use rooms::rooms;
pub use stats::Stats;
pub use title::title;

use super::field::{Field, Renderer};
use super::gallery::Gallery;
use super::input::Controls;
use super::intents::Intent;
use super::sound::Speaker;
use super::store::Settings;
use super::visit::Visit;
use egui::Ui;
use std::path::PathBuf;

/// What every screen gets.
pub struct Env<'a> {
    /// Changes are saved, and passed on to the room.
    pub settings: &'a mut Settings,
    pub folder: PathBuf,
    pub controls: &'a Controls,
    pub speaker: &'a Speaker,
    pub gallery: &'a Gallery,
    pub renderer: &'a Renderer,
    /// A panel or dialog lies over the screen and takes the keyboard.
    pub is_covered: bool,
    pub intents: Vec<Intent>,
}

impl Env<'_> {
    pub fn intend(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }

    /// Adds `widget`, which asks for `intent` when clicked.
    fn offer(&mut self, ui: &mut Ui, widget: impl egui::Widget, intent: impl Into<Intent>) -> egui::Response {
        let response = ui.add(widget);
        if response.clicked() {
            self.intend(intent);
        }
        response
    }
}

/// What the screens of a room remember between frames.
#[derive(Default)]
pub struct RoomScreens {
    field: Field,
    chat: chat::Chat,
    rules: rules::RulesEditor,
    results: results::Podium,
}

pub fn outside(ui: &mut Ui, env: &mut Env, visit: &Visit) {
    lobby::bar(ui, env, visit);
    rooms(ui.ctx(), env, visit);
}

pub fn room(ui: &mut Ui, env: &mut Env, visit: &mut Visit) {
    if visit.is_in_round() {
        play::play(ui, env, visit);
    } else {
        lobby::lobby(ui, env, visit);
    }
    requests::requests(ui.ctx(), env, visit);
    banners::toast(ui.ctx(), visit);
}

//! One file for each thing that a player sees.

mod banners;
mod chat;
mod dialogs;
mod forms;
mod game_settings;
mod help;
mod instant_replay;
mod invite;
mod join;
mod lobby;
mod maps;
mod my_settings;
mod play;
mod players;
mod replay;
mod replays;
mod requests;
mod results;
mod rooms;
mod rules;
mod stats;
mod title;

pub use dialogs::{ask_to_leave, ask_to_play, ask_to_trust, capture, connecting, menu, notice};
pub use forms::Form;
pub use game_settings::game_settings;
pub use help::help;
pub use invite::invite;
pub use join::Join;
pub use my_settings::MySettings;
pub use replay::replay;
pub use replays::Replays;
pub use rooms::rooms;
pub use stats::Stats;
pub use title::title;

use crate::app::input::Controls;
use crate::app::intents::Intent;
use crate::app::sound::Speaker;
use crate::app::visit::GameSession;
use crate::net::protocol::RoundHeader;
use crate::render::map_textures::MapTextures;
use crate::render::{ChaseRenderer, FieldView, FrameContext};
use crate::replay::{Ghost, RecordedRound};
use crate::storage::Settings;
use egui::{Rect, Ui};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// The latest that the recorder has reported.
#[derive(Default)]
pub struct Recorded {
    pub decided: Option<(Arc<RoundHeader>, Arc<RecordedRound>)>,
    pub ghost: Option<Arc<Ghost>>,
}

/// What every screen gets.
pub struct Env<'a> {
    /// Changes are saved, and passed on to the room.
    pub settings: &'a mut Settings,
    pub folder: PathBuf,
    pub controls: &'a Controls,
    pub speaker: &'a Speaker,
    pub keys_down: Vec<crate::storage::Binding>,
    pub play_sound: &'a dyn Fn(crate::render::SoundCue, f32),
    pub gallery: &'a MapTextures,
    pub renderer: &'a ChaseRenderer,
    pub recorded: &'a Recorded,
    /// A panel or dialog lies over the screen and takes the keyboard.
    pub is_covered: bool,
    pub takes_dropped_files: bool,
    pub intents: Vec<Intent>,
}

impl Env<'_> {
    pub fn intend(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }

    fn frame<'a>(&'a self, ui: &'a Ui, room: Rect) -> FrameContext<'a> {
        FrameContext {
            ui,
            now: Instant::now(),
            area: room,
            settings: self.settings,
            keys_down: &self.keys_down,
            play_sound: self.play_sound,
            map_textures: self.gallery,
            chase_renderer: self.renderer,
            close_up: None,
            must_finish: false,
            ghost: None,
        }
    }

    /// A seek must show whole, and nobody is steering who could mind the wait.
    fn film_frame<'a>(&'a self, ui: &'a Ui, room: Rect) -> FrameContext<'a> {
        FrameContext { must_finish: true, ..self.frame(ui, room) }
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
    field: FieldView,
    instant_replay: instant_replay::InstantReplay,
    chat: chat::Chat,
    rules: rules::RulesEditor,
    results: results::Podium,
}

pub fn outside(ui: &mut Ui, env: &mut Env, visit: &GameSession) {
    lobby::bar(ui, env, visit);
    rooms(ui.ctx(), env, visit);
}

pub fn room(ui: &mut Ui, env: &mut Env, visit: &mut GameSession) {
    if visit.is_in_round() {
        play::play(ui, env, visit);
    } else {
        lobby::lobby(ui, env, visit);
    }
    requests::requests(ui.ctx(), env, visit);
    banners::toast(ui.ctx(), visit);
}

//! The My settings window: the players at this computer on the left, and all other settings on the right.

use super::player_settings::PlayerSettings;
use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::render::SoundCue;
use crate::storage::{Percent, Settings};
use crate::ui::{theme, widgets};
use egui::{Context, DragValue, Response, Slider, Ui, UiBuilder, vec2};
use std::num::NonZeroU16;

const UI_SCALES_PERCENT: [u8; 4] = [75, 100, 125, 150];

/// What is half typed in My settings.
#[derive(Default)]
pub struct MySettings {
    players: PlayerSettings,
}

impl MySettings {
    /// Nicknames and colours cannot change while `is_playing`.
    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, is_playing: bool) {
        let mut is_open = true;
        widgets::window(context, "My settings", vec2(800.0, 520.0), Some(&mut is_open), |ui| {
            let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.6);
            ui.scope_builder(UiBuilder::new().max_rect(left), |ui| {
                widgets::caption(ui, "Players at this computer");
                widgets::list(ui, "local players", |ui| self.players.show(ui, env, is_playing));
            });
            ui.scope_builder(UiBuilder::new().max_rect(right.with_min_x(right.min.x + 24.0)), |ui| options(ui, env));
        });
        if !is_open {
            env.emit(Intent::CloseDialog);
        }
    }
}

pub fn port_field(ui: &mut Ui, settings: &mut Settings) {
    let mut port = settings.port.get();
    let label = ui.label("Host on UDP port");
    ui.add(DragValue::new(&mut port).range(1..=u16::MAX).speed(0.1)).labelled_by(label.id);
    settings.port = NonZeroU16::new(port).unwrap_or(settings.port);
}

fn options(ui: &mut Ui, env: &mut ScreenEnv) {
    ui.style_mut().override_font_id = Some(theme::regular(15.0));
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().slider_width = ui.available_width() - 130.0;

    widgets::caption(ui, "Playing with others");
    env.edit_settings(|settings| {
        ui.checkbox(&mut settings.always_ready, "I am always ready");
        ui.horizontal(|ui| port_field(ui, settings));
    });
    ui.add_space(12.0);

    widgets::caption(ui, "Replays");
    env.edit_settings(|settings| {
        ui.checkbox(&mut settings.record_games, "Record my games");
        ui.checkbox(&mut settings.instant_replay, "Replay each round's ending");
    });
    ui.add_space(12.0);

    widgets::caption(ui, "Sound");
    let volume = env.edit_settings(|settings| percent_slider(ui, "Volume", &mut settings.volume_percent));
    if volume.drag_stopped() || (volume.changed() && !volume.dragged()) {
        env.emit(Intent::PlaySound(SoundCue::PowerUp));
    }
    env.edit_settings(|settings| ui.checkbox(&mut settings.muted, "Mute"));
    ui.add_space(12.0);

    widgets::caption(ui, "Picture");
    env.edit_settings(|settings| {
        ui.checkbox(&mut settings.trail_patterns, "Trail patterns").on_hover_text("Tells trails apart without colour.");
        ui.checkbox(&mut settings.reduced_motion, "Reduced motion").on_hover_text("No bursts, pulses or sliding.");
        ui_scale_buttons(ui, settings);
    });
}

/// The scale has buttons, since a slider would move under the pointer as the scale changed.
fn ui_scale_buttons(ui: &mut Ui, settings: &mut Settings) {
    ui.label("UI scale");
    let chosen = UI_SCALES_PERCENT.iter().position(|&scale| scale == settings.ui_scale_percent.0).unwrap_or(usize::MAX);
    if let Some(index) = widgets::choice(ui, "UI scale", &UI_SCALES_PERCENT.map(|scale| format!("{scale}%")), chosen) {
        settings.ui_scale_percent = Percent(UI_SCALES_PERCENT[index]);
    }
}

fn percent_slider<const MIN: u8, const MAX: u8>(ui: &mut Ui, name: &str, value: &mut Percent<MIN, MAX>) -> Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.label(name);
        let slider = ui.add(Slider::new(&mut value.0, MIN..=MAX).show_value(false).step_by(5.0)).accessible_name(name);
        widgets::note(ui, format!("{}%", value.0));
        slider
    });
    row.inner
}

//! The My settings window.

use super::Env;
use crate::app::input::Capture;
use crate::app::intents::Intent;
use crate::net::colour::Colour;
use crate::net::protocol::LOCAL_PLAYERS_MAX;
use crate::render::SoundCue;
use crate::storage::Control;
use crate::storage::{LocalPlayer, Percent, Settings};
use crate::text::Name;
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::accesskit::Role;
use egui::{Context, DragValue, Response, RichText, Sense, Slider, Stroke, Ui, UiBuilder, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;
use std::num::NonZeroU16;

#[derive(Default)]
pub struct MySettings {
    /// The nickname being typed, by its slot. It is stored whenever it is a good one.
    typing: Option<(usize, String)>,
}

impl MySettings {
    pub fn show(&mut self, context: &Context, env: &mut Env, is_locked: bool) {
        let mut is_open = true;
        widgets::window(context, "My settings", vec2(800.0, 520.0), Some(&mut is_open), |ui| {
            let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.6);
            ui.scope_builder(UiBuilder::new().max_rect(left), |ui| {
                widgets::caption(ui, "Players at this computer");
                widgets::list(ui, "local players", |ui| self.players(ui, env, is_locked));
            });
            ui.scope_builder(UiBuilder::new().max_rect(right.with_min_x(right.min.x + 24.0)), |ui| options(ui, env));
        });
        if !is_open {
            env.intend(Intent::Show(None));
        }
    }

    fn players(&mut self, ui: &mut Ui, env: &mut Env, is_locked: bool) {
        let (mut players, mut removed) = (env.settings.players(), None);
        for slot in 0..players.len() {
            widgets::well().inner_margin(12).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.push_id(slot, |ui| {
                    ui.add_enabled_ui(!is_locked, |ui| {
                        removed = self.identity(ui, &mut players, slot).then_some(slot).or(removed)
                    });
                    keys(ui, env, &players, slot);
                });
            });
        }
        removed.map(|slot| players.remove(slot));
        if is_locked {
            widgets::note(ui, "Nicknames and colours are locked while you are playing.");
        } else if players.len() < LOCAL_PLAYERS_MAX {
            env.offer(
                ui,
                button(Icon::Keyboard, "Add a player"),
                Intent::Capture(Some(Capture::new_player(&Control::ALL))),
            );
        }
        env.settings.set_players(players);
    }

    /// True if the player is to be removed.
    fn identity(&mut self, ui: &mut Ui, players: &mut [LocalPlayer], slot: usize) -> bool {
        let typing = self.typing.take_if(|(typed_slot, _)| *typed_slot == slot);
        let mut text = typing.map_or_else(|| players[slot].nickname.to_string(), |(_, text)| text);
        let row = ui.horizontal(|ui| {
            let field = widgets::text_field(&mut text, "Nickname")
                .char_limit(Name::CHARS_MAX)
                .desired_width(150.0)
                .background_color(theme::RAISED);
            let has_focus = ui.add(field).accessible_name("Nickname").has_focus();
            ui.spacing_mut().item_spacing.x = 2.0;
            for (colour, name) in Colour::PALETTE.into_iter().zip(Colour::NAMES) {
                if swatch(ui, colour, name, players[slot].colour == colour).clicked() {
                    players[slot].colour = colour;
                }
            }
            (
                has_focus,
                slot > 0 && ui.add(icon_button(Icon::Trash, format!("Remove {}", players[slot].nickname))).clicked(),
            )
        });
        let is_taken = |name: &Name| {
            players.iter().enumerate().any(|(other, player)| other != slot && player.nickname.reads_like(name))
        };
        match Name::new(&text) {
            Ok(name) if is_taken(&name) => drop(widgets::problem(ui, "Another player at this computer has that name.")),
            Ok(name) => players[slot].nickname = name,
            Err(bad) => drop(widgets::problem(ui, bad)),
        }
        let (has_focus, is_removed) = row.inner;
        if has_focus {
            self.typing = Some((slot, text));
        }
        is_removed
    }
}

fn swatch(ui: &mut Ui, colour: Colour, name: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), is_chosen, name));
    ui.painter().circle_filled(rect.center(), if response.hovered() { 10.5 } else { 9.0 }, theme::paint(colour));
    if is_chosen {
        ui.painter().circle_stroke(rect.center(), 12.0, Stroke::new(2.0, theme::TEXT));
    }
    response.on_hover_text(name)
}

fn keys(ui: &mut Ui, env: &mut Env, players: &[LocalPlayer], slot: usize) {
    let player = &players[slot];
    ui.columns(Control::ALL.len(), |columns| {
        for (ui, control) in columns.iter_mut().zip(Control::ALL) {
            let binding = player.keys.get(control);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(RichText::new(format!("{control:?}")).size(12.0).color(theme::FAINT));
            let cap = button(None, binding.label(&env.settings.key_labels))
                .primary(env.controls.is_down(binding))
                .size(ui.available_width(), 30.0);
            let rebind = Intent::Capture(Some(Capture::rebind(env.settings, slot, control)));
            env.offer(ui, cap, rebind).accessible_name(format!("{control:?} key of {}: {binding}", player.nickname));
        }
    });
    // Only a file edited by hand can have these faults.
    let is_doubled =
        |control: &Control| player.keys.control_of(player.keys.get(*control)).is_some_and(|first| first != *control);
    Control::ALL
        .into_iter()
        .find(is_doubled)
        .map(|control| widgets::problem(ui, format!("{control:?} needs a key of its own.")));
    let shares_a_key = |other: &&LocalPlayer| {
        Control::ALL.iter().any(|&control| other.keys.control_of(player.keys.get(control)).is_some())
    };
    players[..slot]
        .iter()
        .find(shares_a_key)
        .map(|other| widgets::problem(ui, format!("{} uses one of these keys too.", other.nickname)));
}

fn options(ui: &mut Ui, env: &mut Env) {
    let settings = &mut *env.settings;
    ui.style_mut().override_font_id = Some(theme::regular(15.0));
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().slider_width) = (4.0, ui.available_width() - 130.0);
    widgets::caption(ui, "Playing with others");
    ui.checkbox(&mut settings.always_ready, "I am always ready");
    ui.horizontal(|ui| port_field(ui, settings));
    ui.add_space(12.0);
    widgets::caption(ui, "Replays");
    ui.checkbox(&mut settings.record_games, "Record my games");
    ui.checkbox(&mut settings.instant_replay, "Replay each round's ending");
    ui.add_space(12.0);
    widgets::caption(ui, "Sound");
    let volume = percent(ui, "Volume", &mut settings.volume_percent);
    if volume.drag_stopped() || (volume.changed() && !volume.dragged()) {
        env.speaker.play(SoundCue::PowerUp, 0.0);
    }
    ui.checkbox(&mut settings.muted, "Mute");
    ui.add_space(12.0);
    widgets::caption(ui, "Picture");
    ui.checkbox(&mut settings.trail_patterns, "Trail patterns").on_hover_text("Tells trails apart without colour.");
    ui.checkbox(&mut settings.reduced_motion, "Reduced motion").on_hover_text("No bursts, pulses or sliding.");
    // Buttons, since a slider would move under the pointer as the scale changed.
    let scales = [75, 100, 125, 150];
    ui.label("UI scale");
    let chosen = scales.iter().position(|&scale| scale == settings.ui_scale_percent.0).unwrap_or(usize::MAX);
    if let Some(index) = widgets::choice(ui, "UI scale", &scales.map(|scale| format!("{scale}%")), chosen) {
        settings.ui_scale_percent = Percent(scales[index]);
    }
}

fn percent<const MIN: u8, const MAX: u8>(ui: &mut Ui, name: &str, value: &mut Percent<MIN, MAX>) -> Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.label(name);
        let range = value.range();
        let slider = ui.add(Slider::new(&mut value.0, range).show_value(false).step_by(5.0)).accessible_name(name);
        widgets::note(ui, format!("{}%", value.0));
        slider
    });
    row.inner
}

pub fn port_field(ui: &mut Ui, settings: &mut Settings) {
    let mut port = settings.port.get();
    let label = ui.label("Host on UDP port");
    ui.add(DragValue::new(&mut port).range(1..=u16::MAX).speed(0.1)).labelled_by(label.id);
    settings.port = NonZeroU16::new(port).unwrap_or(settings.port);
}

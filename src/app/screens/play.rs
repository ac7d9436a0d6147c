//! During a game: the field, and beside it the scores and the log.

use super::Env;
use crate::app::field::Frame;
use crate::app::visit::Visit;
use crate::app::widgets::{self, button, icon_button};
use crate::app::{Panel, theme};
use crate::net::protocol::Request;
use egui::{Align, CursorIcon, Key, Layout, Rect, Ui, UiBuilder};
use lucide_icons::Icon;
use std::time::Instant;

const MARGIN: f32 = 12.0;

pub fn play(ui: &mut Ui, env: &mut Env, visit: &mut Visit) {
    let screen = ui.max_rect();
    let (room, side) = screen.split_left_right_at_x(screen.max.x - (screen.width() * 0.2).clamp(200.0, 270.0));
    let (settings, controls, speaker, gallery) = (&*env.settings, env.controls, env.speaker, env.gallery);
    let frame = Frame { ui, now: Instant::now(), room: room.shrink(MARGIN), settings, controls, speaker, gallery };
    let Some((sight, lens)) = visit.screens.field.show(&frame, &visit.session) else { return };
    super::banners::over_field(ui, lens, visit, &sight, !env.settings.reduced_motion);
    if ui.rect_contains_pointer(lens.rect) && ui.input(|input| input.pointer.time_since_last_movement() > 1.0) {
        ui.ctx().set_cursor_icon(CursorIcon::None);
    }

    ui.painter().rect_filled(side, 0, theme::PANEL);
    let side = side.shrink(MARGIN);
    let (upper, buttons) = side.split_top_bottom_at_y(side.max.y - 32.0);
    let (scores, log) = upper.split_top_bottom_at_y(upper.max.y - (upper.height() * 0.3).min(220.0));
    let within = |rect: Rect| UiBuilder::new().max_rect(rect);
    ui.scope_builder(within(scores.with_max_y(scores.max.y - 8.0)), |ui| {
        if !visit.view.am_in_game() {
            watching(ui, env, visit);
        }
        super::scoreboard::scoreboard(ui, visit, &sight, !env.settings.reduced_motion);
    });
    let can_write = !visit.is_local();
    ui.scope_builder(within(log.with_max_y(log.max.y - 8.0)), |ui| {
        visit.screens.chat.show_in_play(ui, env, &visit.view, can_write)
    });
    let pause = super::dialogs::pause_request(visit);
    ui.scope_builder(within(buttons).layout(Layout::left_to_right(Align::Center)), |ui| {
        env.offer(ui, button(Icon::Menu, "Menu").quiet().size(0.0, 30.0), Panel::Menu).on_hover_text("Esc");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            env.offer(ui, icon_button(Icon::CircleQuestionMark, "Help (F1)"), Panel::Help);
            let (icon, name) = if env.settings.muted { (Icon::VolumeX, "Sound on") } else { (Icon::Volume2, "Mute") };
            env.settings.muted ^= ui.add(icon_button(icon, name)).clicked();
            if let Some((icon, name, request)) = pause.clone() {
                env.offer(ui, icon_button(icon, format!("{name} (P)")), request);
            }
        });
    });

    let context = ui.ctx();
    if !env.is_covered && !context.text_edit_focused() {
        if widgets::pressed(context, Key::Escape) {
            env.intend(Panel::Menu);
        }
        if let Some((_, _, request)) = pause.filter(|_| widgets::pressed(context, Key::P)) {
            env.intend(request);
        }
    }
}

fn watching(ui: &mut Ui, env: &mut Env, visit: &Visit) {
    let next = if visit.view.rules.latecomers_play { "round" } else { "game" };
    widgets::well().show(ui, |ui| {
        ui.set_width(ui.available_width());
        if visit.view.am_ready() {
            widgets::note(ui, format!("You are watching, and play from the next {next}."));
        } else {
            widgets::note(ui, format!("You are watching. Get ready to play from the next {next}."));
            widgets::focus_first(env.offer(
                ui,
                button(Icon::Square, "I am ready").primary(true).size(ui.available_width(), 34.0),
                Request::Ready(true),
            ));
        }
    });
}

//! During a game: the field, and beside it the scores and the log.

use super::Env;
use crate::app::Panel;
use crate::app::input::wheel::{PERCENT_A_NOTCH, WheelZoom};
use crate::app::visit::GameSession;
use crate::net::protocol::Request;
use crate::render::{FieldView, FrameContext, FrameState, hud};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::{Align, CursorIcon, Id, Key, Layout, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

const MARGIN: f32 = 12.0;

pub fn play(ui: &mut Ui, env: &mut Env, visit: &mut GameSession) {
    let ((room, side), ghost) = (hud::split_screen(ui.max_rect()), env.recorded.ghost.clone());
    let frame = FrameContext { ghost: ghost.as_deref(), ..env.frame(ui, room) };
    let Some((sight, lens)) = visit.screens.field.show(&frame, &visit.session) else { return };
    super::banners::over_field(ui, lens, visit, &sight, !env.settings.reduced_motion);
    visit.screens.instant_replay.show(ui, env, &sight, lens);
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
        let live = hud::LiveDetails { players: &visit.view.players, best_before_s: visit.records.best_before_s };
        if let Some(worm) = hud::scoreboard(ui, Some(live), &sight, !env.settings.reduced_motion) {
            visit.screens.field.following.watch(worm);
        }
    });
    let can_write = !visit.is_local();
    ui.scope_builder(within(log.with_max_y(log.max.y - 8.0)), |ui| {
        visit.screens.chat.show_in_play(ui, env, &visit.log, can_write)
    });
    let pause = super::dialogs::pause_request(visit);
    ui.scope_builder(within(buttons).layout(Layout::left_to_right(Align::Center)), |ui| {
        env.offer(
            ui,
            if ui.available_width() > 215.0 {
                button(Icon::Menu, "Menu").quiet().size(0.0, 30.0)
            } else {
                icon_button(Icon::Menu, "Menu")
            },
            Panel::Menu,
        )
        .on_hover_text("Esc");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            env.offer(ui, icon_button(Icon::CircleQuestionMark, "Help (F1)"), Panel::Help);
            let (icon, name) = if env.settings.muted { (Icon::VolumeX, "Sound on") } else { (Icon::Volume2, "Mute") };
            env.settings.muted ^= ui.add(icon_button(icon, name)).clicked();
            camera_button(ui, env);
            if let Some((icon, name, request)) = pause.clone() {
                env.offer(ui, icon_button(icon, format!("{name} (P)")), request);
            }
        });
    });

    let context = ui.ctx();
    if !env.is_covered && !context.text_edit_focused() {
        camera_keys(ui, env, &mut visit.screens.field, &sight, lens.rect);
        if widgets::pressed(context, Key::Escape) {
            env.intend(Panel::Menu);
        }
        if let Some((_, _, request)) = pause.filter(|_| widgets::pressed(context, Key::P)) {
            env.intend(request);
        }
    }
}

pub fn camera_button(ui: &mut Ui, env: &mut Env) {
    let (icon, name) =
        if env.settings.chase_camera { (Icon::Map, "View from above (C)") } else { (Icon::Video, "Chase camera (C)") };
    env.settings.chase_camera ^= ui.add(icon_button(icon, name)).clicked();
}

pub fn camera_keys(ui: &Ui, env: &mut Env, field: &mut FieldView, sight: &FrameState, picture: Rect) {
    let (context, settings) = (ui.ctx(), &mut *env.settings);
    settings.chase_camera ^= widgets::pressed(context, Key::C);
    if widgets::pressed(context, Key::N) {
        field.following.watch_next(sight);
    }
    if let Some(watched) = field.following.watched().filter(|_| settings.chase_camera || sight.map.is_some()) {
        let words = format!("Following {} · N for the next", sight.profile(watched).name);
        widgets::floating_text(
            &ui.painter_at(picture),
            picture.center_bottom() - vec2(0.0, 44.0),
            &words,
            theme::bold(13.5),
            theme::TEXT,
            1.0,
        );
    }
    let mut wheel_percent = 0.0;
    if ui.rect_contains_pointer(picture) {
        let events = ui.input(|input| input.events.clone());
        wheel_percent = ui.data_mut(|data| data.get_temp_mut_or_default::<WheelZoom>(Id::unique("zoom")).take(&events));
    }
    let keys = [(Key::Plus, 1.0), (Key::Equals, 1.0), (Key::Minus, -1.0)]
        .map(|(key, way)| way * f32::from(widgets::pressed(context, key)));
    let zoom = &mut settings.chase_zoom_percent;
    let change_percent = wheel_percent + PERCENT_A_NOTCH * keys.iter().sum::<f32>();
    if settings.chase_camera {
        zoom.0 = ((f32::from(zoom.0) + change_percent).round() as u8).clamp(*zoom.range().start(), *zoom.range().end());
    }
}

fn watching(ui: &mut Ui, env: &mut Env, visit: &GameSession) {
    let rules = &visit.view.rules;
    let next = match (rules.latecomers_play, rules.mode.info().takes_drop_ins) {
        (true, true) if !visit.view.am_ready() => "at once",
        (true, false) => "from the next round",
        _ => "from the next game",
    };
    widgets::well().show(ui, |ui| {
        ui.set_width(ui.available_width());
        if visit.view.am_ready() {
            widgets::note(ui, format!("You are watching, and play {next}."));
        } else {
            widgets::note(ui, format!("You are watching. Get ready to play {next}."));
            widgets::focus_first(env.offer(
                ui,
                button(Icon::Square, "I am ready").primary(true).size(ui.available_width(), 34.0),
                Request::Ready(true),
            ));
        }
    });
}

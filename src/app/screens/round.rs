//! The screen during a game: the field, and beside it the scores, the log and a few buttons.

use super::camera_controls::{CameraControls, camera_button};
use super::chat::Chat;
use super::instant_replay::InstantReplay;
use super::{ScreenEnv, banners};
use crate::app::intent::DialogKind;
use crate::app::session::GameSession;
use crate::net::client::RoomView;
use crate::net::protocol::{Request, Stage};
use crate::render::{FieldView, FrameContext, FrameState, hud};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::{Align, CursorIcon, Key, Layout, Rect, Ui, UiBuilder};
use lucide_icons::Icon;

const MARGIN: f32 = 12.0;
/// The pointer is hidden over the field once it has rested for this long.
const HIDE_POINTER_AFTER_S: f32 = 1.0;

/// The views of a running game.
#[derive(Default)]
pub struct RoundScreen {
    field: FieldView,
    camera: CameraControls,
    instant_replay: InstantReplay,
}

impl RoundScreen {
    pub fn show(&mut self, ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession, chat: &mut Chat) {
        let (field_area, side_panel) = hud::split_screen(ui.max_rect());
        let frame = FrameContext { ghost: session.ghost.as_deref(), ..env.live_frame(ui, field_area) };
        let Some((round, viewport)) = self.field.show(&frame, &session.client) else { return };
        banners::over_field(ui, viewport, session.room(), &round, !env.settings.reduced_motion);
        self.instant_replay.show(ui, env, session, &round, viewport);
        let is_pointer_resting = ui.input(|input| input.pointer.time_since_last_movement() > HIDE_POINTER_AFTER_S);
        if is_pointer_resting && ui.rect_contains_pointer(viewport.rect) {
            ui.ctx().set_cursor_icon(CursorIcon::None);
        }

        self.side_panel(ui, env, session, chat, &round, side_panel);

        if env.is_covered || ui.ctx().text_edit_focused() {
            return;
        }
        self.camera.show(ui, env, &mut self.field, &round, viewport.rect);
        if widgets::pressed(ui.ctx(), Key::Escape) {
            env.emit(DialogKind::Menu);
        }
        if let Some(pause) = PauseButton::for_room(session.room())
            && widgets::pressed(ui.ctx(), Key::P)
        {
            env.emit(pause.request);
        }
    }

    fn side_panel(
        &mut self,
        ui: &mut Ui,
        env: &mut ScreenEnv,
        session: &GameSession,
        chat: &mut Chat,
        round: &FrameState,
        panel: Rect,
    ) {
        ui.painter().rect_filled(panel, 0, theme::PANEL);
        let inside = panel.shrink(MARGIN);
        let (upper, buttons_area) = inside.split_top_bottom_at_y(inside.max.y - 32.0);
        let (scores_area, log_area) = upper.split_top_bottom_at_y(upper.max.y - (upper.height() * 0.3).min(220.0));
        let with_gap_below = |rect: Rect| UiBuilder::new().max_rect(rect.with_max_y(rect.max.y - 8.0));

        ui.scope_builder(with_gap_below(scores_area), |ui| {
            if !session.room().am_in_game() {
                spectator_box(ui, env, session.room());
            }
            let live = hud::LiveDetails {
                players: &session.room().players,
                best_before_s: session.personal_bests.best_before_s,
            };
            if let Some(clicked_worm) = hud::scoreboard(ui, Some(live), round, !env.settings.reduced_motion) {
                self.field.following.watch(clicked_worm);
            }
        });
        ui.scope_builder(with_gap_below(log_area), |ui| chat.show_in_round(ui, env, &session.log, !session.is_local()));
        let row = UiBuilder::new().max_rect(buttons_area).layout(Layout::left_to_right(Align::Center));
        ui.scope_builder(row, |ui| buttons(ui, env, session.room()));
    }
}

/// The button that pauses or resumes the game.
pub struct PauseButton {
    pub icon: Icon,
    pub name: &'static str,
    pub request: Request,
}

impl PauseButton {
    /// None if no game is running, or the players at this computer may not pause it.
    pub fn for_room(room: &RoomView) -> Option<PauseButton> {
        let Stage::Playing { paused_by } = &room.stage else { return None };
        let has_gamemaster = room.players.values().any(|player| player.gamemaster);
        let may_pause = room.am_gamemaster() || (room.rules.anyone_pauses && room.am_in_game());
        match paused_by {
            // Anyone may resume in a room without a gamemaster.
            Some(_) if may_pause || !has_gamemaster => {
                Some(PauseButton { icon: Icon::Play, name: "Resume", request: Request::Resume })
            }
            None if may_pause => Some(PauseButton { icon: Icon::Pause, name: "Pause", request: Request::Pause }),
            _ => None,
        }
    }
}

fn buttons(ui: &mut Ui, env: &mut ScreenEnv, room: &RoomView) {
    let is_wide = ui.available_width() > 215.0;
    let menu =
        if is_wide { button(Icon::Menu, "Menu").quiet().size(0.0, 30.0) } else { icon_button(Icon::Menu, "Menu") };
    env.add(ui, menu, DialogKind::Menu).on_hover_text("Esc");
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        env.add(ui, icon_button(Icon::CircleQuestionMark, "Help (F1)"), DialogKind::Help);
        let mute = if env.settings.muted {
            icon_button(Icon::VolumeX, "Sound on")
        } else {
            icon_button(Icon::Volume2, "Mute")
        };
        if ui.add(mute).clicked() {
            env.edit_settings(|settings| settings.muted = !settings.muted);
        }
        camera_button(ui, env);
        if let Some(pause) = PauseButton::for_room(room) {
            env.add(ui, icon_button(pause.icon, format!("{} (P)", pause.name)), pause.request);
        }
    });
}

/// Tells someone who is watching when they can play.
fn spectator_box(ui: &mut Ui, env: &mut ScreenEnv, room: &RoomView) {
    let when = match (room.rules.latecomers_play, room.rules.mode.info().takes_drop_ins) {
        (true, true) if !room.am_ready() => "at once",
        (true, false) => "from the next round",
        _ => "from the next game",
    };
    widgets::well().show(ui, |ui| {
        ui.set_width(ui.available_width());
        if room.am_ready() {
            widgets::note(ui, format!("You are watching, and play {when}."));
        } else {
            widgets::note(ui, format!("You are watching. Get ready to play {when}."));
            let ready = button(Icon::Square, "I am ready").primary(true).size(ui.available_width(), 34.0);
            widgets::focus_first(env.add(ui, ready, Request::Ready(true)));
        }
    });
}

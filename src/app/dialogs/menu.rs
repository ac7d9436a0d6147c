//! The menu during a game.

use crate::app::intent::{DialogKind, Intent};
use crate::app::screens::{PauseButton, ScreenEnv};
use crate::app::session::GameSession;
use crate::net::protocol::{GamemasterRequest, Request};
use crate::ui::widgets::{self, button, focus_first};
use egui::Context;
use lucide_icons::Icon;

const WIDTH: f32 = 280.0;

pub fn menu(context: &Context, env: &mut ScreenEnv, session: &GameSession) {
    let room = session.room();
    let wide = |icon, name: &str| button(icon, name).size(WIDTH, 40.0);
    widgets::dialog(context, "Menu", WIDTH, |ui| {
        focus_first(env.add(ui, wide(Icon::ArrowLeft, "Back to the game").primary(true), Intent::CloseDialog));
        // A local game is paused already, for as long as the menu is open.
        if let Some(pause) = PauseButton::for_room(room).filter(|_| !session.is_local())
            && env.add(ui, wide(pause.icon, pause.name), pause.request).clicked()
        {
            env.emit(Intent::CloseDialog);
        }
        env.add(ui, wide(Icon::SlidersHorizontal, "Game settings"), DialogKind::GameSettings);
        env.add(ui, wide(Icon::Settings, "My settings"), DialogKind::MySettings);
        env.add(ui, wide(Icon::CircleQuestionMark, "Help"), DialogKind::Help);
        if session.is_on_dedicated_server() {
            env.add(ui, wide(Icon::DoorOpen, "Rooms"), DialogKind::Rooms);
        }
        if room.am_gamemaster() && !session.is_local() {
            env.add(ui, wide(Icon::Users, "Invite friends"), DialogKind::Invite);
        }

        ui.add_space(6.0);
        if session.is_local() && env.add(ui, wide(Icon::RotateCcw, "Start again"), Intent::CloseDialog).clicked() {
            env.emit(GamemasterRequest::EndGame);
            env.emit(Request::Ready(true));
            env.emit(GamemasterRequest::Start);
        }
        if room.am_gamemaster() {
            env.add(ui, wide(Icon::Flag, "End the game"), GamemasterRequest::EndGame);
        }
        let has_guests = session.server.is_some() && !room.addresses.is_empty();
        let leave = if has_guests { DialogKind::AskToLeave.into() } else { Intent::Leave };
        env.add(ui, wide(Icon::LogOut, "Leave game"), leave);
    });
}

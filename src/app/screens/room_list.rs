//! The list of a server's rooms.

use super::ScreenEnv;
use crate::app::intent::{DialogKind, Intent};
use crate::app::session::GameSession;
use crate::net::protocol::{DirectoryRequest, RoomInfo};
use crate::ui::theme;
use crate::ui::widgets::{self, Card, button, focus_first};
use crate::wording;
use egui::{Align, Context, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;

/// This is the screen outside any room, and inside one a dialog that can be closed.
pub fn room_list(context: &Context, env: &mut ScreenEnv, session: &GameSession) {
    let directory = session.directory();
    let Some(server) = &directory.server else { return };
    let mut is_open = true;
    widgets::window(context, "Rooms", vec2(680.0, 560.0), session.has_seat().then_some(&mut is_open), |ui| {
        ui.label(RichText::new(server.name.as_str()).font(theme::bold(16.0)).color(theme::ACCENT));
        if let Some(greeting) = &server.greeting {
            ui.label(greeting.as_str());
        }
        if let Some(refusal) = session.log.last_refusal().filter(|_| !session.has_seat() && !env.is_covered) {
            widgets::problem(ui, wording::refusal(refusal));
        }
        widgets::sunken_list(ui, "rooms", ui.available_size() - vec2(0.0, 52.0), |ui| {
            for offer in &directory.listing.modes {
                ui.horizontal(|ui| {
                    ui.add_space(8.0);
                    widgets::caption(ui, offer.mode.name());
                });
                for room in directory.listing.rooms.iter().filter(|room| room.mode == offer.mode) {
                    room_card(ui, env, session, room);
                }
            }
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| footer(ui, env, session));
    });
    if !is_open {
        env.emit(Intent::CloseDialog);
    }
}

fn footer(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    if session.has_seat() {
        env.add(ui, button(Icon::LogOut, "Leave the room").size(0.0, 40.0), DirectoryRequest::LeaveRoom);
    }
    if !session.is_on_dedicated_server() {
        return;
    }
    match &session.directory().account {
        Some(name) => widgets::note(ui, format!("Logged in as {name}")),
        None => env.add(ui, button(Icon::User, "Log in").size(0.0, 40.0), DialogKind::LogIn),
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let create = button(Icon::Plus, "Create a room").primary(true).size(180.0, 40.0);
        focus_first(env.add(ui, create, DialogKind::CreateRoom));
    });
}

fn room_card(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession, room: &RoomInfo) {
    let is_current = session.room().room.as_ref().is_some_and(|(id, _)| *id == room.id);
    let preset = room.preset.as_ref().map_or("Custom rules".into(), |preset| wording::capitalised(preset.as_str()));
    let activity = match (is_current, room.running) {
        (true, _) => "you are here",
        (false, true) => "running",
        (false, false) => "waiting",
    };
    let mut facts = vec![preset, activity.into()];
    if room.bots > 0 {
        facts.push(wording::counted(room.bots.into(), "bot"));
    }
    if room.asks_first {
        facts.push("its gamemaster is asked first".into());
    }
    let intent = match (is_current, room.locked) {
        (true, _) => Intent::CloseDialog,
        (false, true) => DialogKind::RoomPassword(room.id).into(),
        (false, false) => DirectoryRequest::Enter { room: room.id, password: None }.into(),
    };
    let card = Card {
        title: room.name.as_str(),
        facts: &facts.join(" · "),
        aside: &format!("{} of {}", room.players.saturating_sub(room.bots), room.limit),
        is_locked: room.locked,
        is_current,
    };
    focus_first(ui.push_id(room.id, |ui| env.add(ui, card, intent)).inner);
}

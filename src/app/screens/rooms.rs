//! A server's rooms: the screen outside any room, and a panel inside one.

use super::Env;
use crate::app::Panel;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::net::protocol::{DirectoryRequest, RoomInfo};
use crate::ui::theme;
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use egui::{Align, Context, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;

pub fn rooms(context: &Context, env: &mut Env, visit: &GameSession) {
    let (hall, mut is_open) = (&visit.hall, true);
    let Some(server) = &hall.server else { return };
    widgets::window(context, "Rooms", vec2(680.0, 560.0), visit.has_entered().then_some(&mut is_open), |ui| {
        ui.label(RichText::new(server.name.as_str()).font(theme::bold(16.0)).color(theme::ACCENT));
        server.greeting.as_ref().map(|greeting| ui.label(greeting.as_str()));
        visit
            .log
            .last_refusal()
            .filter(|_| !visit.has_entered() && !env.is_covered)
            .map(|refusal| widgets::problem(ui, crate::wording::refusal(refusal)));

        widgets::sunken_list(ui, "rooms", ui.available_size() - vec2(0.0, 52.0), |ui| {
            for mode in &hall.listing.modes {
                ui.horizontal(|ui| (ui.add_space(8.0), widgets::caption(ui, mode.mode.name())));
                hall.listing
                    .rooms
                    .iter()
                    .filter(|room| room.mode == mode.mode)
                    .for_each(|room| card(ui, env, visit, room));
            }
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if visit.has_entered() {
                env.offer(ui, button(Icon::LogOut, "Leave the room").size(0.0, 40.0), DirectoryRequest::LeaveRoom);
            }
            match &hall.account {
                Some(name) => drop(widgets::note(ui, format!("Logged in as {name}"))),
                None if server.is_dedicated => {
                    drop(env.offer(ui, button(Icon::User, "Log in").size(0.0, 40.0), Panel::LogIn))
                }
                None => {}
            }
            if server.is_dedicated {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    focus_first(env.offer(
                        ui,
                        button(Icon::Plus, "Create a room").primary(true).size(180.0, 40.0),
                        Panel::CreateRoom,
                    ));
                });
            }
        });
    });
    if !is_open {
        env.intend(Intent::Show(None));
    }
}

fn card(ui: &mut Ui, env: &mut Env, visit: &GameSession, room: &RoomInfo) {
    let is_current = visit.view.room.as_ref().is_some_and(|(id, _)| *id == room.id);
    let preset = room.preset.as_ref().map_or("Custom rules".into(), |preset| wording::capitalised(preset.as_str()));
    let state = if is_current {
        "you are here"
    } else if room.running {
        "running"
    } else {
        "waiting"
    };
    let bots = (room.bots > 0).then(|| wording::counted(room.bots.into(), "bot"));
    let facts =
        [Some(preset), Some(state.into()), bots, room.asks_first.then(|| "its gamemaster is asked first".into())];
    let (facts, aside) = (
        facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        format!("{} of {}", room.players.saturating_sub(room.bots), room.limit),
    );
    let intent = match room {
        _ if is_current => Intent::Show(None),
        RoomInfo { locked: true, .. } => Panel::RoomPassword(room.id).into(),
        _ => DirectoryRequest::Enter { room: room.id, password: None }.into(),
    };
    let card =
        widgets::Card { title: room.name.as_str(), facts: &facts, aside: &aside, is_locked: room.locked, is_current };
    focus_first(ui.push_id(room.id, |ui| env.offer(ui, card, intent)).inner);
}

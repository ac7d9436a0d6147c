//! Between games: the bar with the address to share, and the results or Game settings beneath it.

use super::Env;
use crate::app::Panel;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::net::address::Address;
use crate::net::discovery::MappingState;

use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::{Align, Id, Layout, RichText, Ui, UiBuilder};
use lucide_icons::Icon;
use std::time::{Duration, Instant};

pub fn lobby(ui: &mut Ui, env: &mut Env, visit: &mut GameSession) {
    bar(ui, env, visit);
    if !super::results::results(ui.ctx(), env, visit) {
        super::game_settings(ui.ctx(), env, visit);
    }
}

pub fn bar(ui: &mut Ui, env: &mut Env, visit: &GameSession) {
    let bar = ui.max_rect().shrink(10.0).with_max_y(ui.max_rect().min.y + 50.0);
    ui.scope_builder(UiBuilder::new().max_rect(bar).layout(Layout::left_to_right(Align::Center)), |ui| {
        env.offer(ui, button(Icon::LogOut, "Leave game"), Intent::Leave);
        if visit.has_rooms() && visit.has_entered() {
            env.offer(ui, button(Icon::DoorOpen, "Rooms"), Panel::Rooms);
        }
        if visit.view.am_gamemaster() && !visit.is_local() {
            env.offer(ui, button(Icon::Users, "Invite friends"), Panel::Invite);
        }
        ui.add_space(6.0);
        let public =
            if let Some(MappingState::Open { address, .. }) = visit.mapping() { Some(address.into()) } else { None };
        match (public.as_ref().or(visit.addresses.first()), visit.session.address(), &visit.view.room) {
            (Some(address), ..) => {
                widgets::note(ui, "Friends join at");
                copyable(ui, address);
            }
            (None, Some(address), Some((_, room))) if visit.has_rooms() => {
                drop(widgets::note(ui, format!("In \u{201c}{room}\u{201d} at {address}")))
            }
            (None, Some(address), _) => drop(widgets::note(ui, format!("Connected to {address}"))),
            (None, None, _) => drop(widgets::note(ui, "A game on this computer")),
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            env.offer(ui, icon_button(Icon::CircleQuestionMark, "Help"), Panel::Help);
            env.offer(ui, button(Icon::Settings, "My settings"), Panel::MySettings);
        });
    });
}

pub fn copyable(ui: &mut Ui, address: &Address) {
    let (text, id) = (address.to_string(), Id::unique("copied"));
    ui.add(egui::Label::new(RichText::new(&text).font(theme::bold(17.0)).color(theme::ACCENT)).extend());
    let is_copied = ui.data(|data| data.get_temp::<String>(id)).as_ref() == Some(&text);
    if ui.add(icon_button(if is_copied { Icon::Check } else { Icon::Copy }, format!("Copy {text}"))).clicked() {
        ui.ctx().copy_text(text.clone());
        ui.data_mut(|data| data.insert_temp(id, text));
    }
}

/// When a room without a gamemaster will start, in words.
pub fn starts_in(ui: &Ui, visit: &GameSession) -> Option<String> {
    let left = visit.state.game_starts_at?.saturating_duration_since(Instant::now());
    ui.ctx().request_repaint_after(Duration::from_millis(200));
    Some(format!("The game starts in {} s", left.as_secs_f32().ceil()))
}

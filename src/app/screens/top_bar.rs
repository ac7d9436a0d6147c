//! The bar above the lobby, the results and the list of rooms, with the address to share.

use super::ScreenEnv;
use crate::app::intent::{DialogKind, Intent};
use crate::app::session::{EmbeddedServer, GameSession};
use crate::net::address::Address;
use crate::net::discovery::MappingState;
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use egui::{Align, Id, Label, Layout, RichText, Ui, UiBuilder};
use lucide_icons::Icon;

pub fn top_bar(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    let bar = ui.max_rect().shrink(10.0).with_max_y(ui.max_rect().min.y + 50.0);
    ui.scope_builder(UiBuilder::new().max_rect(bar).layout(Layout::left_to_right(Align::Center)), |ui| {
        env.add(ui, button(Icon::LogOut, "Leave game"), Intent::Leave);
        if session.is_on_dedicated_server() && session.has_seat() {
            env.add(ui, button(Icon::DoorOpen, "Rooms"), DialogKind::Rooms);
        }
        if session.room().am_gamemaster() && !session.is_local() {
            env.add(ui, button(Icon::Users, "Invite friends"), DialogKind::Invite);
        }
        ui.add_space(6.0);
        if let Some(address) = session.server.as_ref().and_then(address_to_share) {
            widgets::note(ui, "Friends join at");
            copyable_address(ui, &address);
        } else {
            widgets::note(ui, whereabouts(session));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            env.add(ui, icon_button(Icon::CircleQuestionMark, "Help"), DialogKind::Help);
            env.add(ui, button(Icon::Settings, "My settings"), DialogKind::MySettings);
        });
    });
}

/// An address, with a button that copies it.
pub fn copyable_address(ui: &mut Ui, address: &Address) {
    let text = address.to_string();
    ui.add(Label::new(RichText::new(&text).font(theme::bold(17.0)).color(theme::ACCENT)).extend());
    let last_copied = Id::unique("copied");
    let is_copied = ui.data(|data| data.get_temp::<String>(last_copied)).as_ref() == Some(&text);
    let icon = if is_copied { Icon::Check } else { Icon::Copy };
    if ui.add(icon_button(icon, format!("Copy {text}"))).clicked() {
        ui.ctx().copy_text(text.clone());
        ui.data_mut(|data| data.insert_temp(last_copied, text));
    }
}

/// The public address if the router has opened a port, and otherwise the likeliest local one.
fn address_to_share(server: &EmbeddedServer) -> Option<Address> {
    match server.port_mapping() {
        Some(MappingState::Open { address, .. }) => Some(address.into()),
        _ => server.addresses.first().cloned(),
    }
}

fn whereabouts(session: &GameSession) -> String {
    match (session.client.address(), &session.room().room) {
        (Some(address), Some((_, room))) if session.is_on_dedicated_server() => {
            format!("In \u{201c}{room}\u{201d} at {address}")
        }
        (Some(address), _) => format!("Connected to {address}"),
        (None, _) => "A game on this computer".into(),
    }
}

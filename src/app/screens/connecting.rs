//! The box that shows while the client calls a server, or waits for its gamemaster.

use super::ScreenEnv;
use crate::app::intent::Intent;
use crate::app::session::GameSession;
use crate::net::client::Status;
use crate::net::protocol::DirectoryRequest;
use crate::ui::widgets::{self, button, focus_first};
use egui::{Context, Key};

const WIDTH: f32 = 360.0;

pub fn connecting(context: &Context, env: &mut ScreenEnv, session: &GameSession) {
    // The host's own server answers too quickly for a box to be worth showing.
    let Some(address) = session.client.address() else { return };
    let (title, text) = match session.state.status {
        Status::Waiting { game_running: true } => (
            "Waiting for the gamemaster",
            "They have been asked to let you in. A game is running, so it may take a moment.".into(),
        ),
        Status::Waiting { game_running: false } => {
            ("Waiting for the gamemaster", "They have been asked to let you in.".into())
        }
        _ => ("Connecting", format!("Calling {address}…")),
    };
    let has_other_rooms = session.directory().listing.rooms.len() > 1;
    let cancel = if has_other_rooms { DirectoryRequest::LeaveRoom.into() } else { Intent::Leave };
    widgets::dialog(context, title, WIDTH, |ui| {
        ui.label(text);
        ui.add_space(8.0);
        focus_first(env.add(ui, button(None, "Cancel").size(WIDTH, 40.0), cancel.clone()));
    });
    if !env.is_covered && widgets::pressed(context, Key::Escape) {
        env.emit(cancel);
    }
}

//! The box that asks for a key to be pressed.

use crate::app::input::KeyCapture;
use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::storage::{Binding, Control};
use crate::ui::{theme, widgets};
use egui::{Context, Key, RichText, Ui};

/// More of a new player's keys would not fit on the line.
const KEYS_SHOWN_MAX: usize = 4;

pub fn key_capture(context: &Context, env: &mut ScreenEnv, capture: &KeyCapture) {
    let Some(&wanted) = capture.wanted.first() else { return };
    let title = match capture.slot.and_then(|slot| env.settings.players().into_iter().nth(slot)) {
        Some(player) => format!("A key for {}", player.nickname),
        None => "Add a player".into(),
    };
    widgets::dialog(context, &title, 380.0, |ui| {
        ui.label(RichText::new(format!("Press the key for {wanted:?}")).font(theme::heavy(26.0)).color(theme::ACCENT));
        widgets::note(ui, "Any key, mouse button or gamepad will do.");
        if capture.slot.is_none() {
            ui.horizontal_wrapped(|ui| keys_so_far(ui, env, capture));
        } else if wanted == Control::Fire && capture.keys.get(Control::Fire) == Binding::None {
            widgets::note(ui, "Survival and the Pure race need no such key.");
        }
        if let Some(clash) = &capture.clash {
            widgets::problem(ui, clash);
        }
        ui.horizontal(|ui| {
            widgets::key_cap(ui, "Esc", None);
            widgets::note(ui, if capture.has_new_player() { "Play without it" } else { "Cancel" });
        });
    });
    if widgets::pressed(context, Key::Escape) {
        env.emit(Intent::StopCapture);
    }
}

fn keys_so_far(ui: &mut Ui, env: &ScreenEnv, capture: &KeyCapture) {
    let bound = Control::ALL.into_iter().take_while(|control| !capture.wanted.contains(control));
    for control in bound.take(KEYS_SHOWN_MAX) {
        widgets::key_cap(ui, &capture.keys.get(control).label(&env.settings.key_labels), None);
        widgets::note(ui, format!("{control:?}"));
    }
}

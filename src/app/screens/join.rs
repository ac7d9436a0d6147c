//! Asking where to join.

use super::Env;
use crate::app::intents::Intent;
use crate::app::store::Settings;
use crate::app::widgets::{self, button, focus_first};
use crate::net::address::{Address, BadAddress};
use egui::{Context, Key};
use lucide_icons::Icon;

const WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Join {
    typed: String,
    mistake: Option<BadAddress>,
}

impl Join {
    pub fn retry(&mut self, address: &Address) {
        self.typed = address.to_string();
    }

    pub fn show(&mut self, context: &Context, env: &mut Env) {
        widgets::dialog(context, "Join a game", WIDTH, |ui| {
            widgets::note(ui, "Your friend sees their address after \u{201c}Create a new game\u{201d}.");
            let field = widgets::text_field(&mut self.typed, "192.168.1.20, or a host name")
                .desired_width(f32::INFINITY)
                .char_limit(300);
            let field = ui.add(field).accessible_name("Address");
            let mut submits = field.lost_focus() && widgets::pressed(context, Key::Enter);
            if focus_first(field).changed() {
                self.mistake = None;
            }
            self.mistake.as_ref().map(|mistake| widgets::problem(ui, mistake));
            ui.horizontal(|ui| {
                submits |= ui.add(button(Icon::LogIn, "Connect").primary(true).size(WIDTH - 128.0, 40.0)).clicked();
                env.offer(ui, button(None, "Back").size(120.0, 40.0), Intent::Show(None));
            });
            if submits {
                self.mistake = self.typed.parse().map(|address| env.intend(Intent::Join(address))).err();
            }
            if !env.settings.recent_addresses.is_empty() {
                ui.add_space(6.0);
                widgets::caption(ui, "Recent");
            }
            for address in env.settings.recent_addresses.clone().into_iter().take(Settings::RECENT_ADDRESSES_MAX) {
                env.offer(ui, button(None, address.to_string()).size(WIDTH, 30.0), Intent::Join(address));
            }
        });
    }
}

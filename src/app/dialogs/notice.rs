//! A message that the player must acknowledge.

use super::my_settings::port_field;
use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::net::transport::ListenAddress;
use crate::ui::widgets::{self, button, focus_first};
use egui::{Context, Key, RichText, ScrollArea};
use lucide_icons::Icon;

/// A box with a title, some words and an OK button.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub title: &'static str,
    /// The first line is the message. Any further lines give the details.
    pub text: String,
    /// Where hosting failed. The box then offers to try another port.
    pub failed_listen: Option<ListenAddress>,
}

impl Notice {
    pub fn new(title: &'static str, text: impl ToString) -> Notice {
        Notice { title, text: text.to_string(), failed_listen: None }
    }

    pub fn show(&self, context: &Context, env: &mut ScreenEnv) {
        widgets::dialog(context, self.title, 440.0, |ui| {
            let (message, details) = self.text.split_once('\n').unwrap_or((&self.text, ""));
            ui.label(message);
            if !details.is_empty() {
                let details = RichText::new(details.trim_end()).size(13.5);
                widgets::well()
                    .show(ui, |ui| ScrollArea::vertical().max_height(240.0).show(ui, |ui| ui.label(details)));
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                if let Some(listen) = self.failed_listen {
                    env.edit_settings(|settings| port_field(ui, settings));
                    if env
                        .add(ui, button(Icon::RotateCcw, "Try again").size(130.0, 40.0), Intent::DismissNotice)
                        .clicked()
                    {
                        env.emit(Intent::Host { bind: listen.ip, port: None });
                    }
                }
                let ok = button(None, "OK").primary(true).size(ui.available_width(), 40.0);
                focus_first(env.add(ui, ok, Intent::DismissNotice));
            });
        });
        if widgets::pressed(context, Key::Escape) {
            env.emit(Intent::DismissNotice);
        }
    }
}

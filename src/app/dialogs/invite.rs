//! Invite friends: where the game can be found, and who gets in.

use super::forms::as_password;
use crate::app::intent::Intent;
use crate::app::screens::{ScreenEnv, copyable_address};
use crate::app::session::{EmbeddedServer, GameSession};
use crate::net::discovery::MappingState;
use crate::net::protocol::{AccessInfo, GamemasterRequest, Password};
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::{Context, Key, Ui, vec2};
use lucide_icons::Icon;
use std::net::IpAddr;

/// The gamemaster's window for addresses, the password and bans.
#[derive(Default)]
pub struct InviteDialog {
    typed_password: String,
}

impl InviteDialog {
    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, session: &GameSession) {
        let mut is_open = true;
        let height = if session.server.is_some() { 460.0 } else { 290.0 };
        widgets::window(context, "Invite friends", vec2(600.0, height), Some(&mut is_open), |ui| {
            widgets::list(ui, "invite", |ui| {
                ui.style_mut().override_font_id = Some(theme::regular(15.0));
                match &session.server {
                    Some(server) => own_addresses(ui, env, server),
                    None => room_address(ui, session),
                }
                self.who_gets_in(ui, env, &session.room().access);
                if let Some(key) = session.server.as_ref().and_then(|server| server.key.as_ref()) {
                    widgets::note(ui, format!("Your key, should a friend ask: {key}"));
                }
            });
        });
        if !is_open {
            env.emit(Intent::CloseDialog);
        }
    }

    fn who_gets_in(&mut self, ui: &mut Ui, env: &mut ScreenEnv, access: &AccessInfo) {
        widgets::caption(ui, "Who gets in");
        ui.horizontal(|ui| {
            if access.is_locked {
                ui.label("The room has a password.");
                env.add(ui, button(None, "Remove the password"), GamemasterRequest::Password(None));
            } else {
                self.new_password(ui, env);
            }
        });
        if access.bans > 0 {
            ui.horizontal(|ui| {
                ui.label(format!("The room has {}.", wording::counted(access.bans.into(), "ban")));
                env.add(ui, button(None, "Lift all bans"), GamemasterRequest::LiftBans);
            });
        }
    }

    fn new_password(&mut self, ui: &mut Ui, env: &mut ScreenEnv) {
        let field = widgets::text_field(&mut self.typed_password, "A password")
            .password(true)
            .char_limit(Password::CHARS_MAX)
            .desired_width(220.0);
        let is_entered =
            ui.add(field).accessible_name("Password").lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
        let password = as_password(&self.typed_password);
        let is_clicked = ui.add_enabled(password.is_some(), button(None, "Set")).clicked();
        if password.is_some() && (is_clicked || is_entered) {
            env.emit(GamemasterRequest::Password(password));
            self.typed_password.clear();
        }
    }
}

fn own_addresses(ui: &mut Ui, env: &mut ScreenEnv, server: &EmbeddedServer) {
    let Some(first) = server.addresses.first() else { return };
    widgets::caption(ui, "On your network");
    ui.horizontal_wrapped(|ui| {
        for address in &server.addresses {
            copyable_address(ui, address);
        }
    });
    if first.host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback()) {
        widgets::problem(ui, "That address works on this computer only: the game is on no network.");
    }
    env.edit_settings(|settings| ui.checkbox(&mut settings.announce_on_lan, "Show the game on nearby Join screens"));
    ui.add_space(10.0);
    widgets::caption(ui, "Over the internet");
    port_mapping(ui, env, server.port_mapping(), first.port);
    ui.add_space(10.0);
}

/// How friends find a room on a dedicated server.
fn room_address(ui: &mut Ui, session: &GameSession) {
    let (Some(address), Some((_, room))) = (session.client.address(), &session.room().room) else { return };
    ui.horizontal(|ui| {
        ui.label("Friends join at");
        copyable_address(ui, address);
    });
    ui.label(format!("and choose the room \u{201c}{room}\u{201d}."));
    ui.add_space(10.0);
}

fn port_mapping(ui: &mut Ui, env: &mut ScreenEnv, mapping: Option<MappingState>, port: u16) {
    let open_button = |name| button(Icon::Globe, name).primary(true);
    match mapping {
        None => {
            widgets::note(ui, format!("Asks your router to let UDP port {port} through until you leave the game."));
            env.add(ui, open_button("Open to the internet"), Intent::OpenToInternet(true));
        }
        Some(MappingState::Asking) => _ = ui.label("Asking your router…"),
        Some(MappingState::Open { address, is_permanent }) => {
            ui.horizontal(|ui| {
                ui.label("Friends anywhere join at");
                copyable_address(ui, &address.into());
                env.add(ui, button(None, "Close again"), Intent::OpenToInternet(false));
            });
            if is_permanent {
                widgets::problem(ui, wording::PERMANENT_MAPPING_WARNING);
            }
        }
        Some(MappingState::Failed(fault)) => {
            widgets::problem(ui, wording::mapping_fault(&fault));
            let advice = wording::mapping_advice(&fault, port).join("\n• ");
            widgets::note(ui, format!("Any of these would work instead:\n• {advice}"));
            env.add(ui, open_button("Try again"), Intent::OpenToInternet(true));
        }
    }
}

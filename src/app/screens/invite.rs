//! The gamemaster's say in who can find the game, and who gets in.

use super::lobby::copyable;
use super::{Env, Form};
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::net::discovery::MappingState;
use crate::net::protocol::GamemasterRequest;
use crate::ui::theme;
use crate::ui::widgets::{self, button};
use crate::wording;
use egui::{Context, Ui, vec2};
use lucide_icons::Icon;

pub fn invite(context: &Context, env: &mut Env, visit: &GameSession, form: &mut Form) {
    let (mut is_open, door) = (true, &visit.view.door);
    widgets::window(
        context,
        "Invite friends",
        vec2(600.0, if visit.addresses.is_empty() { 290.0 } else { 460.0 }),
        Some(&mut is_open),
        |ui| {
            widgets::list(ui, "invite", |ui| {
                ui.style_mut().override_font_id = Some(theme::regular(15.0));
                if let Some(first) = visit.addresses.first() {
                    widgets::caption(ui, "On your network");
                    ui.horizontal_wrapped(|ui| visit.addresses.iter().for_each(|address| copyable(ui, address)));
                    if first.host().parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback()) {
                        widgets::problem(ui, "That address works on this computer only: the game is on no network.");
                    }
                    ui.checkbox(&mut env.settings.announce_on_lan, "Show the game on nearby Join screens");
                    ui.add_space(10.0);
                    widgets::caption(ui, "Over the internet");
                    internet(ui, env, visit.mapping(), first.port);
                    ui.add_space(10.0);
                }
                if let (Some(address), Some((_, room))) = (visit.session.address(), &visit.view.room) {
                    ui.horizontal(|ui| {
                        ui.label("Friends join at");
                        copyable(ui, address);
                    });
                    ui.label(format!("and choose the room \u{201c}{room}\u{201d}."));
                    ui.add_space(10.0);
                }
                widgets::caption(ui, "Who gets in");
                ui.horizontal(|ui| {
                    if door.is_locked {
                        ui.label("The room has a password.");
                        env.offer(ui, button(None, "Remove the password"), GamemasterRequest::Password(None));
                    } else {
                        form.password_row(ui, env);
                    }
                });
                if door.bans > 0 {
                    ui.horizontal(|ui| {
                        ui.label(format!("The room has {}.", wording::counted(door.bans.into(), "ban")));
                        env.offer(ui, button(None, "Lift all bans"), GamemasterRequest::LiftBans);
                    });
                }
                visit
                    .hosting
                    .as_ref()
                    .and_then(|hosting| hosting.key.as_ref())
                    .map(|key| widgets::note(ui, format!("Your key, should a friend ask: {key}")));
            });
        },
    );
    if !is_open {
        env.intend(Intent::Show(None));
    }
}

fn internet(ui: &mut Ui, env: &mut Env, mapping: Option<MappingState>, port: u16) {
    let open = |name| button(Icon::Globe, name).primary(true);
    match mapping {
        None => {
            widgets::note(ui, format!("Asks your router to let UDP port {port} through until you leave the game."));
            env.offer(ui, open("Open to the internet"), Intent::OpenToInternet(true));
        }
        Some(MappingState::Asking) => drop(ui.label("Asking your router…")),
        Some(MappingState::Open { address, is_permanent }) => {
            ui.horizontal(|ui| {
                ui.label("Friends anywhere join at");
                copyable(ui, &address.into());
                env.offer(ui, button(None, "Close again"), Intent::OpenToInternet(false));
            });
            if is_permanent {
                widgets::problem(ui, wording::PERMANENT_MAPPING_WARNING);
            }
        }
        Some(MappingState::Failed(fault)) => {
            widgets::problem(ui, wording::mapping_fault(&fault));
            widgets::note(
                ui,
                format!("Any of these would work instead:\n• {}", wording::mapping_advice(&fault, port).join("\n• ")),
            );
            env.offer(ui, open("Try again"), Intent::OpenToInternet(true));
        }
    }
}

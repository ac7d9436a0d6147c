//! The small boxes: connecting, notices, binding a key, and the menu during a game.

use super::Env;
use crate::app::input::Capture;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::app::{Notice, Panel};
use crate::net::client::Status;
use crate::net::protocol::{DirectoryRequest, GamemasterRequest, Request, Stage};
use crate::storage::KeyTrust;
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets::{self, button, dialog, focus_first};
use egui::{Context, Key, RichText};
use lucide_icons::Icon;

pub fn connecting(context: &Context, env: &mut Env, visit: &GameSession) {
    let Some(address) = visit.session.address() else { return };
    let (title, text) = match visit.status {
        Status::Waiting { game_running: true } => (
            "Waiting for the gamemaster",
            "They have been asked to let you in. A game is running, so it may take a moment.".into(),
        ),
        Status::Waiting { game_running: false } => {
            ("Waiting for the gamemaster", "They have been asked to let you in.".into())
        }
        _ => ("Connecting", format!("Calling {address}…")),
    };
    let cancel = if visit.hall.listing.rooms.len() > 1 { DirectoryRequest::LeaveRoom.into() } else { Intent::Leave };
    dialog(context, title, 360.0, |ui| {
        ui.label(text);
        ui.add_space(8.0);
        focus_first(env.offer(ui, button(None, "Cancel").size(360.0, 40.0), cancel.clone()));
    });
    if !env.is_covered && widgets::pressed(context, Key::Escape) {
        env.intend(cancel);
    }
}

pub fn notice(context: &Context, env: &mut Env, notice: &Notice) {
    dialog(context, notice.title, 440.0, |ui| {
        // Further lines give the details.
        let (text, quote) = notice.text.split_once('\n').unwrap_or((&notice.text, ""));
        ui.label(text);
        if !quote.is_empty() {
            let details = RichText::new(quote.trim_end()).size(13.5);
            widgets::well()
                .show(ui, |ui| egui::ScrollArea::vertical().max_height(240.0).show(ui, |ui| ui.label(details)));
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            if let Some(bind) = notice.retry_host {
                super::my_settings::port_field(ui, env.settings);
                if env
                    .offer(ui, button(Icon::RotateCcw, "Try again").size(130.0, 40.0), Intent::DismissNotice)
                    .clicked()
                {
                    env.intend(Intent::Host { bind, port: None });
                }
            }
            focus_first(env.offer(
                ui,
                button(None, "OK").primary(true).size(ui.available_width(), 40.0),
                Intent::DismissNotice,
            ));
        });
    });
    if widgets::pressed(context, Key::Escape) {
        env.intend(Intent::DismissNotice);
    }
}

pub fn capture(context: &Context, env: &mut Env, capture: &mut Capture) {
    if env.controls.take_captured().iter().any(|press| capture.take(press, env.settings)) {
        return env.intend(Intent::Capture(None));
    }
    let can_finish = capture.slot.is_none() && !capture.wanted.contains(&Control::Right);
    let player = capture.slot.and_then(|slot| env.settings.players().into_iter().nth(slot));
    dialog(
        context,
        &player.map_or("Add a player".into(), |player| format!("A key for {}", player.nickname)),
        380.0,
        |ui| {
            ui.label(
                RichText::new(format!("Press the key for {:?}", capture.wanted[0]))
                    .font(theme::heavy(26.0))
                    .color(theme::ACCENT),
            );
            widgets::note(ui, "Any key, mouse button or gamepad will do.");
            if capture.slot.is_some()
                && capture.keys.get(Control::Fire) == Binding::None
                && capture.wanted[0] == Control::Fire
            {
                widgets::note(ui, "Survival and the Pure race need no such key.");
            }
            if capture.slot.is_none() {
                ui.horizontal_wrapped(|ui| {
                    for control in
                        Control::ALL.into_iter().take_while(|control| !capture.wanted.contains(control)).take(4)
                    {
                        widgets::key_cap(ui, &capture.keys.get(control).label(&env.settings.key_labels), None);
                        widgets::note(ui, format!("{control:?}"));
                    }
                });
            }
            capture.clash.as_ref().map(|clash| widgets::problem(ui, clash));
            ui.horizontal(|ui| {
                widgets::key_cap(ui, "Esc", None);
                widgets::note(ui, if can_finish { "Play without it" } else { "Cancel" });
            });
        },
    );
    if widgets::pressed(context, Key::Escape) {
        if can_finish {
            capture.finish(env.settings);
        }
        env.intend(Intent::Capture(None));
    }
}

/// What the local player may ask about pausing just now, if anything.
pub fn pause_request(visit: &GameSession) -> Option<(Icon, &'static str, Request)> {
    let Stage::Playing { paused_by } = &visit.view.stage else { return None };
    let is_unwatched = paused_by.is_some() && !visit.view.players.values().any(|player| player.gamemaster);
    let may_pause =
        is_unwatched || visit.view.am_gamemaster() || (visit.view.rules.anyone_pauses && visit.view.am_in_game());
    may_pause.then(|| {
        if paused_by.is_some() {
            (Icon::Play, "Resume", Request::Resume)
        } else {
            (Icon::Pause, "Pause", Request::Pause)
        }
    })
}

pub fn menu(context: &Context, env: &mut Env, visit: &GameSession) {
    dialog(context, "Menu", 280.0, |ui| {
        let wide = |icon, name: &str| button(icon, name).size(280.0, 40.0);
        focus_first(env.offer(ui, wide(Icon::ArrowLeft, "Back to the game").primary(true), Intent::Show(None)));
        if let Some((icon, name, request)) = pause_request(visit).filter(|_| !visit.is_local())
            && env.offer(ui, wide(icon, name), request).clicked()
        {
            env.intend(Intent::Show(None));
        }
        env.offer(ui, wide(Icon::SlidersHorizontal, "Game settings"), Panel::GameSettings);
        env.offer(ui, wide(Icon::Settings, "My settings"), Panel::MySettings);
        env.offer(ui, wide(Icon::CircleQuestionMark, "Help"), Panel::Help);
        if visit.has_rooms() {
            env.offer(ui, wide(Icon::DoorOpen, "Rooms"), Panel::Rooms);
        }
        if visit.view.am_gamemaster() && !visit.is_local() {
            env.offer(ui, wide(Icon::Users, "Invite friends"), Panel::Invite);
        }
        ui.add_space(6.0);
        if visit.is_local() && env.offer(ui, wide(Icon::RotateCcw, "Start again"), Intent::Show(None)).clicked() {
            env.intents.extend([
                GamemasterRequest::EndGame.into(),
                Request::Ready(true).into(),
                GamemasterRequest::Start.into(),
            ]);
        }
        if visit.view.am_gamemaster() {
            env.offer(ui, wide(Icon::Flag, "End the game"), GamemasterRequest::EndGame);
        }
        let has_guests = visit.view.am_gamemaster() && !visit.view.addresses.is_empty();
        env.offer(
            ui,
            wide(Icon::LogOut, "Leave game"),
            if has_guests { Panel::AskToLeave.into() } else { Intent::Leave },
        );
    });
}

pub fn ask_to_leave(context: &Context, env: &mut Env) {
    question(
        context,
        env,
        "Leave?",
        "You are the host, so the game ends for everyone.",
        [("Stay", vec![]), ("Leave game", vec![Intent::Leave])],
    );
}

pub fn ask_to_play(context: &Context, env: &mut Env) {
    let answers = [
        ("Play", vec![Request::Ready(true).into(), GamemasterRequest::Start.into()]),
        ("Only watch", vec![GamemasterRequest::Start.into()]),
    ];
    question(context, env, "Do you play too?", "You have not said that you are ready.", answers);
}

pub fn ask_to_trust(context: &Context, env: &mut Env, visit: &GameSession, trust: KeyTrust) {
    let key = visit.session.fingerprint().map(|key| key.to_string()).unwrap_or_default();
    if trust == KeyTrust::Unconfirmed {
        let text = format!(
            "Your password has not been sent yet. The server's owner can tell you whether this is its key:\n\n{key}"
        );
        let answers = [("Send nothing", vec![]), ("Trust this key", vec![Intent::Trust])];
        return question(context, env, "Is this the right server?", &text, answers);
    }
    let text = format!(
        "Either it was set up anew, or something else is answering at its address. Your password has not been sent. \
         Ask its owner whether this is the new key:\n\n{key}"
    );
    let answers = [("Send nothing", vec![]), ("Trust the new key", vec![Intent::Trust])];
    question(context, env, "This server's key has changed", &text, answers);
}

/// The first answer is the usual one.
fn question(context: &Context, env: &mut Env, title: &str, text: &str, answers: [(&str, Vec<Intent>); 2]) {
    dialog(context, title, 360.0, |ui| {
        ui.label(text);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (nth, (name, intents)) in answers.into_iter().enumerate() {
                if focus_first(env.offer(
                    ui,
                    button(None, name).primary(nth == 0).size(176.0, 40.0),
                    Intent::Show(None),
                ))
                .clicked()
                {
                    env.intents.extend(intents);
                }
            }
        });
    });
}

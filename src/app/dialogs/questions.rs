//! Dialogs that ask a question with two answers.

use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::net::protocol::{GamemasterRequest, Request};
use crate::net::transport::Fingerprint;
use crate::ui::widgets::{self, button, focus_first};
use egui::Context;

/// Shows a server's key before a password goes to that server.
pub struct TrustKeyDialog {
    pub key: Fingerprint,
    /// True if the server's address had another key before.
    pub has_changed: bool,
    /// The request with the password, which is sent only if the player trusts the key.
    pub request: Request,
}

impl TrustKeyDialog {
    pub fn show(&self, context: &Context, env: &mut ScreenEnv) {
        let (title, explanation, trust) = match self.has_changed {
            true => (
                "This server's key has changed",
                "Either it was set up anew, or something else is answering at its address. Your password has not been \
                 sent. Ask its owner whether this is the new key:",
                "Trust the new key",
            ),
            false => (
                "Is this the right server?",
                "Your password has not been sent yet. The server's owner can tell you whether this is its key:",
                "Trust this key",
            ),
        };
        let answers = [("Send nothing", vec![]), (trust, vec![Intent::TrustServer(self.request.clone())])];
        question(context, env, title, &format!("{explanation}\n\n{}", self.key), answers);
    }
}

pub fn ask_to_leave(context: &Context, env: &mut ScreenEnv) {
    let answers = [("Stay", vec![]), ("Leave game", vec![Intent::Leave])];
    question(context, env, "Leave?", "You are the host, so the game ends for everyone.", answers);
}

pub fn ask_to_play(context: &Context, env: &mut ScreenEnv) {
    let answers = [
        ("Play", vec![Request::Ready(true).into(), GamemasterRequest::Start.into()]),
        ("Only watch", vec![GamemasterRequest::Start.into()]),
    ];
    question(context, env, "Do you play too?", "You have not said that you are ready.", answers);
}

/// Each answer closes the dialog, and then emits its intents. The first is the usual one.
fn question(context: &Context, env: &mut ScreenEnv, title: &str, text: &str, answers: [(&str, Vec<Intent>); 2]) {
    widgets::dialog(context, title, 360.0, |ui| {
        ui.label(text);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (index, (name, intents)) in answers.into_iter().enumerate() {
                let answer = button(None, name).primary(index == 0).size(176.0, 40.0);
                if focus_first(env.add(ui, answer, Intent::CloseDialog)).clicked() {
                    env.intents.extend(intents);
                }
            }
        });
    });
}

//! The dialogs that ask for a few words: a password, a login, a new room, a reason.

use super::Env;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::net::protocol::{
    DirectoryRequest, DisconnectReason, GamemasterRequest, MemberId, Password, Refusal, RoomId,
};
use crate::text::{ChatLine, Name};
use crate::ui::widgets::{self, button, dialog, focus_first};
use egui::{Context, Key, Ui};

const WIDTH: f32 = 400.0;

/// What has been typed. It starts empty with each dialog, so no password stays around.
#[derive(Default)]
pub struct Form {
    /// Kept, so that a mistyped password does not cost the account's name too.
    account: Option<String>,
    room_name: String,
    /// Why the last try failed.
    refusal: Option<Refusal>,
    password: String,
    reason: String,
    preset: usize,
}

/// True if Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String, chars_max: usize) -> bool {
    widgets::note(ui, label);
    let field = widgets::text_field(text, "")
        .password(label.starts_with("Password"))
        .char_limit(chars_max)
        .desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name(label);
    let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
    // The focus goes to the first that is still empty, so a password is never typed after a name.
    if text.is_empty() {
        focus_first(field);
    }
    is_entered
}

/// The buttons, each with what it asks for once the form is good enough. Enter is the first.
fn answers<const N: usize>(ui: &mut Ui, env: &mut Env, is_entered: bool, answers: [(&str, Option<Intent>); N]) {
    let width = (WIDTH - 8.0 * N as f32) / (N + 1) as f32;
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (nth, (name, intent)) in answers.into_iter().enumerate() {
            let is_clicked =
                ui.add_enabled(intent.is_some(), button(None, name).primary(nth == 0).size(width, 40.0)).clicked();
            if let Some(intent) = intent.filter(|_| is_clicked || (is_entered && nth == 0)) {
                env.intents.extend([Intent::Show(None), intent]);
            }
        }
        env.offer(ui, button(None, "Cancel").size(width, 40.0), Intent::Show(None));
    });
}

impl Form {
    pub fn start_afresh(&mut self, refusal: Option<Refusal>) {
        *self = Form { account: self.account.take(), refusal, ..Form::default() };
    }

    pub fn room_password(&mut self, context: &Context, env: &mut Env, room: RoomId) {
        dialog(context, "This room has a password", WIDTH, |ui| {
            let is_entered = field(ui, "Password", &mut self.password, Password::CHARS_MAX);
            self.refusal
                .as_ref()
                .filter(|&refusal| *refusal != DisconnectReason::PasswordNeeded.into())
                .map(|refusal| widgets::problem(ui, crate::wording::refusal(refusal)));
            let enter =
                self.password().map(|password| DirectoryRequest::Enter { room, password: Some(password) }.into());
            answers(ui, env, is_entered, [("Enter the room", enter)]);
        });
    }

    pub fn log_in(&mut self, context: &Context, env: &mut Env) {
        dialog(context, "Log in to this server", WIDTH, |ui| {
            let name = self.account.get_or_insert_with(|| env.settings.players()[0].nickname.to_string());
            let is_entered = field(ui, "Account", name, Name::CHARS_MAX)
                | field(ui, "Password", &mut self.password, Password::CHARS_MAX);
            self.refusal.as_ref().map(|refusal| widgets::problem(ui, crate::wording::refusal(refusal)));
            let log_in = self
                .account
                .as_deref()
                .and_then(|name| Name::new(name).ok())
                .zip(self.password())
                .map(|(name, password)| DirectoryRequest::LogIn { name, password }.into());
            answers(ui, env, is_entered, [("Log in", log_in)]);
        });
    }

    pub fn create_room(&mut self, context: &Context, env: &mut Env, visit: &GameSession) {
        dialog(context, "A room of your own", WIDTH, |ui| {
            let is_entered = field(ui, "Name of the room", &mut self.room_name, Name::CHARS_MAX)
                | field(ui, "Password, if you want one", &mut self.password, Password::CHARS_MAX);
            let presets: Vec<&Name> = visit.hall.listing.modes.iter().flat_map(|mode| &mode.presets).collect();
            widgets::note(ui, "Rules to start with");
            let words: Vec<&str> = presets.iter().map(|preset| preset.as_str()).collect();
            self.preset = widgets::choice(ui, "Preset", &words, self.preset).unwrap_or(self.preset);
            let create = Name::new(&self.room_name).ok().zip(presets.get(self.preset)).map(|(name, &preset)| {
                DirectoryRequest::Create { name, preset: preset.clone(), password: self.password() }.into()
            });
            answers(ui, env, is_entered, [("Create", create)]);
        });
    }

    /// By their member, since a player's number can pass to someone else while this is open.
    pub fn kick(&mut self, context: &Context, env: &mut Env, visit: &GameSession, member: MemberId) {
        let Some((&player, info)) =
            visit.view.players.iter().find(|(_, player)| player.driver.member() == Some(member))
        else {
            return env.intend(Intent::Show(None));
        };
        dialog(context, &format!("Turn {} out?", info.profile.name), WIDTH, |ui| {
            ui.label("A ban also keeps their address out for as long as this room lasts.");
            let is_entered = field(ui, "A reason, if you want to give one", &mut self.reason, ChatLine::CHARS_MAX);
            let order =
                |ban| Some(GamemasterRequest::Kick { player, reason: ChatLine::new(&self.reason).ok(), ban }.into());
            answers(ui, env, is_entered, [("Kick", order(false)), ("Ban", order(true))]);
        });
    }

    pub(super) fn password_row(&mut self, ui: &mut Ui, env: &mut Env) {
        let field = widgets::text_field(&mut self.password, "A password")
            .password(true)
            .char_limit(Password::CHARS_MAX)
            .desired_width(220.0);
        let is_entered =
            ui.add(field).accessible_name("Password").lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
        if (ui.add_enabled(self.password().is_some(), button(None, "Set")).clicked() || is_entered)
            && self.password().is_some()
        {
            env.intend(GamemasterRequest::Password(self.password()));
            self.password.clear();
        }
    }

    fn password(&self) -> Option<Password> {
        self.password.clone().try_into().ok()
    }
}

//! Dialogs that ask for a few words: a password, a login, a new room, a reason. A typed password is
//! dropped with its dialog.

use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::app::session::GameSession;
use crate::net::protocol::{DirectoryRequest, GamemasterRequest, MemberId, Password, Refusal, RoomId};
use crate::text::{ChatLine, Name};
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use egui::{Context, Key, TextEdit, Ui};

const WIDTH: f32 = 400.0;

/// Asks for the password of a locked room.
pub struct RoomPasswordForm {
    room: RoomId,
    password: String,
    /// Why the last try failed.
    refusal: Option<Refusal>,
}

impl RoomPasswordForm {
    pub fn new(room: RoomId, refusal: Option<Refusal>) -> RoomPasswordForm {
        RoomPasswordForm { room, password: String::new(), refusal }
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv) {
        widgets::dialog(context, "This room has a password", WIDTH, |ui| {
            let is_entered = password_field(ui, "Password", &mut self.password);
            show_refusal(ui, self.refusal.as_ref());
            let enter = as_password(&self.password)
                .map(|password| DirectoryRequest::Enter { room: self.room, password: Some(password) }.into());
            buttons(ui, env, is_entered, [("Enter the room", enter)]);
        });
    }
}

/// Asks for an account on a dedicated server.
pub struct LogInForm {
    pub account: String,
    password: String,
    /// Why the last try failed, or why a login is needed.
    refusal: Option<Refusal>,
}

impl LogInForm {
    pub fn new(account: String, refusal: Option<Refusal>) -> LogInForm {
        LogInForm { account, password: String::new(), refusal }
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv) {
        widgets::dialog(context, "Log in to this server", WIDTH, |ui| {
            let is_account_entered = text_field(ui, "Account", &mut self.account, Name::CHARS_MAX);
            let is_password_entered = password_field(ui, "Password", &mut self.password);
            show_refusal(ui, self.refusal.as_ref());
            let log_in = match (Name::new(&self.account), as_password(&self.password)) {
                (Ok(name), Some(password)) => Some(DirectoryRequest::LogIn { name, password }.into()),
                _ => None,
            };
            buttons(ui, env, is_account_entered || is_password_entered, [("Log in", log_in)]);
        });
    }
}

/// Asks for a new room's name, password and preset.
#[derive(Default)]
pub struct CreateRoomForm {
    name: String,
    password: String,
    preset_index: usize,
}

impl CreateRoomForm {
    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, session: &GameSession) {
        widgets::dialog(context, "A room of your own", WIDTH, |ui| {
            let is_name_entered = text_field(ui, "Name of the room", &mut self.name, Name::CHARS_MAX);
            let is_password_entered = password_field(ui, "Password, if you want one", &mut self.password);
            widgets::note(ui, "Rules to start with");
            let presets: Vec<&Name> = session.directory().listing.modes.iter().flat_map(|mode| &mode.presets).collect();
            let preset_names: Vec<&str> = presets.iter().map(|preset| preset.as_str()).collect();
            if let Some(index) = widgets::choice(ui, "Preset", &preset_names, self.preset_index) {
                self.preset_index = index;
            }
            let create = match (Name::new(&self.name), presets.get(self.preset_index)) {
                (Ok(name), Some(&preset)) => Some(
                    DirectoryRequest::Create { name, preset: preset.clone(), password: as_password(&self.password) }
                        .into(),
                ),
                _ => None,
            };
            buttons(ui, env, is_name_entered || is_password_entered, [("Create", create)]);
        });
    }
}

/// Asks for the reason of a kick or a ban.
pub struct KickForm {
    /// The member is kept, since a player's number can pass to someone else while the form is open.
    member: MemberId,
    reason: String,
}

impl KickForm {
    pub fn new(member: MemberId) -> KickForm {
        KickForm { member, reason: String::new() }
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, session: &GameSession) {
        let mut players = session.room().players.iter();
        let Some((&player, info)) = players.find(|(_, player)| player.driver.member() == Some(self.member)) else {
            return env.emit(Intent::CloseDialog);
        };
        widgets::dialog(context, &format!("Turn {} out?", info.profile.name), WIDTH, |ui| {
            ui.label("A ban also keeps their address out for as long as this room lasts.");
            let is_entered = text_field(ui, "A reason, if you want to give one", &mut self.reason, ChatLine::CHARS_MAX);
            let kick =
                |ban| Some(GamemasterRequest::Kick { player, reason: ChatLine::new(&self.reason).ok(), ban }.into());
            buttons(ui, env, is_entered, [("Kick", kick(false)), ("Ban", kick(true))]);
        });
    }
}

/// None if nothing is typed.
pub fn as_password(typed: &str) -> Option<Password> {
    typed.to_owned().try_into().ok()
}

/// True if Enter was pressed in the field.
fn text_field(ui: &mut Ui, label: &str, text: &mut String, chars_max: usize) -> bool {
    labelled_field(ui, label, text, |field| field.char_limit(chars_max))
}

/// True if Enter was pressed in the field.
fn password_field(ui: &mut Ui, label: &str, text: &mut String) -> bool {
    labelled_field(ui, label, text, |field| field.password(true).char_limit(Password::CHARS_MAX))
}

fn labelled_field(ui: &mut Ui, label: &str, text: &mut String, adjust: impl FnOnce(TextEdit) -> TextEdit) -> bool {
    widgets::note(ui, label);
    let field = ui.add(adjust(widgets::text_field(text, "").desired_width(f32::INFINITY))).accessible_name(label);
    let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
    // The focus goes to the first field that is still empty, so that a password is never typed after a name.
    if text.is_empty() {
        focus_first(field);
    }
    is_entered
}

fn show_refusal(ui: &mut Ui, refusal: Option<&Refusal>) {
    if let Some(refusal) = refusal {
        widgets::problem(ui, wording::refusal(refusal));
    }
}

/// One button for each answer, and Cancel. An answer with no intent is disabled, and Enter gives the first.
fn buttons<const N: usize>(ui: &mut Ui, env: &mut ScreenEnv, is_entered: bool, answers: [(&str, Option<Intent>); N]) {
    let width = (WIDTH - 8.0 * N as f32) / (N + 1) as f32;
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (index, (name, intent)) in answers.into_iter().enumerate() {
            let is_first = index == 0;
            let is_clicked =
                ui.add_enabled(intent.is_some(), button(None, name).primary(is_first).size(width, 40.0)).clicked();
            if let Some(intent) = intent
                && (is_clicked || (is_entered && is_first))
            {
                env.emit(Intent::CloseDialog);
                env.emit(intent);
            }
        }
        env.add(ui, button(None, "Cancel").size(width, 40.0), Intent::CloseDialog);
    });
}

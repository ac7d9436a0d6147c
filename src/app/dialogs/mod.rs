//! What can lie over a screen. Like a screen, a dialog reads the state and returns intents.

mod forms;
mod help;
mod invite;
mod join;
mod key_capture;
mod menu;
mod my_settings;
mod notice;
mod player_settings;
mod questions;
mod replay_list;

pub use forms::{CreateRoomForm, KickForm, LogInForm, RoomPasswordForm};
pub use help::HelpDialog;
pub use invite::InviteDialog;
pub use join::JoinDialog;
pub use key_capture::key_capture;
pub use my_settings::MySettings;
pub use notice::Notice;
pub use questions::TrustKeyDialog;
pub use replay_list::{ReplayDetails, ReplayList};

use super::screens::{self, RoomForms, ScreenEnv};
use super::session::GameSession;
use egui::Context;

/// The open dialog, with its own data.
#[derive(strum::IntoStaticStr)]
pub enum Dialog {
    Join(JoinDialog),
    Replays(Box<ReplayList>),
    MySettings(MySettings),
    Help(HelpDialog),
    Menu,
    /// Game settings during a game. In the lobby, that window is the screen itself.
    GameSettings,
    /// The gamemaster starts a game without being ready.
    AskToPlay,
    /// The host leaves while others are playing.
    AskToLeave,
    TrustKey(TrustKeyDialog),
    Invite(InviteDialog),
    Rooms,
    CreateRoom(CreateRoomForm),
    RoomPassword(RoomPasswordForm),
    LogIn(LogInForm),
    Kick(KickForm),
}

/// The screen that a dialog lies over.
pub enum Behind<'a> {
    Title,
    Replay,
    Session(&'a GameSession, &'a mut RoomForms),
}

impl Dialog {
    /// Whether the player is looking for another room, rather than doing something in this one.
    pub fn is_about_other_rooms(&self) -> bool {
        matches!(self, Dialog::Rooms | Dialog::CreateRoom(_) | Dialog::LogIn(_) | Dialog::RoomPassword(_))
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, behind: Behind) {
        match (self, behind) {
            (Dialog::Join(join), _) => join.show(context, env),
            (Dialog::Replays(list), _) => list.show(context, env),
            (Dialog::MySettings(my_settings), behind) => {
                let is_playing = matches!(behind, Behind::Session(session, _) if session.room().am_in_game());
                my_settings.show(context, env, is_playing);
            }
            (Dialog::Help(help), behind) => help.show(context, env, matches!(behind, Behind::Replay)),
            // The rest open only in a session, and close when it ends.
            (_, Behind::Title | Behind::Replay) => {}
            (Dialog::Menu, Behind::Session(session, _)) => menu::menu(context, env, session),
            (Dialog::GameSettings, Behind::Session(session, forms)) => {
                screens::game_settings(context, env, session, forms)
            }
            (Dialog::AskToPlay, _) => questions::ask_to_play(context, env),
            (Dialog::AskToLeave, _) => questions::ask_to_leave(context, env),
            (Dialog::TrustKey(question), _) => question.show(context, env),
            (Dialog::Invite(invite), Behind::Session(session, _)) => invite.show(context, env, session),
            (Dialog::Rooms, Behind::Session(session, _)) => screens::room_list(context, env, session),
            (Dialog::CreateRoom(form), Behind::Session(session, _)) => form.show(context, env, session),
            (Dialog::RoomPassword(form), _) => form.show(context, env),
            (Dialog::LogIn(form), _) => form.show(context, env),
            (Dialog::Kick(form), Behind::Session(session, _)) => form.show(context, env, session),
        }
    }
}

//! Opening and closing dialogs. Opening one builds its data, and closing it drops them.

use crate::app::dialogs::{
    CreateRoomForm, Dialog, HelpDialog, InviteDialog, JoinDialog, KickForm, LogInForm, MySettings, Notice, ReplayList,
    RoomPasswordForm,
};
use crate::app::intent::DialogKind;
use crate::app::services::Services;
use crate::app::state::State;
use crate::engine::Mode;
use crate::net::discovery::LanBrowser;
use crate::net::protocol::{DisconnectReason, Refusal};
use crate::{storage, wording};

pub fn open(state: &mut State, services: &Services, kind: DialogKind) {
    if state.dialog.is_none()
        && let Some(session) = state.session_mut()
    {
        session.pause_for_dialog();
    }
    state.dialog = Some(match kind {
        DialogKind::Join => {
            Dialog::Join(JoinDialog::new(state.dialog_memory.typed_address.clone(), lan_browser(services)))
        }
        DialogKind::Replays => {
            let folder = storage::replay_folder(services.store.folder());
            Dialog::Replays(Box::new(ReplayList::new(folder.files(), folder)))
        }
        DialogKind::MySettings => Dialog::MySettings(MySettings::default()),
        DialogKind::Help => {
            let room_mode = state.session().map(|session| session.room().rules.mode);
            let mode = room_mode.or(state.dialog_memory.help_mode).unwrap_or(Mode::ALL[0]);
            Dialog::Help(HelpDialog { mode })
        }
        DialogKind::Menu => Dialog::Menu,
        DialogKind::GameSettings => Dialog::GameSettings,
        DialogKind::AskToPlay => Dialog::AskToPlay,
        DialogKind::AskToLeave => Dialog::AskToLeave,
        DialogKind::Invite => Dialog::Invite(InviteDialog::default()),
        DialogKind::Rooms => Dialog::Rooms,
        DialogKind::CreateRoom => Dialog::CreateRoom(CreateRoomForm::default()),
        DialogKind::RoomPassword(room) => Dialog::RoomPassword(RoomPasswordForm::new(room, None)),
        DialogKind::LogIn => log_in_form(state, services, None),
        DialogKind::Kick(member) => Dialog::Kick(KickForm::new(member)),
    });
}

pub fn close(state: &mut State) {
    state.dialog = None;
    if let Some(session) = state.session_mut() {
        session.resume_after_dialog();
    }
}

/// Notes what the open dialog is to show again the next time.
pub fn remember_input(state: &mut State) {
    if let Some(session) = state.session() {
        state.dialog_memory.help_mode = Some(session.room().rules.mode);
    }
    let memory = &mut state.dialog_memory;
    match &state.dialog {
        Some(Dialog::Join(join)) => memory.typed_address.clone_from(&join.typed),
        Some(Dialog::LogIn(form)) => memory.typed_account = Some(form.account.clone()),
        Some(Dialog::Help(help)) => memory.help_mode = Some(help.mode),
        _ => {}
    }
}

/// Opens the form that could overcome a refusal, or says that the player is out of a room.
pub fn answer_refusal(state: &mut State, services: &Services, refusal: &Refusal) {
    use DisconnectReason::*;
    match refusal {
        Refusal::KeptOut(reason @ (PasswordNeeded | WrongPassword)) => {
            let mistake = (*reason == WrongPassword).then(|| refusal.clone());
            if let Some(room) = state.session().and_then(|session| session.room_last_tried()) {
                state.dialog = Some(Dialog::RoomPassword(RoomPasswordForm::new(room, mistake)));
            }
        }
        Refusal::WrongLogin | Refusal::KeptOut(LoginNeeded) => {
            state.dialog = Some(log_in_form(state, services, Some(refusal.clone())));
        }
        Refusal::KeptOut(reason @ (Kicked(_) | Banned(_) | Refused | RoomClosed(_) | RoomFault)) => {
            state.add_notice(Notice::new("You are not in that room", wording::disconnect_reason(reason)));
        }
        _ => {}
    }
}

/// Looks for games on the local network, for as long as it lives.
pub fn lan_browser(services: &Services) -> Option<LanBrowser> {
    let context = services.context.clone();
    services.has_devices.then(|| LanBrowser::start(move || context.request_repaint()))
}

/// The account's name is filled in, so that a mistyped password does not cost that too.
fn log_in_form(state: &State, services: &Services, refusal: Option<Refusal>) -> Dialog {
    let nickname = || services.store.settings().players()[0].nickname.to_string();
    let account = state.dialog_memory.typed_account.clone().unwrap_or_else(nickname);
    Dialog::LogIn(LogInForm::new(account, refusal))
}

//! The one place that changes the window's [`State`], the settings and files, and that sends requests.

mod connection;
mod dialogs;
mod files;
mod fire_key_prompt;
mod key_capture;
mod requests;

use super::crash_report;
use super::dialogs::{Dialog, Notice};
use super::input::InputMode;
use super::intent::{DialogKind, Intent};
use super::screens::TitleScreen;
use super::services::Services;
use super::state::{Page, Screen, State};
use crate::net::protocol::{GamemasterRequest, Request};
use crate::storage::RejoinTicket;
use egui::ViewportCommand;

/// The title screen, with a notice of anything that is wrong with the settings file.
pub fn first_state(services: &mut Services) -> State {
    let mut state = State {
        screen: title_screen(services),
        dialog: None,
        notices: Default::default(),
        capture: None,
        dialog_memory: Default::default(),
        replay_loader: Default::default(),
    };
    if let Some(fault) = services.store.load_fault() {
        state.add_notice(Notice::new("Playing with default settings", fault));
    }
    if let Some(faults) = services.store.value_faults() {
        state.add_notice(Notice::new("Check your settings file", faults));
    }
    state
}

/// Takes in what the other threads have reported since the last frame.
pub fn apply_events(state: &mut State, services: &mut Services) {
    connection::apply_client_events(state, services);
    files::apply_recorder_events(state, services);
    files::apply_finished_jobs(state);
    key_capture::apply_presses(state, services);
    if let Some(text) = crash_report::take_unreported_panic() {
        state.add_notice(Notice::new("A part of the game has failed", text));
    }
    if let Some(text) = services.store.poll_save_fault() {
        state.add_notice(Notice::new("Settings not saved", text));
    }
}

/// Carries out one frame's intents in order, unless a player must first choose a fire key.
pub fn apply_intents(state: &mut State, services: &mut Services, intents: Vec<Intent>) {
    dialogs::remember_input(state);
    if !intents.is_empty() {
        services.context.request_repaint();
    }
    for intent in fire_key_prompt::hold_back_for_fire_key(state, services, intents) {
        apply_intent(state, services, intent);
    }
}

/// Saves what has changed in this frame, and passes it on to the room and the devices.
pub fn finish_frame(state: &mut State, services: &mut Services) {
    let settings_before = services.store.commit();
    if settings_before.is_some() {
        services.apply_settings();
    }
    let shows_room_list = matches!(state.dialog, Some(Dialog::Rooms));
    if let Some(session) = state.session_mut() {
        if let Some(before) = &settings_before {
            session.apply_settings(before, services.store.settings());
        }
        session.send_rules(services.context.input(|input| input.pointer.any_down()));
        session.watch_room_list(shows_room_list);
    }
    services.controls.set_mode(input_mode(state, services));
}

fn apply_intent(state: &mut State, services: &mut Services, intent: Intent) {
    match intent {
        Intent::PlayBots(mode) => connection::play_bots(state, services, mode),
        Intent::PlayLocally => connection::play_locally(state, services),
        Intent::Host { bind, port } => connection::host(state, services, bind, port),
        Intent::Join(address) => connection::join(state, services, address),
        Intent::Leave => connection::leave(state, services),
        Intent::Quit => services.context.send_viewport_cmd(ViewportCommand::Close),
        Intent::ToggleFullScreen => {
            let is_full_screen = services.context.input(|input| input.viewport().fullscreen == Some(true));
            services.context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full_screen));
        }

        Intent::Request(request) => requests::send_or_ask_about_key(state, services, request),
        Intent::TrustServer(request) => requests::trust_key_and_send(state, services, request),
        Intent::SetRules(rules) => {
            services.store.settings_mut().rules = rules;
            if let Some(session) = state.session_mut() {
                session.set_rules(rules);
            }
        }
        Intent::SetMaps(names) => {
            services.store.settings_mut().maps.clone_from(&names);
            requests::send_or_ask_about_key(state, services, Request::Gamemaster(GamemasterRequest::Maps(names)));
        }
        Intent::ReloadMaps => {
            if let Some(server) = state.session_mut().and_then(|session| session.server.as_mut()) {
                server.load_maps();
            }
        }
        Intent::OpenToInternet(opens) => {
            if let Some(server) = state.session_mut().and_then(|session| session.server.as_mut()) {
                server.open_to_internet(opens, &mut services.closing_ports);
            }
        }
        Intent::AskForLinkStats => {
            if let Some(session) = state.session() {
                session.client.ask_for_link_stats();
            }
        }
        Intent::CloseResults => {
            if let Some(screen) = state.session_screen() {
                screen.page = Page::Lobby;
            }
        }

        Intent::ChangeSettings(settings) => *services.store.settings_mut() = *settings,
        Intent::PlaySound(cue) => services.speaker.play(cue, 0.0),
        Intent::SavePreset { name, rules } => files::save_preset(state, services, &name, &rules),
        Intent::DeletePreset(name) => files::delete_preset(state, services, name),

        Intent::OpenDialog(kind) => dialogs::open(state, services, kind),
        Intent::CloseDialog => dialogs::close(state),
        Intent::DismissNotice => _ = state.notices.pop_front(),
        Intent::CaptureKeys(capture) => key_capture::start(state, capture, Vec::new()),
        Intent::StopCapture => key_capture::stop(state, services),

        Intent::OpenReplay(path) => files::open_replay(state, services, path),
        Intent::CloseReplay => {
            state.screen = title_screen(services);
            dialogs::open(state, services, DialogKind::Replays);
        }
        Intent::ExportRound(format) => files::export_round(state, services, format),
        Intent::DescribeReplay(path) => files::describe_replay(state, services, path),
        Intent::RenameReplay { path, name } => files::rename_replay(state, &path, &name),
        Intent::DeleteReplay(path) => files::delete_replay(state, &path),
    }
}

fn title_screen(services: &Services) -> Screen {
    Screen::Title(TitleScreen { held_seat: RejoinTicket::find(services.store.folder()) })
}

fn input_mode(state: &State, services: &Services) -> InputMode {
    let is_playing = state.session().is_some_and(|session| session.room().am_in_game());
    if state.capture.is_some() {
        InputMode::Capturing
    } else if services.context.text_edit_focused() {
        InputMode::Typing
    } else if is_playing && state.dialog.is_none() && state.shown_notice().is_none() {
        InputMode::Driving
    } else {
        InputMode::Menus
    }
}

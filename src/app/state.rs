//! What the window shows: one screen, and what lies over it. Only `update` changes which that is.

use super::dialogs::{Dialog, Notice};
use super::input::KeyCapture;
use super::intent::Intent;
use super::screens::{ReplayScreen, ResultsScreen, RoomForms, RoundScreen, TitleScreen};
use super::session::GameSession;
use crate::engine::Mode;
use crate::replay::Replay;
use crate::ui::jobs::Jobs;
use std::collections::VecDeque;

/// The window's layers, from the bottom up.
pub struct State {
    pub screen: Screen,
    pub dialog: Option<Dialog>,
    /// Oldest first. See [`State::shown_notice`].
    pub notices: VecDeque<Notice>,
    pub capture: Option<CapturePrompt>,
    pub dialog_memory: DialogMemory,
    /// Reads a replay that is to become the screen. The result is its name and its content, or why it cannot be read.
    pub replay_loader: Jobs<Result<(String, Replay), String>>,
}

/// What dialogs show again when they are reopened. It never holds a password.
#[derive(Default)]
pub struct DialogMemory {
    pub typed_address: String,
    pub typed_account: Option<String>,
    /// The mode of the last room, or the one that was last read about.
    pub help_mode: Option<Mode>,
}

/// What fills the window.
pub enum Screen {
    Title(TitleScreen),
    Session(Box<SessionScreen>),
    Replay(Box<ReplayScreen>),
}

/// The window while it is connected to a server, its own or another.
pub struct SessionScreen {
    pub session: GameSession,
    pub page: Page,
    pub forms: RoomForms,
}

/// The part of a session that is on the screen.
pub enum Page {
    /// The client is calling the server, or waiting for the gamemaster to let it in.
    Connecting,
    RoomList,
    Lobby,
    Round(Box<RoundScreen>),
    Results(ResultsScreen),
}

/// The box that asks for keys to be pressed.
pub struct CapturePrompt {
    pub capture: KeyCapture,
    /// These are carried out once the player has a fire key, and dropped if they cancel.
    pub waiting_intents: Vec<Intent>,
}

impl State {
    pub fn session(&self) -> Option<&GameSession> {
        match &self.screen {
            Screen::Session(screen) => Some(&screen.session),
            Screen::Title(_) | Screen::Replay(_) => None,
        }
    }

    pub fn session_screen(&mut self) -> Option<&mut SessionScreen> {
        match &mut self.screen {
            Screen::Session(screen) => Some(screen),
            Screen::Title(_) | Screen::Replay(_) => None,
        }
    }

    pub fn session_mut(&mut self) -> Option<&mut GameSession> {
        self.session_screen().map(|screen| &mut screen.session)
    }

    pub fn shows_round(&self) -> bool {
        matches!(&self.screen, Screen::Session(screen) if matches!(screen.page, Page::Round(_)))
    }

    /// Notices wait while a game runs, since a box would hide the field and take the keys.
    pub fn shown_notice(&self) -> Option<&Notice> {
        self.notices.front().filter(|_| !self.shows_round())
    }

    pub fn add_notice(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            log::debug!("{}: {}", notice.title, notice.text);
            self.notices.push_back(notice);
        }
    }

    /// The name of what is on top, for the log of frame times.
    pub fn name(&self) -> &'static str {
        match (&self.dialog, &self.screen) {
            (Some(dialog), _) => dialog.into(),
            _ if self.shows_round() => "Round",
            (None, Screen::Session(_)) => "Lobby",
            (None, Screen::Replay(_)) => "Replay",
            (None, Screen::Title(_)) => "Title",
        }
    }
}

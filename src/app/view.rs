//! Draws one frame of the [`State`], and collects the intents of its screens and dialogs.

use super::dialogs::{self, Dialog};
use super::intent::{DialogKind, Intent};
use super::screens::{self, ScreenEnv, StatsOverlay};
use super::services::Services;
use super::state::{Page, Screen, SessionScreen, State};
use crate::render::map_textures::MapTextures;
use crate::render::{ChaseRenderer, MenuBackground};
use crate::ui::{theme, widgets};
use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};

/// What drawing keeps from one screen to the next.
#[derive(Default)]
pub struct View {
    map_textures: MapTextures,
    chase_renderer: ChaseRenderer,
    background: MenuBackground,
    stats: StatsOverlay,
}

impl View {
    /// Takes `state` mutably only so that a screen can keep its half-typed text and its camera.
    /// `last_frame_s` is the CPU time of the frame before.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &mut State,
        services: &Services,
        last_frame_s: Option<f32>,
    ) -> Vec<Intent> {
        let context = &ui.ctx().clone();
        let settings = services.store.settings();
        theme::fit_zoom(context, settings.ui_scale_percent.share());
        self.show_background(ui, state, settings.reduced_motion);

        let env = &mut ScreenEnv {
            settings,
            config_dir: services.store.folder(),
            keys_down: &services.controls.keys_down(),
            play_sound: &|cue, pan| services.speaker.play(cue, pan),
            map_textures: &self.map_textures,
            chase_renderer: &self.chase_renderer,
            is_covered: state.dialog.is_some() || state.capture.is_some() || state.shown_notice().is_some(),
            takes_dropped_files: services.takes_dropped_files,
            changed_settings: None,
            intents: Vec::new(),
        };
        read_shortcuts(context, env, state);
        show_screen(ui, env, &mut state.screen);
        show_overlays(context, env, state);
        self.stats.show(context, env, last_frame_s, state.name(), state.session());
        env.take_intents()
    }

    fn show_background(&mut self, ui: &Ui, state: &State, is_still: bool) {
        // The first frame goes without it, to be on the screen sooner.
        let is_first_frame = ui.ctx().cumulative_frame_nr() == 0;
        if is_first_frame || state.shows_round() || matches!(state.screen, Screen::Replay(_)) {
            self.background.hide();
        } else {
            self.background.show(ui, matches!(state.screen, Screen::Title(_)), is_still);
        }
    }
}

/// Reads the keys that work on every screen, and files that are dropped on the window.
fn read_shortcuts(context: &Context, env: &mut ScreenEnv, state: &State) {
    let macos_full_screen = KeyboardShortcut::new(Modifiers::CTRL | Modifiers::MAC_CMD, Key::F);
    if widgets::pressed(context, Key::F11) || context.input_mut(|input| input.consume_shortcut(&macos_full_screen)) {
        env.emit(Intent::ToggleFullScreen);
    }
    if widgets::pressed(context, Key::F1) {
        let is_help_open = matches!(state.dialog, Some(Dialog::Help(_)));
        env.emit(if is_help_open { Intent::CloseDialog } else { DialogKind::Help.into() });
    }
    if let Some(path) = context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
        env.emit(Intent::OpenReplay(path));
    }
}

/// Each screen gets an id of its own. egui names controls by their place, so a screen would otherwise
/// inherit the focus from whatever stood there before.
fn show_screen(ui: &mut Ui, env: &mut ScreenEnv, screen: &mut Screen) {
    match screen {
        Screen::Title(title) => ui.push_id("title", |ui| title.show(ui, env)).inner,
        Screen::Replay(replay) => ui.push_id("replay", |ui| replay.show(ui, env)).inner,
        Screen::Session(screen) => {
            ui.push_id(std::mem::discriminant(&screen.page), |ui| show_page(ui, env, screen)).inner
        }
    }
}

fn show_page(ui: &mut Ui, env: &mut ScreenEnv, SessionScreen { session, page, forms }: &mut SessionScreen) {
    match page {
        Page::Connecting => return screens::connecting(ui.ctx(), env, session),
        Page::RoomList => {
            screens::top_bar(ui, env, session);
            return screens::room_list(ui.ctx(), env, session);
        }
        Page::Lobby => {
            screens::top_bar(ui, env, session);
            screens::game_settings(ui.ctx(), env, session, forms);
        }
        Page::Results(results) => {
            screens::top_bar(ui, env, session);
            results.show(ui.ctx(), env, session);
        }
        Page::Round(round) => round.show(ui, env, session, &mut forms.chat),
    }
    screens::join_requests(ui.ctx(), env, session);
    screens::toast(ui.ctx(), session);
}

fn show_overlays(context: &Context, env: &mut ScreenEnv, state: &mut State) {
    if let Some(dialog) = &mut state.dialog {
        let behind = match &mut state.screen {
            Screen::Title(_) => dialogs::Behind::Title,
            Screen::Replay(_) => dialogs::Behind::Replay,
            Screen::Session(screen) => dialogs::Behind::Session(&screen.session, &mut screen.forms),
        };
        dialog.show(context, env, behind);
    }
    if let Some(prompt) = &state.capture {
        dialogs::key_capture(context, env, &prompt.capture);
    } else if let Some(notice) = state.shown_notice() {
        notice.show(context, env);
    } else if state.dialog.is_some() && widgets::pressed(context, Key::Escape) {
        env.emit(Intent::CloseDialog);
    }
}

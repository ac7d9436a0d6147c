//! The Game settings window: the players, the rules, and getting ready.

use super::ScreenEnv;
use super::chat::Chat;
use super::player_list::player_list;
use super::rules_editor::RulesEditor;
use crate::app::intent::{DialogKind, Intent};
use crate::app::session::{GameSession, Place};
use crate::net::protocol::{GamemasterRequest, Request, Stage};
use crate::storage::presets::SavedPreset;
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use egui::accesskit::Role;
use egui::{Align, Context, Id, Layout, Rect, Response, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;
use std::time::{Duration, Instant};

const FOOTER_HEIGHT: f32 = 46.0;

/// What is half typed or picked in a room. It lasts from the lobby through a game and back.
pub struct RoomForms {
    pub chat: Chat,
    pub rules: RulesEditor,
}

impl RoomForms {
    pub fn new(saved_presets: Vec<SavedPreset>) -> RoomForms {
        RoomForms { chat: Chat::default(), rules: RulesEditor { saved: saved_presets, ..RulesEditor::default() } }
    }
}

/// This is the lobby itself, and during a game a dialog that can be closed.
pub fn game_settings(context: &Context, env: &mut ScreenEnv, session: &GameSession, forms: &mut RoomForms) {
    let mut is_open = true;
    let can_close = session.place() == Place::Round;
    widgets::window(context, "Game settings", vec2(1020.0, 640.0), can_close.then_some(&mut is_open), |ui| {
        let whole = ui.available_rect_before_wrap();
        let (body, footer_area) = whole.split_top_bottom_at_y(whole.max.y - FOOTER_HEIGHT);
        let (left, right) = body.with_max_y(body.max.y - 12.0).split_left_right_at_fraction(0.5);
        let chat_height = if session.is_local() { 0.0 } else { (left.height() * 0.33).clamp(96.0, 170.0) };
        let (players_area, chat_area) =
            left.with_max_x(left.max.x - 10.0).split_top_bottom_at_y(left.max.y - chat_height);
        let within = |rect: Rect| UiBuilder::new().max_rect(rect);

        // The footer is added first, so that the focus starts on the thing to do next.
        ui.scope_builder(within(footer_area).layout(Layout::right_to_left(Align::Center)), |ui| {
            footer(ui, env, session)
        });
        ui.scope_builder(within(players_area), |ui| player_list(ui, env, session));
        if !session.is_local() {
            let chat_area = chat_area.with_min_y(chat_area.min.y + 8.0);
            ui.scope_builder(within(chat_area), |ui| forms.chat.show_in_lobby(ui, env, &session.log));
        }
        ui.scope_builder(within(right.with_min_x(right.min.x + 10.0)), |ui| forms.rules.show(ui, env, session));
    });
    put_rules_before_start(&mut env.intents, session);
    if !is_open {
        env.emit(Intent::CloseDialog);
    }
}

/// When a room without a gamemaster will start, in words.
pub fn start_countdown(ui: &Ui, session: &GameSession) -> Option<String> {
    let left = session.state.game_starts_at?.saturating_duration_since(Instant::now());
    ui.ctx().request_repaint_after(Duration::from_millis(200));
    Some(format!("The game starts in {} s", left.as_secs_f32().ceil()))
}

/// A number that is being typed is taken when the click on Start ends the typing, so both come in one
/// frame. The rules go first. Other players have not agreed to them, and are asked again rather than left out.
fn put_rules_before_start(intents: &mut Vec<Intent>, session: &GameSession) {
    let sets_rules = |intent: &Intent| matches!(intent, Intent::SetRules(_));
    if !intents.iter().any(sets_rules) {
        return;
    }
    intents.sort_by_key(|intent| !sets_rules(intent));
    if !session.is_local() {
        intents.retain(|intent| *intent != GamemasterRequest::Start.into());
    }
}

/// Laid out from the right.
fn footer(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession) {
    let room = session.room();
    let is_running = matches!(room.stage, Stage::Playing { .. });
    let was_ready = room.am_ready();
    let ready_count = room.players.values().filter(|player| player.ready).count();
    let unplayable = session.rules().check(ready_count.max(1)).err();

    let mut start = None;
    if room.am_gamemaster() && !is_running {
        start = Some(start_button(ui, env, session, ready_count, unplayable.is_none()));
    }
    let mut first_to_focus = start.clone();
    if !session.is_local() && !room.am_in_game() {
        let toggle = ready_toggle(ui, env, was_ready);
        if let Some(start) = &start
            && toggle.clicked()
            && !was_ready
        {
            start.request_focus();
        }
        if start.is_none() || !was_ready {
            first_to_focus = Some(toggle);
        }
    }
    if let Some(first) = first_to_focus {
        focus_first(first);
    }

    ui.with_layout(Layout::left_to_right(Align::Center).with_main_wrap(true), |ui| match unplayable {
        Some(cause) => widgets::problem(ui, wording::unplayable(&cause)),
        None => widgets::note(ui, status_line(ui, session, ready_count)),
    });
}

fn start_button(
    ui: &mut Ui,
    env: &mut ScreenEnv,
    session: &GameSession,
    ready_count: usize,
    is_enabled: bool,
) -> Response {
    // At one computer there is nobody to wait for, so starting is getting ready.
    let plays_too = session.room().am_ready() || session.is_local();
    let start =
        ui.add_enabled(is_enabled, button(Icon::Play, "Start the game").primary(plays_too).size(200.0, FOOTER_HEIGHT));
    if start.clicked() {
        if plays_too || ready_count == 0 {
            env.emit(Request::Ready(true));
            env.emit(GamemasterRequest::Start);
        } else {
            env.emit(DialogKind::AskToPlay);
        }
    }
    start
}

fn ready_toggle(ui: &mut Ui, env: &mut ScreenEnv, is_ready: bool) -> Response {
    let icon = if is_ready { Icon::SquareCheckBig } else { Icon::Square };
    let toggle = button(icon, "I am ready").primary(!is_ready).size(170.0, FOOTER_HEIGHT);
    // An id of its own keeps the focus on the toggle when Start appears beside it.
    let own_id = UiBuilder::new().scope_id(Id::unique("ready"));
    let response = ui.scope_builder(own_id, |ui| env.add(ui, toggle, Request::Ready(!is_ready))).inner;
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_ready, "I am ready"));
    response
}

fn status_line(ui: &Ui, session: &GameSession, ready_count: usize) -> String {
    let room = session.room();
    if matches!(room.stage, Stage::Playing { .. }) {
        "A game is running, so the rules are locked.".into()
    } else if let Some(countdown) = start_countdown(ui, session) {
        countdown
    } else if room.players.len() == 1 {
        wording::mode_texts(room.rules.mode).alone.into()
    } else if session.is_local() {
        String::new()
    } else if ready_count == room.players.len() && !room.am_gamemaster() {
        "Everyone is ready. The gamemaster starts the game.".into()
    } else {
        format!("{ready_count} of {} are ready. Whoever is not, watches.", room.players.len())
    }
}

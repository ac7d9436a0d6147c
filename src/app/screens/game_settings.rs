//! The Game settings window: the players, the rules, and getting ready.

use super::Env;
use crate::app::Panel;
use crate::app::intents::Intent;
use crate::app::visit::GameSession;
use crate::net::protocol::{GamemasterRequest, Request, Stage};
use crate::ui::widgets::{self, button, focus_first};
use egui::{Align, Context, Layout, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

const FOOTER_HEIGHT: f32 = 46.0;

pub fn game_settings(context: &Context, env: &mut Env, visit: &mut GameSession) {
    let mut is_open = true;
    widgets::window(context, "Game settings", vec2(1020.0, 640.0), visit.is_in_round().then_some(&mut is_open), |ui| {
        let all = ui.available_rect_before_wrap();
        let (body, footer) = all.split_top_bottom_at_y(all.max.y - FOOTER_HEIGHT);
        let (left, right) = body.with_max_y(body.max.y - 12.0).split_left_right_at_fraction(0.5);
        let chat_height = if visit.is_local() { 0.0 } else { (left.height() * 0.33).clamp(96.0, 170.0) };
        let (players, chat) = left.with_max_x(left.max.x - 10.0).split_top_bottom_at_y(left.max.y - chat_height);
        let within = |rect: Rect| UiBuilder::new().max_rect(rect);
        // First, so that the focus starts on the thing to do next.
        ui.scope_builder(within(footer).layout(Layout::right_to_left(Align::Center)), |ui| footer_row(ui, env, visit));
        ui.scope_builder(within(players), |ui| super::players::players(ui, env, visit));
        if !visit.is_local() {
            ui.scope_builder(within(chat.with_min_y(chat.min.y + 8.0)), |ui| {
                visit.screens.chat.show_whole(ui, env, &visit.log)
            });
        }
        let (rules, is_editable) =
            (visit.rules(), visit.view.am_gamemaster() && matches!(visit.view.stage, Stage::Lobby { .. }));
        ui.scope_builder(within(right.with_min_x(right.min.x + 10.0)), |ui| {
            let mut editor = std::mem::take(&mut visit.screens.rules);
            editor.show(ui, env, visit, rules, is_editable);
            visit.screens.rules = editor;
        });
    });
    // A number being typed is taken when the click on Start ends the typing. The rules go first,
    // and other players, who have not agreed to them, are asked again rather than left out.
    if env.intents.iter().any(|intent| matches!(intent, Intent::SetRules(_))) {
        env.intents.retain(|intent| visit.is_local() || *intent != GamemasterRequest::Start.into());
        env.intents.sort_by_key(|intent| !matches!(intent, Intent::SetRules(_)));
    }
    if !is_open {
        env.intend(Intent::Show(None));
    }
}

fn footer_row(ui: &mut Ui, env: &mut Env, visit: &GameSession) {
    let (view, is_running) = (&visit.view, matches!(visit.view.stage, Stage::Playing { .. }));
    let ready = view.players.values().filter(|player| player.ready).count();
    let unplayable = visit.rules().check(ready.max(1)).err();
    // At one computer there is nobody to wait for, so starting is getting ready.
    let start = (view.am_gamemaster() && !is_running).then(|| {
        ui.add_enabled(
            unplayable.is_none(),
            button(Icon::Play, "Start the game")
                .primary(view.am_ready() || visit.is_local())
                .size(200.0, FOOTER_HEIGHT),
        )
    });
    if start.as_ref().is_some_and(egui::Response::clicked) {
        if view.am_ready() || visit.is_local() || ready == 0 {
            env.intents.extend([Request::Ready(true).into(), GamemasterRequest::Start.into()]);
        } else {
            env.intend(Panel::AskToPlay);
        }
    }
    let mut first = start.clone();
    if !visit.is_local() && !view.am_in_game() {
        let is_ready = view.am_ready();
        let toggle = button(if is_ready { Icon::SquareCheckBig } else { Icon::Square }, "I am ready")
            .primary(!is_ready)
            .size(170.0, FOOTER_HEIGHT);
        // An id of its own keeps the focus on it when Start appears beside it.
        let toggle = ui
            .scope_builder(UiBuilder::new().scope_id(egui::Id::unique("ready")), |ui| {
                env.offer(ui, toggle, Request::Ready(!is_ready))
            })
            .inner;
        toggle
            .widget_info(|| egui::WidgetInfo::selected(egui::accesskit::Role::CheckBox, true, is_ready, "I am ready"));
        if let Some(start) = start.as_ref().filter(|_| toggle.clicked() && !is_ready) {
            start.request_focus();
        }
        first = first.filter(|_| is_ready).or(Some(toggle));
    }
    first.map(focus_first);

    ui.with_layout(Layout::left_to_right(Align::Center).with_main_wrap(true), |ui| {
        let status = match super::lobby::starts_in(ui, visit) {
            _ if is_running => "A game is running, so the rules are locked.".into(),
            Some(countdown) => countdown,
            None if view.players.len() == 1 => crate::wording::mode_texts(view.rules.mode).alone.into(),
            None if visit.is_local() => String::new(),
            None if ready == view.players.len() && !view.am_gamemaster() => {
                "Everyone is ready. The gamemaster starts the game.".into()
            }
            None => format!("{ready} of {} are ready. Whoever is not, watches.", view.players.len()),
        };
        match unplayable {
            Some(cause) => widgets::problem(ui, crate::wording::unplayable(&cause)),
            None => widgets::note(ui, status),
        }
    });
}

//! The Results window after a game or a training round.

use super::game_settings::start_countdown;
use super::{ScreenEnv, podium};
use crate::app::intent::Intent;
use crate::app::session::GameSession;
use crate::engine::TrainingResult;
use crate::engine::units::TICKS_PER_SECOND;
use crate::net::protocol::{GamemasterRequest, Request, Results};
use crate::ui::theme;
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use egui::emath::easing;
use egui::{Align, Context, Key, Layout, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use std::sync::Arc;

/// How long the podium and the chart take to grow.
const ENTRANCE_S: f32 = 1.2;
/// No button has the focus for this long, so that a key that was steering cannot dismiss the results unseen.
const NO_FOCUS_FOR_S: f32 = 0.7;
/// A time must be better by at least half of the last digit shown to count as a new best.
const SURVIVAL_MARGIN_S: f64 = 0.005;
const LAP_MARGIN_S: f64 = 0.0005;

/// The results of the last game.
pub struct ResultsScreen {
    results: Arc<Results>,
    /// When the first frame was drawn, on egui's clock.
    opened_at_s: Option<f64>,
}

impl ResultsScreen {
    pub fn new(results: Arc<Results>) -> ResultsScreen {
        ResultsScreen { results, opened_at_s: None }
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv, session: &GameSession) {
        let now_s = context.input(|input| input.time);
        let age_s = (now_s - *self.opened_at_s.get_or_insert(now_s)) as f32;
        if age_s < ENTRANCE_S {
            widgets::keep_animating(context);
        }
        let grown = if env.settings.reduced_motion { 1.0 } else { easing::cubic_out((age_s / ENTRANCE_S).min(1.0)) };
        let size = if matches!(*self.results, Results::Game(_)) { vec2(920.0, 560.0) } else { vec2(460.0, 320.0) };
        widgets::window(context, "Results", size, None, |ui| {
            let whole = ui.available_rect_before_wrap();
            let (body, footer_area) = whole.split_top_bottom_at_y(whole.max.y - 46.0);
            ui.scope_builder(UiBuilder::new().max_rect(body.with_max_y(body.max.y - 12.0)), |ui| {
                match &*self.results {
                    Results::Game(result) => podium::game_result(ui, result, session.room().rules.mode, grown),
                    Results::Training { by, solo } => training_result(ui, session, *solo, session.room().is_mine(*by)),
                }
            });
            let row = UiBuilder::new().max_rect(footer_area).layout(Layout::right_to_left(Align::Center));
            ui.scope_builder(row, |ui| footer(ui, env, session, age_s > NO_FOCUS_FOR_S));
        });
    }
}

fn footer(ui: &mut Ui, env: &mut ScreenEnv, session: &GameSession, takes_focus: bool) {
    let again =
        env.add(ui, button(Icon::RotateCcw, "Play again").primary(true).size(170.0, 46.0), Intent::CloseResults);
    if again.clicked() {
        env.emit(Request::Ready(true));
        if session.is_local() {
            env.emit(GamemasterRequest::Start);
        }
    }
    if takes_focus {
        focus_first(again);
    }
    env.add(ui, button(None, "Back to the lobby").size(180.0, 46.0), Intent::CloseResults);
    if !env.is_covered && widgets::pressed(ui.ctx(), Key::Escape) {
        env.emit(Intent::CloseResults);
    }
    if let Some(countdown) = start_countdown(ui, session) {
        widgets::note(ui, countdown);
    }
}

/// Only the player who trained is told how it compares with their personal best.
fn training_result(ui: &mut Ui, session: &GameSession, result: TrainingResult, is_own: bool) {
    let (caption, seconds, write): (&str, Option<f64>, fn(f64) -> String) = match result {
        TrainingResult::Survived(ticks) => {
            ("Time survived", Some(f64::from(ticks) / f64::from(TICKS_PER_SECOND)), wording::stopwatch)
        }
        TrainingResult::Raced { best_lap, .. } => ("Best lap", best_lap.map(|lap| lap.seconds()), wording::lap_time),
    };
    let is_better = |seconds: f64, best_s: f64| match result {
        TrainingResult::Survived(_) => seconds >= best_s + SURVIVAL_MARGIN_S,
        TrainingResult::Raced { .. } => seconds <= best_s - LAP_MARGIN_S,
    };
    ui.vertical_centered(|ui| {
        ui.add_space(12.0);
        widgets::caption(ui, caption);
        ui.label(RichText::new(seconds.map_or("–".into(), write)).font(theme::heavy(64.0)));
        match result {
            TrainingResult::Raced { total: Some(total), .. } => {
                widgets::note(ui, format!("All laps took {}", wording::lap_time(total.seconds())));
            }
            TrainingResult::Raced { total: None, .. } => _ = widgets::note(ui, "Not finished"),
            TrainingResult::Survived(_) => {}
        }
        if !is_own {
            return;
        }
        let best_before_s = session.personal_bests.best_before_s;
        if seconds.is_some_and(|seconds| best_before_s.is_none_or(|best_s| is_better(seconds, best_s))) {
            ui.label(RichText::new("A new personal best!").font(theme::heavy(20.0)).color(theme::GOLD));
        } else if let Some(best_s) = best_before_s {
            ui.label(format!("Your personal best is {}.", write(best_s)));
        }
    });
}

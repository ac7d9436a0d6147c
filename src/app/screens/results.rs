//! After a game: the podium, the scores by round, and everyone's place.

use super::Env;
use crate::app::visit::GameSession;
use crate::engine::TrainingResult;
use crate::engine::units::TICKS_PER_SECOND;
use crate::net::protocol::{GameResult, GamemasterRequest, PlayerId, Request, Results, Standing};
use crate::render::{WormStyle, sprites};
use crate::ui::theme;
use crate::ui::widgets::{self, button, focus_first};
use crate::wording;
use crate::wording::ModeTexts;
use egui::emath::easing;
use egui::{
    Align, Align2, Context, CornerRadius, Layout, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, pos2,
    vec2,
};
use lucide_icons::Icon;
use std::sync::Arc;

const ENTRANCE_S: f32 = 1.2;
/// A key that was steering a moment ago must not dismiss the results unseen.
const DEAF_FOR_S: f32 = 0.7;

#[derive(Default)]
pub struct Podium {
    of: Option<Arc<Results>>,
    since_s: f64,
    is_dismissed: bool,
}

/// False if there are none to show.
pub fn results(context: &Context, env: &mut Env, visit: &mut GameSession) -> bool {
    let Some(results) = visit.view.results.clone() else { return false };
    let (podium, now_s) = (&mut visit.screens.results, context.input(|input| input.time));
    if !podium.of.as_ref().is_some_and(|known| Arc::ptr_eq(known, &results)) {
        *podium = Podium { of: Some(results.clone()), since_s: now_s, is_dismissed: false };
    }
    if podium.is_dismissed {
        return false;
    }
    let age_s = (now_s - podium.since_s) as f32;
    if age_s < ENTRANCE_S {
        widgets::keep_animating(context);
    }
    let entered = if env.settings.reduced_motion { 1.0 } else { easing::cubic_out((age_s / ENTRANCE_S).min(1.0)) };
    let size = if matches!(*results, Results::Game(_)) { vec2(920.0, 560.0) } else { vec2(460.0, 320.0) };
    widgets::window(context, "Results", size, None, |ui| {
        let all = ui.available_rect_before_wrap();
        let (body, footer) = all.split_top_bottom_at_y(all.max.y - 46.0);
        ui.scope_builder(UiBuilder::new().max_rect(body.with_max_y(body.max.y - 12.0)), |ui| match &*results {
            Results::Game(result) => game(ui, result, crate::wording::mode_texts(visit.view.rules.mode), entered),
            Results::Training { by, solo } => {
                training(ui, *solo, visit.view.is_mine(*by).then_some(visit.records.best_before_s))
            }
        });
        ui.scope_builder(UiBuilder::new().max_rect(footer).layout(Layout::right_to_left(Align::Center)), |ui| {
            let again = ui.add(button(Icon::RotateCcw, "Play again").primary(true).size(170.0, 46.0));
            let again = if age_s > DEAF_FOR_S { focus_first(again) } else { again };
            if again.clicked() {
                env.intend(Request::Ready(true));
                env.intents.extend(visit.is_local().then_some(GamemasterRequest::Start.into()));
            }
            visit.screens.results.is_dismissed = ui.add(button(None, "Back to the lobby").size(180.0, 46.0)).clicked()
                || again.clicked()
                || (!env.is_covered && widgets::pressed(context, egui::Key::Escape));
            super::lobby::starts_in(ui, visit).map(|countdown| widgets::note(ui, countdown));
        });
    });
    true
}

/// `best` is the time to beat, for the one who trained.
fn training(ui: &mut Ui, solo: TrainingResult, best: Option<Option<f64>>) {
    let (caption, seconds, written, margin_s): (&str, _, fn(f64) -> String, f64) = match solo {
        TrainingResult::Survived(ticks) => {
            ("Time survived", Some(f64::from(ticks) / f64::from(TICKS_PER_SECOND)), wording::stopwatch, 0.005)
        }
        TrainingResult::Raced { best_lap, .. } => {
            ("Best lap", best_lap.map(|lap| lap.seconds()), wording::lap_time, -0.0005)
        }
    };
    ui.vertical_centered(|ui| {
        ui.add_space(12.0);
        widgets::caption(ui, caption);
        ui.label(RichText::new(seconds.map_or("–".into(), written)).font(theme::heavy(64.0)));
        if let TrainingResult::Raced { total, .. } = solo {
            widgets::note(
                ui,
                total.map_or("Not finished".into(), |total| {
                    format!("All laps took {}", wording::lap_time(total.seconds()))
                }),
            );
        }
        // The margin's sign says which way is better.
        let beats = |best: f64| seconds.is_some_and(|seconds| (seconds - best) / margin_s >= 1.0);
        match best {
            Some(Some(best)) if !beats(best) => drop(ui.label(format!("Your personal best is {}.", written(best)))),
            Some(_) if seconds.is_some() => {
                drop(ui.label(RichText::new("A new personal best!").font(theme::heavy(20.0)).color(theme::GOLD)))
            }
            _ => {}
        }
    });
}

fn game(ui: &mut Ui, result: &GameResult, wording: &ModeTexts, entered: f32) {
    let &GameResult { ref standings, rounds, is_forfeit } = result;
    let last_round = &if rounds > 1 { format!("{} {rounds}", wording.round) } else { "End".into() };
    let mut sides: Vec<&Standing> = standings.iter().collect();
    sides.dedup_by(|a, b| a.team.is_some() && a.team == b.team);
    let (headline, colour) = match result.winner() {
        Some(winner) => {
            let how = if is_forfeit { "by forfeit" } else { "the game!" };
            (format!("{} wins {how}", winner.side_name()), theme::ink(winner.profile.colour))
        }
        None => ("Nobody wins the game".into(), theme::TEXT),
    };
    ui.vertical_centered(|ui| ui.label(RichText::new(headline).font(theme::heavy(34.0)).color(colour)));

    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.5);
    let stage = left.shrink2(vec2(6.0, 0.0));
    for (standing, column) in sides.iter().zip([1.0, 0.0, 2.0]) {
        let width = stage.width() / 3.0;
        let shift = if sides.len() == 2 { 0.5 } else { 0.0 };
        let room = Rect::from_min_size(stage.min + vec2((column + shift) * width, 0.0), vec2(width, stage.height()));
        step(ui, room.shrink2(vec2(4.0, 0.0)), standing, wording.point, entered);
    }
    let list_height = (standings.len() as f32).min((right.height() * 0.5 / 24.0).floor()) * 24.0;
    let (graph, list) = right.with_min_x(right.min.x + 16.0).split_top_bottom_at_y(right.max.y - list_height);
    chart(ui, graph.with_max_y(graph.max.y - 10.0), &sides, last_round, entered);
    ui.scope_builder(UiBuilder::new().max_rect(list), |ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 22.0);
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            for standing in standings {
                ui.horizontal(|ui| {
                    ui.add_sized(
                        [26.0, 20.0],
                        egui::Label::new(RichText::new(standing.place.to_string()).color(theme::FAINT)),
                    );
                    ui.label(
                        RichText::new(standing.profile.name.as_str())
                            .font(theme::bold(15.0))
                            .color(theme::ink(standing.profile.colour)),
                    );
                    if standing.has_left {
                        widgets::note(ui, "left the game");
                    }
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.label(RichText::new(format!("{} ", standing.total())).font(theme::heavy(15.0)))
                    });
                });
            }
        });
    });
}

fn step(ui: &Ui, room: Rect, standing: &Standing, point: &str, entered: f32) {
    let place = standing.place as usize;
    let (painter, colour) = (ui.painter(), theme::paint(standing.profile.colour));
    let height = (room.height() - 130.0) * [1.0, 0.72, 0.5][place.clamp(1, 3) - 1] * entered;
    let block = room.with_min_y(room.max.y - height);
    painter.rect_filled(
        block,
        CornerRadius { nw: 10, ne: 10, sw: 2, se: 2 },
        theme::RAISED.lerp_to_gamma(colour, 0.16),
    );
    let inside = painter.with_clip_rect(block);
    inside.text(
        block.center_top() + vec2(0.0, 34.0),
        Align2::CENTER_CENTER,
        place,
        theme::heavy(40.0),
        if standing.won { theme::GOLD } else { theme::TEXT },
    );
    let points = wording::counted(standing.total(), point);
    inside.text(block.center_top() + vec2(0.0, 70.0), Align2::CENTER_CENTER, points, theme::bold(14.0), theme::TEXT);
    if standing.has_left {
        inside.text(
            block.center_top() + vec2(0.0, 90.0),
            Align2::CENTER_CENTER,
            "left",
            theme::bold(14.0),
            theme::FAINT,
        );
    }
    let look = WormStyle::of(PlayerId(0), standing.profile.colour, false);
    sprites::token(
        painter,
        Rect::from_center_size(block.center_top() - vec2(0.0, 20.0), vec2(88.0, 44.0)),
        look,
        !standing.has_left,
    );
    let name = painter.layout_no_wrap(standing.side_name(), theme::bold(16.0), theme::TEXT);
    widgets::floating_text(
        painter,
        block.center_top() - vec2(0.0, 56.0),
        &standing.side_name(),
        theme::bold(16.0),
        theme::TEXT,
        (room.width() / name.size().x).min(1.0),
    );
    if standing.won {
        painter.text(
            block.center_top() - vec2(0.0, 92.0),
            Align2::CENTER_CENTER,
            Icon::Crown.unicode(),
            theme::icons(36.0),
            theme::GOLD,
        );
    }
}

fn chart(ui: &Ui, rect: Rect, sides: &[&Standing], last_round: &str, entered: f32) {
    let painter = ui.painter();
    ui.interact(rect, egui::Id::unique("chart"), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Scores by round"));
    painter.rect_filled(rect, theme::ROUNDING, theme::WELL);
    let plot = Rect::from_min_max(rect.min + vec2(40.0, 20.0), rect.max - vec2(20.0, 28.0));
    let best = sides.iter().map(|side| side.total()).max().unwrap_or(0).max(1);
    let y = |score: u32| plot.max.y - plot.height() * score as f32 / best as f32;
    for score in [0, best / 2, best] {
        painter.hline(plot.x_range(), y(score), Stroke::new(1.0, theme::RAISED));
        painter.text(pos2(plot.min.x - 8.0, y(score)), Align2::RIGHT_CENTER, score, theme::regular(12.0), theme::FAINT);
    }
    painter.text(plot.left_bottom() + vec2(0.0, 8.0), Align2::LEFT_TOP, "Start", theme::regular(12.0), theme::FAINT);
    painter.text(
        plot.right_bottom() + vec2(0.0, 8.0),
        Align2::RIGHT_TOP,
        last_round,
        theme::regular(12.0),
        theme::FAINT,
    );
    let revealed = painter.with_clip_rect(rect.with_max_x(plot.min.x + (plot.width() + 12.0) * entered));
    for (rank, side) in sides.iter().enumerate().rev() {
        let x = |nth: usize| plot.min.x + plot.width() * nth as f32 / (side.scores.len().max(2) - 1) as f32;
        let points: Vec<Pos2> = side.scores.iter().enumerate().map(|(nth, &score)| pos2(x(nth), y(score))).collect();
        let colour = theme::paint(side.profile.colour).gamma_multiply(if rank < 8 { 1.0 } else { 0.25 });
        points.last().map(|&end| revealed.circle_filled(end, 4.5, colour));
        revealed.line(points, Stroke::new(if side.won { 3.5 } else { 2.0 }, colour));
    }
}

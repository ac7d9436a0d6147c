//! The result of a game: the podium, the chart of scores by round, and everyone's place.

use crate::engine::Mode;
use crate::net::protocol::{GameResult, PlayerId, Standing};
use crate::render::{WormStyle, sprites};
use crate::ui::{theme, widgets};
use crate::wording;
use egui::accesskit::Role;
use egui::{
    Align, Align2, CornerRadius, Id, Label, Layout, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

const LIST_ROW_HEIGHT: f32 = 24.0;
/// The columns of the first, second and third side on the podium, from the left.
const PODIUM_COLUMNS: [f32; 3] = [1.0, 0.0, 2.0];
/// The heights of the blocks for first, second and third place, as shares of the tallest.
const BLOCK_HEIGHTS: [f32; 3] = [1.0, 0.72, 0.5];
/// The chart's other lines are faint.
const BRIGHT_LINES_MAX: usize = 8;

/// `grown` runs from 0 to 1 as the blocks rise and the chart is drawn in.
pub fn game_result(ui: &mut Ui, result: &GameResult, mode: Mode, grown: f32) {
    let texts = wording::mode_texts(mode);
    // A team is shown by its first player.
    let mut sides: Vec<&Standing> = result.standings.iter().collect();
    sides.dedup_by(|a, b| a.team.is_some() && a.team == b.team);
    headline(ui, result);

    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.5);
    let podium = left.shrink2(vec2(6.0, 0.0));
    let column_width = podium.width() / 3.0;
    let first_column = if sides.len() == 2 { 0.5 } else { 0.0 };
    for (standing, column) in sides.iter().zip(PODIUM_COLUMNS) {
        let corner = podium.min + vec2((first_column + column) * column_width, 0.0);
        let area = Rect::from_min_size(corner, vec2(column_width, podium.height())).shrink2(vec2(4.0, 0.0));
        podium_step(ui, area, standing, texts.score_noun, grown);
    }

    let rows_that_fit = (right.height() * 0.5 / LIST_ROW_HEIGHT).floor();
    let list_height = (result.standings.len() as f32).min(rows_that_fit) * LIST_ROW_HEIGHT;
    let (chart_area, list_area) = right.with_min_x(right.min.x + 16.0).split_top_bottom_at_y(right.max.y - list_height);
    let end_label = if result.rounds > 1 { format!("{} {}", texts.round, result.rounds) } else { "End".into() };
    chart(ui, chart_area.with_max_y(chart_area.max.y - 10.0), &sides, &end_label, grown);
    ui.scope_builder(UiBuilder::new().max_rect(list_area), |ui| standings_list(ui, &result.standings));
}

fn headline(ui: &mut Ui, result: &GameResult) {
    let words = match result.winner() {
        Some(winner) if result.is_forfeit => format!("{} wins by forfeit", winner.side_name()),
        Some(winner) => format!("{} wins the game!", winner.side_name()),
        None => "Nobody wins the game".into(),
    };
    let colour = result.winner().map_or(theme::TEXT, |winner| theme::ink(winner.profile.colour));
    ui.vertical_centered(|ui| ui.label(RichText::new(words).font(theme::heavy(34.0)).color(colour)));
}

fn standings_list(ui: &mut Ui, standings: &[Standing]) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 22.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        for standing in standings {
            ui.horizontal(|ui| {
                let profile = &standing.profile;
                ui.add_sized([26.0, 20.0], Label::new(RichText::new(standing.place.to_string()).color(theme::FAINT)));
                ui.label(
                    RichText::new(profile.name.as_str()).font(theme::bold(15.0)).color(theme::ink(profile.colour)),
                );
                if standing.has_left {
                    widgets::note(ui, "left the game");
                }
                let score = RichText::new(format!("{} ", standing.total())).font(theme::heavy(15.0));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(score));
            });
        }
    });
}

/// One block of the podium, with the side's worm and name on top. `score_noun` is what a score counts.
fn podium_step(ui: &Ui, area: Rect, standing: &Standing, score_noun: &str, grown: f32) {
    let painter = ui.painter();
    let height = (area.height() - 130.0) * BLOCK_HEIGHTS[standing.place.clamp(1, 3) as usize - 1] * grown;
    let block = area.with_min_y(area.max.y - height);
    let fill = theme::RAISED.lerp_to_gamma(theme::paint(standing.profile.colour), 0.16);
    painter.rect_filled(block, CornerRadius { nw: 10, ne: 10, sw: 2, se: 2 }, fill);

    let below_top = |depth: f32| block.center_top() + vec2(0.0, depth);
    let on_block = painter.with_clip_rect(block);
    let place_colour = if standing.won { theme::GOLD } else { theme::TEXT };
    on_block.text(below_top(34.0), Align2::CENTER_CENTER, standing.place, theme::heavy(40.0), place_colour);
    let score = wording::counted(standing.total(), score_noun);
    on_block.text(below_top(70.0), Align2::CENTER_CENTER, score, theme::bold(14.0), theme::TEXT);
    if standing.has_left {
        on_block.text(below_top(90.0), Align2::CENTER_CENTER, "left", theme::bold(14.0), theme::FAINT);
    }

    let style = WormStyle::of(PlayerId(0), standing.profile.colour, false);
    sprites::token(painter, Rect::from_center_size(below_top(-20.0), vec2(88.0, 44.0)), style, !standing.has_left);
    let name = standing.side_name();
    let name_width = painter.layout_no_wrap(name.clone(), theme::bold(16.0), theme::TEXT).size().x;
    widgets::floating_text(
        painter,
        below_top(-56.0),
        &name,
        theme::bold(16.0),
        theme::TEXT,
        (area.width() / name_width).min(1.0),
    );
    if standing.won {
        painter.text(below_top(-92.0), Align2::CENTER_CENTER, Icon::Crown.unicode(), theme::icons(36.0), theme::GOLD);
    }
}

fn chart(ui: &Ui, area: Rect, sides: &[&Standing], end_label: &str, grown: f32) {
    let painter = ui.painter();
    let response = ui.interact(area, Id::unique("chart"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Scores by round"));
    painter.rect_filled(area, theme::ROUNDING, theme::WELL);

    let plot = Rect::from_min_max(area.min + vec2(40.0, 20.0), area.max - vec2(20.0, 28.0));
    let best = sides.iter().map(|side| side.total()).max().unwrap_or(0).max(1);
    let y_of = |score: u32| plot.max.y - plot.height() * score as f32 / best as f32;
    let font = theme::regular(12.0);
    for score in [0, best / 2, best] {
        painter.hline(plot.x_range(), y_of(score), Stroke::new(1.0, theme::RAISED));
        painter.text(pos2(plot.min.x - 8.0, y_of(score)), Align2::RIGHT_CENTER, score, font.clone(), theme::FAINT);
    }
    painter.text(plot.left_bottom() + vec2(0.0, 8.0), Align2::LEFT_TOP, "Start", font.clone(), theme::FAINT);
    painter.text(plot.right_bottom() + vec2(0.0, 8.0), Align2::RIGHT_TOP, end_label, font, theme::FAINT);

    let revealed = painter.with_clip_rect(area.with_max_x(plot.min.x + (plot.width() + 12.0) * grown));
    // The best side's line is drawn last, on top.
    for (rank, side) in sides.iter().enumerate().rev() {
        let x_of = |index: usize| plot.min.x + plot.width() * index as f32 / (side.scores.len().max(2) - 1) as f32;
        let points: Vec<Pos2> =
            side.scores.iter().enumerate().map(|(index, &score)| pos2(x_of(index), y_of(score))).collect();
        let colour = theme::paint(side.profile.colour).gamma_multiply(if rank < BRIGHT_LINES_MAX { 1.0 } else { 0.25 });
        if let Some(&end) = points.last() {
            revealed.circle_filled(end, 4.5, colour);
        }
        revealed.line(points, Stroke::new(if side.won { 3.5 } else { 2.0 }, colour));
    }
}

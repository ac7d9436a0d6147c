//! The banner that says who won a round.

use crate::engine::{Goal, Outcome};
use crate::net::client::Head;
use crate::render::{FrameState, Viewport};
use crate::ui::theme;
use crate::ui::widgets::banner;
use crate::wording;
use egui::{Ui, vec2};

pub fn clear_spot(lens: Viewport, sight: &FrameState) -> egui::Pos2 {
    let field = lens.rect;
    // At the height that is furthest from any head, so that it hides nothing that matters.
    let is_in_the_way = |head: &&Head| {
        (lens.at(head.at).x - field.center().x).abs() < 0.3 * field.width()
            && (head.body.alive || sight.outcome.is_some())
    };
    let room = |share: &f32| {
        let heights = sight
            .scene
            .heads
            .iter()
            .filter(is_in_the_way)
            .map(|head| (lens.at(head.at).y - field.min.y) / field.height());
        heights.map(|height| (height - share).abs()).fold(0.2, f32::min)
    };
    let share = [0.7, 0.3, 0.5, 0.88, 0.12].into_iter().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(0.5);
    field.lerp_inside(vec2(0.5, share))
}

/// Who won, in a mode that stands still to say so.
pub fn verdict(ui: &Ui, lens: Viewport, sight: &FrameState) {
    let is_game = matches!(sight.header.goal, Goal::Kills(_));
    let (words, colour) = match sight.outcome.filter(|_| sight.mode().info().break_ms > 0) {
        None => return,
        Some(Outcome::TrainingOver) => (format!("Survived {}", wording::stopwatch(sight.played_s)), theme::TEXT),
        Some(Outcome::Draw) => ("Nobody wins".into(), theme::TEXT),
        Some(Outcome::Won(side)) => {
            let first = sight.header.first_of(side).map(|profile| profile.colour);
            (format!("{} wins", sight.header.name_of(side)), first.map_or(theme::TEXT, theme::ink))
        }
    };
    let ending = if is_game || sight.outcome == Some(Outcome::TrainingOver) { "" } else { " the round" };
    banner(ui.ctx(), clear_spot(lens, sight), &(words + ending), colour, 28.0);
}

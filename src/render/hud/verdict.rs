//! The banner that says who won a round, and a place for banners where they hide no worm.

use crate::engine::Outcome;
use crate::render::frame::{FrameState, Viewport};
use crate::ui::{theme, widgets};
use crate::wording;
use egui::{Pos2, Ui, vec2};

/// The heights that a banner may have, as shares of the field's. The last of those that are equally clear is taken.
const BANNER_HEIGHTS: [f32; 5] = [0.7, 0.3, 0.5, 0.88, 0.12];
/// A head this share of the field's height away from a banner is clear of it.
const ENOUGH_CLEARANCE: f32 = 0.2;

/// The centre for a banner, at the height that is furthest from any head, so that it hides nothing that matters.
pub fn clear_spot(viewport: Viewport, state: &FrameState) -> Pos2 {
    let field = viewport.rect;
    let head_heights: Vec<f32> = (state.scene.heads.iter())
        .filter(|head| head.body.alive || state.outcome.is_some())
        .map(|head| viewport.to_screen(head.at))
        .filter(|head| (head.x - field.center().x).abs() < 0.3 * field.width())
        .map(|head| (head.y - field.min.y) / field.height())
        .collect();
    let clearance =
        |height: f32| head_heights.iter().map(|head| (head - height).abs()).fold(ENOUGH_CLEARANCE, f32::min);
    let height = BANNER_HEIGHTS.into_iter().max_by(|&a, &b| clearance(a).total_cmp(&clearance(b))).unwrap_or(0.5);
    field.lerp_inside(vec2(0.5, height))
}

/// Shows who won, once the round is over, in a mode that stands still to say so.
pub fn verdict(ui: &Ui, viewport: Viewport, state: &FrameState) {
    let Some(outcome) = state.outcome else { return };
    if state.mode().info().break_ms == 0 {
        return;
    }
    let what_is_won = if state.mode().info().is_one_long_round { "" } else { " the round" };
    let text = match outcome {
        Outcome::TrainingOver => format!("Survived {}", wording::stopwatch(state.played_s)),
        Outcome::Draw => format!("Nobody wins{what_is_won}"),
        Outcome::Won(side) => format!("{} wins{what_is_won}", state.header.name_of(side)),
    };
    let colour = match outcome {
        Outcome::Won(side) => state.header.first_of(side).map_or(theme::TEXT, |profile| theme::ink(profile.colour)),
        Outcome::TrainingOver | Outcome::Draw => theme::TEXT,
    };
    widgets::banner(ui.ctx(), clear_spot(viewport, state), &text, colour, 28.0);
}

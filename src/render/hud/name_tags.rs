//! The tags that move with the worms on a map during play.

use crate::engine::WormId;
use crate::render::frame::{FrameState, Viewport};
use crate::ui::{theme, widgets};
use egui::{Painter, Shape, Stroke, vec2};

/// A round with more worms than this shows no names.
const NAMED_WORMS_MAX: usize = 16;

/// Paints a name over each other player's worm that `is_shown`, and a marker over each of our own.
pub fn paint(painter: &Painter, viewport: Viewport, state: &FrameState, is_shown: impl Fn(WormId) -> bool) {
    if state.shows_start_labels() {
        return;
    }
    for head in state.scene.heads.iter().filter(|head| is_shown(head.id)) {
        if viewport.chase_target() == Some(head.at.into()) {
            continue;
        }
        let Some((centre, scale)) = viewport.project(head.at) else { continue };
        let above = centre - vec2(0.0, 14.0 + 12.0 * scale);
        let profile = state.profile(head.id);
        if state.is_own(head.id) {
            let corners = vec![above + vec2(-6.0, -5.0), above + vec2(6.0, -5.0), above + vec2(0.0, 4.0)];
            painter.add(Shape::convex_polygon(corners, theme::paint(profile.colour), Stroke::new(1.5, theme::TEXT)));
        } else if state.styles.len() <= NAMED_WORMS_MAX && viewport.rect.shrink(10.0).contains(above) {
            let colour = theme::ink(profile.colour).gamma_multiply(0.8);
            widgets::floating_text(painter, above, profile.name.as_str(), theme::bold(11.0), colour, 1.0);
        }
    }
}

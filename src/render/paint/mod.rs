//! Flat drawing that knows nothing of a round: strokes, discs, sprites, bursts and floating labels.

mod burst;
mod canvas;
mod discs;
mod floating_labels;
pub mod sprites;
mod style;

pub use burst::Burst;
pub use canvas::{Canvas, TrailBrush};
pub use discs::Discs;
pub use floating_labels::FloatingLabels;
pub use style::WormStyle;

use crate::engine::geometry::Point;
use egui::{Pos2, Rect, Vec2};

/// An engine's fixed-point position, in px of the field.
pub fn to_pos2(point: Point) -> Pos2 {
    point.to_f32().into()
}

/// An engine's fixed-point size or velocity, in px of the field.
pub fn to_vec2(point: Point) -> Vec2 {
    point.to_f32().into()
}

/// The corners of `rect`, clockwise from the top left.
pub fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// The share of the way to its target that an eased value covers in `elapsed_s`. About a third of the
/// way is left after `time_constant_s`.
pub fn ease_share(elapsed_s: f32, time_constant_s: f32) -> f32 {
    1.0 - (-elapsed_s / time_constant_s).exp()
}

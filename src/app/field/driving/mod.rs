//! Drawing what the modes on a map share.

mod camera;
mod creatures;
mod effects;
pub mod hud;

pub use camera::Camera;
pub use creatures::{Creature, Tails};
pub use effects::{Effect, Effects};

use super::Lens;
use crate::app::gallery::Backdrop;
use crate::app::theme;
use crate::engine::driving::Shot;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};

pub fn paint_layer(painter: &Painter, lens: Lens, backdrop: Option<&Backdrop>, is_foreground: bool) {
    if !is_foreground {
        painter.rect_filled(lens.rect, 0, backdrop.map_or(theme::FIELD, |backdrop| backdrop.surround));
    }
    for tile in backdrop.iter().flat_map(|backdrop| &backdrop.tiles).filter(|tile| tile.is_foreground == is_foreground)
    {
        let rect = Rect::from_min_max(lens.at(tile.area.min), lens.at(tile.area.max));
        if rect.intersects(lens.rect) {
            painter.image(tile.image.id(), rect, tile.uv, Color32::WHITE);
        }
    }
}

/// A streak, drawn `lead` of a tick before where the shot is.
pub fn paint_shot(painter: &Painter, lens: Lens, shot: &Shot, lead: f32, colour: Color32) {
    let velocity = Vec2::from(shot.velocity.to_f32());
    let tip = Pos2::from(shot.at.to_f32()) - velocity * lead;
    let (tip, tail, radius) = (lens.at(tip), lens.at(tip - velocity * 1.6), (4.0 * lens.scale).max(2.0));
    let aside = velocity.normalized().rot90() * radius;
    painter.add(Shape::convex_polygon(vec![tip + aside, tail, tip - aside], colour.gamma_multiply(0.8), Stroke::NONE));
    painter.circle_filled(tip, radius * 2.2, colour.gamma_multiply(0.25));
    painter.circle_filled(tip, radius, colour.lerp_to_gamma(theme::TEXT, 0.7));
}

/// A fat arrow beside `from` that points at `to`, both in the window.
pub fn paint_arrow(painter: &Painter, from: Pos2, to: Pos2, colour: Color32) {
    let forward = (to - from).normalized();
    let at = |along: f32, aside: f32| from + forward * along + forward.rot90() * aside;
    for (stroke, fill) in [(Stroke::new(4.0, theme::BACKGROUND), theme::BACKGROUND), (Stroke::NONE, colour)] {
        painter.add(Shape::convex_polygon(
            vec![at(30.0, 5.0), at(52.0, 5.0), at(52.0, -5.0), at(30.0, -5.0)],
            fill,
            stroke,
        ));
        painter.add(Shape::convex_polygon(vec![at(50.0, 15.0), at(72.0, 0.0), at(50.0, -15.0)], fill, stroke));
    }
}

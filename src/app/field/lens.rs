//! From the field's pixels to the window's points.

use crate::engine::geometry::{self, Point};
use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Vec2};

#[derive(Clone, Copy)]
pub struct Lens {
    /// The part of the window that shows the field.
    pub rect: Rect,
    pub scale: f32,
    /// Where the field's top left corner is.
    origin: Pos2,
}

impl Lens {
    /// The largest picture of `field` in `room` that lies on whole physical pixels.
    pub fn fit(field: Point, room: Rect, pixels_per_point: f32) -> Lens {
        let field = Vec2::from(field.to_f32());
        let rect = Rect::from_center_size(room.center(), field * (room.size() / field).min_elem())
            .round_to_pixels(pixels_per_point);
        Lens { rect, scale: rect.width() / field.x, origin: rect.min }
    }

    pub fn centred_on(place: Pos2, scale: f32, rect: Rect) -> Lens {
        Lens { rect, scale, origin: rect.center() - place.to_vec2() * scale }
    }

    pub fn at(self, place: impl Into<Pos2>) -> Pos2 {
        self.origin + place.into().to_vec2() * self.scale
    }

    pub fn area(self, area: geometry::Rect) -> Rect {
        Rect::from_min_max(self.at(area.min.to_f32()), self.at(area.max.to_f32()))
    }

    /// From -1 at the left of the picture to 1 at its right, for sound.
    pub fn pan(self, place: impl Into<Pos2>) -> f32 {
        ((self.at(place).x - self.rect.center().x) * 2.0 / self.rect.width()).clamp(-1.0, 1.0)
    }
}

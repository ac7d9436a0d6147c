//! From the field's pixels to the window's points, from above or through the chase camera.

use super::chase::Eye;
use crate::engine::geometry::{self, Point};
use crate::replay::RecordedRound;
use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Vec2};

/// What is drawn over the chase camera's picture floats this far above the ground.
const FLOAT_PX: f32 = 10.0;
/// Further from the worm that the chase camera follows, things are neither heard nor marked.
const NOTICED_PX: f32 = 800.0;

#[derive(Clone, Copy)]
pub struct Viewport {
    /// The part of the window that shows the field.
    pub rect: Rect,
    /// Points for a px. Through the chase camera, at the worm that it follows.
    pub scale: f32,
    /// From above, where the field's top left corner is.
    origin: Pos2,
    eye: Option<Eye>,
}

impl Viewport {
    /// The largest picture of `field` in `room` that lies on whole physical pixels.
    pub fn fit(field: Point, room: Rect, pixels_per_point: f32) -> Viewport {
        let field = Vec2::from(field.to_f32());
        let rect = Rect::from_center_size(room.center(), field * (room.size() / field).min_elem())
            .round_to_pixels(pixels_per_point);
        Viewport { rect, scale: rect.width() / field.x, origin: rect.min, eye: None }
    }

    pub fn centred_on(place: Pos2, scale: f32, rect: Rect) -> Viewport {
        Viewport { rect, scale, origin: rect.center() - place.to_vec2() * scale, eye: None }
    }

    pub fn through(eye: Eye) -> Viewport {
        let scale = eye.project(eye.subject, FLOAT_PX).map_or(1.0, |(_, scale)| scale);
        Viewport { rect: eye.rect, scale, origin: Pos2::ZERO, eye: Some(eye) }
    }

    /// The place that the chase camera follows.
    pub fn chased(self) -> Option<Pos2> {
        self.eye.map(|eye| eye.subject)
    }

    /// With the points that a px takes there, unless it is well out of view.
    pub fn see(self, place: impl Into<Pos2>) -> Option<(Pos2, f32)> {
        let place = place.into();
        let seen = match self.eye {
            Some(eye) => eye.project(place, FLOAT_PX).filter(|_| self.hears(place)),
            None => Some((self.at(place), self.scale)),
        };
        seen.filter(|&(at, _)| self.rect.expand(60.0).contains(at))
    }

    /// What lies behind the chase camera is put far below the picture.
    pub fn at(self, place: impl Into<Pos2>) -> Pos2 {
        match self.eye {
            Some(eye) => {
                eye.project(place.into(), FLOAT_PX).map_or(self.rect.center() + Vec2::DOWN * 1e5, |(at, _)| at)
            }
            None => self.origin + place.into().to_vec2() * self.scale,
        }
    }

    /// How a direction in the field looks at a place, one point long.
    pub fn direction(self, place: impl Into<Pos2>, direction: Vec2) -> Vec2 {
        let place = place.into();
        (self.at(place + direction.normalized() * 4.0) - self.at(place)).normalized()
    }

    pub fn area(self, area: geometry::Rect) -> Rect {
        Rect::from_min_max(self.at(area.min.to_f32()), self.at(area.max.to_f32()))
    }

    /// From above, the part of the field that it shows.
    pub fn view(self) -> Rect {
        self.rect.translate(-self.origin.to_vec2()) / self.scale
    }

    pub fn hears(self, place: Pos2) -> bool {
        self.eye.map_or_else(
            || self.rect.expand(60.0).contains(self.at(place)),
            |eye| eye.subject.distance(place) < NOTICED_PX,
        )
    }

    /// From -1 for the left to 1 for the right, for sound.
    pub fn pan(self, place: impl Into<Pos2>) -> f32 {
        let aside = match self.eye {
            Some(eye) => eye.view(place.into(), 0.0)[0] * 2.0 / NOTICED_PX,
            None => (self.at(place).x - self.rect.center().x) * 2.0 / self.rect.width(),
        };
        aside.clamp(-1.0, 1.0)
    }
}

/// A part of the field that must be in view.
#[derive(Clone, Copy, PartialEq)]
pub struct CloseUp(Rect);

impl CloseUp {
    pub fn on(at: Point, reel: &RecordedRound) -> CloseUp {
        let side_px = if reel.map.is_some() { 260.0 } else { 20.0 * reel.header.setup.rules.worm_width().to_f32() };
        CloseUp(Rect::from_center_size(at.to_f32().into(), Vec2::splat(side_px)))
    }

    pub fn whole(size: Point) -> CloseUp {
        CloseUp(Rect::from_min_max(Pos2::ZERO, size.to_f32().into()))
    }

    pub fn lens(self, room: Rect) -> Viewport {
        Viewport::centred_on(self.0.center(), (room.size() / self.0.size()).min_elem(), room)
    }
}

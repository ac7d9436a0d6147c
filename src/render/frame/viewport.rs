//! Maps the field's px to the window's points, from above or through the chase camera.

use crate::engine::WormId;
use crate::engine::geometry::Point;
use crate::render::chase::ChaseCamera;
use crate::render::paint::to_vec2;
use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Vec2};

/// What is drawn over the chase camera's picture floats this far above the ground.
const OVERLAY_HEIGHT_PX: f32 = 10.0;
/// Things further than this from the worm that the chase camera follows are neither heard nor marked.
const CHASE_RANGE_PX: f32 = 800.0;
/// A thing whose centre is this many points outside a viewport may still reach into it.
const MARGIN: f32 = 60.0;

/// One picture of the round, and the worms that it follows. The chase camera has one for each local player.
pub struct Pane {
    pub viewport: Viewport,
    pub worms: Vec<WormId>,
}

/// A part of the window, and how the field appears in it.
#[derive(Clone, Copy)]
pub struct Viewport {
    /// The part of the window that shows the field.
    pub rect: Rect,
    /// How many points a px takes. For the chase camera, this holds at the worm that it follows.
    pub scale: f32,
    /// Where the field's top left corner is on the screen, when seen from above.
    origin: Pos2,
    /// None for the view from above.
    chase_camera: Option<ChaseCamera>,
}

impl Viewport {
    /// The largest picture of a whole field in `area` that lies on whole physical pixels.
    pub fn fit(field_size: Point, area: Rect, pixels_per_point: f32) -> Viewport {
        let field_size = to_vec2(field_size);
        let size = field_size * (area.size() / field_size).min_elem();
        let rect = Rect::from_center_size(area.center(), size).round_to_pixels(pixels_per_point);
        Viewport { rect, scale: rect.width() / field_size.x, origin: rect.min, chase_camera: None }
    }

    /// A view from above that has `position` in the middle of `rect`.
    pub fn centred_on(position: Pos2, scale: f32, rect: Rect) -> Viewport {
        Viewport { rect, scale, origin: rect.center() - position.to_vec2() * scale, chase_camera: None }
    }

    /// The view through `camera`.
    pub fn through(camera: ChaseCamera) -> Viewport {
        let scale = camera.project(camera.target, OVERLAY_HEIGHT_PX).map_or(1.0, |(_, scale)| scale);
        Viewport { rect: camera.rect, scale, origin: Pos2::ZERO, chase_camera: Some(camera) }
    }

    pub fn is_chase(self) -> bool {
        self.chase_camera.is_some()
    }

    /// The position that the chase camera follows, or None from above.
    pub fn chase_target(self) -> Option<Pos2> {
        self.chase_camera.map(|camera| camera.target)
    }

    /// Where a position in the field is on the screen. What lies behind the chase camera is put far below it.
    pub fn to_screen(self, position: impl Into<Pos2>) -> Pos2 {
        let position = position.into();
        let Some(camera) = self.chase_camera else { return self.origin + position.to_vec2() * self.scale };
        match camera.project(position, OVERLAY_HEIGHT_PX) {
            Some((on_screen, _)) => on_screen,
            None => self.rect.center() + Vec2::DOWN * 1e5,
        }
    }

    /// Where a position is on the screen, and how many points a px takes there. None if it is well out of view.
    pub fn project(self, position: impl Into<Pos2>) -> Option<(Pos2, f32)> {
        let position = position.into();
        let (on_screen, scale) = match self.chase_camera {
            Some(_) if !self.is_in_range(position) => return None,
            Some(camera) => camera.project(position, OVERLAY_HEIGHT_PX)?,
            None => (self.to_screen(position), self.scale),
        };
        self.rect.expand(MARGIN).contains(on_screen).then_some((on_screen, scale))
    }

    /// Where a part of the field is on the screen, when seen from above.
    pub fn rect_to_screen(self, area: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(area.min), self.to_screen(area.max))
    }

    /// The unit vector on the screen that a direction in the field has at `position`.
    pub fn direction_to_screen(self, position: impl Into<Pos2>, direction: Vec2) -> Vec2 {
        let position = position.into();
        (self.to_screen(position + direction.normalized() * 4.0) - self.to_screen(position)).normalized()
    }

    /// The part of the field that is shown, when seen from above.
    pub fn visible_region(self) -> Rect {
        self.rect.translate(-self.origin.to_vec2()) / self.scale
    }

    /// Whether an event at `position` is near enough to be heard and marked.
    pub fn is_in_range(self, position: Pos2) -> bool {
        match self.chase_camera {
            Some(camera) => camera.target.distance(position) < CHASE_RANGE_PX,
            None => self.rect.expand(MARGIN).contains(self.to_screen(position)),
        }
    }

    /// The stereo position of a sound at `position`, from -1 on the left to 1 on the right.
    pub fn pan(self, position: Pos2) -> f32 {
        let pan = match self.chase_camera {
            Some(camera) => {
                let [right, ..] = camera.in_camera_space(position, 0.0);
                right * 2.0 / CHASE_RANGE_PX
            }
            None => (self.to_screen(position).x - self.rect.center().x) * 2.0 / self.rect.width(),
        };
        pan.clamp(-1.0, 1.0)
    }
}

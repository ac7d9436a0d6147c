//! Joins a trail's marks into longer straight ones, which are far quicker to draw.

use crate::engine::survival::Mark;
use crate::render::paint::to_pos2;
use egui::Vec2;

/// Takes one trail's marks in order, and gives back joined ones.
#[derive(Clone, Copy, Default)]
pub struct MarkJoiner {
    growing: Option<Mark>,
    /// The direction of the first mark that went into `growing`.
    first_direction: Vec2,
}

impl MarkJoiner {
    /// Takes the next mark, and returns the joined mark before it if that can grow no further. A joined mark
    /// stays within `tolerance_px` of the marks that it stands for, and shorter than `length_max_px`.
    pub fn push(&mut self, mark: &Mark, tolerance_px: f32, length_max_px: f32) -> Option<Mark> {
        let direction = (to_pos2(mark.path.to) - to_pos2(mark.path.from)).normalized();
        if let Some(growing) = &mut self.growing {
            let continues = growing.path.to == mark.path.from
                && growing.radius == mark.radius
                && growing.colour_of == mark.colour_of;
            let chord = to_pos2(mark.path.to) - to_pos2(growing.path.from);
            // A chord strays from its arc a quarter as far as the arc does from its first tangent.
            let is_straight = chord.dot(self.first_direction.rot90()).abs() < 4.0 * tolerance_px
                && direction.dot(self.first_direction) > 0.9;
            if continues && is_straight && chord.length_sq() < length_max_px.powi(2) {
                growing.path.to = mark.path.to;
                growing.odometer = mark.odometer;
                return None;
            }
        }
        self.first_direction = direction;
        self.growing.replace(*mark)
    }

    /// The last joined mark, which further marks may still lengthen.
    pub fn growing(&self) -> Option<Mark> {
        self.growing
    }
}

//! Joins a trail's marks into longer straight ones, which are far quicker to draw.

use crate::engine::survival::Mark;
use crate::render::driving::place;
use egui::Vec2;

#[derive(Clone, Copy, Default)]
pub struct Joiner {
    /// With the direction of its first mark.
    growing: Option<(Mark, Vec2)>,
}

impl Joiner {
    /// Returns a joined mark once no more can be added to it: it stays within `slack_px` of the
    /// marks that it stands for, and no longer than `length_max_px`.
    pub fn push(&mut self, mark: &Mark, slack_px: f32, length_max_px: f32) -> Option<Mark> {
        let goes_on = |(joined, direction): &&mut (Mark, Vec2)| {
            let span = place(mark.path.to) - place(joined.path.from);
            // A chord strays from its arc a quarter as far as the arc does from its first tangent.
            let is_straight =
                span.dot(direction.rot90()).abs() < 4.0 * slack_px && span.length_sq() < length_max_px.powi(2);
            is_straight
                && *direction != Vec2::ZERO
                && (joined.path.to, joined.radius, joined.colour_of) == (mark.path.from, mark.radius, mark.colour_of)
                && (place(mark.path.to) - place(mark.path.from)).normalized().dot(*direction) > 0.9
        };
        match self.growing.as_mut().filter(goes_on) {
            Some((joined, _)) => {
                (joined.path.to, joined.odometer) = (mark.path.to, mark.odometer);
                None
            }
            None => self
                .growing
                .replace((*mark, (place(mark.path.to) - place(mark.path.from)).normalized()))
                .map(|(done, _)| done),
        }
    }

    pub fn growing(&self) -> Option<Mark> {
        self.growing.map(|(mark, _)| mark)
    }
}

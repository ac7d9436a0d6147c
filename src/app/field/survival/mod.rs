//! Survival's field: confirmed trails in a texture, and over it all that is predicted or passing.

mod effects;
mod figures;
mod texture;

pub use texture::{Subject, TrailTexture};

use super::{Frame, Lens, Sight, View, Wording, sprites};
use crate::app::sound::Cue;
use crate::app::{theme, widgets};
use crate::engine::survival::{Picture, Tuning};
use crate::engine::units::TICKS_PER_SECOND;
use crate::net::client::Play;
use effects::Effects;
use egui::{Color32, Painter, Shape, Stroke, StrokeKind, Vec2, vec2};
use std::time::Instant;

pub const WORDING: Wording = Wording {
    round: "Round",
    training: "Training",
    alone: "Alone, you train: how long can you last?",
    hint: "Touch no wall and no trail",
    help: "Your worm never stops, and leaves a trail. Touch a wall or any trail and you are out. \
           You score a point for each opponent you outlive, and the first to the target score wins.",
};

const GRID_PX: f32 = 60.0;
const WALL_WARNING_S: f64 = 3.0;

#[derive(Default)]
pub struct Survival {
    trails: TrailTexture,
    effects: Effects,
    gathered: Option<(Lens, texture::Batch)>,
    has_warned: bool,
}

impl View for Survival {
    fn gather(&mut self, frame: &Frame, sight: &Sight, play: &Play) {
        let Some(round) = play.round().survival() else { return };
        let (pixels_per_point, side_max) =
            (frame.ui.pixels_per_point(), frame.ui.input(|input| input.max_texture_side));
        let lens = Lens::fit(round.field(), frame.room, pixels_per_point);
        let pixels = lens.rect.size() * pixels_per_point;
        let pixels = (pixels * (side_max as f32 / pixels.x).min(1.0)).round().max(Vec2::splat(1.0));
        let subject = Subject {
            erasures: round.erasures(),
            size: [pixels.x as usize, pixels.y as usize],
            looks: sight.looks.clone(),
        };
        self.gathered = Some((lens, self.trails.collect(subject, round)));
        self.effects.follow(frame, lens, sight, round.events(), play.events_missed);
    }

    fn draw(&mut self, frame: &Frame, sight: &Sight) -> Option<Lens> {
        let (&(lens, ref batch), picture) = (self.gathered.as_ref()?, sight.scene.picture.survival()?);
        let painter = frame.ui.painter_at(lens.rect);
        ground(&painter, lens);
        if let Some(texture) = self.trails.paint(frame.ui.ctx(), batch) {
            painter.image(texture, lens.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
        }
        let close_in_s = f64::from(Tuning::new(&sight.header.setup).walls_close_at / TICKS_PER_SECOND) - sight.played_s;
        walls(frame.ui.painter(), lens, picture, close_in_s <= 0.0);
        figures::draw(&painter, lens, sight, picture, frame.is_lively());
        self.effects.draw(&painter, lens, frame.now, sight, frame.is_lively());
        if sight.outcome.is_none() && (0.0..WALL_WARNING_S).contains(&close_in_s) {
            let top = lens.rect.center_top() + vec2(0.0, if sight.is_fast_forward { 74.0 } else { 30.0 });
            widgets::banner(frame.ui.ctx(), top, "The walls are closing in!", theme::DANGER, 18.0);
            if !std::mem::replace(&mut self.has_warned, true) {
                frame.speaker.play(Cue::Alarm, 0.0);
            }
        }
        Some(lens)
    }

    fn is_busy(&self, now: Instant) -> bool {
        self.gathered.as_ref().is_some_and(|(_, batch)| !batch.is_last) || self.effects.is_busy(now)
    }
}

fn ground(painter: &Painter, lens: Lens) {
    let (rect, stroke) = (lens.rect, Stroke::new(1.0, theme::FIELD_GRID));
    painter.rect_filled(rect, 0, theme::FIELD);
    let apart = GRID_PX * lens.scale * (24.0 / (GRID_PX * lens.scale)).ceil();
    let lines = |half: f32| (-(half / apart) as i32..=(half / apart) as i32).map(|nth| nth as f32 * apart);
    painter.extend(lines(rect.width() / 2.0).map(|x| Shape::vline(rect.center().x + x, rect.y_range(), stroke)));
    painter.extend(lines(rect.height() / 2.0).map(|y| Shape::hline(rect.x_range(), rect.center().y + y, stroke)));
}

/// The line lies just outside the field, so that what touches it has crashed.
fn walls(painter: &Painter, lens: Lens, picture: &Picture, are_closing: bool) {
    let inner = lens.area(picture.walls).intersect(lens.rect);
    if are_closing {
        let [left, right] = [lens.rect.with_max_x(inner.min.x), lens.rect.with_min_x(inner.max.x)];
        let [top, bottom] = [
            inner.with_min_y(lens.rect.min.y).with_max_y(inner.min.y),
            inner.with_min_y(inner.max.y).with_max_y(lens.rect.max.y),
        ];
        let fill = theme::VEIL.blend(theme::DANGER.gamma_multiply(0.13));
        painter.extend([left, right, top, bottom].map(|lost| Shape::rect_filled(lost, 0, fill)));
        painter.rect_stroke(inner, 0, Stroke::new(3.0, theme::DANGER), StrokeKind::Outside);
    } else if picture.worms.iter().any(|worm| worm.alive && worm.wraps()) {
        let rim = inner.expand(1.5);
        let corners = [rim.left_top(), rim.right_top(), rim.right_bottom(), rim.left_bottom(), rim.left_top()];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(3.0, theme::FOR_ALL), 10.0, 14.0));
    } else {
        painter.rect_stroke(inner, 1, Stroke::new(3.0, theme::WALL), StrokeKind::Outside);
    }
}

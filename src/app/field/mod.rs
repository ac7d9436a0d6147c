//! The game area: confirmed trails in a texture, and over it all that is predicted or passing.

mod canvas;
mod effects;
mod figures;
mod introductions;
mod sight;
pub mod sprites;
mod texture;

pub use canvas::{Brush, Canvas, Pattern};
pub use effects::crash_words;
pub use sight::Sight;
pub use texture::{Look, Subject, TrailTexture};

use super::input::Controls;
use super::sound::Speaker;
use super::store::Settings;
use super::theme;
use crate::engine::geometry::{self, Point};
use crate::net::shell::Session;
use effects::Effects;
use egui::emath::GuiRounding;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2};
use std::time::Instant;

const GRID_PX: f32 = 60.0;

/// From the field's pixels to the window's points.
#[derive(Clone, Copy)]
struct Lens {
    rect: Rect,
    scale: f32,
}

impl Lens {
    /// The largest picture of `field` in `room` that lies on whole physical pixels.
    fn fit(field: Point, room: Rect, pixels_per_point: f32) -> Lens {
        let field = Vec2::from(field.to_f32());
        let rect = Rect::from_center_size(room.center(), field * (room.size() / field).min_elem())
            .round_to_pixels(pixels_per_point);
        Lens { rect, scale: rect.width() / field.x }
    }

    fn at(self, place: [f32; 2]) -> Pos2 {
        self.rect.min + Vec2::from(place) * self.scale
    }

    fn area(self, area: geometry::Rect) -> Rect {
        Rect::from_min_max(self.at(area.min.to_f32()), self.at(area.max.to_f32()))
    }
}

#[derive(Default)]
pub struct Field {
    trails: TrailTexture,
    effects: Effects,
}

impl Field {
    /// Draws the round within `room`. Returns what it drew, and where.
    pub fn show(
        &mut self,
        ui: &Ui,
        room: Rect,
        session: &Session,
        settings: &Settings,
        controls: &Controls,
        speaker: &Speaker,
    ) -> Option<(Sight, Rect)> {
        let (now, pixels_per_point, side_max) =
            (Instant::now(), ui.pixels_per_point(), ui.input(|input| input.max_texture_side));
        let (sight, lens, batch) = session.look(|client| {
            let sight = Sight::take(client, now, settings.trail_patterns)?;
            let play = client.play()?;
            let lens = Lens::fit(play.round().field(), room, pixels_per_point);
            let pixels = lens.rect.size() * pixels_per_point;
            let pixels = (pixels * (side_max as f32 / pixels.x).min(1.0)).round().max(Vec2::splat(1.0));
            let (round, size) = (client.tally().snapshots, [pixels.x as usize, pixels.y as usize]);
            let batch = self.trails.collect(
                Subject { round, erasures: play.round().erasures(), size, looks: sight.looks.clone() },
                play.round(),
            );
            self.effects.follow(now, &sight, play, speaker);
            Some((sight, lens, batch))
        })?;

        let painter = ui.painter_at(lens.rect);
        ground(&painter, lens);
        if let Some(texture) = self.trails.paint(ui.ctx(), &batch) {
            painter.image(texture, lens.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
        }
        walls(ui.painter(), lens, &sight);
        let is_lively = !settings.reduced_motion;
        figures::draw(&painter, lens, &sight, is_lively);
        self.effects.draw(&painter, lens, now, &sight, is_lively);
        if sight.shows_names() {
            introductions::introduce(&painter, lens, &sight, settings, controls);
        }
        if !batch.is_last || !sight.is_paused || self.effects.is_busy(now) {
            super::widgets::keep_animating(ui.ctx());
        }
        Some((sight, lens.rect))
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
fn walls(painter: &Painter, lens: Lens, sight: &Sight) {
    let inner = lens.area(sight.scene.walls).intersect(lens.rect);
    if sight.walls_close_in_s <= 0.0 {
        let [left, right] = [lens.rect.with_max_x(inner.min.x), lens.rect.with_min_x(inner.max.x)];
        let [top, bottom] = [
            inner.with_min_y(lens.rect.min.y).with_max_y(inner.min.y),
            inner.with_min_y(inner.max.y).with_max_y(lens.rect.max.y),
        ];
        let fill = theme::VEIL.blend(theme::DANGER.gamma_multiply(0.13));
        painter.extend([left, right, top, bottom].map(|lost| Shape::rect_filled(lost, 0, fill)));
        painter.rect_stroke(inner, 0, Stroke::new(3.0, theme::DANGER), StrokeKind::Outside);
    } else if sight.scene.heads.iter().any(|head| head.worm.alive && head.worm.wraps()) {
        let rim = inner.expand(1.5);
        let corners = [rim.left_top(), rim.right_top(), rim.right_bottom(), rim.left_bottom(), rim.left_top()];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(3.0, theme::FOR_ALL), 10.0, 14.0));
    } else {
        painter.rect_stroke(inner, 1, Stroke::new(3.0, theme::WALL), StrokeKind::Outside);
    }
}

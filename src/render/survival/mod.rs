//! Survival's field: confirmed trails in a texture, and over it all that is predicted or passing.

mod effects;
mod figures;
mod joiner;
mod resizing;
mod ridges;
mod texture;

pub use texture::{Effort, Subject, TrailTexture};

use super::chase::{Mesh, Pass, World};
use super::driving::{hud, place};
use super::{FrameContext, FrameState, Pane, View, Viewport, sprites};
use crate::engine::geometry::{self, Point};
use crate::engine::survival::RenderState;
use crate::engine::units::TICKS_PER_SECOND;
use crate::engine::{History, WormId};
use crate::render::SoundCue;
use crate::ui::theme;
use crate::ui::widgets;
use effects::Effects;
use egui::{Color32, Painter, Rect, Shape, Stroke, StrokeKind, Vec2, pos2};
use std::time::Instant;

const GRID_PX: f32 = 60.0;
const WALL_WARNING_S: f64 = 3.0;

#[derive(Default)]
pub struct Survival {
    trails: resizing::Resizable,
    ridges: ridges::Ridges,
    effects: Effects,
    lens: Option<Viewport>,
    field: Point,
    has_warned: bool,
}

impl View for Survival {
    fn gather(&mut self, frame: &FrameContext, sight: &FrameState, past: History, missed: usize) {
        let History::Survival(past) = past else { return };
        let (pixels_per_point, side_max) =
            (frame.ui.pixels_per_point(), frame.ui.input(|input| input.max_texture_side));
        let lens = frame.close_up.map_or_else(
            || Viewport::fit(past.field, frame.area, pixels_per_point),
            |close_up| close_up.lens(frame.area),
        );
        // Through the chase camera, the texture is the minimap.
        let pixels = lens.rect.size() * pixels_per_point * if frame.chases(sight) { 0.3 } else { 1.0 };
        let pixels = (pixels * (side_max as f32 / pixels.x).min(1.0)).round().max(Vec2::splat(1.0));
        let subject =
            Subject { view: lens.view(), size: [pixels.x as usize, pixels.y as usize], looks: sight.looks.clone() };
        (self.field, self.lens) = (past.field, Some(lens));
        self.trails.collect(subject, past, frame.must_finish);
        if frame.chases(sight) {
            self.ridges.collect(past, &sight.looks, frame.must_finish);
        }
        self.effects.gather(frame.now, past.events, missed);
    }

    fn paint(&mut self, frame: &FrameContext, sight: &FrameState, _: &[WormId]) -> Option<Viewport> {
        let (lens, picture) = (self.lens?, sight.scene.picture.survival()?);
        let painter = frame.ui.painter_at(lens.rect);
        let field = lens.area(geometry::Rect::sized(self.field));
        ground(&painter, field, lens.scale);
        if let Some(texture) = self.trails.paint(frame.ui.ctx()) {
            painter.image(texture, lens.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
        }
        walls(
            &frame.ui.painter_at(lens.rect.expand(4.0)),
            field,
            lens.area(picture.walls),
            picture,
            walls_close_in_s(sight, picture) <= 0.0,
        );
        figures::power_ups(&painter, lens, sight, picture, frame.is_lively());
        figures::paint(&painter, lens, sight, picture);
        Some(lens)
    }

    fn world(&mut self, _: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<World> {
        let (picture, width) = (sight.scene.picture.survival()?, sight.header.setup.rules.worm_width().to_f32());
        let (mut world, mut floor, mut passing) =
            (World::new(theme::BACKGROUND, 66.0 + 7.0 * width), Mesh::default(), Mesh::default());
        let field = Rect::from_min_max(place(picture.walls.min), place(picture.walls.max));
        // A hole in one's own trail would look like a gap.
        world.harmless_px = followed
            .iter()
            .map(|worm| ridges::height_px(picture.worms[worm.index()].radius.to_f32()) + 0.1)
            .fold(0.0, f32::max);
        floor.rect(field, 0.0, theme::FIELD);
        let lines = |from: f32, to: f32| {
            ((from / GRID_PX).ceil() as i32..=(to / GRID_PX) as i32).map(|nth| nth as f32 * GRID_PX)
        };
        let upright = lines(field.min.x, field.max.x).map(|x| [pos2(x, field.min.y), pos2(x, field.max.y)]);
        let level = lines(field.min.y, field.max.y).map(|y| [pos2(field.min.x, y), pos2(field.max.x, y)]);
        upright.chain(level).for_each(|ends| floor.line(ends, 1.2, 0.0, theme::RAISED));
        world.add(Pass::Ground, floor);
        let (rim, colour) = (field.expand(2.0), wall_colour(picture, walls_close_in_s(sight, picture) <= 0.0));
        let corners = [rim.left_top(), rim.right_top(), rim.right_bottom(), rim.left_bottom(), rim.left_top()];
        corners.windows(2).for_each(|ends| {
            passing.wall([ends[0], ends[1]], 2.0, if colour == theme::FOR_ALL { 2.0 } else { 18.0 }, colour)
        });
        self.ridges.add_to(&mut world, &mut passing, &sight.looks);
        figures::add_to(&mut world, &mut passing, sight, picture);
        world.add(Pass::Solid, passing);
        Some(world)
    }

    fn overlay(&mut self, frame: &FrameContext, sight: &FrameState, panes: &[Pane]) {
        let Some(picture) = sight.scene.picture.survival() else { return };
        let minimap = frame.chases(sight).then(|| self.trails.paint(frame.ui.ctx())).flatten();
        self.effects.sound(frame.play_sound, panes[0].lens, sight);
        for &Pane { lens, .. } in panes {
            let painter = frame.ui.painter_at(lens.rect);
            if let Some(texture) = minimap {
                figures::power_ups(&painter, lens, sight, picture, frame.is_lively());
                let size = place(self.field).to_vec2();
                hud::minimap(
                    lens,
                    frame,
                    sight,
                    size,
                    |worm| sight.scene.heads[worm.index()].body.alive,
                    |painter, lens| {
                        painter.image(texture, lens.rect, sprites::WHOLE_TEXTURE, Color32::WHITE);
                    },
                );
            }
            figures::timers(&painter, lens, sight, picture);
            self.effects.draw(frame, &painter, lens, sight);
        }
        if sight.outcome.is_none()
            && frame.close_up.is_none()
            && (0.0..WALL_WARNING_S).contains(&walls_close_in_s(sight, picture))
        {
            let top =
                pos2(frame.area.center().x, panes[0].lens.rect.min.y + if sight.is_fast_forward { 74.0 } else { 30.0 });
            widgets::banner(frame.ui.ctx(), top, "The walls are closing in!", theme::DANGER, 18.0);
            if !std::mem::replace(&mut self.has_warned, true) {
                (frame.play_sound)(SoundCue::Alarm, 0.0);
            }
        }
    }

    fn is_busy(&self, now: Instant) -> bool {
        self.trails.is_behind() || self.ridges.is_behind() || self.effects.is_busy(now)
    }
}

fn walls_close_in_s(sight: &FrameState, picture: &RenderState) -> f64 {
    f64::from(picture.walls_close_at / TICKS_PER_SECOND) - sight.played_s
}

fn wall_colour(picture: &RenderState, are_closing: bool) -> Color32 {
    let are_open = picture.worms.iter().any(|worm| worm.alive && worm.wraps());
    if are_closing {
        theme::DANGER
    } else if are_open {
        theme::FOR_ALL
    } else {
        theme::WALL
    }
}

fn ground(painter: &Painter, rect: Rect, scale: f32) {
    let stroke = Stroke::new(1.0, theme::FIELD_GRID);
    painter.rect_filled(rect, 0, theme::FIELD);
    let apart = GRID_PX * scale * (24.0 / (GRID_PX * scale)).ceil();
    let lines = |half: f32| (-(half / apart) as i32..=(half / apart) as i32).map(|nth| nth as f32 * apart);
    painter.extend(lines(rect.width() / 2.0).map(|x| Shape::vline(rect.center().x + x, rect.y_range(), stroke)));
    painter.extend(lines(rect.height() / 2.0).map(|y| Shape::hline(rect.x_range(), rect.center().y + y, stroke)));
}

/// The line lies just outside the field, so that what touches it has crashed.
fn walls(painter: &Painter, field: Rect, inner: Rect, picture: &RenderState, are_closing: bool) {
    let inner = inner.intersect(field);
    if are_closing {
        let [left, right] = [field.with_max_x(inner.min.x), field.with_min_x(inner.max.x)];
        let [top, bottom] = [
            inner.with_min_y(field.min.y).with_max_y(inner.min.y),
            inner.with_min_y(inner.max.y).with_max_y(field.max.y),
        ];
        let fill = theme::VEIL.blend(theme::DANGER.gamma_multiply(0.13));
        painter.extend([left, right, top, bottom].map(|lost| Shape::rect_filled(lost, 0, fill)));
        painter.rect_stroke(inner, 0, Stroke::new(3.0, theme::DANGER), StrokeKind::Outside);
    } else if wall_colour(picture, false) == theme::FOR_ALL {
        let rim = inner.expand(1.5);
        let corners = [rim.left_top(), rim.right_top(), rim.right_bottom(), rim.left_bottom(), rim.left_top()];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(3.0, theme::FOR_ALL), 10.0, 14.0));
    } else {
        painter.rect_stroke(inner, 1, Stroke::new(3.0, theme::WALL), StrokeKind::Outside);
    }
}

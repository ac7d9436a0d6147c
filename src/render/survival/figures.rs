//! Worms' heads and tips, and power-ups on the ground.

use super::texture;
use crate::engine::survival::{DROP_RADIUS, Mark, RenderState, Worm};
use crate::net::client::{Head, LEAP_PX};
use crate::render::Discs;
use crate::render::chase::{Mesh, Pass, World};
use crate::render::{FrameState, Viewport, sprites};
use crate::ui::theme;
use egui::emath::easing;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

pub fn power_ups(painter: &Painter, lens: Viewport, sight: &FrameState, picture: &RenderState, is_lively: bool) {
    for drop in &picture.drops {
        let age = (sight.scene.position - f64::from(drop.since)) as f32 / 20.0;
        let grown = if is_lively { easing::back_out(age.clamp(0.0, 1.0)) } else { 1.0 };
        if let Some((at, scale)) = lens.see(drop.at.to_f32()) {
            // Up close, its true size would hide the way ahead.
            let radius = DROP_RADIUS.to_f32() * scale * if lens.chased().is_some() { 0.55 } else { 1.0 };
            sprites::power_up(painter, drop.power_up, at, radius.max(7.0), grown);
        }
    }
}

/// A ring round a head for each effect, as much of it as is left.
pub fn timers(painter: &Painter, lens: Viewport, sight: &FrameState, picture: &RenderState) {
    for (head, worm) in sight.scene.heads.iter().zip(&picture.worms).filter(|(head, _)| head.body.alive) {
        let Some((at, scale)) = lens.see(head.at) else { continue };
        let radius = worm.radius.to_f32() * scale * if lens.chased().is_some() { 2.2 } else { 1.0 };
        for (ring, effect) in worm.effects.iter().rev().take(4).enumerate() {
            let left = (f64::from(effect.until) - sight.scene.position) / f64::from(effect.until - effect.from);
            let stroke = Stroke::new(2.0, theme::target_colour(effect.power_up.info().target));
            sprites::arc(painter, at, radius + 7.0 + 3.5 * ring as f32, (left as f32).clamp(0.02, 1.0), stroke);
        }
    }
}

fn colour_and_gaze(sight: &FrameState, head: &Head, worm: &Worm) -> (Color32, Option<f32>) {
    let opacity = if worm.is_ghost() && head.body.alive { 0.55 } else { 1.0 };
    let gaze = (worm.keys().side() * worm.handedness()) as f32 * 1.2;
    (sight.looks[worm.colour_of.index()].colour.gamma_multiply(opacity), head.body.alive.then_some(gaze))
}

/// Tips go into `walls`.
pub fn add_to(world: &mut World, walls: &mut Mesh, sight: &FrameState, picture: &RenderState) {
    let (mut heads, mut ground) = (Mesh::default(), Mesh::default());
    for ((head, worm), marks) in sight.scene.heads.iter().zip(&picture.worms).zip(&picture.tips) {
        for Piece { from, to, mark } in strokes(head, worm, marks) {
            super::ridges::add_wall(
                walls,
                [from, to],
                mark.radius.to_f32(),
                sight.looks[mark.colour_of.index()].colour,
            );
        }
        let (colour, gaze) = colour_and_gaze(sight, head, worm);
        heads.head(head.at.into(), worm.radius.to_f32() * 1.25 + 2.0, head.heading_rad, colour, gaze);
    }
    for drop in &picture.drops {
        ground.disc(
            drop.at.to_f32().into(),
            DROP_RADIUS.to_f32(),
            theme::target_colour(drop.power_up.info().target).gamma_multiply(0.3),
        );
    }
    world.add(Pass::Ground, ground);
    world.add(Pass::Figures, heads);
}

pub fn paint(painter: &Painter, lens: Viewport, sight: &FrameState, picture: &RenderState) {
    for ((head, worm), marks) in sight.scene.heads.iter().zip(&picture.worms).zip(&picture.tips) {
        tip(painter, lens, sight, &strokes(head, worm, marks));
    }
    let mut discs = Discs::on(painter);
    for (head @ Head { body, .. }, worm) in sight.scene.heads.iter().zip(&picture.worms) {
        let (at, radius, (colour, gaze)) =
            (lens.at(head.at), (worm.radius.to_f32() * lens.scale).max(1.0), colour_and_gaze(sight, head, worm));
        if body.alive {
            discs.add(at, radius * 2.0 + 2.0, colour.gamma_multiply(0.14));
        }
        // Close up, a head has its true size, since that is what touched.
        sprites::head(
            &mut discs,
            at,
            if lens.scale > 2.5 { radius } else { radius * 1.1 + 2.0 },
            head.heading_rad,
            colour,
            gaze,
        );
        // In a crowd, your own worm is the one with a ring.
        if body.alive && sight.scene.heads.len() > 8 && sight.slot_of(worm.id).is_some() {
            painter.circle(at, radius + 20.0, colour.gamma_multiply(0.12), Stroke::new(2.0, colour));
        }
    }
}

/// A predicted mark, with its ends where they are drawn.
struct Piece {
    from: Pos2,
    to: Pos2,
    mark: Mark,
}

/// The last ends at the head, between two ticks, and all bend towards where the head is gliding.
fn strokes(head: &Head, worm: &Worm, marks: &[Mark]) -> Vec<Piece> {
    let (offset, place) = (Vec2::from(head.offset), |at: crate::engine::geometry::Point| Pos2::from(at.to_f32()));
    let unbent = Pos2::from(head.at) - offset;
    let piece = |(nth, &mark): (usize, &Mark)| {
        let is_partial = mark.odometer == worm.odometer && place(mark.path.to).distance(unbent) < LEAP_PX;
        let bent = |at: Pos2, nth: usize| at + offset * nth as f32 / marks.len() as f32;
        Piece {
            from: bent(place(mark.path.from), nth),
            to: bent(if is_partial { unbent } else { place(mark.path.to) }, nth + 1),
            mark,
        }
    };
    marks.iter().enumerate().filter(|(_, mark)| !mark.is_blasted).map(piece).collect()
}

/// Each unbroken stretch of the predicted trail is one line.
fn tip(painter: &Painter, lens: Viewport, sight: &FrameState, pieces: &[Piece]) {
    for stretch in pieces.chunk_by(|a, b| {
        a.mark.path.to == b.mark.path.from && (a.mark.radius, a.mark.colour_of) == (b.mark.radius, b.mark.colour_of)
    }) {
        let (radius, colour) = (
            (stretch[0].mark.radius.to_f32() * lens.scale).max(0.7),
            sight.looks[stretch[0].mark.colour_of.index()].colour,
        );
        let mut points: Vec<Pos2> = std::iter::once(stretch[0].from)
            .chain(stretch.iter().map(|stroke| stroke.to))
            .map(|at| lens.at(at))
            .collect();
        points.dedup_by(|a, b| a.distance(*b) < 0.1);
        // Lines are cut at corners, where egui would draw a mitre; a disc rounds each end.
        let mut start = 0;
        for end in 1..points.len() {
            let bends = |next: &Pos2| {
                (*next - points[end]).normalized().dot((points[end] - points[end - 1]).normalized()) < 0.9
            };
            if points.get(end + 1).is_none_or(bends) {
                let line = points[start..=end].to_vec();
                painter
                    .line(line.clone(), Stroke::new(2.0 * radius + texture::glow(radius), colour.gamma_multiply(0.13)));
                painter.line(line, Stroke::new(2.0 * radius, colour));
                painter.extend([start, end].map(|index| Shape::circle_filled(points[index], radius, colour)));
                start = end;
            }
        }
    }
}

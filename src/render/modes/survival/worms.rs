//! The worms' heads, and their tips: the predicted ends of their trails, which are drawn anew in every frame.

use super::{trail_texture, trail_walls};
use crate::engine::survival::{Mark, RenderState, Worm};
use crate::net::client::{GLIDE_DISTANCE_MAX_PX, Head};
use crate::render::chase::Mesh3d;
use crate::render::frame::{FrameState, Viewport};
use crate::render::paint::{Discs, sprites, to_pos2};
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

/// Our own worms get a ring in a round of more worms than this.
const CROWD: usize = 8;
/// A tip has a corner where the cosine of its turn is less than this.
const CORNER_COSINE: f32 = 0.9;

/// Paints all tips from above, and then all heads.
pub fn paint(painter: &Painter, viewport: Viewport, state: &FrameState, round: &RenderState) {
    for segments in tips(state, round) {
        for stretch in segments.chunk_by(TipSegment::is_continued_by) {
            paint_stretch(painter, viewport, state, stretch);
        }
    }
    let mut discs = Discs::on(painter);
    for (head, worm) in state.scene.heads.iter().zip(&round.worms) {
        let centre = viewport.to_screen(head.at);
        let radius = (worm.radius.to_f32() * viewport.scale).max(1.0);
        let colour = head_colour(state, head, worm);
        if head.body.alive {
            discs.add(centre, radius * 2.0 + 2.0, colour.gamma_multiply(0.14));
        }
        // A head that is seen close up has its true size, since that is what touched.
        let head_radius = if viewport.scale > 2.5 { radius } else { radius * 1.1 + 2.0 };
        sprites::head(&mut discs, centre, head_radius, head.heading_rad, colour, gaze_rad(head, worm));
        if head.body.alive && state.scene.heads.len() > CROWD && state.is_own(worm.id) {
            painter.circle(centre, radius + 20.0, colour.gamma_multiply(0.12), Stroke::new(2.0, colour));
        }
    }
}

/// All heads, for the chase camera.
pub fn head_mesh(state: &FrameState, round: &RenderState) -> Mesh3d {
    let mut mesh = Mesh3d::default();
    for (head, worm) in state.scene.heads.iter().zip(&round.worms) {
        let radius = worm.radius.to_f32() * 1.25 + 2.0;
        mesh.add_head(head.at.into(), radius, head.heading_rad, head_colour(state, head, worm), gaze_rad(head, worm));
    }
    mesh
}

/// Adds all tips as walls, for the chase camera.
pub fn add_tips(mesh: &mut Mesh3d, state: &FrameState, round: &RenderState) {
    for TipSegment { from, to, mark } in tips(state, round).flatten() {
        trail_walls::add_wall(mesh, [from, to], mark.radius.to_f32(), state.colour(mark.colour_of));
    }
}

fn head_colour(state: &FrameState, head: &Head, worm: &Worm) -> Color32 {
    let opacity = if worm.is_ghost() && head.body.alive { 0.55 } else { 1.0 };
    state.colour(worm.colour_of).gamma_multiply(opacity)
}

/// The eyes look the way that the worm is turning. A dead worm has no gaze.
fn gaze_rad(head: &Head, worm: &Worm) -> Option<f32> {
    head.body.alive.then(|| (worm.keys().side() * worm.handedness()) as f32 * 1.2)
}

/// A predicted mark, with its ends where they are drawn.
struct TipSegment {
    from: Pos2,
    to: Pos2,
    mark: Mark,
}

impl TipSegment {
    fn is_continued_by(&self, next: &TipSegment) -> bool {
        self.mark.path.to == next.mark.path.from
            && self.mark.radius == next.mark.radius
            && self.mark.colour_of == next.mark.colour_of
    }
}

/// Each worm's tip.
fn tips(state: &FrameState, round: &RenderState) -> impl Iterator<Item = Vec<TipSegment>> {
    let worms = state.scene.heads.iter().zip(&round.worms);
    worms.zip(&round.tips).map(|((head, worm), marks)| tip_segments(head, worm, marks))
}

/// A worm's predicted marks as they are drawn. The last ends at the head, between two ticks. While the head
/// glides after a wrong prediction, they bend more and more towards where it is drawn.
fn tip_segments(head: &Head, worm: &Worm, marks: &[Mark]) -> Vec<TipSegment> {
    let glide_offset = Vec2::from(head.offset);
    let predicted_head = Pos2::from(head.at) - glide_offset;
    let bent = |position: Pos2, nth: usize| position + glide_offset * nth as f32 / marks.len() as f32;
    let segment = |(nth, &mark): (usize, &Mark)| {
        let end = to_pos2(mark.path.to);
        let ends_at_head = mark.odometer == worm.odometer && end.distance(predicted_head) < GLIDE_DISTANCE_MAX_PX;
        let end = if ends_at_head { predicted_head } else { end };
        TipSegment { from: bent(to_pos2(mark.path.from), nth), to: bent(end, nth + 1), mark }
    };
    marks.iter().enumerate().filter(|(_, mark)| !mark.is_blasted).map(segment).collect()
}

/// Paints an unbroken stretch of a tip. The line is cut at corners, where egui would draw a mitre.
fn paint_stretch(painter: &Painter, viewport: Viewport, state: &FrameState, stretch: &[TipSegment]) {
    let first = &stretch[0];
    let radius = (first.mark.radius.to_f32() * viewport.scale).max(trail_texture::RADIUS_MIN);
    let colour = state.colour(first.mark.colour_of);
    let mut points = vec![viewport.to_screen(first.from)];
    points.extend(stretch.iter().map(|segment| viewport.to_screen(segment.to)));
    points.dedup_by(|a, b| a.distance(*b) < 0.1);

    let mut start = 0;
    for end in 1..points.len() {
        let direction = (points[end] - points[end - 1]).normalized();
        let turns_corner = |&next: &Pos2| (next - points[end]).normalized().dot(direction) < CORNER_COSINE;
        if points.get(end + 1).is_none_or(turns_corner) {
            paint_glowing_line(painter, &points[start..=end], radius, colour);
            start = end;
        }
    }
}

/// Paints a line with a glow, and with a disc that rounds each end.
fn paint_glowing_line(painter: &Painter, points: &[Pos2], radius: f32, colour: Color32) {
    let glow = Stroke::new(2.0 * radius + trail_texture::glow_width(radius), colour.gamma_multiply(0.13));
    painter.line(points.to_vec(), glow);
    painter.line(points.to_vec(), Stroke::new(2.0 * radius, colour));
    painter.extend([points[0], points[points.len() - 1]].map(|end| Shape::circle_filled(end, radius, colour)));
}

//! Small drawings used on the field and in the menus alike.

use super::Discs;
use super::Pattern;
use super::WormStyle;
use super::canvas::{Brush, Canvas};
use crate::engine::arena::PickUp;
use crate::engine::survival::{PowerUp, Target};
use crate::ui::theme;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, Vec2, pos2, vec2};
use lucide_icons::Icon;
use std::f32::consts::TAU;

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// A head whose eyes look `gaze` radians off its heading, or are crossed out for None.
pub fn head(discs: &mut Discs, at: Pos2, radius: f32, heading: f32, colour: Color32, gaze: Option<f32>) {
    discs.add(at, radius, colour);
    let (forward, eye_radius) = (Vec2::angled(heading), (radius * 0.5).max(1.6));
    let opacity = f32::from(colour.a()) / 255.0;
    for side in [-1.0, 1.0] {
        let eye = at + forward * radius * 0.2 + forward.rot90() * side * eye_radius * 1.02;
        let dark = theme::BACKGROUND.gamma_multiply(opacity);
        if eye_radius > 4.0 {
            discs.add(eye, eye_radius * 1.14, dark);
        }
        discs.add(eye, eye_radius, Color32::WHITE.gamma_multiply(opacity));
        match gaze {
            Some(gaze) => discs.add(eye + Vec2::angled(heading + gaze) * eye_radius * 0.38, eye_radius * 0.52, dark),
            None => [vec2(0.5, 0.5), vec2(0.5, -0.5)]
                .into_iter()
                .for_each(|arm| discs.line([eye - arm * eye_radius, eye + arm * eye_radius], eye_radius * 0.4, dark)),
        }
    }
}

pub fn cross(painter: &Painter, at: Pos2, reach: f32, stroke: Stroke) {
    for arm in [vec2(reach, reach), vec2(reach, -reach)] {
        painter.line_segment([at - arm, at + arm], stroke);
    }
}

/// Clockwise from the top, `share` of the way round.
pub fn arc(painter: &Painter, centre: Pos2, radius: f32, share: f32, stroke: Stroke) {
    let steps = (share * 32.0).ceil().max(1.0) as usize;
    painter.line(
        (0..=steps)
            .map(|step| centre + Vec2::angled(TAU * (share * step as f32 / steps as f32 - 0.25)) * radius)
            .collect(),
        stroke,
    );
}

/// Its shape says whom it acts on, as its colour does: round for you, pointed for the others,
/// square for all.
pub fn power_up(painter: &Painter, power_up: PowerUp, at: Pos2, radius: f32, grown: f32) {
    let target = power_up.info().target;
    let (colour, size) = (theme::target_colour(target), radius * grown);
    painter.circle_filled(at, size * 1.4, colour.gamma_multiply(0.1));
    painter.add(match target {
        Target::You => Shape::circle_filled(at, size, colour),
        Target::Others => Shape::convex_polygon(
            (0..4).map(|corner| at + Vec2::angled(corner as f32 * TAU / 4.0) * size * 1.28).collect(),
            colour,
            Stroke::NONE,
        ),
        Target::All => Shape::rect_filled(Rect::from_center_size(at, Vec2::splat(size * 1.8)), size * 0.3, colour),
    });
    let ink = theme::BACKGROUND.gamma_multiply(grown.clamp(0.0, 1.0).powi(4));
    icon(painter, theme::power_up_icon(power_up), at, radius * 1.35, ink);
}

pub fn pick_up(painter: &Painter, pick_up: PickUp, at: Pos2, radius: f32) {
    painter.circle_filled(at, radius * 1.45, theme::pick_up_colour(pick_up).gamma_multiply(0.15));
    painter.circle_filled(at, radius, theme::pick_up_colour(pick_up));
    icon(painter, theme::pick_up_icon(pick_up), at, radius * 1.35, theme::BACKGROUND);
}

/// Drawn at one of a few sizes and scaled, so that zooming does not draw its glyph again and again.
pub fn icon(painter: &Painter, icon: Icon, at: Pos2, size: f32, colour: Color32) {
    let drawn = (size.clamp(8.0, 96.0).log2() * 2.0).ceil();
    let drawn = (drawn / 2.0).exp2().round();
    let galley = painter.layout_no_wrap(icon.unicode().into(), theme::icons(drawn), Color32::PLACEHOLDER);
    let mut shape = Shape::galley((galley.size() / -2.0).to_pos2(), galley, colour);
    shape.transform(egui::emath::TSTransform::new(at.to_vec2(), size / drawn));
    painter.add(shape);
}

/// Keeps those that were drawn in the last frame.
type Tokens = egui::cache::FramePublisher<WormStyle, TextureHandle>;

/// A little worm that fills `rect`, standing for a player in lists.
pub fn token(painter: &Painter, rect: Rect, look: WormStyle, is_alive: bool) {
    const SIZE: [usize; 2] = [96, 48];
    // Without a pattern, one white picture serves every colour.
    let (colour, is_plain) = (look.colour, look.pattern == Pattern::PLAIN);
    let (look, tint) =
        if is_plain { (WormStyle { colour: Color32::WHITE, ..look }, colour) } else { (look, Color32::WHITE) };
    let known = painter.ctx().memory_mut(|memory| memory.caches.cache::<Tokens>().get(&look).cloned());
    let texture = known.unwrap_or_else(|| {
        let mut canvas = Canvas::new(SIZE);
        let point = |x: f32| pos2(10.0 + x, 24.0 - 7.0 * (x / 68.0 * TAU).sin());
        for x in (0..68).step_by(2).map(|x| x as f32) {
            canvas.stroke(
                point(x),
                point(x + 2.0),
                &Brush { pattern: look.pattern, along: x * 1.4, ..Brush::plain(9.0, look.colour) },
            );
        }
        painter.ctx().load_texture("token", canvas.into_image(), egui::TextureOptions::LINEAR)
    });
    painter.ctx().memory_mut(|memory| memory.caches.cache::<Tokens>().set(look, texture.clone()));
    let rect = Rect::from_center_size(rect.center(), vec2(rect.width(), rect.width() / 2.0));
    painter.image(texture.id(), rect, WHOLE_TEXTURE, tint.gamma_multiply(if is_alive { 1.0 } else { 0.45 }));
    let colour = if is_alive { colour } else { colour.lerp_to_gamma(theme::PANEL, 0.55) };
    head(
        &mut Discs::on(painter),
        rect.lerp_inside(vec2(0.82, 0.48)),
        rect.width() * 0.17,
        -0.3,
        colour,
        is_alive.then_some(0.3),
    );
}

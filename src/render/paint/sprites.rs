//! Small drawings used on the field and in the menus alike.

use super::canvas::{Canvas, TrailBrush};
use super::discs::Discs;
use super::style::{TrailPattern, WormStyle};
use crate::engine::arena::PickUp;
use crate::engine::survival::{PowerUp, Target};
use crate::ui::theme;
use egui::emath::TSTransform;
use egui::{Color32, Context, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, Vec2, pos2, vec2};
use lucide_icons::Icon;
use std::f32::consts::TAU;

/// The texture coordinates that show all of a texture.
pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Adds a worm's head. Its eyes look `gaze_rad` off its heading, or are crossed out for None.
pub fn head(discs: &mut Discs, centre: Pos2, radius: f32, heading_rad: f32, colour: Color32, gaze_rad: Option<f32>) {
    discs.add(centre, radius, colour);
    let forward = Vec2::angled(heading_rad);
    let eye_radius = (radius * 0.5).max(1.6);
    let opacity = f32::from(colour.a()) / 255.0;
    let dark = theme::BACKGROUND.gamma_multiply(opacity);
    for side in [-1.0, 1.0] {
        let eye = centre + forward * radius * 0.2 + forward.rot90() * side * eye_radius * 1.02;
        if eye_radius > 4.0 {
            discs.add(eye, eye_radius * 1.14, dark);
        }
        discs.add(eye, eye_radius, Color32::WHITE.gamma_multiply(opacity));
        if let Some(gaze_rad) = gaze_rad {
            let pupil = eye + Vec2::angled(heading_rad + gaze_rad) * eye_radius * 0.38;
            discs.add(pupil, eye_radius * 0.52, dark);
        } else {
            for arm in [vec2(0.5, 0.5), vec2(0.5, -0.5)] {
                discs.add_line([eye - arm * eye_radius, eye + arm * eye_radius], eye_radius * 0.4, dark);
            }
        }
    }
}

/// Paints a diagonal cross.
pub fn cross(painter: &Painter, centre: Pos2, reach: f32, stroke: Stroke) {
    for arm in [vec2(reach, reach), vec2(reach, -reach)] {
        painter.line_segment([centre - arm, centre + arm], stroke);
    }
}

/// Paints `share` of a circle, clockwise from the top.
pub fn arc(painter: &Painter, centre: Pos2, radius: f32, share: f32, stroke: Stroke) {
    let steps = (share * 32.0).ceil().max(1.0) as usize;
    let point = |step: usize| centre + Vec2::angled(TAU * (share * step as f32 / steps as f32 - 0.25)) * radius;
    painter.line((0..=steps).map(point).collect(), stroke);
}

/// Paints a power-up, which has `grown` from 0 to its full size at 1. Its shape says whom it acts on, as
/// its colour does: round for you, pointed for the others, square for all.
pub fn power_up(painter: &Painter, power_up: PowerUp, centre: Pos2, radius: f32, grown: f32) {
    let target = power_up.info().target;
    let colour = theme::target_colour(target);
    let size = radius * grown;
    painter.circle_filled(centre, size * 1.4, colour.gamma_multiply(0.1));
    painter.add(match target {
        Target::You => Shape::circle_filled(centre, size, colour),
        Target::Others => {
            let corners = (0..4).map(|corner| centre + Vec2::angled(corner as f32 * TAU / 4.0) * size * 1.28);
            Shape::convex_polygon(corners.collect(), colour, Stroke::NONE)
        }
        Target::All => Shape::rect_filled(Rect::from_center_size(centre, Vec2::splat(size * 1.8)), size * 0.3, colour),
    });
    let icon_colour = theme::BACKGROUND.gamma_multiply(grown.clamp(0.0, 1.0).powi(4));
    icon(painter, theme::power_up_icon(power_up), centre, radius * 1.35, icon_colour);
}

/// Paints one of Arena's pick-ups.
pub fn pick_up(painter: &Painter, pick_up: PickUp, centre: Pos2, radius: f32) {
    let colour = theme::pick_up_colour(pick_up);
    painter.circle_filled(centre, radius * 1.45, colour.gamma_multiply(0.15));
    painter.circle_filled(centre, radius, colour);
    icon(painter, theme::pick_up_icon(pick_up), centre, radius * 1.35, theme::BACKGROUND);
}

/// Paints an icon. Its glyph is laid out at one of a few sizes and then scaled, so that zooming does not
/// draw the glyph again and again.
pub fn icon(painter: &Painter, icon: Icon, centre: Pos2, size: f32, colour: Color32) {
    let half_doublings = (size.clamp(8.0, 96.0).log2() * 2.0).ceil();
    let font_size = (half_doublings / 2.0).exp2().round();
    let galley = painter.layout_no_wrap(icon.unicode().into(), theme::icons(font_size), Color32::PLACEHOLDER);
    let mut shape = Shape::galley((galley.size() / -2.0).to_pos2(), galley, colour);
    shape.transform(TSTransform::new(centre.to_vec2(), size / font_size));
    painter.add(shape);
}

/// Paints a little worm as wide as `rect`, which stands for a player in lists.
pub fn token(painter: &Painter, rect: Rect, style: WormStyle, is_alive: bool) {
    // One white texture, tinted, serves every colour that has no pattern.
    let is_plain = style.pattern == TrailPattern::Plain;
    let texture_colour = if is_plain { Color32::WHITE } else { style.colour };
    let tint = if is_plain { style.colour } else { Color32::WHITE };
    let texture = token_body(painter.ctx(), WormStyle { colour: texture_colour, ..style });

    let rect = Rect::from_center_size(rect.center(), vec2(rect.width(), rect.width() / 2.0));
    painter.image(texture.id(), rect, WHOLE_TEXTURE, tint.gamma_multiply(if is_alive { 1.0 } else { 0.45 }));
    let head_colour = if is_alive { style.colour } else { style.colour.lerp_to_gamma(theme::PANEL, 0.55) };
    let head_centre = rect.lerp_inside(vec2(0.82, 0.48));
    head(&mut Discs::on(painter), head_centre, rect.width() * 0.17, -0.3, head_colour, is_alive.then_some(0.3));
}

/// A cache that keeps the tokens' textures that were used in the last frame.
type TokenCache = egui::cache::FramePublisher<WormStyle, TextureHandle>;

/// The texture of a token's wavy body.
fn token_body(context: &Context, style: WormStyle) -> TextureHandle {
    let cached = context.memory_mut(|memory| memory.caches.cache::<TokenCache>().get(&style).cloned());
    let texture = cached.unwrap_or_else(|| {
        let mut canvas = Canvas::new([96, 48]);
        let point = |x: f32| pos2(10.0 + x, 24.0 - 7.0 * (x / 68.0 * TAU).sin());
        for x in (0..68).step_by(2).map(|x| x as f32) {
            let brush = TrailBrush { pattern: style.pattern, along: x * 1.4, ..TrailBrush::plain(9.0, style.colour) };
            canvas.stroke(point(x), point(x + 2.0), &brush);
        }
        context.load_texture("token", canvas.into_image(), TextureOptions::LINEAR)
    });
    context.memory_mut(|memory| memory.caches.cache::<TokenCache>().set(style, texture.clone()));
    texture
}

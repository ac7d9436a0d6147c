//! During a countdown or a pause: each worm's name and direction. Your own stand out, and show
//! their keys.

use super::{FrameContext, Pane};
use super::{FrameState, Viewport};
use crate::engine::driving::RADIUS;
use crate::net::client::Head;
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

const CAP_HEIGHT: f32 = 24.0;

pub fn introduce(frame: &FrameContext, pane: &Pane, sight: &FrameState) {
    let (&FrameContext { settings, keys_down, .. }, lens) = (frame, pane.lens);
    let mut painter = frame.ui.painter_at(lens.rect);
    painter.set_opacity(if sight.is_paused { 1.0 } else { (1.0 + sight.countdown_s * 2.0).min(1.0) });
    let mut heads: Vec<&Head> = sight
        .scene
        .heads
        .iter()
        .filter(|head| head.body.alive && lens.see(head.at).is_some_and(|(at, _)| lens.rect.contains(at)))
        .collect();
    // On a starting grid, the others' would bury your own.
    heads.retain(|head| sight.map.is_none() || sight.own.is_empty() || pane.worms.contains(&head.id));
    // Your own labels choose their places first.
    heads.sort_by_key(|head| sight.slot_of(head.id).is_none());
    let pulse = (!settings.reduced_motion && sight.countdown_s > 0.0).then(|| sight.countdown_s.fract());
    let mut taken: Vec<Rect> = heads.iter().flat_map(|head| marker(&painter, lens, sight, head, pulse)).collect();

    let (players, needed) = (settings.players(), Control::needed_by(&sight.header.setup.rules));
    for (nth, head) in heads.iter().enumerate() {
        let (profile, slot) = (sight.profile(head.id), sight.slot_of(head.id));
        let (name, font) = match (slot, sight.own.len()) {
            (Some(_), 1) => (format!("{} (you)", profile.name), theme::heavy(16.0)),
            (Some(_), _) => (profile.name.to_string(), theme::heavy(15.0)),
            (None, _) => (profile.name.to_string(), theme::bold(if heads.len() > 16 { 10.5 } else { 13.0 })),
        };
        let bindings = slot
            .and_then(|slot| players.get(slot))
            .into_iter()
            .flat_map(|player| needed.iter().map(|&control| player.keys.get(control)));
        let caps: Vec<(String, Option<Color32>)> = (bindings.filter(|&binding| binding != Binding::None))
            .map(|binding| {
                (
                    binding.label(&settings.key_labels),
                    keys_down.contains(&binding).then_some(theme::paint(profile.colour)),
                )
            })
            .collect();
        let cap_sizes: Vec<Vec2> =
            caps.iter().map(|(label, _)| widgets::key_cap_size(&painter, label, CAP_HEIGHT)).collect();
        let caps_width = cap_sizes.iter().map(|size| size.x + 4.0).sum::<f32>() - 4.0;
        let text = painter.layout_no_wrap(name.clone(), font.clone(), Color32::PLACEHOLDER).size();
        let size = vec2(text.x.max(caps_width), text.y + if caps.is_empty() { 0.0 } else { CAP_HEIGHT + 4.0 });

        let label = freest_beside(taken[2 * nth], size, lens.rect, &taken);
        taken.push(label);
        widgets::floating_text(
            &painter,
            label.center_top() + vec2(0.0, text.y / 2.0),
            &name,
            font,
            theme::ink(profile.colour),
            1.0,
        );
        let mut left = label.center().x - caps_width / 2.0;
        for ((cap, lit), size) in caps.iter().zip(cap_sizes) {
            widgets::paint_key_cap(&painter, Rect::from_min_size(pos2(left, label.max.y - size.y), size), cap, *lit);
            left += size.x + 4.0;
        }
    }
}

fn radius_px(sight: &FrameState, head: &Head) -> f32 {
    sight.scene.picture.survival().map_or(RADIUS, |picture| picture.worms[head.id.index()].radius).to_f32()
}

/// Draws a head's arrow, and the ring of an own one. Returns the room that each takes.
fn marker(painter: &Painter, lens: Viewport, sight: &FrameState, head: &Head, pulse: Option<f32>) -> [Rect; 2] {
    let (at, forward, is_own) =
        (lens.at(head.at), lens.direction(head.at, Vec2::angled(head.heading_rad)), sight.slot_of(head.id).is_some());
    let (colour, radius) = (
        theme::paint(sight.profile(head.id).colour),
        radius_px(sight, head) * lens.see(head.at).map_or(0.0, |(_, scale)| scale),
    );
    let length = if is_own { 46.0 } else { 30.0 * lens.scale.clamp(0.7, 1.0) };
    let (from, point) = (at + forward * (radius + 6.0), at + forward * (radius + length));
    painter.line_segment([from, point - forward * 6.0], Stroke::new(2.5, colour));
    let barb = |side: f32| point - forward * 10.0 + forward.rot90() * side;
    painter.add(Shape::convex_polygon(vec![point, barb(6.0), barb(-6.0)], colour, Stroke::NONE));

    let ring = radius + if is_own { 17.0 } else { 4.0 };
    if is_own {
        painter.circle(at, ring, colour.gamma_multiply(0.16), Stroke::new(2.0, colour));
        pulse.map(|beat| {
            painter.circle_stroke(at, ring + 60.0 * beat * beat, Stroke::new(2.0, colour.gamma_multiply(1.0 - beat)))
        });
    }
    [Rect::from_center_size(at, Vec2::splat(2.0 * ring)), Rect::from_two_pos(from, point).expand(3.0)]
}

/// The place next to `head` where a label covers least.
fn freest_beside(head: Rect, size: Vec2, field: Rect, taken: &[Rect]) -> Rect {
    let sides = [(0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0), (0.7, 1.0), (-0.7, 1.0), (0.7, -1.0), (-0.7, -1.0)];
    let inside = field.shrink2((size / 2.0 + Vec2::splat(4.0)).min(field.size() / 2.0));
    let centre = |side: (f32, f32)| -> Pos2 {
        inside.clamp(head.center() + Vec2::from(side) * ((head.size() + size) / 2.0 + Vec2::splat(2.0)))
    };
    let covered = |label: &Rect| {
        taken.iter().map(|other| other.intersect(*label)).filter(Rect::is_positive).map(|both| both.area()).sum::<f32>()
            as u32
    };
    sides.map(|side| Rect::from_center_size(centre(side), size)).into_iter().min_by_key(covered).unwrap_or(head)
}

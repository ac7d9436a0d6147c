//! Worms' heads and tips, power-ups on the ground, and the introductions during a countdown.

use super::{Lens, Sight, sprites, texture};
use crate::app::input::{Binding, Control, Controls};
use crate::app::store::Settings;
use crate::app::{theme, widgets};
use crate::engine::survival::DROP_RADIUS;
use crate::net::client::Head;
use egui::emath::easing;
use egui::{Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

pub fn draw(painter: &Painter, lens: Lens, sight: &Sight, is_lively: bool) {
    for drop in &sight.scene.drops {
        let age = (sight.scene.position - f64::from(drop.since)) as f32 / 20.0;
        let grown = if is_lively { easing::back_out(age.clamp(0.0, 1.0)) } else { 1.0 };
        sprites::power_up(
            painter,
            drop.power_up,
            lens.at(drop.at.to_f32()),
            (DROP_RADIUS.to_f32() * lens.scale).max(7.0),
            grown,
        );
    }
    sight.scene.heads.iter().for_each(|head| tip(painter, lens, sight, head));
    for Head { worm, at, .. } in &sight.scene.heads {
        let (at, radius, colour) =
            (lens.at(*at), (worm.radius.to_f32() * lens.scale).max(1.0), sight.looks[worm.look.index()].colour);
        let colour = if worm.is_ghost() && worm.alive { colour.gamma_multiply(0.55) } else { colour };
        if worm.alive {
            painter.circle_filled(at, radius * 2.0 + 2.0, colour.gamma_multiply(0.14));
        }
        let gaze = (worm.keys().side() * worm.handedness()) as f32 * 1.2;
        sprites::head(painter, at, radius * 1.1 + 2.0, worm.heading.radians(), colour, worm.alive.then_some(gaze));

        let effects = worm.effects.iter().filter(|_| worm.alive).rev().take(4);
        for (ring, effect) in effects.enumerate() {
            let left = (f64::from(effect.until) - sight.scene.position) / f64::from(effect.until - effect.from);
            let stroke = Stroke::new(2.0, theme::target_colour(effect.power_up.about().target));
            sprites::arc(painter, at, radius + 7.0 + 3.5 * ring as f32, (left as f32).clamp(0.02, 1.0), stroke);
        }
        // In a crowd, your own worm is the one with a ring.
        if worm.alive && worm.effects.is_empty() && sight.scene.heads.len() > 8 && sight.slot_of(worm.id).is_some() {
            painter.circle_stroke(at, radius + 7.0, Stroke::new(1.5, theme::TEXT));
        }
    }
}

/// Each unbroken stretch of the predicted trail is one line.
fn tip(painter: &Painter, lens: Lens, sight: &Sight, head: &Head) {
    for stretch in head.tip.chunk_by(|a, b| {
        a.mark.path.to == b.mark.path.from && (a.mark.radius, a.mark.look) == (b.mark.radius, b.mark.look)
    }) {
        let (radius, colour) =
            ((stretch[0].mark.radius.to_f32() * lens.scale).max(0.7), sight.looks[stretch[0].mark.look.index()].colour);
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
                    .line(line.clone(), Stroke::new(2.0 * radius + texture::glow(radius), colour.gamma_multiply(0.09)));
                painter.line(line, Stroke::new(2.0 * radius, colour));
                painter.extend([start, end].map(|index| Shape::circle_filled(points[index], radius, colour)));
                start = end;
            }
        }
    }
}

/// Each worm's name and direction. Your own stand out, and show their keys.
pub fn introduce(painter: &Painter, lens: Lens, sight: &Sight, settings: &Settings, controls: &Controls) {
    let mut painter = painter.clone();
    painter.set_opacity(if sight.is_paused { 1.0 } else { (1.0 + sight.countdown_s * 2.0).min(1.0) });
    let mut heads: Vec<&Head> = sight.scene.heads.iter().filter(|head| head.worm.alive).collect();
    heads.sort_by_key(|head| sight.slot_of(head.worm.id).is_some());
    let name_size = if heads.len() > 16 { 10.5 } else { 13.0 };
    for Head { worm, at, .. } in heads {
        let (at, forward, profile) = (lens.at(*at), Vec2::angled(worm.heading.radians()), sight.profile(worm.id));
        let (colour, radius, slot) =
            (theme::paint(profile.colour), worm.radius.to_f32() * lens.scale, sight.slot_of(worm.id));
        let (from, point) =
            (at + forward * (radius + 6.0), at + forward * (radius + if slot.is_some() { 46.0 } else { 30.0 }));
        painter.line_segment([from, point - forward * 6.0], Stroke::new(2.5, colour));
        painter.add(Shape::convex_polygon(
            vec![point, point - forward * 10.0 + forward.rot90() * 6.0, point - forward * 10.0 - forward.rot90() * 6.0],
            colour,
            Stroke::NONE,
        ));

        // The label goes on the side that the arrow does not.
        let away = if forward.y < 0.0 { 1.0 } else { -1.0 };
        let Some(slot) = slot else {
            widgets::floating_text(
                &painter,
                at + vec2(0.0, away * (radius + 14.0)),
                profile.name.as_str(),
                theme::bold(name_size),
                theme::ink(profile.colour),
                1.0,
            );
            continue;
        };
        let ring = radius + 17.0;
        painter.circle(at, ring, colour.gamma_multiply(0.16), Stroke::new(2.0, colour));
        if !settings.reduced_motion && sight.countdown_s > 0.0 {
            let beat = sight.countdown_s.fract();
            painter.circle_stroke(at, ring + 60.0 * beat * beat, Stroke::new(2.0, colour.gamma_multiply(1.0 - beat)));
        }
        let name = if sight.own.len() == 1 { format!("{} (you)", profile.name) } else { profile.name.to_string() };
        let label = widgets::floating_text(
            &painter,
            at + vec2(0.0, away * (ring + 14.0)),
            &name,
            theme::heavy(16.0),
            theme::ink(profile.colour),
            1.0,
        );
        if let Some(player) = settings.players().get(slot) {
            let needed = Control::needed_by(&sight.header.setup.rules);
            let in_a_row = [Control::Left, Control::Gas, Control::Brake, Control::Right]
                .into_iter()
                .filter(|control| needed.contains(control));
            let bindings = in_a_row.map(|control| player.keys.get(control)).filter(|&binding| binding != Binding::None);
            let caps: Vec<_> = bindings
                .map(|binding| (binding.label(&settings.key_labels), controls.is_down(binding).then_some(colour)))
                .collect();
            key_caps(&painter, label.center() + vec2(0.0, away * 26.0), &caps);
        }
    }
}

fn key_caps(painter: &Painter, centre: Pos2, caps: &[(String, Option<egui::Color32>)]) {
    let mut left =
        centre.x - caps.iter().map(|(label, _)| widgets::key_cap_size(painter, label).x + 4.0).sum::<f32>() / 2.0 + 2.0;
    for (label, lit) in caps {
        let size = widgets::key_cap_size(painter, label);
        widgets::paint_key_cap(
            painter,
            Rect::from_min_size(Pos2::new(left, centre.y - size.y / 2.0), size),
            label,
            *lit,
        );
        left += size.x + 4.0;
    }
}

//! How worms are doing: health bars and shields, and for one's own, where a hit came from.

use crate::engine::WormId;
use crate::engine::arena::{Event, EventKind, Fighter, Life, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::driving::place;
use crate::render::{FrameContext, FrameState, Viewport};
use crate::ui::theme;
use crate::ui::widgets;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use std::time::Instant;

const WOUND_S: f32 = 0.7;

pub fn health_bar(painter: &Painter, bar: Rect, health: u8) {
    let share = f32::from(health) / f32::from(Fighter::HEALTH);
    let colour = [theme::DANGER, theme::GOLD, theme::ACCENT][usize::from(share > 0.3) + usize::from(share > 0.6)];
    painter.rect_filled(bar.expand(1.0), 3, theme::BACKGROUND);
    painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * share), 2, colour);
}

pub fn over_heads(
    painter: &Painter,
    lens: Viewport,
    sight: &FrameState,
    picture: &RenderState,
    is_seen: impl Fn(WormId) -> bool,
) {
    for (head, fighter) in sight.scene.heads.iter().zip(&picture.fighters).filter(|(head, _)| is_seen(head.id)) {
        let Some((at, scale)) = lens.see(head.at) else { continue };
        let shielded_ticks = f64::from(fighter.protected_until) - sight.scene.position;
        if shielded_ticks > 0.0 {
            let colour = theme::TEXT.gamma_multiply((shielded_ticks as f32 / 40.0).min(1.0));
            painter.circle(at, 19.0 * scale, colour.gamma_multiply(0.18), Stroke::new(2.0, colour));
        }
        if fighter.health < Fighter::HEALTH {
            health_bar(
                painter,
                Rect::from_center_size(at + vec2(0.0, 6.0 + 12.0 * scale), vec2(30.0, 4.0) * scale.clamp(1.0, 1.8)),
                fighter.health,
            );
        }
    }
}

/// Who was hit lately, from which way, and when.
#[derive(Default)]
pub struct Wounds(Vec<(WormId, Vec2, Instant)>);

impl Wounds {
    pub fn note(&mut self, now: Instant, event: Event, picture: &RenderState) {
        self.0.retain(|&(.., since)| (now - since).as_secs_f32() < WOUND_S);
        if let EventKind::Hurt { by, .. } = event.kind {
            self.0.push((event.worm, place(picture.fighters[by.index()].worm.at) - place(event.at), now));
        }
    }

    pub fn paint(
        &self,
        frame: &FrameContext,
        painter: &Painter,
        lens: Viewport,
        sight: &FrameState,
        fighter: &Fighter,
    ) {
        if frame.close_up.is_some() {
            return;
        }
        let head = Pos2::from(sight.scene.heads[fighter.id.index()].at);
        let mut freshest: f32 = 0.0;
        for &(_, from, since) in self.0.iter().filter(|&&(worm, ..)| worm == fighter.id) {
            let (left, angle) =
                ((1.0 - (frame.now - since).as_secs_f32() / WOUND_S).max(0.0), lens.direction(head, from).angle());
            let arc = (-4..=4)
                .map(|step| lens.at(head) + Vec2::angled(angle + step as f32 * 0.11) * (30.0 + 12.0 * lens.scale));
            painter.line(arc.collect(), Stroke::new(5.0, theme::DANGER.gamma_multiply(left)));
            freshest = freshest.max(left);
        }
        // With several players in one picture, a red rim would not say whose it is.
        if freshest > 0.0 && frame.is_lively() && (sight.own.len() == 1 || lens.chased().is_some()) {
            vignette(painter, lens.rect, theme::DANGER.gamma_multiply(0.4 * freshest));
        }
        if let (Life::Dead { until }, Some((by, _)), None) = (fighter.life, fighter.last_hurt, sight.outcome) {
            let back_in_s = ((f64::from(until) - sight.scene.position) / f64::from(TICKS_PER_SECOND)).ceil().max(1.0);
            let words = format!(
                "{} got {} · back in {back_in_s}",
                sight.profile(by).name,
                if sight.own == [(0, fighter.id)] { "you" } else { sight.profile(fighter.id).name.as_str() }
            );
            widgets::floating_text(
                painter,
                lens.at(head) + vec2(0.0, 54.0),
                &words,
                theme::heavy(18.0),
                theme::TEXT,
                1.0,
            );
        }
    }
}

fn vignette(painter: &Painter, rect: Rect, colour: Color32) {
    let (mut mesh, inner) = (Mesh::default(), rect.shrink(rect.height() * 0.14));
    for (nth, share) in (0..).zip([vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)]) {
        mesh.colored_vertex(rect.lerp_inside(share), colour);
        mesh.colored_vertex(inner.lerp_inside(share), Color32::TRANSPARENT);
        mesh.add_triangle(2 * nth, 2 * nth + 1, (2 * nth + 2) % 8);
        mesh.add_triangle(2 * nth + 1, (2 * nth + 2) % 8, (2 * nth + 3) % 8);
    }
    painter.add(mesh);
}

//! Shows a followed worm that it was hit, and from where: a red arc on that side, and a red rim round the pane.

use crate::engine::WormId;
use crate::engine::arena::{Event, EventKind, RenderState};
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::render::paint::to_pos2;
use crate::ui::theme;
use egui::{Color32, Mesh, Painter, Rect, Stroke, Vec2, vec2};
use std::time::Instant;

const SHOWN_S: f32 = 0.7;

/// The hits of the last moments, on any worm.
#[derive(Default)]
pub struct HitIndicators {
    hits: Vec<RecentHit>,
}

struct RecentHit {
    victim: WormId,
    towards_shooter: Vec2,
    happened_at: Instant,
}

impl HitIndicators {
    /// Remembers `event` if it is a hit, and forgets the hits that have faded.
    pub fn handle_event(&mut self, frame: &FrameContext, arena: &RenderState, event: Event) {
        self.hits.retain(|hit| frame.seconds_since(hit.happened_at) < SHOWN_S);
        if let EventKind::Hurt { by, .. } = event.kind {
            let towards_shooter = to_pos2(arena.fighters[by.index()].worm.at) - to_pos2(event.at);
            self.hits.push(RecentHit { victim: event.worm, towards_shooter, happened_at: frame.now });
        }
    }

    /// Paints the recent hits on `worm`.
    pub fn paint(&self, frame: &FrameContext, state: &FrameState, painter: &Painter, viewport: Viewport, worm: WormId) {
        let head = state.head(worm).at;
        let radius = 30.0 + 12.0 * viewport.scale;
        let mut strongest: f32 = 0.0;
        for hit in self.hits.iter().filter(|hit| hit.victim == worm) {
            let strength = (1.0 - frame.seconds_since(hit.happened_at) / SHOWN_S).max(0.0);
            let angle = viewport.direction_to_screen(head, hit.towards_shooter).angle();
            let arc = (-4..=4).map(|step| viewport.to_screen(head) + Vec2::angled(angle + step as f32 * 0.11) * radius);
            painter.line(arc.collect(), Stroke::new(5.0, theme::DANGER.gamma_multiply(strength)));
            strongest = strongest.max(strength);
        }
        // A red rim round a picture that several players share would not say whose it is.
        let is_own_picture = state.own.len() == 1 || viewport.is_chase();
        if strongest > 0.0 && frame.is_animated() && is_own_picture {
            paint_vignette(painter, viewport.rect, theme::DANGER.gamma_multiply(0.4 * strongest));
        }
    }
}

/// Paints a rim of `colour` inside `rect`, which fades towards the middle.
fn paint_vignette(painter: &Painter, rect: Rect, colour: Color32) {
    let inner = rect.shrink(rect.height() * 0.14);
    let mut mesh = Mesh::default();
    for (nth, corner) in (0..).zip([vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)]) {
        mesh.colored_vertex(rect.lerp_inside(corner), colour);
        mesh.colored_vertex(inner.lerp_inside(corner), Color32::TRANSPARENT);
        mesh.add_triangle(2 * nth, 2 * nth + 1, (2 * nth + 2) % 8);
        mesh.add_triangle(2 * nth + 1, (2 * nth + 2) % 8, (2 * nth + 3) % 8);
    }
    painter.add(mesh);
}

//! Power-ups on the ground, and the timers of those that are acting on a worm.

use crate::engine::survival::{DROP_RADIUS, RenderState};
use crate::render::chase::Mesh3d;
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::render::paint::{sprites, to_pos2};
use crate::ui::theme;
use egui::emath::easing;
use egui::{Painter, Stroke};

/// A new power-up grows to its full size in this many ticks.
const GROW_TICKS: f32 = 20.0;
const TIMERS_MAX: usize = 4;

/// Paints the power-ups that lie on the field, over either camera's picture.
pub fn paint_drops(
    frame: &FrameContext,
    state: &FrameState,
    painter: &Painter,
    viewport: Viewport,
    round: &RenderState,
) {
    // A power-up at its true size would hide the way ahead from the chase camera.
    let shrinkage = if viewport.is_chase() { 0.55 } else { 1.0 };
    for drop in &round.drops {
        let Some((centre, scale)) = viewport.project(to_pos2(drop.at)) else { continue };
        let age_ticks = (state.scene.position - f64::from(drop.since)) as f32;
        let grown = if frame.is_animated() { easing::back_out((age_ticks / GROW_TICKS).clamp(0.0, 1.0)) } else { 1.0 };
        let radius = DROP_RADIUS.to_f32() * scale * shrinkage;
        sprites::power_up(painter, drop.power_up, centre, radius.max(7.0), grown);
    }
}

/// A patch of colour under each power-up, which shows its true size to the chase camera.
pub fn drop_glow_mesh(round: &RenderState) -> Mesh3d {
    let mut mesh = Mesh3d::default();
    for drop in &round.drops {
        let colour = theme::target_colour(drop.power_up.info().target).gamma_multiply(0.3);
        mesh.add_disc(to_pos2(drop.at), DROP_RADIUS.to_f32(), colour);
    }
    mesh
}

/// Paints an arc round each living head for each of its newest effects, as long as the time that is left.
pub fn paint_timers(painter: &Painter, viewport: Viewport, state: &FrameState, round: &RenderState) {
    for (head, worm) in state.scene.heads.iter().zip(&round.worms).filter(|(head, _)| head.body.alive) {
        let Some((centre, scale)) = viewport.project(head.at) else { continue };
        let head_radius = worm.radius.to_f32() * scale * if viewport.is_chase() { 2.2 } else { 1.0 };
        for (ring, effect) in worm.effects.iter().rev().take(TIMERS_MAX).enumerate() {
            let remaining = (f64::from(effect.until) - state.scene.position) / f64::from(effect.until - effect.from);
            let stroke = Stroke::new(2.0, theme::target_colour(effect.power_up.info().target));
            let radius = head_radius + 7.0 + 3.5 * ring as f32;
            sprites::arc(painter, centre, radius, (remaining as f32).clamp(0.02, 1.0), stroke);
        }
    }
}

//! How the fighters are doing: health bars, shields, and when a dead one is back.

use crate::engine::WormId;
use crate::engine::arena::{Fighter, Life, RenderState};
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::frame::{FrameState, Viewport};
use crate::ui::{theme, widgets};
use egui::{Painter, Rect, Stroke, vec2};

/// A shield fades over its last so many ticks.
const SHIELD_FADE_TICKS: f32 = 40.0;

/// Paints a health bar that fills `bar` at full health.
pub fn paint_bar(painter: &Painter, bar: Rect, health: u8) {
    let share = f32::from(health) / f32::from(Fighter::HEALTH);
    let colour = if share > 0.6 {
        theme::ACCENT
    } else if share > 0.3 {
        theme::GOLD
    } else {
        theme::DANGER
    };
    painter.rect_filled(bar.expand(1.0), 3, theme::BACKGROUND);
    painter.rect_filled(bar.with_max_x(bar.min.x + bar.width() * share), 2, colour);
}

/// Paints a bubble round each shielded worm that `is_visible`, and a health bar under each hurt one.
pub fn paint_shields_and_bars(
    painter: &Painter,
    viewport: Viewport,
    state: &FrameState,
    arena: &RenderState,
    is_visible: impl Fn(WormId) -> bool,
) {
    for (head, fighter) in state.scene.heads.iter().zip(&arena.fighters).filter(|(head, _)| is_visible(head.id)) {
        let Some((centre, scale)) = viewport.project(head.at) else { continue };
        let shielded_ticks = f64::from(fighter.protected_until) - state.scene.position;
        if shielded_ticks > 0.0 {
            let colour = theme::TEXT.gamma_multiply((shielded_ticks as f32 / SHIELD_FADE_TICKS).min(1.0));
            painter.circle(centre, 19.0 * scale, colour.gamma_multiply(0.18), Stroke::new(2.0, colour));
        }
        if fighter.health < Fighter::HEALTH {
            let below = centre + vec2(0.0, 6.0 + 12.0 * scale);
            paint_bar(painter, Rect::from_center_size(below, vec2(30.0, 4.0) * scale.clamp(1.0, 1.8)), fighter.health);
        }
    }
}

/// Says who killed `fighter` and when it is back, if it is dead and the game goes on.
pub fn paint_respawn_notice(painter: &Painter, viewport: Viewport, state: &FrameState, fighter: &Fighter) {
    let Life::Dead { until } = fighter.life else { return };
    let Some((killer, _)) = fighter.last_hurt else { return };
    if state.outcome.is_some() {
        return;
    }
    let back_in_s = ((f64::from(until) - state.scene.position) / f64::from(TICKS_PER_SECOND)).ceil().max(1.0);
    let is_only_own = state.own.len() == 1 && state.slot_of(fighter.id) == Some(0);
    let victim = if is_only_own { "you" } else { state.profile(fighter.id).name.as_str() };
    let text = format!("{} got {victim} · back in {back_in_s}", state.profile(killer).name);
    let below = viewport.to_screen(state.head(fighter.id).at) + vec2(0.0, 54.0);
    widgets::floating_text(painter, below, &text, theme::heavy(18.0), theme::TEXT, 1.0);
}

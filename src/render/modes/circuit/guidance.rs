//! The arrow and the warning for a player who drives the wrong way or has missed a checkpoint.

use crate::engine::WormId;
use crate::engine::circuit::{Guidance, RenderState, Track};
use crate::render::frame::{FrameContext, FrameState, Pane, SoundCue, Viewport};
use crate::render::paint::to_pos2;
use crate::ui::{theme, widgets};
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

/// Shows our own worms' warnings, and remembers them so that each is sounded only as it begins.
#[derive(Default)]
pub struct GuidanceArrows {
    last_frame: Vec<GuidanceWarning>,
}

#[derive(PartialEq)]
struct GuidanceWarning {
    worm: WormId,
    guidance: Guidance,
}

impl GuidanceArrows {
    pub fn show(
        &mut self,
        frame: &FrameContext,
        state: &FrameState,
        race: &RenderState,
        track: &Track,
        panes: &[Pane],
    ) {
        let mut warnings = Vec::new();
        for pane in panes {
            for &worm in pane.worms.iter().filter(|&&worm| !race.is_decided && state.is_own(worm)) {
                let Some((guidance, target)) = race.racers[worm.index()].guidance(track) else { continue };
                let painter = frame.ui.painter_at(pane.viewport.rect);
                paint_warning(&painter, pane.viewport, state.head(worm).at.into(), to_pos2(target), guidance);
                warnings.push(GuidanceWarning { worm, guidance });
            }
        }
        if warnings.iter().any(|warning| !self.last_frame.contains(warning)) {
            (frame.play_sound)(SoundCue::Curse, 0.0);
        }
        self.last_frame = warnings;
    }
}

/// Paints an arrow from `head` towards `target`, and the warning's text on the other side of the head.
fn paint_warning(painter: &Painter, viewport: Viewport, head: Pos2, target: Pos2, guidance: Guidance) {
    let text = match guidance {
        Guidance::MissedCheckpoint => "Missed a checkpoint",
        Guidance::WrongWay => "Wrong way",
    };
    let centre = viewport.to_screen(head);
    let direction = viewport.direction_to_screen(head, target - head);
    paint_arrow(painter, centre + direction * 10.0 * (viewport.scale - 1.0), direction);
    let side = if direction.y > 0.2 { -1.0 } else { 1.0 };
    let text_centre = centre + vec2(0.0, side * (48.0 + 14.0 * viewport.scale));
    widgets::floating_text(painter, text_centre, text, theme::heavy(22.0), theme::GOLD, 1.0);
}

/// Paints a broad, outlined arrow that begins a little way from `origin`.
fn paint_arrow(painter: &Painter, origin: Pos2, forward: Vec2) {
    let point = |along: f32, aside: f32| origin + forward * along + forward.rot90() * aside;
    let paint_shapes = |fill: Color32, stroke: Stroke| {
        let shaft = vec![point(30.0, 5.0), point(52.0, 5.0), point(52.0, -5.0), point(30.0, -5.0)];
        let tip = vec![point(50.0, 15.0), point(72.0, 0.0), point(50.0, -15.0)];
        painter.add(Shape::convex_polygon(shaft, fill, stroke));
        painter.add(Shape::convex_polygon(tip, fill, stroke));
    };
    paint_shapes(theme::BACKGROUND, Stroke::new(4.0, theme::BACKGROUND));
    paint_shapes(theme::GOLD, Stroke::NONE);
}

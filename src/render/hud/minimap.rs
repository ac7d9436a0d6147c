//! The small picture of the whole field in a pane's bottom left corner.

use super::layout::PANE_MARGIN;
use crate::engine::WormId;
use crate::net::client::Head;
use crate::render::frame::{FrameContext, FrameState, Viewport};
use crate::render::paint::Discs;
use crate::ui::theme;
use egui::{Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

const SIZE_MAX: Vec2 = vec2(190.0, 130.0);
/// The minimap shrinks in a pane whose shorter side is less than this many points.
const FULL_SIZE_PANE_SIDE: f32 = 700.0;
/// The minimap starts to fade when a worm is this many points from it.
const FADE_DISTANCE: f32 = 60.0;

/// Paints the field as `paint_field` draws it, and then a dot for each worm that `is_shown`. The minimap is
/// left out while `pane` shows the whole field anyway.
pub fn paint(
    frame: &FrameContext,
    state: &FrameState,
    pane: Viewport,
    field_size: Vec2,
    is_shown: impl Fn(WormId) -> bool,
    paint_field: impl FnOnce(&Painter, Viewport),
) {
    let field = Rect::from_min_size(Pos2::ZERO, field_size);
    if !pane.is_chase() && pane.visible_region().expand(1.0).contains_rect(field) {
        return;
    }
    let shrinkage = (pane.rect.size().min_elem() / FULL_SIZE_PANE_SIDE).min(1.0);
    let scale = (SIZE_MAX * shrinkage / field_size).min_elem();
    let size = field_size * scale;
    let rect = Rect::from_min_size(pane.rect.left_bottom() + vec2(PANE_MARGIN, -PANE_MARGIN - size.y), size);
    let viewport = Viewport::centred_on(field.center(), scale, rect);
    let mut heads: Vec<&Head> = state.scene.heads.iter().filter(|head| is_shown(head.id)).collect();

    let mut painter = frame.ui.painter_at(rect.expand(4.0));
    painter.set_opacity(opacity(pane, rect, &heads));
    painter.rect(rect.expand(3.0), 6, theme::VEIL, Stroke::new(1.0, theme::OUTLINE), StrokeKind::Inside);
    paint_field(&painter, viewport);

    // Our own worms come last, so that they lie on top.
    heads.sort_by_key(|head| state.slot_of(head.id));
    let mut discs = Discs::on(&painter);
    for head in heads {
        let is_own = state.is_own(head.id);
        let radius = if is_own { 4.5 } else { 3.0 };
        let rim_colour = if is_own { theme::TEXT } else { theme::BACKGROUND };
        let centre = viewport.to_screen(head.at);
        discs.add(centre, radius + 1.2, rim_colour);
        discs.add(centre, radius, state.colour(head.id));
    }
}

/// Over the view from above, the minimap fades as a worm nears it, and so never hides one.
fn opacity(pane: Viewport, minimap: Rect, heads: &[&Head]) -> f32 {
    if pane.is_chase() {
        return 1.0;
    }
    let distances = heads.iter().map(|head| minimap.distance_to_pos(pane.to_screen(head.at)));
    (distances.fold(f32::INFINITY, f32::min) / FADE_DISTANCE).clamp(0.15, 1.0)
}

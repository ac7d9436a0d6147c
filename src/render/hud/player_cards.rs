//! The frames and the layout of the cards at the top of a pane, one for each worm that it follows.

use super::layout::PANE_MARGIN;
use crate::engine::WormId;
use crate::render::frame::{FrameContext, FrameState, Pane};
use crate::ui::{theme, widgets};
use egui::emath::TSTransform;
use egui::{Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

pub const CARDS_PER_ROW: usize = 4;
/// Cards shrink in a pane that is lower than this many points.
const FULL_SIZE_PANE_HEIGHT: f32 = 460.0;

/// Paints a card for each of the pane's worms. `paint_contents` fills a card of `size` as if its top left
/// corner were at zero, and returns the card in words, for a screen reader.
pub fn paint(
    frame: &FrameContext,
    state: &FrameState,
    pane: &Pane,
    size: Vec2,
    paint_contents: impl Fn(&Painter, WormId) -> String,
) {
    let area = pane.viewport.rect;
    let columns = pane.worms.len().clamp(1, CARDS_PER_ROW);
    let cell_size = size + Vec2::splat(PANE_MARGIN);
    let scale_that_fits = (area.width() - PANE_MARGIN) / (cell_size.x * columns as f32);
    let scale = scale_that_fits.min(area.height() / FULL_SIZE_PANE_HEIGHT).min(1.0);
    let card = Rect::from_min_size(Pos2::ZERO, size);
    let painter = frame.ui.painter().with_clip_rect(Rect::EVERYTHING);
    for (nth, &worm) in pane.worms.iter().enumerate() {
        let first_shape = painter.rect(card, 10, theme::VEIL, Stroke::new(1.5, state.colour(worm)), StrokeKind::Inside);
        let description = paint_contents(&painter, worm);
        let end_of_shapes = painter.add(Shape::Noop);

        // The card's shapes are now moved and scaled into their place.
        let cell = vec2((nth % columns) as f32, (nth / columns) as f32);
        let corner = area.min + Vec2::splat(PANE_MARGIN) + cell * cell_size * scale;
        let transform = TSTransform::new(corner.to_vec2(), scale);
        frame.ui.ctx().graphics_mut(|graphics| {
            graphics.entry(painter.layer_id()).transform_range(first_shape, end_of_shapes, transform);
        });
        widgets::name_area(frame.ui, transform * card, &description);
    }
}

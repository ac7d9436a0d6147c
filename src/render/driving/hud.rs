//! The panels over a map: a card for each player here, and the minimap.

use crate::engine::WormId;
use crate::render::Discs;
use crate::render::{FrameContext, FrameState, Viewport};
use crate::storage::{Binding, Control};
use crate::ui::theme;
use crate::ui::widgets;
use egui::emath::TSTransform;
use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

const MARGIN: f32 = 10.0;
const MINIMAP: Vec2 = vec2(190.0, 130.0);

/// Lets `paint` fill a card for each of `worms`, as if its top left corner were at zero. It returns
/// the card in words, for a screen reader.
pub fn cards(
    frame: &FrameContext,
    sight: &FrameState,
    lens: Viewport,
    worms: &[WormId],
    size: Vec2,
    paint: impl Fn(&Painter, WormId) -> String,
) {
    let worms = if frame.close_up.is_some() { &[] } else { worms };
    let across = worms.len().clamp(1, 4);
    let scale =
        ((lens.rect.width() - MARGIN) / ((size.x + MARGIN) * across as f32)).min(lens.rect.height() / 460.0).min(1.0);
    for (nth, &worm) in worms.iter().enumerate() {
        let corner = lens.rect.min
            + Vec2::splat(MARGIN)
            + vec2((nth % across) as f32, (nth / across) as f32) * (size + Vec2::splat(MARGIN)) * scale;
        let (painter, card) =
            (frame.ui.painter().with_clip_rect(Rect::EVERYTHING), Rect::from_min_size(Pos2::ZERO, size));
        let first =
            painter.rect(card, 10, theme::VEIL, Stroke::new(1.5, sight.looks[worm.index()].colour), StrokeKind::Inside);
        let words = paint(&painter, worm);
        let (place, end) = (TSTransform::new(corner.to_vec2(), scale), painter.add(egui::Shape::Noop));
        frame.ui.ctx().graphics_mut(|graphics| graphics.entry(painter.layer_id()).transform_range(first, end, place));
        widgets::name_area(frame.ui, place * card, &words);
    }
}

/// What `worm`'s player presses for `control`, if they are at this computer.
pub fn binding(frame: &FrameContext, sight: &FrameState, worm: WormId, control: Control) -> Option<String> {
    let binding = frame.settings.players().get(sight.slot_of(worm)?)?.keys.get(control);
    (binding != Binding::None).then(|| binding.label(&frame.settings.key_labels))
}

/// A row of dots from `left`, of which `filled` are lit.
pub fn pips(painter: &Painter, left: Pos2, (filled, all): (u32, u32), colour: Color32) {
    let apart = (46.0 / all as f32).min(12.0);
    for nth in 0..all {
        painter.circle_filled(
            left + vec2(4.0 + nth as f32 * apart, 0.0),
            apart * 0.36,
            if nth < filled { colour } else { theme::HOVERED },
        );
    }
}

/// The whole map in a corner, as `more` draws it, and then a dot for each worm that `is_shown`.
/// It is left out while the picture shows the whole map anyway.
pub fn minimap(
    pane: Viewport,
    frame: &FrameContext,
    sight: &FrameState,
    map: Vec2,
    is_shown: impl Fn(WormId) -> bool,
    more: impl FnOnce(&Painter, Viewport),
) {
    if frame.close_up.is_some()
        || (pane.chased().is_none() && pane.view().expand(1.0).contains_rect(Rect::from_min_size(Pos2::ZERO, map)))
    {
        return;
    }
    let scale = (MINIMAP * (pane.rect.size().min_elem() / 700.0).min(1.0) / map).min_elem();
    let rect = Rect::from_min_size(pane.rect.left_bottom() + vec2(MARGIN, -MARGIN - map.y * scale), map * scale);
    let (mut painter, lens) =
        (frame.ui.painter_at(rect.expand(4.0)), Viewport::centred_on((map / 2.0).to_pos2(), scale, rect));
    // It fades as a worm nears it, and so never hides one.
    let worms = sight.scene.heads.iter().filter(|head| pane.chased().is_none() && is_shown(head.id));
    let nearest = worms.map(|head| rect.distance_to_pos(pane.at(head.at))).fold(f32::INFINITY, f32::min);
    painter.set_opacity((nearest / 60.0).clamp(0.15, 1.0));
    painter.rect(rect.expand(3.0), 6, theme::VEIL, Stroke::new(1.0, theme::OUTLINE), StrokeKind::Inside);
    more(&painter, lens);
    let mut heads: Vec<_> = sight.scene.heads.iter().filter(|head| is_shown(head.id)).collect();
    heads.sort_by_key(|head| sight.slot_of(head.id));
    let mut discs = Discs::on(&painter);
    for head in heads {
        let (radius, rim) =
            if sight.slot_of(head.id).is_some() { (4.5, theme::TEXT) } else { (3.0, theme::BACKGROUND) };
        discs.add(lens.at(head.at), radius + 1.2, rim);
        discs.add(lens.at(head.at), radius, sight.looks[head.id.index()].colour);
    }
}

/// Names over the worms that are not ours, and a marker over those that are.
pub fn name_tags(painter: &Painter, lens: Viewport, sight: &FrameState, is_shown: impl Fn(WormId) -> bool) {
    for head in sight.scene.heads.iter().filter(|head| is_shown(head.id) && !sight.shows_names()) {
        let Some((at, scale)) = lens.see(head.at).filter(|_| lens.chased() != Some(head.at.into())) else { continue };
        let (above, profile) = (at - vec2(0.0, 14.0 + 12.0 * scale), sight.profile(head.id));
        if sight.slot_of(head.id).is_some() {
            let corners = [vec2(-6.0, -5.0), vec2(6.0, -5.0), vec2(0.0, 4.0)].map(|corner| above + corner);
            painter.add(egui::Shape::convex_polygon(
                corners.into(),
                theme::paint(profile.colour),
                Stroke::new(1.5, theme::TEXT),
            ));
        } else if sight.looks.len() <= 16 && lens.rect.shrink(10.0).contains(above) {
            widgets::floating_text(
                painter,
                above,
                profile.name.as_str(),
                theme::bold(11.0),
                theme::ink(profile.colour).gamma_multiply(0.8),
                1.0,
            );
        }
    }
}

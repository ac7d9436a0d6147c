//! The picture of a keyboard key, which lights up while the key is down.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Painter, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

fn font_for(height: f32) -> FontId {
    theme::bold((height * 0.6).round().min(12.5))
}

/// The size of a key cap that is wide enough for `label`.
pub fn key_cap_size(painter: &Painter, label: &str, height: f32) -> Vec2 {
    let label_width = painter.layout_no_wrap(label.into(), font_for(height), theme::TEXT).size().x;
    vec2((label_width + height / 2.0).max(height), height)
}

/// Paints a key cap that fills `rect`. `lit` is its colour while its key is down.
pub fn paint_key_cap(painter: &Painter, rect: Rect, label: &str, lit: Option<Color32>) {
    let text_colour = if lit.is_some() { theme::BACKGROUND } else { theme::TEXT };
    painter.rect_filled(rect.translate(vec2(0.0, 2.0)), 5, theme::BACKGROUND);
    painter.rect(rect, 5, lit.unwrap_or(theme::RAISED), Stroke::new(1.0, theme::HOVERED), StrokeKind::Inside);
    painter.text(rect.center(), Align2::CENTER_CENTER, label, font_for(rect.height()), text_colour);
}

/// Adds a key cap to `ui`. `lit` is its colour while its key is down.
pub fn key_cap(ui: &mut Ui, label: &str, lit: Option<Color32>) -> Response {
    let size = key_cap_size(ui.painter(), label, ui.spacing().interact_size.y.min(24.0));
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    paint_key_cap(ui.painter(), rect, label, lit);
    response.widget_info(|| {
        let spoken = if lit.is_some() { format!("{label} is down") } else { label.to_owned() };
        WidgetInfo::labeled(Role::Label, true, spoken)
    });
    response
}

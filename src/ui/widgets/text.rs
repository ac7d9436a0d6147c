//! Text in the theme's styles, both in panels and over the field.

use crate::ui::theme;
use egui::accesskit::Role;
use egui::emath::TSTransform;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, FontId, Galley, Id, Painter, Pos2, Rect, Response, RichText, Sense, Shape, TextEdit, Ui, Vec2, WidgetInfo,
    vec2,
};
use std::sync::Arc;

/// A small heading in capitals.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(11.5)).extra_letter_spacing(1.2).color(theme::FAINT))
}

/// A faint line of explanation.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(13.5).color(theme::FAINT))
}

/// An error message in red.
pub fn problem(ui: &mut Ui, text: impl ToString) -> Response {
    ui.label(RichText::new(text.to_string()).size(13.5).color(theme::DANGER))
}

/// A field for one line of text, which shows `hint` while it is empty.
pub fn text_field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint).margin(vec2(10.0, 7.0))
}

/// Paints text with a shadow that keeps it readable over trails, and returns where it went. The text is
/// laid out once and then scaled, so that growing does not draw its glyphs again at every size.
pub fn floating_text(painter: &Painter, centre: Pos2, text: &str, font: FontId, colour: Color32, scale: f32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), font, Color32::PLACEHOLDER);
    let size = galley.size() * scale;
    let clip = painter.clip_rect();
    let allowed_centres = clip.shrink2((size / 2.0 + Vec2::splat(4.0)).min(clip.size() / 2.0));
    let rect = Rect::from_center_size(allowed_centres.clamp(centre), size);
    let shadow = theme::BACKGROUND.gamma_multiply(f32::from(colour.a()) / 255.0);
    for (offset, colour) in [(vec2(-1.0, -1.0), shadow), (vec2(1.0, 1.5), shadow), (Vec2::ZERO, colour)] {
        let mut shape = Shape::galley(Pos2::ZERO, galley.clone(), colour);
        shape.transform(TSTransform::new(rect.min.to_vec2() + offset, scale));
        painter.add(shape);
    }
    rect
}

/// Lays out one line, cut off with an ellipsis if it is wider than `width`.
pub fn shortened(painter: &Painter, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.floor());
    painter.layout_job(job)
}

/// Tells a screen reader what is painted in `area`.
pub fn name_area(ui: &Ui, area: Rect, words: &str) {
    let response = ui.interact(area, Id::unique(("area", area.min.x as i32, area.min.y as i32)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
}

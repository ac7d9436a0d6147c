//! The keyboard focus and key presses, for menus that work without a mouse.

use crate::ui::theme;
use egui::{Context, Event, Key, Response, Stroke, StrokeKind};

/// Gives `response` the focus if nothing has it, so that the keyboard always has somewhere to start.
pub fn focus_first(response: Response) -> Response {
    let is_free =
        response.ctx.memory(|memory| memory.focused().is_none() && memory.allows_interaction(response.layer_id));
    if response.enabled() && is_free {
        response.request_focus();
        response.ctx.request_repaint();
    }
    response
}

/// Outlines whichever control has the keyboard focus.
pub fn paint_focus_ring(context: &Context) {
    let Some(id) = context.memory(|memory| memory.focused()) else { return };
    let Some(focused) = context.read_response(id) else { return };
    let painter = context.layer_painter(focused.layer_id).with_clip_rect(focused.interact_rect.expand(5.0));
    let stroke = Stroke::new(1.5, theme::TEXT);
    painter.rect_stroke(focused.rect.expand(2.0), theme::ROUNDING + 2, stroke, StrokeKind::Outside);
}

/// Whether `key` was pressed in this frame. The press is used up, so that nothing else acts on it.
/// Repeats do not count, and modifiers do not matter: someone may be steering with them.
pub fn pressed(context: &Context, key: Key) -> bool {
    let is_press = |event: &mut Event| match event {
        Event::Key { key: pressed, pressed: true, repeat: false, .. } => *pressed == key,
        _ => false,
    };
    context.input_mut(|input| input.events.extract_if(.., is_press).count() > 0)
}

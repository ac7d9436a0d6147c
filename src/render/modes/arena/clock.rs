//! The time that a shoot-out has left.

use crate::render::frame::{FrameContext, FrameState};
use crate::ui::theme;
use egui::{Align2, Rect, vec2};

const WARN_FROM_S: i64 = 20;

/// Paints the clock in the bottom right corner, which the players' cards leave free, and returns its box.
pub fn paint(frame: &FrameContext, state: &FrameState) -> Rect {
    let limit_s = f64::from(state.rules().time_limit_min * 60);
    let remaining_s = ((limit_s - state.played_s).ceil() as i64).max(0);
    let is_overtime = remaining_s == 0 && state.outcome.is_none();
    let text = if is_overtime {
        "Overtime: the next kill wins".into()
    } else {
        format!("{}:{:02}", remaining_s / 60, remaining_s % 60)
    };
    let colour = if is_overtime {
        theme::GOLD
    } else if remaining_s <= WARN_FROM_S {
        theme::DANGER
    } else {
        theme::TEXT
    };

    let painter = frame.ui.painter_at(frame.area);
    let galley = painter.layout_no_wrap(text, theme::heavy(20.0), colour);
    let size = vec2(galley.size().x.max(50.0) + 22.0, 34.0);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(frame.area.right_bottom() - vec2(10.0, 10.0), size);
    painter.rect_filled(rect, 8, theme::VEIL);
    painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
    rect
}

//! The few controls that all screens share.

mod banner;
mod button;
mod card;
mod choice;
mod containers;
mod key_cap;
mod keyboard;
mod text;

pub use banner::{banner, pill};
pub use button::{button, icon_button};
pub use card::Card;
pub use choice::choice;
pub use containers::{dialog, list, sunken_list, well, window};
pub use key_cap::{key_cap, key_cap_size, paint_key_cap};
pub use keyboard::{focus_first, paint_focus_ring, pressed};
pub use text::{caption, floating_text, name_area, note, problem, shortened, text_field};

use crate::ui::theme;
use egui::{Context, Painter, Rect};

/// Asks for the next frame. Without vsync, or under a covering window, `request_repaint` would spin.
pub fn keep_animating(context: &Context) {
    context.request_repaint_after_secs(0.003);
}

/// Paints a progress bar. `share` runs from 0 to 1.
pub fn paint_progress(painter: &Painter, bar: Rect, share: f32) {
    let done = bar.with_max_x(bar.min.x + bar.width() * share.clamp(0.0, 1.0));
    painter.rect_filled(bar, 4, theme::BACKGROUND);
    painter.rect_filled(done, 4, theme::ACCENT);
}

//! How the screen is divided between the field and the scoreboard.

use egui::Rect;

/// The space round the field, and inside the side panel, in points.
pub const SCREEN_MARGIN: f32 = 12.0;
/// The space between a pane's edge and the panels that lie over it, in points.
pub const PANE_MARGIN: f32 = 10.0;

/// Returns the area for the field, and the panel beside it.
pub fn split_screen(screen: Rect) -> (Rect, Rect) {
    let panel_width = (screen.width() * 0.2).clamp(200.0, 270.0);
    let (field, panel) = screen.split_left_right_at_x(screen.max.x - panel_width);
    (field.shrink(SCREEN_MARGIN), panel)
}

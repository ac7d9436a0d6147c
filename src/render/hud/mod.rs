//! The panels and banners beside and over a round.

mod scoreboard;
mod verdict;

pub use scoreboard::{LiveDetails, scoreboard};
pub use verdict::{clear_spot, verdict};

use egui::Rect;

const MARGIN: f32 = 12.0;

/// The room for the field, and the panel beside it.
pub fn split_screen(screen: Rect) -> (Rect, Rect) {
    let (room, side) = screen.split_left_right_at_x(screen.max.x - (screen.width() * 0.2).clamp(200.0, 270.0));
    (room.shrink(MARGIN), side)
}

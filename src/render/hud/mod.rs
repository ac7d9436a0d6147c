//! The panels, labels and banners beside and over the field that the modes share.

mod layout;
pub(super) mod minimap;
pub(super) mod name_tags;
pub(super) mod player_cards;
mod scoreboard;
pub(super) mod start_labels;
mod training_panel;
mod verdict;

pub use layout::split_screen;
pub use scoreboard::{LiveDetails, scoreboard};
pub use verdict::{clear_spot, verdict};

pub(super) use layout::SCREEN_MARGIN;

//! What the screens and the views of a round both draw with: the theme, small widgets and background jobs.

pub mod jobs;
pub mod theme;
pub mod widgets;

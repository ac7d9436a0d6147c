//! Shows a whole round, live or recorded: it chooses whom the camera follows, and has the mode's view draw.

mod camera_targets;
mod chase_panes;
mod countdown_sound;
mod field_view;
mod replay_view;

pub use camera_targets::CameraTargets;
pub use field_view::FieldView;
pub use replay_view::ReplayView;

//! Survival's view: confirmed trails in a texture, and over it all that is predicted or passing.

mod effects;
mod ground;
mod mark_joiner;
mod power_ups;
mod resizable_trails;
mod trail_texture;
mod trail_walls;
mod view;
mod worms;

pub use trail_texture::{PaintBudget, TrailLayout, TrailTexture};
pub use view::SurvivalView;

//! The drawing that the modes on a map share: the map itself, the camera above it, worms, shots and effects.

mod camera;
mod draw_list;
mod effects;
pub mod map_layers;
mod new_events;
mod worm_figure;

pub use camera::{FollowedWorm, OverheadCamera};
pub use draw_list::{Decal, DrawList, Tracer};
pub use effects::{DrivingEffects, EventEffect};
pub use new_events::{NewEvents, PredictableEvent};
pub use worm_figure::{Tails, WormFigure};

//! What every view is given for one frame: the window's side of it, the round's state, and the mapping
//! from the field to the screen.

mod close_up;
mod context;
mod sound_cue;
mod state;
mod viewport;

pub use close_up::CloseUp;
pub use context::FrameContext;
pub use sound_cue::SoundCue;
pub use state::{FrameState, LocalWorm};
pub use viewport::{Pane, Viewport};

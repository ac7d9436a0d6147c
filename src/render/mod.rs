//! Draws a round, whether it is live, replayed or exported. Nothing here knows of the window's screens.
//!
//! Each module imports only from those before it: `paint`, `map_textures`, `chase`, `frame`, `hud`, `modes`,
//! `field`, `menu`, `export`.
//!
//! Three units of length occur. A *px* is the rules' unit, in the field. A *point* is egui's unit, on the
//! screen. A *pixel* is a physical one, of the screen or of a texture.

mod chase;
pub mod export;
mod field;
mod frame;
pub mod hud;
pub mod map_textures;
mod menu;
mod modes;
mod paint;

pub use chase::ChaseRenderer;
pub use field::{CameraTargets, FieldView, ReplayView};
pub use frame::{CloseUp, FrameContext, FrameState, LocalWorm, SoundCue, Viewport};
pub use map_textures::MapTextures;
pub use menu::{MenuBackground, logo};
pub use paint::{WormStyle, sprites};

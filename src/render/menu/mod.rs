//! The menus' pictures that are made of worms: the logo, and the round in the background.

mod background;
mod logo;

pub use background::MenuBackground;
pub use logo::logo;

//! Net Worm Race. docs/architecture.md has a map of these modules.
//!
//! Each folder imports only from those before it: `engine`, `map`, `net`, `replay`, `wording`, `storage`,
//! `ui`, `render`, `app`, `cli`. The single files beside this one know nothing of the game, and any may use them.

pub mod app;
pub mod cli;
mod disk;
pub mod engine;
pub mod map;
pub mod net;
mod nickname;
pub mod render;
pub mod replay;
mod saver;
pub mod storage;
pub mod text;
pub mod ui;
pub mod wording;
mod worker;

/// The game's name, as players see it.
pub const TITLE: &str = "Net Worm Race";

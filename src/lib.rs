//! Net Worm Race. Imports run one way: `cli -> app -> replay -> net -> map -> engine`.

pub mod app;
pub mod cli;
mod disk;
pub mod engine;
pub mod map;
pub mod net;
mod nickname;
pub mod replay;
mod saver;
pub mod text;
mod worker;

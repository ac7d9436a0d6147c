//! Net Worm Race. Imports run one way: `cli -> app -> net -> map -> engine`.

pub mod app;
pub mod cli;
pub mod engine;
pub mod map;
pub mod net;
pub mod text;
mod worker;

//! Net Worm Race. Imports run one way: `cli -> app -> net -> engine`.

pub mod app;
pub mod cli;
pub mod engine;
pub mod net;
mod worker;

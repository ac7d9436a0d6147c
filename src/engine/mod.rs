//! The rules of the game. The same inputs give the same bits on every machine, so there is no I/O,
//! no clock, no floating point and no hash order in here. What players read is in `wording`.
//!
//! Each folder imports only from those before it: `core`, `rules`, `simulation`, `modes`. The rest of
//! the program uses the short paths below.

mod core;
mod modes;
pub mod rules;
mod simulation;

pub use self::core::{Mode, Side, WORMS_MAX, WormId, geometry, keys, units};
pub use modes::{History, Layout, RenderState, ReplayDecoder, Round, arena, circuit, driving, survival};
pub use simulation::recording::ReplaySource;
pub use simulation::{
    Goal, LogEvent, MapKind, ModeInfo, Outcome, Prediction, Setup, Simulation, TrainingResult, WormState, bots,
    recording,
};

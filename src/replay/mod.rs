//! Replays: filming games as they are played, keeping them, and showing them again.
//! docs/replays.md describes the file.

mod camera;
mod curve;
mod file;
mod game;
mod ghost;
mod projector;
mod recorder;
mod reel;
mod shelf;
mod strip;
mod summary;

pub use file::Fault;
pub use game::Game;
pub use ghost::Ghost;
pub use projector::Playback;
pub use recorder::{Recorder, Studio};
pub use reel::RecordedRound;
pub use shelf::{ENDING, ReplayFolder};
pub use summary::{FinalScore, RecordedResult, Summary};

//! Replays: recording games as they are played, storing them, and playing them back.
//!
//! `record` and `playback` both build on `format`, and know nothing of each other. docs/replays.md
//! describes the file.

mod format;
mod playback;
mod record;

pub use format::{FinalScore, Ghost, REPLAY_EXTENSION, RecordedResult, RecordedRound, ReplayError};
pub use playback::{Playback, Replay, Summary};
pub use record::{Recorder, RecorderConfig, RecorderEvent, ReplayFolder};

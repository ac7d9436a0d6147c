//! Recording: turns the [`PlayEvent`](crate::net::play_event::PlayEvent)s of a client or a server into files.
//!
//! The [`Recorder`]'s thread keeps one `GameRecorder` for each room. That passes the current round to a
//! `RoundRecorder`, and the records that come of it to a `ReplayWriter`.

mod events;
mod folder;
mod game;
mod ghost;
mod recorder;
mod round;
mod writer;

pub use events::RecorderEvent;
pub use folder::ReplayFolder;
pub use game::RecorderConfig;
pub use recorder::Recorder;

//! What replay and ghost files hold, and how it is turned into bytes and back.
//!
//! A file is a list of records (`file`). A record is JSON (`metadata`), a map, or a `chunk`: a few seconds
//! of play, stored mostly as `curve`s. The chunks of one round add up to a [`RecordedRound`].
//!
//! Released files must always open, so no stored name or code here may change.

mod chunk;
mod curve;
mod error;
mod file;
mod ghost;
mod metadata;
mod round;

pub use chunk::{Chunk, decode_chunk};
pub use error::ReplayError;
pub use file::{FileFormat, MAPS_MAX, PLAIN_BYTES_MAX, REPLAY_EXTENSION, ROUNDS_MAX, Record, RecordReader};
pub use ghost::{Ghost, GhostSample};
pub use metadata::{FinalScore, Metadata, RecordedPlayer, RecordedResult, ReplayInfo, RoundEnd, RoundInfo};
pub use round::RecordedRound;

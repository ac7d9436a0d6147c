//! Playback: loads a replay, sums it up, and shows any moment of its rounds.

mod load;
mod scene;
mod summary;

pub use load::Replay;
pub use scene::Playback;
pub use summary::Summary;

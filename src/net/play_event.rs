//! What a client or a room emits as it plays: enough for a recorder to play each round again.

use super::protocol::{MemberId, Results, RoomId, RoundHeader, Ticks};
use crate::map::Map;
use std::sync::Arc;

/// One step in the course of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayEvent {
    /// A round has begun, or has gained players. If `is_snapshot` is set, its ticks come again from the first.
    /// `viewer` is the member whose client saw it, and is `None` on the server.
    Round { header: Arc<RoundHeader>, map: Option<Arc<Map>>, viewer: Option<MemberId>, is_snapshot: bool },
    /// These ticks have been played. They may overlap those before, but leave no hole.
    Ticks(Ticks),
    /// The game goes no further. It has results if it was played to its end.
    Over(Option<Arc<Results>>),
}

impl PlayEvent {
    /// An estimate of the memory that the event holds on to.
    pub fn bytes(&self) -> usize {
        match self {
            PlayEvent::Round { header, .. } => size_of_val(&header.entrants[..]),
            PlayEvent::Ticks(ticks) => ticks.bytes(),
            PlayEvent::Over(_) => 0,
        }
    }
}

/// A function that a network thread calls with each event. It must not block.
pub type PlayEventListener = Box<dyn Fn(RoomId, PlayEvent) + Send + Sync>;

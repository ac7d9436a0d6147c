//! What a client or a room hands to a recorder: enough to play each round again.

use super::protocol::{MemberId, Results, RoomId, RoundHeader, Ticks};
use crate::map::Map;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayEvent {
    /// A round begins, or has gained players. After a snapshot, its ticks come again from the first.
    Round { header: Arc<RoundHeader>, map: Option<Arc<Map>>, viewer: Option<MemberId>, is_snapshot: bool },
    /// They may overlap those before, but leave no hole.
    Ticks(Ticks),
    /// The game goes no further. It has results if it was played to its end.
    Over(Option<Arc<Results>>),
}

impl PlayEvent {
    /// About how much memory it holds on to.
    pub fn bytes(&self) -> usize {
        match self {
            PlayEvent::Round { header, .. } => size_of_val(&header.entrants[..]),
            PlayEvent::Ticks(ticks) => ticks.bytes(),
            PlayEvent::Over(_) => 0,
        }
    }
}

/// It must not block.
pub type PlayEventListener = Box<dyn Fn(RoomId, PlayEvent) + Send + Sync>;

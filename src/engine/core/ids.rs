//! How a round tells its worms and its sides apart.

use serde::{Deserialize, Serialize};

/// The most worms that one round can hold.
pub const WORMS_MAX: usize = 64;

/// A worm's index in a round's list of worms. The order of that list never decides anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WormId(pub u8);

impl WormId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The ids of the first `count` worms.
    pub fn first(count: usize) -> impl Iterator<Item = WormId> + Clone {
        (0..count as u8).map(WormId)
    }
}

/// Worms of one side win and score together. Without teams, each worm is a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Side(pub u8);

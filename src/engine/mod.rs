//! The rules of the game. The same inputs give the same bits on every machine, so there is no I/O,
//! no clock, no floating point and no hash order in here.

pub mod arena;
pub mod bots;
mod chance;
pub mod circuit;
mod contest;
pub mod driving;
pub mod film;
pub mod geometry;
pub mod keys;
mod modes;
pub mod rules;
pub mod survival;
pub mod units;

pub use contest::{Goal, LogEvent, Outcome, Prediction, Setup, Simulation, TrainingResult, WormState};
pub use film::ReplaySource;
pub use modes::{History, Layout, Mode, RenderState, Round};

use serde::{Deserialize, Serialize};

/// A worm's place in a round's list of worms. It never decides anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WormId(pub u8);

pub const WORMS_MAX: usize = 64;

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

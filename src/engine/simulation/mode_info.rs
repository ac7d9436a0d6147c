//! What a mode says of itself, so that nothing outside it has to guess.

use crate::engine::core::keys::Keys;
use crate::engine::rules::{Rules, Unplayable};
use serde::{Deserialize, Serialize};

/// The fixed facts about a mode. `Mode::info` gives them.
pub struct ModeInfo {
    /// The kind of map that the mode is played on, if it needs one.
    pub map_kind: Option<MapKind>,
    /// A game is one long round that players may come to and leave, and not a series of rounds.
    pub is_one_long_round: bool,
    /// Latecomers join the round that is running.
    pub takes_drop_ins: bool,
    /// A worm stands still without gas.
    pub needs_gas: bool,
    /// The view from above shows the whole field. Otherwise it follows a worm, and each local player has a card.
    pub shows_whole_field: bool,
    /// How long a round stands still once it is over.
    pub break_ms: u64,
    /// Answers `Rules::check`.
    pub(in crate::engine) check: fn(rules: &Rules, worms: usize) -> Result<(), Unplayable>,
    /// Answers `Rules::goal`.
    pub(in crate::engine) goal: fn(rules: &Rules, sides: usize, maps: usize) -> Goal,
    /// Answers `Rules::keys`.
    pub(in crate::engine) keys: fn(rules: &Rules) -> Keys,
}

/// What a mode's maps are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    Track,
    Arena,
}

/// What ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// A side reaches this score. A tie plays on.
    Points(u32),
    /// This many rounds have been played.
    Rounds(u32),
    /// The only round ends, which it does at this many kills unless that is 0.
    Kills(u32),
}

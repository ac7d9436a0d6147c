//! The reasons why a replay or a ghost cannot be opened.

use crate::map::MapError;
use std::io;

/// Why a file cannot be played back. The messages are written for players.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("It cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("It is not a replay.")]
    NotAReplay,
    #[error("It is from a later version of the game.")]
    LaterFormat,
    #[error("It is damaged.")]
    Damaged,
    #[error("It is too large: a replay has at most 1 GiB, 32 maps, and 96 MiB of play when unpacked.")]
    TooLarge,
    #[error("It ends before the first round has begun.")]
    Empty,
    #[error("Its map cannot be used. {0}")]
    Map(#[from] MapError),
}

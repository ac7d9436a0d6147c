//! What can be wrong with a map, in words for its author.

use crate::engine::geometry::Point;
use crate::engine::{arena, circuit};
use crate::text::Name;

/// Why a map cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error("There is no map.toml in it.")]
    NoToml,
    #[error("{file} cannot be read: {cause}")]
    Unreadable { file: &'static str, cause: String },
    #[error("Its files are larger than 48 MiB together, or map.toml is larger than 256 KiB.")]
    TooLarge,
    #[error("map.toml, line {line}: {message}")]
    Toml { line: usize, message: String },
    #[error("It needs a name of at most 20 characters: name = \"...\" in map.toml.")]
    Nameless,
    #[error("Another map is named \u{201c}{0}\u{201d}. Change the name in map.toml.")]
    NameTaken(Name),
    #[error("{file} is {width} x {height} px. A map has at most 4096 x 4096.")]
    TooManyPixels { file: &'static str, width: u32, height: u32 },
    #[error(
        "The layers differ in size: {} is {} x {} px, but {} is {} x {}.",
        first.name, first.size[0], first.size[1], second.name, second.size[0], second.size[1]
    )]
    SizesDiffer { first: SizeSource, second: SizeSource },
    #[error(
        "The line leaves the map at ({}, {}); the map is {width} x {height} px. \
         The curve swings wide of its points, so move them inward or add one there.",
        at.x.floor(), at.y.floor()
    )]
    LineLeavesMap { at: Point, width: u32, height: u32 },
    #[error("{0}")]
    Track(#[from] circuit::TrackFlaw),
    /// A track's error that may come of a wrongly painted collision layer.
    #[error("{0} In collision.png, black is road and grey is slow; white and transparent are wall.")]
    PaintedTrack(circuit::TrackFlaw),
    #[error("{0}")]
    Arena(#[from] arena::ArenaFlaw),
    /// The keys and files of the map do not make up one kind of map.
    #[error("{0}")]
    Inconsistent(&'static str),
    #[error("There are 64 other maps in the folder already.")]
    TooMany,
    #[error("What arrived is not the map that was announced.")]
    Damaged,
}

/// One of the things that give a map its size: a layer, the tiles, or the `size` key.
#[derive(Clone, Copy, Debug)]
pub struct SizeSource {
    pub name: &'static str,
    /// The width and the height in px.
    pub size: [u32; 2],
}

impl MapError {
    pub(super) fn unreadable(file: &'static str, cause: impl ToString) -> MapError {
        MapError::Unreadable { file, cause: cause.to_string() }
    }

    /// The place on the map that the error is about, if there is one.
    pub fn location(&self) -> Option<Point> {
        match self {
            MapError::Track(error) | MapError::PaintedTrack(error) => error.spot(),
            MapError::Arena(error) => error.spot(),
            _ => None,
        }
    }
}
